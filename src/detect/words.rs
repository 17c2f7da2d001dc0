//! Compares labels, however they are spelled.

pub use crate::model::words::{Word, split};

/// The letters and digits alone, in lower case, so that spellings compare equal.
pub fn compact(label: &str) -> String {
    label.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The number in a name that holds nothing else but a common stem: `7`, `P7`, `joint_7`.
pub fn numbered(name: &str) -> Option<(String, usize)> {
    let words = split(name);
    let (numbers, stem): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.number().is_some());
    let [number] = numbers[..] else { return None };
    Some((stem.iter().map(|word| word.text.as_str()).collect(), number.number()?))
}

/// The number of each name, where the names differ in nothing else.
pub fn numbering(names: &[String]) -> Option<Vec<usize>> {
    let (stem, _) = numbered(names.first()?)?;
    names.iter().map(|name| numbered(name).filter(|(own, _)| *own == stem).map(|(_, number)| number)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_numbered_only_with_a_common_stem() {
        assert_eq!(numbering(&["P1".into(), "p_0".into()]), Some(vec![1, 0]));
        assert_eq!(numbering(&["C7".into(), "T10".into()]), None);
    }
}
