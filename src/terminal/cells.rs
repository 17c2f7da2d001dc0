//! A grid of coloured characters, and the escape sequences that show it.

use std::fmt::Write;

use crossterm::style::{Color, SetBackgroundColor, SetForegroundColor};
use unicode_width::UnicodeWidthChar;

use crate::scene::Colour;

pub type Rgb = [u8; 3];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    /// A wide one hides the cell after it.
    pub character: char,
    pub ink: Rgb,
    pub paper: Rgb,
}

impl Cell {
    pub fn blank(paper: Rgb) -> Self {
        Self { character: ' ', ink: paper, paper }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row(pub Vec<Cell>);

impl Row {
    pub fn width(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self, paper: Colour) {
        self.0.fill(Cell::blank(rgb(paper)));
    }

    /// Writes as much as fits. Nothing in the text can command the terminal.
    pub fn write(&mut self, mut column: usize, text: &str, ink: Colour) {
        for character in text.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }) {
            let end = column + width_of(character);
            for cell in self.0.get_mut(column..end).unwrap_or_default() {
                *cell = Cell { character, ink: rgb(ink), ..*cell };
            }
            column = end;
        }
    }

    /// The characters, with an escape sequence wherever a colour changes.
    pub fn escaped(&self, true_colour: bool) -> String {
        let colour = |[r, g, b]: Rgb| if true_colour { Color::Rgb { r, g, b } } else { nearest_of_256([r, g, b]) };
        let mut text = String::new();
        let (mut last_ink, mut last_paper) = (None, None);
        let mut column = 0;
        while let Some(cell) = self.0.get(column) {
            let (ink, paper) = (colour(cell.ink), colour(cell.paper));
            if last_paper.replace(paper) != Some(paper) {
                _ = write!(text, "{}", SetBackgroundColor(paper));
            }
            if cell.character != ' ' && last_ink.replace(ink) != Some(ink) {
                _ = write!(text, "{}", SetForegroundColor(ink));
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

/// As much of a text as fits, with an ellipsis where it is cut.
pub fn fit(text: &str, columns: usize) -> String {
    if text_width(text) <= columns {
        return text.to_owned();
    }
    let mut used = 0;
    let kept = text.chars().take_while(|&character| {
        used += width_of(character);
        used < columns
    });
    kept.chain(['…']).collect()
}

/// The viewer spaces its texts for the window's font, and spaces are much wider here.
pub fn tight(text: &str) -> String {
    text.replace("  ", " ").replace('\u{2007}', " ")
}

pub fn rgb(Colour([red, green, blue, _]): Colour) -> Rgb {
    [red, green, blue]
}

fn width_of(character: char) -> usize {
    character.width().unwrap_or(1)
}

/// Xterm's colours from 16 are a cube with six levels each of red, green and blue. Those from 232 are 24 greys, which
/// go up from 8 in steps of 10.
fn nearest_of_256(rgb: Rgb) -> Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let steps = rgb.map(|level| LEVELS.array_windows().filter(|[low, high]| level > low.midpoint(*high)).count());
    let grey = ((rgb.map(f32::from).iter().sum::<f32>() / 3.0 - 8.0) / 10.0).round().clamp(0.0, 23.0) as u8;
    let error = |shown: Rgb| shown.iter().zip(rgb).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    let is_grey = error([8 + 10 * grey; 3]) < error(steps.map(|step| LEVELS[step]));
    Color::AnsiValue(if is_grey { 232 + grey } else { (16 + 36 * steps[0] + 6 * steps[1] + steps[2]) as u8 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(width: usize, text: &str) -> String {
        let mut row = Row(vec![Cell::blank([0; 3]); width]);
        row.write(0, text, Colour([255; 4]));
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
    fn a_text_that_does_not_fit_ends_in_an_ellipsis() {
        assert_eq!([fit("Knee", 4), fit("Knees", 4), fit("左手首", 4)], ["Knee", "Kne…", "左…"]);
    }

    #[test]
    fn colours_fall_back_to_the_nearest_of_256() {
        let colours = [[10, 10, 10], [255, 255, 255], [250, 140, 20], [120, 118, 119]];
        assert_eq!(colours.map(nearest_of_256), [232, 231, 208, 243].map(Color::AnsiValue));
    }
}
