//! Splits a label into words, however it is spelled: `SpineBase_X`, `left eye`, `R.Knee`, `P0_posX`.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    /// In lower case.
    pub text: String,
    /// Where it stands in the label.
    pub span: Range<usize>,
}

impl Word {
    pub fn is_in(&self, list: &[&str]) -> bool {
        list.contains(&self.text.as_str())
    }

    pub fn number(&self) -> Option<usize> {
        self.text.parse().ok()
    }
}

pub fn split(label: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut previous = ' ';
    let mut letters = label.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        if letter.is_alphanumeric() {
            let before_lower_case = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            let starts_word = !previous.is_alphanumeric()
                || previous.is_numeric() != letter.is_numeric()
                || letter.is_uppercase() && (previous.is_lowercase() || before_lower_case);
            if starts_word {
                words.push(Word { text: String::new(), span: at..at });
            }
            if let Some(word) = words.last_mut() {
                word.text.extend(letter.to_lowercase());
                word.span.end = at + letter.len_utf8();
            }
        }
        previous = letter;
    }
    words
}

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
    fn every_spelling_splits_into_its_words() {
        let texts = |label| split(label).into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        assert_eq!(texts("SpineBase_X"), "spine base x");
        assert_eq!(texts("P10_posX"), "p 10 pos x");
        assert_eq!(texts("LKneeOut"), "l knee out");
        assert_eq!(texts("X_LEFT_EYE (mm)"), "x left eye mm");
    }

    #[test]
    fn names_are_numbered_only_with_a_common_stem() {
        assert_eq!(numbering(&["P1".into(), "p_0".into()]), Some(vec![1, 0]));
        assert_eq!(numbering(&["C7".into(), "T10".into()]), None);
    }
}
