//! The words over the picture: file, position, reading, legend, verdict, doubts and notices.

use glam::Vec2;

use super::note::Note;
use super::{Canvas, Colour, MARGIN, Palette, Pen, ROW_HEIGHT, SPACING, Scene, TEXT_SIZE};
use super::{axes, findings, free_area, inspector, repairs};
use crate::model::{Severity, Side};
use crate::text;
use crate::viewer::{BodyId, Layer, Rect, Viewer};

const MOST_LEGEND_ROWS: usize = 8;
const MOST_BANNERS: usize = 3;
/// Sizes are in points.
const WIDEST_HEADING: f32 = 420.0;
const WIDEST_LEGEND: f32 = 330.0;
/// That of a badge and of a notice.
const PILL_HEIGHT: f32 = 24.0;
/// Smaller pictures have no HUD.
const LEAST_ROOM: Vec2 = Vec2::new(100.0, 60.0);
/// Smaller pictures keep only what the user must know.
const ROOMY: Vec2 = Vec2::new(260.0, 260.0);

/// Stacks things down the left side for as long as there is room.
pub struct Column {
    next: Vec2,
    width: f32,
    bottom: f32,
    /// What words need behind them to be read over a video or a figure. Elsewhere it is clear.
    backing: Colour,
}

impl Column {
    /// The top left corner of a place for a panel of this height, if there is one.
    pub fn claim_panel(&mut self, height: f32) -> Option<Vec2> {
        self.claim(SPACING + height).map(|corner| corner + Vec2::Y * SPACING)
    }

    /// Writes a row of the legend, and gives the centre of the place for its symbol, if there is room.
    pub fn entry(&mut self, canvas: &mut Canvas, pen: Pen, text: &str) -> Option<Vec2> {
        let text = pen.fit(text, WIDEST_LEGEND.min(self.width) - ROW_HEIGHT);
        self.write(canvas, ROW_HEIGHT, pen, &text).map(|left| left + Vec2::X * 5.0)
    }

    /// Gives the middle of the left end of the row, if there is room for one.
    fn write(&mut self, canvas: &mut Canvas, indent: f32, pen: Pen, text: &str) -> Option<Vec2> {
        let corner = self.claim(ROW_HEIGHT)?;
        let (left, size) = (corner + Vec2::X * indent, Vec2::new(pen.width(text) + 2.0 * SPACING, ROW_HEIGHT));
        canvas.rounded(Rect::new(left - Vec2::X * SPACING, size), 4.0, self.backing);
        canvas.text(left + Vec2::Y * ROW_HEIGHT / 2.0, pen, text);
        Some(corner + Vec2::Y * ROW_HEIGHT / 2.0)
    }

    fn claim(&mut self, height: f32) -> Option<Vec2> {
        let corner = Some(self.next).filter(|corner| corner.y + height <= self.bottom)?;
        self.next.y += height;
        Some(corner)
    }
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let bottom = axes::corner(scene).map_or(scene.free.max.y, |corner| corner.min.y);
    let needs_backing = scene.is_over_video() || has_figure_behind(scene);
    let backing = scene.palette.background.faded(if needs_backing { 0.78 } else { 0.0 });
    let mut column = Column { next: scene.free.min - Vec2::Y * 2.0, width: scene.free.size().x, bottom, backing };
    let is_shown = is_shown(scene.viewer);
    if is_shown {
        heading(scene, canvas, &mut column);
        legend(scene, canvas, &mut column);
        repairs::legend(scene, canvas, &mut column);
    }
    inspector::card(scene, canvas, &mut column);
    if is_shown {
        banners(scene, canvas, &mut column);
    }
    let corner = Vec2::new(scene.free.min.x + WIDEST_LEGEND, column.next.y);
    findings::on_joints(scene, Rect { min: scene.free.min, max: corner }, canvas);
}

/// Whether the user has zoomed or panned a figure up into the heading.
fn has_figure_behind(scene: &Scene) -> bool {
    let heading = scene.free.min + Vec2::new(WIDEST_HEADING, heading_height(scene));
    scene.figures().any(|figure| figure.spots().any(|(_, spot)| spot.at.cmplt(heading).all()))
}

fn is_shown(viewer: &Viewer) -> bool {
    viewer.layers.has(Layer::Hud) && LEAST_ROOM.cmple(free_area(viewer).size()).all()
}

/// What other layers leave free at the top.
pub fn heading_height(scene: &Scene) -> f32 {
    if scene.shows(Layer::Hud) { 3.0 * ROW_HEIGHT + SPACING } else { 0.0 }
}

/// Where the other panels start in the top right corner.
pub fn below_badges(scene: &Scene) -> f32 {
    scene.free.min.y + PILL_HEIGHT + 2.0 * SPACING
}

fn heading(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let (viewer, is_roomy) = (scene.viewer, scene.has_room_for(ROOMY));
    let pen = scene.ink(if is_roomy { 15.0 } else { 13.0 });
    let title = pen.fit(viewer.lead().map_or("", |take| take.title()), column.width - draw_badges(scene, canvas));
    column.write(canvas, 0.0, pen, &title);
    column.next.y += 3.0;
    let details = match is_roomy {
        true => vec![viewer.position_text(), viewer.reading_text(), range_text(viewer).unwrap_or_default()],
        false => vec![viewer.brief_position_text()],
    };
    for text in details.into_iter().chain([viewer.camera_text()]).filter(|text| !text.is_empty()) {
        let pen = scene.muted(TEXT_SIZE);
        column.write(canvas, 0.0, pen, &pen.fit(&text, column.width));
    }
}

