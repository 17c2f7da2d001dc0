//! The embedded font, and system fonts for the characters that it lacks.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef, GlyphId};

/// Every font draws this glyph, a box, for a character that it lacks.
const MISSING: GlyphId = GlyphId(0);

/// Each call of the crate's function could put another copy of these 750 kB into the program.
pub static FONT_FILE: LazyLock<&[u8]> = LazyLock::new(dejavu::sans::regular);
static EMBEDDED: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(*FONT_FILE).expect("the embedded font is valid"));

/// A system font with its index in its file. Once it is loaded, it stays.
type Face = &'static (FontRef<'static>, u32);
/// The face for each character that has been asked for, and those faces in the order of their loading.
type Known = (HashMap<char, Option<Face>>, Vec<Face>);

/// The first font that has a glyph for a character.
pub fn find(character: char) -> &'static FontRef<'static> {
    system_face(character).map_or(&EMBEDDED, |(font, _)| font)
}

/// The file of the system font that draws a character, and the font's index in it.
pub fn system_font_file(character: char) -> Option<(Vec<u8>, u32)> {
    system_face(character).map(|(font, index)| (font.font_data().to_vec(), *index))
}

fn system_face(character: char) -> Option<Face> {
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    if EMBEDDED.glyph_id(character) != MISSING {
        return None;
    }
    let (found, loaded) = &mut *KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    *found.entry(character).or_insert_with(|| {
        let known = loaded.iter().copied().find(|(font, _)| draws(font, character));
        known.or_else(|| load_for(character).inspect(|face| loaded.push(face)))
    })
}

/// Loads the plainest installed face that has the character.
fn load_for(character: char) -> Option<Face> {
    /// Listing the system's fonts is slow, so it waits for the first character that needs one.
    static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
        let mut installed = fontdb::Database::new();
        installed.load_system_fonts();
        installed
    });
    let mut faces: Vec<_> = INSTALLED.faces().collect();
    faces.sort_by_key(|face| {
        let from_regular = face.weight.0.abs_diff(fontdb::Weight::NORMAL.0);
        (face.style != fontdb::Style::Normal, from_regular, face.monospaced, &face.post_script_name)
    });
    let load = |data: &[u8], index| {
        FontRef::try_from_slice_and_index(data, index).ok().filter(|font| draws(font, character))?;
        Some(&*Box::leak(Box::new((FontRef::try_from_slice_and_index(data.to_vec().leak(), index).ok()?, index))))
    };
    faces.iter().find_map(|face| INSTALLED.with_face_data(face.id, load)?)
}

/// Emoji fonts list characters for which they have only pictures, and no outline.
fn draws(font: &FontRef, character: char) -> bool {
    let glyph = font.glyph_id(character);
    glyph != MISSING && (character.is_whitespace() || font.outline(glyph).is_some())
}
