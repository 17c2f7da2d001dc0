//! Glyphs and their widths, so that the scene measures exactly what every back end paints.
//!
//! A size is pixels to the em. Text runs left to right with kerning and no other shaping.

mod fonts;

use std::ops::Range;

use ab_glyph::{Font, FontRef, GlyphId, point};

pub use fonts::{FONT_FILE, system_font_file};

/// Positions that a glyph can take within a pixel. With only one, small text is spaced unevenly.
const PHASES: u8 = 3;
/// Pixels to the em past which nothing is drawn, since one glyph would need megabytes.
const MAX_SIZE: f32 = 2048.0;

/// With a size, this names one bitmap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct GlyphKey {
    character: char,
    phase: u8,
}

/// A glyph's coverage from 0 to 255, row by row from the top. It is empty for a space.
#[derive(Debug, Clone, Default)]
pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// Pixels from the glyph's place on the baseline to the bitmap's left edge.
    pub left: i32,
    /// Pixels from the baseline down to the bitmap's top edge, so mostly negative.
    pub top: i32,
    pub coverage: Vec<u8>,
}

pub fn width(text: &str, size: f32) -> f32 {
    run(text).last().map_or(0.0, |(_, span)| span.end * size)
}

/// Each glyph with its offset along the baseline, in whole pixels. Paint from an origin rounded to a pixel.
pub fn layout(text: &str, size: f32) -> impl Iterator<Item = (GlyphKey, f32)> {
    run(text).map(move |(character, span)| {
        let phases = f32::from(PHASES);
        let steps = (span.start * size * phases).round();
        (GlyphKey { character, phase: steps.rem_euclid(phases) as u8 }, steps.div_euclid(phases))
    })
}

pub fn rasterize(key: GlyphKey, size: f32) -> Bitmap {
    if !(1.0..=MAX_SIZE).contains(&size) {
        return Bitmap::default();
    }
    let font = fonts::find(key.character);
    // ab_glyph scales by the height from descent to ascent, not by the em.
    let scale = size * font.height_unscaled() / units_per_em(font);
    let place = point(f32::from(key.phase) / f32::from(PHASES), 0.0);
    let glyph = font.glyph_id(key.character).with_scale_and_position(scale, place);
    let Some(outline) = font.outline_glyph(glyph) else { return Bitmap::default() };
    let bounds = outline.px_bounds();
    let (width, height) = (bounds.width() as usize, bounds.height() as usize);
    let mut coverage = vec![0; width * height];
    outline.draw(|x, y, covered| coverage[y as usize * width + x as usize] = (covered * 255.0).round() as u8);
    Bitmap { width, height, left: bounds.min.x as i32, top: bounds.min.y as i32, coverage }
}

/// Each character as it is drawn, with its span on the baseline in ems.
fn run(text: &str) -> impl Iterator<Item = (char, Range<f32>)> {
    let (mut end, mut previous) = (0.0, None::<(&FontRef, GlyphId)>);
    text.chars().map(visible).map(move |character| {
        let font = fonts::find(character);
        let (glyph, em) = (font.glyph_id(character), units_per_em(font));
        let before = previous.replace((font, glyph)).filter(|&(other, _)| std::ptr::eq(other, font));
        let start = end + before.map_or(0.0, |(_, before)| font.kern_unscaled(before, glyph) / em);
        end = start + font.h_advance_unscaled(glyph) / em;
        (character, start..end)
    })
}

fn visible(character: char) -> char {
    match character {
        '\t' | '\n' | '\r' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

fn units_per_em(font: &impl Font) -> f32 {
    font.units_per_em().unwrap_or_else(|| font.height_unscaled())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bitmap_of(text: &str, size: f32) -> Bitmap {
        rasterize(layout(text, size).next().unwrap().0, size)
    }

    #[test]
    fn a_size_is_pixels_to_the_em() {
        assert_eq!(width("\u{2003}", 20.0), 20.0);
        // DejaVu's capitals are 0.729 em tall and stand on the baseline.
        let capital = bitmap_of("H", 100.0);
        assert_eq!((capital.top, capital.height), (-73, 73));
    }

    #[test]
    fn digits_share_a_width_so_that_a_counter_does_not_shake() {
        assert_eq!(width("111", 14.0), width("808", 14.0));
    }

    #[test]
    fn pairs_are_kerned() {
        assert!(width("AV", 50.0) < width("A", 50.0) + width("V", 50.0) - 1.0);
    }

    #[test]
    fn control_characters_become_a_space_or_a_mark() {
        assert!(layout("a\n\u{1b}", 14.0).eq(layout("a \u{fffd}", 14.0)));
    }

    #[test]
    fn a_character_that_no_font_has_is_a_box() {
        assert!(bitmap_of("\u{10fffd}", 20.0).coverage.iter().any(|&covered| covered > 0));
    }

    #[test]
    fn a_size_that_makes_no_sense_draws_nothing() {
        for size in [0.0, -3.0, f32::NAN, 1e9] {
            assert!(bitmap_of("H", size).coverage.is_empty());
        }
    }

    #[test]
    #[ignore = "needs a Chinese system font"]
    fn chinese_comes_from_a_system_font() {
        let [left, right] = ["左", "右"].map(|text| bitmap_of(text, 20.0));
        assert_ne!(left.coverage, right.coverage);
        assert!((width("左手", 20.0) - 40.0).abs() < 1.0);
    }
}
