//! Measuring text, and fitting it to a width.

use super::Colour;
use crate::text;

/// How to write a line of text.
#[derive(Debug, Clone, Copy)]
pub struct Pen {
    pub size: f32,
    pub colour: Colour,
}

impl Pen {
    pub fn width(self, text: &str) -> f32 {
        text::width(text, self.size)
    }

    /// As much of `text` as fits, with an ellipsis where it is cut.
    pub fn fit(self, text: &str, width: f32) -> String {
        // No glyph that takes room is narrower than a fifth of an em, which bounds the work for a huge name.
        let most = (5.0 * width / self.size) as usize + 1;
        if text.chars().nth(most).is_none() && self.width(text) <= width {
            return text.to_owned();
        }
        let cuts: Vec<usize> = text.char_indices().map(|(index, _)| index).take(most).collect();
        let cut_at = |cut: usize| format!("{}…", text[..cut].trim_end());
        match cuts.partition_point(|&cut| self.width(&cut_at(cut)) <= width) {
            0 | 1 => String::new(),
            fitting => cut_at(cuts[fitting - 1]),
        }
    }

    /// Breaks `text` between words into at most `most` lines.
    pub fn wrap(self, text: &str, width: f32, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            let is_last = lines.len() >= most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= width => line.extend([" ", word]),
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fit(line, width)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEN: Pen = Pen { size: 12.0, colour: Colour([255; 4]) };

    #[test]
    fn text_that_is_too_long_is_cut_with_an_ellipsis() {
        let fitted = PEN.fit(&"KneeLeft".repeat(100_000), 100.0);
        assert!(fitted.ends_with('…') && (80.0..=100.0).contains(&PEN.width(&fitted)), "{fitted}");
        assert_eq!([PEN.fit("Knee", 100.0), PEN.fit("Knee", 1.0), PEN.fit("Knee", -5.0)], ["Knee", "", ""]);
    }

    #[test]
    fn a_sentence_wraps_between_words() {
        assert_eq!(PEN.wrap("the left knee jumps", PEN.width("the left knee "), 3), ["the left knee", "jumps"]);
    }
}
