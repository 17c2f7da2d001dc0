//! A contact sheet: evenly spaced moments of a take in one picture.

use std::io::Write;

use glam::{UVec2, Vec2, uvec2, vec2};

use super::fill::Rows;
use super::{Raster, write_png};
use crate::error::Result;
use crate::model::Side;
use crate::scene::{self, Canvas, Colour, DrawList, MARGIN, Palette, Pen};
use crate::viewer::{BodyId, Layer, Rect, Viewer, clock_text};

/// In points.
const HEADING_HEIGHT: f32 = 44.0;
/// A sheet so low that the heading would take more of it than this has none.
const MOST_HEADING_SHARE: f32 = 0.25;
/// Pixels between tiles.
const GAP: u32 = 1;

/// The viewer's size is that of the whole sheet. A take with fewer frames than `tiles` gets a tile for each.
pub fn write_sheet(writer: impl Write, viewer: Viewer, tiles: usize) -> Result<()> {
    let size = viewer.pixels.as_uvec2();
    let has_heading = viewer.layers.has(Layer::Hud) && HEADING_HEIGHT < MOST_HEADING_SHARE * viewer.size().y;
    let top = if has_heading { (HEADING_HEIGHT * viewer.pixels_per_point()) as u32 } else { 0 };
    let mut rgba = Raster::of(&page_list(&viewer, has_heading)).rgba().to_vec();
    let mut page = Rows { pixels: rgba.as_chunks_mut().0, width: size.x as usize, top: 0 };

    let times = moments(&viewer, tiles);
    let area = size - uvec2(0, top);
    let figure = vec2(2.0 * viewer.framing.radius, viewer.framing.height);
    let subject = viewer.footage().map_or(figure, |(footage, _)| footage.size());
    let grid = best_grid(times.len() as u32, area.as_vec2(), subject);
    let corner_of = |place: UVec2| uvec2(0, top) + place * (area + GAP) / grid;
    let mut viewer = viewer.into_tile(area.as_vec2() / grid.as_vec2());
    for index in 0..grid.x * grid.y {
        let place = uvec2(index % grid.x, index / grid.x);
        let tile_size = (corner_of(place + 1) - corner_of(place)).saturating_sub(UVec2::splat(GAP));
        if tile_size.min_element() > 0 {
            viewer.resize(tile_size.x, tile_size.y);
            let tile = Raster::of(&tile_list(&mut viewer, times.get(index as usize).copied()));
            viewer.video_picture()?;
            page.overlay(corner_of(place).as_ivec2(), tile_size.x as usize, tile.rgba().as_chunks().0, Colour);
        }
    }
    write_png(writer, size.x, size.y, &rgba)
}

/// From the middle of the frame on show to the middle of the last one.
fn moments(viewer: &Viewer, most: usize) -> Vec<f64> {
    let period = viewer.lead().map_or(1.0, |take| take.recording.period());
    let (first, last) = (viewer.clock.time + period / 2.0, viewer.timeline().end - period / 2.0);
    let steps = (((last - first) / period).round() as usize).min(most.saturating_sub(1));
    (0..=steps).map(|step| first + (last - first) * step as f64 / steps.max(1) as f64).collect()
}

/// The columns and rows that show a subject of this shape largest, with few places left empty.
fn best_grid(tiles: u32, area: Vec2, subject: Vec2) -> UVec2 {
    let merit = |grid: &UVec2| {
        let filled = tiles as f32 / (grid.x * grid.y) as f32;
        (area / grid.as_vec2() / subject).min_element() * filled * filled
    };
    let grids = (1..=tiles).map(|columns| uvec2(columns, tiles.div_ceil(columns)));
    grids.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(UVec2::ONE)
}

/// What shows between the tiles, and above them the files, how they were read, and the verdict.
fn page_list(viewer: &Viewer, has_heading: bool) -> DrawList {
    let palette = Palette::of(viewer.options.theme);
    let mut canvas = Canvas::new(viewer, palette.hairline);
    if !has_heading {
        return canvas.list;
    }
    let (middle, mut left, mut right) = (HEADING_HEIGHT / 2.0, MARGIN, viewer.size().x - MARGIN);
    canvas.rect(Rect::new(Vec2::ZERO, vec2(viewer.size().x, HEADING_HEIGHT - 1.0)), palette.panel);
    if let Some((verdict, text)) = viewer.verdict_text() {
        let pen = Pen { size: 13.0, colour: palette.verdict(verdict) };
        canvas.text_before(vec2(right, middle), pen, &text);
        right -= pen.width(&text) + MARGIN;
    }
    let mut write = |pen: Pen, text: &str| {
        canvas.text(vec2(left, middle), pen, &pen.fit(text, right - left));
        left += pen.width(text) + MARGIN;
    };
    for (index, take) in viewer.takes.iter().enumerate() {
        // With several takes, the names are the legend.
        let own = palette.body(viewer, BodyId { take: index, body: 0 }, Side::Centre);
        write(Pen { size: 15.0, colour: if viewer.takes.len() > 1 { own } else { palette.ink } }, take.title());
    }
    write(Pen { size: 12.0, colour: palette.muted }, &viewer.reading_text());
    canvas.list
}

/// The scene with its time and frame, or an empty tile for no time.
fn tile_list(viewer: &mut Viewer, time: Option<f64>) -> DrawList {
    let palette = Palette::of(viewer.options.theme);
    let mut label = Canvas::new(viewer, palette.background);
    let Some(time) = time else { return label.list };
    viewer.seek(time);
    let shown = viewer.lead().and_then(|take| take.frame_at(time).map(|frame| (frame, take.frame_span(frame).start)));
    let [clock_pen, frame_pen] = [palette.ink, palette.muted].map(|colour| Pen { size: 12.0, colour });
    let clock = clock_text(shown.map_or(time, |(_, start)| start), 2);
    let frame = shown.map(|(frame, _)| format!("frame {frame}")).unwrap_or_default();
    if viewer.footage().is_some() {
        label.rect(Rect::new(Vec2::ZERO, vec2(viewer.size().x, 2.0 * MARGIN)), palette.background.faded(0.7));
    }
    label.text(vec2(MARGIN, MARGIN), clock_pen, &clock);
    if clock_pen.width(&clock) + frame_pen.width(&frame) + 2.5 * MARGIN < viewer.size().x {
        label.text_before(vec2(viewer.size().x - MARGIN, MARGIN), frame_pen, &frame);
    }
    let mut list = scene::draw(viewer);
    list.shapes.extend(label.list.shapes);
    list
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::ViewOptions;

    #[test]
    fn tiles_run_evenly_from_the_first_frame_to_the_last_and_none_repeats() {
        let frames = |length: usize, tiles| -> Vec<usize> {
            let mut take = crate::demo::recording();
            take.keep(0..length);
            let viewer = Viewer::new(vec![take], ViewOptions::default()).unwrap();
            moments(&viewer, tiles).into_iter().map(|time| viewer.takes[0].nearest_frame(time)).collect()
        };
        assert_eq!(frames(301, 4), [0, 100, 200, 300]);
        assert_eq!(frames(3, 12), [0, 1, 2]);
        assert_eq!(frames(1, 12), [0]);
    }

    #[test]
    fn the_grid_suits_the_subjects_shape() {
        let grid = |figure| best_grid(12, vec2(1080.0, 680.0), figure);
        assert_eq!([vec2(0.9, 1.8), vec2(1.8, 0.5)].map(grid), [uvec2(6, 2), uvec2(2, 6)]);
    }
}
