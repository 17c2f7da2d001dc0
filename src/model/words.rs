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
}