/// The loop range, which is also the trim of a take under review.
fn range_text(viewer: &Viewer) -> Option<String> {
    let take = viewer.lead().filter(|_| viewer.clock.has_range())?;
    let frames = viewer.selected_frames();
    Some(format!("range: frames {} to {}", take.forgotten + frames.start, take.forgotten + frames.end - 1))
}

/// The pills in the top right corner, as far as they fit: the verdict and the state of the input.
fn badges(viewer: &Viewer) -> [Option<(Rect, Colour, String)>; 2] {
    let (palette, free) = (Palette::of(viewer.options.theme), free_area(viewer));
    let arrival_colour = if viewer.clock.at_live_edge { palette.error } else { palette.muted };
    let arrival = viewer.arrival_text().map(|text| (arrival_colour, text.to_owned()));
    let verdict = viewer.verdict_text().map(|(verdict, text)| (palette.verdict(verdict), text));
    let mut right = free.max.x;
    let mut place = |(colour, text): (Colour, String)| {
        let size = Vec2::new(text::width(&text, TEXT_SIZE) + 36.0, PILL_HEIGHT);
        let area = Rect::new(Vec2::new(right - size.x, free.min.y - 4.0), size);
        (free.max.x - area.min.x <= 0.7 * free.size().x).then(|| {
            right = area.min.x - SPACING;
            (area, colour, text)
        })
    };
    // Where only one fits, it matters more that the take is live.
    let arrival = arrival.and_then(&mut place);
    [verdict.and_then(place), arrival]
}

/// Where the verdict is on show, in points.
pub fn verdict_badge(viewer: &Viewer) -> Option<Rect> {
    let [verdict, _] = badges(viewer);
    verdict.filter(|_| is_shown(viewer)).map(|(area, ..)| area)
}

/// Returns the width that they take.
fn draw_badges(scene: &Scene, canvas: &mut Canvas) -> f32 {
    let mut taken = 0.0_f32;
    for (area, colour, text) in badges(scene.viewer).into_iter().flatten() {
        let dot = Vec2::new(area.min.x + 14.0, area.centre().y);
        scene.panel(area, PILL_HEIGHT / 2.0, canvas);
        canvas.disc(dot, 4.0, colour);
        canvas.text(dot + Vec2::X * 10.0, scene.ink(TEXT_SIZE), &text);
        taken = taken.max(scene.free.max.x - area.min.x + SPACING);
    }
    taken
}

/// Every take of an overlay, or else the bodies on show if the take has several.
fn legend(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let viewer = scene.viewer;
    let entries: Vec<(BodyId, String)> = match &viewer.takes[..] {
        [take] if take.recording.bodies.len() == 1 => return,
        [_] => scene.actors.iter().take(MOST_LEGEND_ROWS).map(|actor| (actor.id, viewer.body_name(actor.id))).collect(),
        takes => (0..takes.len()).map(|take| (BodyId { take, body: 0 }, viewer.legend_text(take))).collect(),
    };
    column.next.y += SPACING;
    for (id, name) in entries {
        let is_on_show = scene.actors.iter().any(|actor| actor.id.take == id.take);
        let pen = if is_on_show { scene.ink(TEXT_SIZE) } else { scene.muted(TEXT_SIZE) };
        let (is_hidden, colour) = (viewer.takes[id.take].hidden, scene.colour(id, Side::Centre));
        match column.entry(canvas, pen, &if is_hidden { format!("hidden: {name}") } else { name }) {
            Some(dot) if is_hidden => canvas.ring(dot, 4.0, 1.2, colour),
            Some(dot) => canvas.disc(dot, 4.5, colour),
            None => return,
        }
    }
}

/// Doubts about the reading and the alignment, then what is wrong with the takes as a whole.
fn banners(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let viewer = scene.viewer;
    let mut doubts = viewer.doubt_texts();
    for take in &viewer.takes {
        doubts.extend(take.alignment_doubts.iter().map(|doubt| format!("Aligning {}: {doubt}", take.title())));
    }
    let doubts = doubts.into_iter().map(|doubt| (doubt, Severity::Warning));
    for (text, severity) in doubts.chain(viewer.remarks().filter(|_| scene.has_room_for(ROOMY))).take(MOST_BANNERS) {
        let note = Note::new(scene, &text, severity, viewer.side_column() - MARGIN);
        if let Some(corner) = column.claim_panel(note.size.y) {
            note.draw(corner, canvas);
        }
    }
}

/// Above the transport bar, or in the middle while there is nothing else to see.
pub fn notice(scene: &Scene, canvas: &mut Canvas) {
    let (viewer, pen) = (scene.viewer, scene.ink(TEXT_SIZE));
    let text = match viewer.notice.as_deref() {
        Some(notice) => notice,
        None if scene.shows(Layer::Hud) && scene.actors.is_empty() => "No joints in this frame",
        None => return,
    };
    let text = pen.fit(text, scene.free.size().x - PILL_HEIGHT);
    let y = if viewer.takes.is_empty() { scene.free.centre().y } else { scene.free.max.y - PILL_HEIGHT / 2.0 };
    let pill = Rect::centred(scene.free.centre().with_y(y), Vec2::new(pen.width(&text) + PILL_HEIGHT, PILL_HEIGHT));
    if !text.is_empty() {
        scene.panel(pill, PILL_HEIGHT / 2.0, canvas);
        canvas.text_centred(pill.centre(), pen, &text);
    }
}
