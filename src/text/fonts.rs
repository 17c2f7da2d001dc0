//! The embedded font, and system fonts for the characters that it lacks.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use ab_glyph::{Font, FontArc, FontRef, FontVec, GlyphId};

/// Every font draws this glyph, a box, for a character that it lacks.
const MISSING: GlyphId = GlyphId(0);

/// Each call of the crate's function could put another copy of these 750 kB into the program.
pub static FONT_FILE: LazyLock<&[u8]> = LazyLock::new(dejavu::sans::regular);
static EMBEDDED: LazyLock<FontArc> =
    LazyLock::new(|| FontArc::try_from_slice(*FONT_FILE).expect("the embedded font is valid"));

/// Listing the system's fonts is slow, so it waits for the first character that needs one.
static SYSTEM: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| {
    let mut installed = fontdb::Database::new();
    installed.load_system_fonts();
    Mutex::new(SystemFonts { installed, loaded: Vec::new(), found: HashMap::new() })
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FontId {
    Embedded,
    System(usize),
}

impl FontId {
    pub fn get(self) -> FontArc {
        match self {
            Self::Embedded => EMBEDDED.clone(),
            Self::System(index) => system().loaded[index].0.clone(),
        }
    }
}

/// The glyph for a character, from the first font that has one.
pub fn find(character: char) -> (FontId, GlyphId) {
    match EMBEDDED.glyph_id(character) {
        MISSING => system().find(character).unwrap_or((FontId::Embedded, MISSING)),
        glyph => (FontId::Embedded, glyph),
    }
}

/// The file of the system font that draws a character, and the font's index in it.
pub fn system_font_file(character: char) -> Option<(Vec<u8>, u32)> {
    let (FontId::System(place), _) = find(character) else { return None };
    let (font, index) = &system().loaded[place];
    Some((font.font_data().to_vec(), *index))
}

fn system() -> MutexGuard<'static, SystemFonts> {
    SYSTEM.lock().unwrap_or_else(PoisonError::into_inner)
}

struct SystemFonts {
    installed: fontdb::Database,
    /// Each with its index in its file.
    loaded: Vec<(FontArc, u32)>,
    found: HashMap<char, Option<(FontId, GlyphId)>>,
}

impl SystemFonts {
    fn find(&mut self, character: char) -> Option<(FontId, GlyphId)> {
        if let Some(known) = self.found.get(&character) {
            return *known;
        }
        let index =
            self.loaded.iter().position(|(font, _)| draws(font, character)).or_else(|| self.load_for(character));
        let found = index.map(|index| (FontId::System(index), self.loaded[index].0.glyph_id(character)));
        self.found.insert(character, found);
        found
    }

    /// Loads the plainest installed face that has the character.
    fn load_for(&mut self, character: char) -> Option<usize> {
        let mut faces: Vec<_> = self.installed.faces().collect();
        faces.sort_by_key(|face| {
            let from_regular = face.weight.0.abs_diff(fontdb::Weight::NORMAL.0);
            (face.style != fontdb::Style::Normal, from_regular, face.monospaced, &face.post_script_name)
        });
        let load = |data: &[u8], index| {
            FontRef::try_from_slice_and_index(data, index).ok().filter(|font| draws(font, character))?;
            Some((FontVec::try_from_vec_and_index(data.to_vec(), index).ok()?.into(), index))
        };
        let font = faces.iter().find_map(|face| self.installed.with_face_data(face.id, load)?)?;
        self.loaded.push(font);
        Some(self.loaded.len() - 1)
    }
}

/// Emoji fonts list characters for which they have only pictures, and no outline.
fn draws(font: &impl Font, character: char) -> bool {
    let glyph = font.glyph_id(character);
    glyph != MISSING && (character.is_whitespace() || font.outline(glyph).is_some())
}
