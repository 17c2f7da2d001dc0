//! The words of a line, each of which knows its column for the sake of errors.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};

/// Metres that a cell or a wall may measure. More is a length typed in millimetres or centimetres.
const LENGTHS_M: RangeInclusive<f32> = 0.001..=30.0;
/// No coordinate, angle or vertex number in a real room is larger.
const MAX_NUMBER: f32 = 1e5;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Counted in characters, from 1.
    pub column: usize,
}

/// Commas part words only where nothing else does, since they may also be decimal commas.
pub fn split(line: &str) -> Vec<Word<'_>> {
    let is_gap = |character: char| character.is_whitespace() || character == ';';
    let has_gaps = line.trim().contains(is_gap);
    let parts_words = |character| is_gap(character) || "=:\"".contains(character) || (character == ',' && !has_gaps);
    let (mut words, mut column) = (Vec::new(), 1);
    for piece in line.split(parts_words) {
        let (text, leading_commas) = (piece.trim_matches(','), piece.len() - piece.trim_start_matches(',').len());
        words.extend((!text.is_empty()).then_some(Word { text, column: column + leading_commas }));
        column += piece.chars().count() + 1;
    }
    words
}

impl Word<'_> {
    pub fn error(self, cause: impl Into<String>) -> Error {
        Error::new(cause).at_column(self.column)
    }

    pub fn number(self) -> Result<f32> {
        let number = self.text.replace(',', ".").parse().ok().filter(|number: &f32| number.abs() <= MAX_NUMBER);
        number.ok_or_else(|| self.error(format!("\"{:.40}\" is not a number within ±{MAX_NUMBER}", self.text)))
    }

    /// The side of a cell or the height of a wall, in metres.
    pub fn length(self) -> Result<f32> {
        let (length, (least, most)) = (self.number()?, LENGTHS_M.into_inner());
        let error = || self.error(format!("{length} is not from {least} to {most} metres"));
        LENGTHS_M.contains(&length).then_some(length).ok_or_else(error)
    }
}
