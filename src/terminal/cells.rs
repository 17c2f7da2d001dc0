//! A grid of coloured characters, and the escape sequences that show it.

use std::fmt::Write;

use crossterm::style::{Color, SetBackgroundColor, SetForegroundColor};
use unicode_width::UnicodeWidthChar;

pub type Rgb = [u8; 3];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    /// A wide one hides the cell after it.
    pub character: char,
    pub ink: Rgb,
    pub paper: Rgb,
}

/// A row of cells.
#[derive(Debug, Clone, PartialEq)]
pub struct Row(pub Vec<Cell>);

impl Row {
    pub fn blank(width: usize, paper: Rgb) -> Self {
        Self(vec![Cell { character: ' ', ink: paper, paper }; width])
    }

    /// Writes as much as fits, and returns the column after it. Nothing in the text can command the terminal.
    pub fn write(&mut self, mut column: usize, text: &str, ink: Rgb) -> usize {
        for character in text.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }) {
            let end = column + width_of(character);
            for cell in self.0.get_mut(column..end).unwrap_or_default() {
                (cell.character, cell.ink) = (character, ink);
            }
            column = end;
        }
        column
    }

    pub fn escaped(&self, true_colour: bool) -> String {
        let colour = |[r, g, b]: Rgb| if true_colour { Color::Rgb { r, g, b } } else { nearest_of_256([r, g, b]) };
        let (mut text, mut ink, mut paper, mut column) = (String::new(), None, None, 0);
        while let Some(cell) = self.0.get(column) {
            let (new_ink, new_paper) = (colour(cell.ink), colour(cell.paper));
            if paper.replace(new_paper) != Some(new_paper) {
                _ = write!(text, "{}", SetBackgroundColor(new_paper));
            }
            if cell.character != ' ' && ink.replace(new_ink) != Some(new_ink) {
                _ = write!(text, "{}", SetForegroundColor(new_ink));
            }
            text.push(cell.character);
            column += width_of(cell.character).max(1);
        }
        text
    }
}

/// The columns that `Row::write` gives to a text.
pub fn text_width(text: &str) -> usize {
    text.chars().map(width_of).sum()
}

fn width_of(character: char) -> usize {
    character.width().unwrap_or(1)
}

/// Xterm's colours from 16 are a cube of six levels, and from 232 a ramp of greys from 8 in steps of 10.
fn nearest_of_256(rgb: Rgb) -> Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let steps = rgb.map(|level| LEVELS.array_windows().filter(|[low, high]| level > low.midpoint(*high)).count());
    let grey = (rgb.map(usize::from).iter().sum::<usize>() / 3).saturating_sub(3).min(230) / 10;
    let error = |shown: Rgb| shown.iter().zip(rgb).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    let is_grey = error([8 + 10 * grey as u8; 3]) < error(steps.map(|step| LEVELS[step]));
    Color::AnsiValue(if is_grey { 232 + grey } else { 16 + 36 * steps[0] + 6 * steps[1] + steps[2] } as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(width: usize, text: &str) -> String {
        let mut row = Row::blank(width, [0; 3]);
        row.write(0, text, [255; 3]);
        anstream::adapter::strip_str(&row.escaped(true)).to_string()
    }

    #[test]
    fn a_name_cannot_command_the_terminal() {
        assert_eq!(shown(8, "a\u{1b}[2J\u{202e}\u{9b}b"), "a\u{fffd}[2J\u{fffd}b ");
    }

    #[test]
    fn wide_characters_take_two_columns_and_are_not_cut_in_half() {
        assert_eq!(shown(6, "a左手首"), "a左手 ");
    }

    #[test]
    fn colours_fall_back_to_the_nearest_of_256() {
        let colours = [[10, 10, 10], [255, 255, 255], [250, 140, 20], [120, 118, 119]];
        assert_eq!(colours.map(nearest_of_256), [232, 231, 208, 243].map(Color::AnsiValue));
    }
}
