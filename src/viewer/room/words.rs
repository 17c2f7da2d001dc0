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
    let mut words = Vec::new();
    let mut column = 1;
    for piece in line.split(parts_words) {
        let leading_commas = piece.len() - piece.trim_start_matches(',').len();
        let text = piece.trim_matches(',');
        if !text.is_empty() {
            words.push(Word { text, column: column + leading_commas });
        }
        column += piece.chars().count() + 1;
    }
    words
}

impl Word<'_> {
    pub fn error(self, cause: impl Into<String>) -> Error {
        Error::new(cause).at_column(self.column)
    }

    pub fn number(self) -> Result<f32> {
        match self.text.replace(',', ".").parse::<f32>() {
            Ok(number) if number.abs() <= MAX_NUMBER => Ok(number),
            _ => Err(self.error(format!("\"{:.40}\" is not a number within ±{MAX_NUMBER}", self.text))),
        }
    }

    /// The side of a cell or the height of a wall, in metres.
    pub fn length(self) -> Result<f32> {
        let length = self.number()?;
        if !LENGTHS_M.contains(&length) {
            let (least, most) = LENGTHS_M.into_inner();
            return Err(self.error(format!("{length} is not from {least} to {most} metres")));
        }
        Ok(length)
    }
}
