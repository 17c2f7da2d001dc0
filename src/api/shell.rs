//! Text that is safe to show in a terminal, and commands that are safe to paste into one.

pub use crate::analysis::words::plain;

/// One word of a command that the user may paste into this system's shell.
pub fn shell_word(text: &str) -> String {
    if cfg!(windows) { windows_word(&plain(text)) } else { posix_word(&plain(text)) }
}

pub(super) fn posix_word(text: &str) -> String {
    // shlex would also quote these, which flags such as `--layout` are full of and no shell acts on.
    if is_bare(text, "_-+=.,/:@%") {
        return text.to_owned();
    }
    shlex::Quoter::new().allow_nul(true).quote(text).expect("only a NUL can fail").into_owned()
}

/// Exact in PowerShell. Double quotes also hold in cmd.exe, where an escaped sign spoils a name but runs nothing.
fn windows_word(text: &str) -> String {
    if is_bare(text, r"_-+=./:\") {
        return text.to_owned();
    }
    let escaped = text.chars().map(|sign| match sign {
        '"' => "\"\"".to_owned(),
        '$' | '`' | '“' | '”' | '„' => format!("`{sign}"),
        _ => sign.to_string(),
    });
    // A program would take a last backslash as an escape of the closing quote.
    let last_backslashes = &text[text.trim_end_matches('\\').len()..];
    format!("\"{}{last_backslashes}\"", escaped.collect::<String>())
}

fn is_bare(text: &str, harmless: &str) -> bool {
    !text.is_empty() && text.chars().all(|sign| sign.is_alphanumeric() || harmless.contains(sign))
}

/// A `skelplay` command with these words, to paste into a shell.
pub fn command<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().fold("skelplay".to_owned(), |line, word| line + " " + &shell_word(word.as_ref()))
}

/// A path as a word of a command. Without a folder in front, some files could pass for a flag or a command.
pub fn path_word(path: &std::path::Path) -> String {
    let is_ambiguous = path.is_relative() && (path.extension().is_none() || path.to_string_lossy().starts_with('-'));
    if is_ambiguous { std::path::Path::new(".").join(path) } else { path.to_owned() }.to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_stays_one_word_in_a_posix_shell() {
        assert_eq!(posix_word("takes/a.csv"), "takes/a.csv");
        assert_eq!(shlex::split(&posix_word("it's $(here).csv")).unwrap(), ["it's $(here).csv"]);
        assert_eq!(posix_word("$(here) a.csv"), "'$(here) a.csv'");
    }

    #[test]
    fn a_file_name_stays_one_word_on_windows() {
        assert_eq!(windows_word(r"C:\takes\a.csv"), r"C:\takes\a.csv");
        assert_eq!(windows_word(r"day 1\Ann's & Bo's.csv"), r#""day 1\Ann's & Bo's.csv""#);
        assert_eq!(windows_word("$(here) “a”.csv"), r#""`$(here) `“a`”.csv""#);
        assert_eq!(windows_word(r"my takes\"), r#""my takes\\""#);
        assert_eq!(windows_word("time=1,id=2"), r#""time=1,id=2""#);
    }
}
