//! The words over the picture: file, position, reading, legend, verdict, doubts and notices.

use glam::Vec2;

use super::note::Note;
use super::{Canvas, Colour, MARGIN, Palette, Pen, SPACING, Scene, axes, findings, free_area, inspector, repairs};
use crate::model::Side;
use crate::text;
use crate::viewer::{BodyId, Layer, Rect, Viewer};

const MOST_LEGEND_ROWS: usize = 8;
const MOST_BANNERS: usize = 3;
/// Sizes are in points.
const ROW_HEIGHT: f32 = 19.0;
const WIDEST_HEADING: f32 = 420.0;
const WIDEST_LEGEND: f32 = 330.0;
const BADGE_HEIGHT: f32 = 24.0;
const BADGE_TEXT: f32 = 12.0;
/// What other layers leave free in the top right corner.
pub const BADGE_ROW: f32 = BADGE_HEIGHT + 12.0;
/// Smaller pictures have no HUD.
const LEAST_ROOM: Vec2 = Vec2::new(100.0, 60.0);
/// Smaller pictures keep only what the user must know.
const ROOMY: Vec2 = Vec2::new(260.0, 260.0);

/// Stacks things down the left side for as long as there is room.
pub struct Column {
    next: Vec2,
    width: f32,
    bottom: f32,
    /// What words need behind them to be read over a video or a figure.
    backing: Option<Colour>,
}

impl Column {
    /// The top left corner of a place for a panel of this height, if there is one.
    pub fn claim_panel(&mut self, height: f32) -> Option<Vec2> {
        self.claim(SPACING + height).map(|corner| corner + Vec2::Y * SPACING)
    }

    /// The middle of the left end of a row, if there is room for one.
    pub fn claim_row(&mut self) -> Option<Vec2> {
        self.claim(ROW_HEIGHT).map(|corner| corner + Vec2::Y * ROW_HEIGHT / 2.0)
    }

    fn claim(&mut self, height: f32) -> Option<Vec2> {
        let corner = self.next;
        if corner.y + height > self.bottom {
            return None;
        }
        self.next.y += height;
        Some(corner)
    }

    fn write(&mut self, canvas: &mut Canvas, pen: Pen, text: &str) {
        if !text.is_empty()
            && let Some(left) = self.claim_row()
        {
            self.write_at(canvas, left, pen, &pen.fit(text, self.width));
        }
    }

    pub fn write_at(&self, canvas: &mut Canvas, left: Vec2, pen: Pen, text: &str) {
        if let Some(backing) = self.backing {
            let row = Rect::new(left - Vec2::new(6.0, ROW_HEIGHT / 2.0), Vec2::new(pen.width(text) + 12.0, ROW_HEIGHT));
            canvas.rounded(row, 4.0, backing);
        }
        canvas.text(left, pen, text);
    }
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let bottom = axes::corner(scene).map_or(scene.free.max.y, |corner| corner.min.y);
    let backing = (scene.is_over_video() || has_figure_behind(scene)).then(|| scene.palette.background.faded(0.78));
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
    viewer.layers().has(Layer::Hud) && LEAST_ROOM.cmple(free_area(viewer).size()).all()
}

/// What other layers leave free at the top.
pub fn heading_height(scene: &Scene) -> f32 {
    if scene.viewer.layers().has(Layer::Hud) { 3.0 * ROW_HEIGHT } else { 0.0 }
}

fn heading(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let (viewer, is_roomy) = (scene.viewer, scene.has_room_for(ROOMY));
    let pen = scene.ink(if is_roomy { 15.0 } else { 13.0 });
    let title = pen.fit(viewer.lead().map_or("", |take| take.title()), column.width - draw_badges(scene, canvas));
    column.write_at(canvas, column.next + Vec2::Y * ROW_HEIGHT / 2.0, pen, &title);
    column.next.y += ROW_HEIGHT + 3.0;
    if is_roomy {
        column.write(canvas, scene.muted(12.0), &viewer.position_text());
        column.write(canvas, scene.muted(12.0), &viewer.reading_text());
        column.write(canvas, scene.muted(12.0), &range_text(viewer).unwrap_or_default());
    } else {
        column.write(canvas, scene.muted(12.0), &viewer.brief_position_text());
    }
    column.write(canvas, scene.muted(12.0), &viewer.camera_text());
}

/// The loop range, which is also the trim of a take under review.
fn range_text(viewer: &Viewer) -> Option<String> {
    let take = viewer.lead().filter(|_| viewer.clock().has_range())?;
    let [from, to] = viewer.trim_of(take);
    let last = take.unrepaired().frame_count().saturating_sub(1);
    Some(format!("range: frames {} to {}", take.forgotten + from.unwrap_or(0), take.forgotten + to.unwrap_or(last)))
}

/// A pill in the top right corner.
struct Badge {
    area: Rect,
    colour: Colour,
    text: String,
}

