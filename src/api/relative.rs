//! Names for what people pass on, such as a report or a plot. They give away no folder of the machine.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// What may stand right before a path in a message, a command or a web page.
const BEFORE_A_PATH: [char; 9] = [' ', '\n', '\'', '"', '=', '>', ';', '(', ','];

/// Takes folders off the front of the paths in a text.
pub struct RelativeNames {
    /// Each ends with a separator, and the longest comes first.
    prefixes: Vec<String>,
}

impl RelativeNames {
    /// Names the files from the deepest folder that holds them all. A path below the working folder stays as typed.
    pub fn of(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let files = Vec::from_iter(files);
        let folders = files.iter().map(AsRef::as_ref).filter(|file| is_telling(file)).filter_map(Path::parent);
        let (absolute, climbing): (Vec<&Path>, Vec<&Path>) = folders.partition(|folder| folder.is_absolute());
        Self::without([absolute, climbing].iter().filter_map(|folders| common_folder(folders)))
    }

    /// Names the files of a folder from that folder.
    pub fn within(folder: &Path) -> Self {
        Self::without(is_telling(folder).then(|| folder.to_owned()))
    }

    /// Also takes the folders off these files, such as a skeleton file that a command names.
    pub fn and(self, files: &[PathBuf]) -> Self {
        let folders = files.iter().filter(|file| is_telling(file)).filter_map(|file| file.parent().map(Path::to_owned));
        Self::without(folders.chain(self.prefixes.iter().map(PathBuf::from)))
    }

    fn without(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        // Files on several disks have no folder in common, and those under the home folder still lose that.
        let folders = folders.into_iter().chain(std::env::home_dir()).filter(|folder| folder.parent().is_some());
        let spelt = folders.map(|folder| folder.to_string_lossy().trim_end_matches(std::path::is_separator).to_owned());
        let mut prefixes: Vec<String> = spelt.map(|folder| format!("{folder}{MAIN_SEPARATOR}")).collect();
        prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.len()));
        Self { prefixes }
    }

    pub fn apply(&self, text: &str) -> String {
        self.prefixes.iter().fold(text.to_owned(), |text, prefix| without_prefix(&text, prefix))
    }

    /// As `apply`, where the paths are escaped as HTML.
    pub fn apply_to_page(&self, page: &str) -> String {
        let prefixes = self.prefixes.iter().map(|prefix| maud::html! { (prefix) }.into_string()).collect();
        Self { prefixes }.apply(page)
    }
}

fn is_telling(path: &Path) -> bool {
    path.components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir))
}

fn common_folder(folders: &[&Path]) -> Option<PathBuf> {
    let holds_all = |candidate: &&Path| folders.iter().all(|folder| folder.starts_with(candidate));
    folders.first()?.ancestors().find(holds_all).map(Path::to_owned)
}

fn without_prefix(text: &str, prefix: &str) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(prefix).filter(|&(at, _)| at == 0 || text[..at].ends_with(BEFORE_A_PATH)) {
        kept += &text[done..start];
        done = start + prefix.len();
    }
    kept + &text[done..]
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn files_are_named_from_the_folder_that_holds_them_all() {
        let names =
            RelativeNames::of(["/data/S1/data/a.csv", "/data/S2/a.csv", "../../ann/b.csv", "own/c.csv"].map(Path::new));
        let text = "/data/S1/data/a.csv: see '/data/S2/a.csv', ../../ann/b.csv and own/c.csv";
        assert_eq!(names.apply(text), "S1/data/a.csv: see 'S2/a.csv', b.csv and own/c.csv");
    }

    #[test]
    fn a_folder_with_signs_in_its_name_is_found_in_a_page() {
        let names = RelativeNames::within(Path::new("/lab/R&D/")).and(&["/etc/lab/arms.toml".into()]);
        let page = "<td>/lab/R&amp;D/a.csv --skeleton /etc/lab/arms.toml</td>";
        assert_eq!(names.apply_to_page(page), "<td>a.csv --skeleton arms.toml</td>");
    }
}
