//! Saves what the window shows.

use std::path::{Path, PathBuf};

use macroquad::texture::get_screen_data;

use crate::error::Result;
use crate::export::write_png;
use crate::viewer::Viewer;
use crate::write::Output;

pub fn save(output: Output) -> Result<()> {
    let image = get_screen_data();
    // OpenGL counts rows from the bottom.
    let rows: Vec<&[u8]> = image.bytes.chunks(4 * image.width().max(1)).rev().collect();
    output.write(|writer| write_png(writer, image.width.into(), image.height.into(), &rows.concat()))
}

/// Saves into the working folder, named after the take and the frame. Returns what to tell the user.
pub fn save_under_a_new_name(viewer: &Viewer) -> String {
    let Some(take) = viewer.lead() else { return "There is nothing to save yet".to_owned() };
    let stem = Path::new(take.title()).file_stem().unwrap_or_default().to_string_lossy();
    let stem = format!("{stem}-{}", take.forgotten + take.nearest_frame(viewer.clock.time));
    let names = (1..).map(|copy| if copy == 1 { format!("{stem}.png") } else { format!("{stem}-{copy}.png") });
    let path = names.map(PathBuf::from).find(|path| !path.exists()).unwrap_or_default();
    match Output::create(&path, false, &[] as &[&Path]).and_then(save) {
        Ok(()) => format!("Saved {}", path.display()),
        Err(error) => format!("Not saved: {error}"),
    }
}