/// The verdict and the state of the input, as far as they fit.
fn badges(viewer: &Viewer) -> [Option<Badge>; 2] {
    let (palette, free) = (Palette::of(viewer.options().theme), free_area(viewer));
    let arrival_colour = if viewer.clock().at_live_edge { palette.error } else { palette.muted };
    let arrival = viewer.arrival_text().map(|text| (arrival_colour, text.to_owned()));
    let verdict = viewer.verdict_text().map(|(verdict, text)| (palette.verdict(verdict), text));
    let mut right = free.max.x;
    let mut place = |(colour, text): (Colour, String)| {
        let size = Vec2::new(text::width(&text, BADGE_TEXT) + 36.0, BADGE_HEIGHT);
        let area = Rect::new(Vec2::new(right - size.x, free.min.y - 4.0), size);
        (free.max.x - area.min.x <= 0.7 * free.size().x).then(|| {
            right = area.min.x - SPACING;
            Badge { area, colour, text }
        })
    };
    // Where only one fits, it matters more that the take is live.
    let arrival = arrival.and_then(&mut place);
    [verdict.and_then(place), arrival]
}

/// Where the verdict is on show, in points.
pub fn verdict_badge(viewer: &Viewer) -> Option<Rect> {
    let [verdict, _] = badges(viewer);
    verdict.filter(|_| is_shown(viewer)).map(|badge| badge.area)
}

/// Returns the width that they take.
fn draw_badges(scene: &Scene, canvas: &mut Canvas) -> f32 {
    let mut taken = 0.0_f32;
    for Badge { area, colour, text } in badges(scene.viewer).into_iter().flatten() {
        let dot = Vec2::new(area.min.x + 14.0, area.centre().y);
        scene.panel(area, BADGE_HEIGHT / 2.0, canvas);
        canvas.disc(dot, 4.0, colour);
        canvas.text(dot + Vec2::X * 10.0, scene.ink(BADGE_TEXT), &text);
        taken = taken.max(scene.free.max.x - area.min.x + SPACING);
    }
    taken
}

/// Every take of an overlay, or else the bodies on show if the take has several.
fn legend(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let viewer = scene.viewer;
    let entries: Vec<(BodyId, String)> = match viewer.takes() {
        [take] if take.recording.bodies.len() == 1 => return,
        [_] => scene.actors.iter().take(MOST_LEGEND_ROWS).map(|actor| (actor.id, viewer.body_name(actor.id))).collect(),
        takes => (0..takes.len()).map(|take| (BodyId { take, body: 0 }, viewer.legend_text(take))).collect(),
    };
    column.next.y += 6.0;
    for (id, mut name) in entries {
        let Some(left) = column.claim_row() else { return };
        let is_on_show = scene.actors.iter().any(|actor| actor.id.take == id.take);
        let pen = if is_on_show { scene.ink(12.0) } else { scene.muted(12.0) };
        let (dot, colour) = (left + Vec2::X * 5.0, scene.palette.body(viewer, id, Side::Centre));
        if viewer.takes()[id.take].hidden {
            canvas.ring(dot, 4.0, 1.2, colour);
            name.insert_str(0, "hidden: ");
        } else {
            canvas.disc(dot, 4.5, colour);
        }
        column.write_at(canvas, left + Vec2::X * 17.0, pen, &pen.fit(&name, WIDEST_LEGEND.min(column.width) - 17.0));
    }
}

/// Doubts about the reading and the alignment, then what is wrong with the takes as a whole.
fn banners(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let (viewer, palette) = (scene.viewer, scene.palette);
    let mut banners: Vec<(String, Colour)> = Vec::new();
    banners.extend(viewer.doubt_texts().into_iter().map(|doubt| (doubt, palette.warning)));
    for take in viewer.takes() {
        let doubts = take.alignment_doubts.iter();
        banners.extend(doubts.map(|doubt| (format!("Aligning {}: {doubt}", take.title()), palette.warning)));
    }
    if scene.has_room_for(ROOMY) {
        banners.extend(viewer.remarks().map(|(text, severity)| (text, palette.severity(severity))));
    }
    for (text, colour) in banners.into_iter().take(MOST_BANNERS) {
        let note = Note::new(scene, &text, colour, viewer.side_column() - MARGIN);
        if let Some(corner) = column.claim_panel(note.size.y) {
            note.draw(corner, canvas);
        }
    }
}

pub fn crosshair(scene: &Scene, canvas: &mut Canvas) {
    if scene.viewer.mouse_captured() {
        for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            canvas.line([3.0, 10.0].map(|reach| scene.lens.centre + arm * reach), 1.5, scene.palette.ink.faded(0.8));
        }
    }
}

/// Above the transport bar, or in the middle while there is nothing else to see.
pub fn notice(scene: &Scene, canvas: &mut Canvas) {
    const HEIGHT: f32 = 28.0;
    let (viewer, pen) = (scene.viewer, scene.ink(13.0));
    let text = match viewer.notice() {
        Some(notice) => notice,
        None if viewer.layers().has(Layer::Hud) && scene.actors.is_empty() => "No joints in this frame",
        None => return,
    };
    let text = pen.fit(text, scene.free.size().x - HEIGHT);
    let y = if viewer.takes().is_empty() { scene.free.centre().y } else { scene.free.max.y - HEIGHT / 2.0 };
    let centre = Vec2::new(scene.free.centre().x, y);
    if !text.is_empty() {
        scene.panel(Rect::centred(centre, Vec2::new(pen.width(&text) + HEIGHT, HEIGHT)), HEIGHT / 2.0, canvas);
        canvas.text_centred(centre, pen, &text);
    }
}
