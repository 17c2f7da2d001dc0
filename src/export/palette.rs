//! One set of 255 colours for a whole GIF.

use std::collections::HashMap;

use glam::IVec3;
use itertools::iproduct;

/// One of them is `TRANSPARENT`.
const INDICES: usize = 256;
/// The index that stands for no colour.
pub const TRANSPARENT: u8 = 0;
/// These levels of red, green and blue are always there, for what shows only between the sampled pictures.
const SPARE_LEVELS: [u8; 4] = [0, 85, 170, 255];

type Rgb = [u8; 3];

/// How many pixels have each colour.
#[derive(Default)]
pub struct Census(HashMap<Rgb, u64>);

impl Census {
    pub fn add(&mut self, rgba: &[u8]) {
        for run in rgba.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
            let [red, green, blue, _] = run[0];
            *self.0.entry([red, green, blue]).or_default() += run.len() as u64;
        }
    }
}

pub struct Palette {
    colours: Vec<Rgb>,
    /// The index of every possible colour, or `TRANSPARENT` until it is asked for. Few pages are ever touched.
    known: Vec<u8>,
}

impl Palette {
    /// Adds, again and again, the colour that is served worst. Flat areas so keep their exact colour, which
    /// averaging would shift, and need no dithering, which would spoil frame differences.
    pub fn new(census: &Census) -> Self {
        let mut colours = vec![Rgb::default()];
        colours.extend(iproduct!(SPARE_LEVELS, SPARE_LEVELS, SPARE_LEVELS).map(Rgb::from));
        // Each colour of the census, and the sum over its pixels of how far the nearest one in the palette is.
        let need = |(&colour, &pixels): (&Rgb, &u64)| (pixels * nearest(&colours, colour).0, colour, pixels);
        let mut needs: Vec<_> = census.0.iter().map(need).collect();
        // The colour breaks ties, so that the same film always gets the same palette.
        while colours.len() < INDICES
            && let Some(&(1.., added, _)) = needs.iter().max()
        {
            colours.push(added);
            for (error, colour, pixels) in &mut needs {
                *error = (*pixels * difference(*colour, added)).min(*error);
            }
        }
        Self { colours, known: vec![TRANSPARENT; 1 << 24] }
    }

    /// Red, green and blue for each index.
    pub fn bytes(&self) -> &[u8] {
        self.colours.as_flattened()
    }

    pub fn index_of(&mut self, [red, green, blue, _]: [u8; 4]) -> u8 {
        let known = &mut self.known[u32::from_be_bytes([0, red, green, blue]) as usize];
        if *known == TRANSPARENT {
            *known = nearest(&self.colours, [red, green, blue]).1;
        }
        *known
    }
}

/// How far the nearest opaque colour is, and its index.
fn nearest(colours: &[Rgb], wanted: Rgb) -> (u64, u8) {
    let opaque = (0..=u8::MAX).zip(colours).filter(|(index, _)| *index != TRANSPARENT);
    opaque.map(|(index, &colour)| (difference(colour, wanted), index)).min().unwrap_or_default()
}

fn difference(a: Rgb, b: Rgb) -> u64 {
    let [a, b] = [a, b].map(|colour| IVec3::from(colour.map(i32::from)));
    a.distance_squared(b) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_area_is_exact_and_an_unseen_colour_keeps_its_hue() {
        let mut census = Census::default();
        census.add(&[10, 10, 10, 255].repeat(100_000));
        census.add(&(0..4000_u32).flat_map(|n| [0, n as u8, (n / 16) as u8, 255]).collect::<Vec<_>>());
        let mut palette = Palette::new(&census);
        assert_eq!(palette.bytes().len(), 256 * 3);
        for (colour, shown) in [([10, 10, 10, 255], [10, 10, 10]), ([240, 70, 70, 255], [255, 85, 85])] {
            let index = palette.index_of(colour);
            assert_eq!(palette.colours[usize::from(index)], shown);
        }
    }
}
