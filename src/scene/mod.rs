//! Turns a viewer into a draw list. It is pure, with one file for each layer.

mod axes;
mod bodies;
mod canvas;
mod character;
mod clip;
mod draw_list;
mod figure;
mod findings;
mod floor;
mod footage;
mod gauges;
mod help;
mod hud;
mod inspector;
mod lab;
mod mesh;
mod minimap;
mod motion;
mod names;
mod note;
mod outline;
mod pads;
mod palette;
mod pen;
mod plot;
mod repairs;
mod room;
#[cfg(test)]
mod tests;
mod timeline;

use glam::{Vec2, Vec3};
use itertools::Itertools;

pub use canvas::Canvas;
pub use draw_list::{Colour, DrawList, Shape};
pub use hud::verdict_badge;
pub use mesh::{Finish, Mesh, MeshPoint, lighting};
pub use palette::Palette;
pub use pen::Pen;

use crate::model::{Side, Space};
use crate::viewer::{Actor, BodyId, Ground, JointId, Layer, Lens, Rect, Viewer};
use character::Skin;
use figure::Figure;

/// From the picture's edge to what is written on it, in points.
pub const MARGIN: f32 = 16.0;
/// From a joint to a ring around it, and between panels, in points.
const SPACING: f32 = 6.0;
/// The size of most text, and the height of a row of it, in points.
const TEXT_SIZE: f32 = 12.0;
const ROW_HEIGHT: f32 = 18.0;
/// The same for labels: names of joints, and numbers on scales.
const LABEL_SIZE: f32 = 11.0;
const LABEL_HEIGHT: f32 = 15.0;
/// Between a panel's edge and its text.
const PADDING: Vec2 = Vec2::new(2.0 * SPACING, SPACING);
/// The opacity of what is only a guide to the eye, such as the rim of a pad or the pose as it was recorded.
const FAINT: f32 = 0.42;

/// What every layer draws from.
struct Scene<'a> {
    viewer: &'a Viewer,
    lens: Lens,
    palette: &'static Palette,
    actors: Vec<Actor<'a>>,
    skins: Vec<Skin>,
    /// Where words and panels may go.
    free: Rect,
}

type Painter = fn(&Scene, &mut Canvas);

/// Back to front, each with the layer that turns it on.
const BACKDROP: &[(Option<Layer>, Painter)] = &[
    (Some(Layer::Room), room::sky_and_ground),
    (Some(Layer::Floor), floor::surface),
    (Some(Layer::Floor), floor::grid),
    (Some(Layer::Axes), axes::at_origin),
    (Some(Layer::Room), room::walls_and_props),
];
const FOREGROUND: &[(Option<Layer>, Painter)] = &[
    (Some(Layer::Plates), lab::plates),
    (Some(Layer::Floor), floor::shadows),
    (Some(Layer::Pads), pads::draw),
    (Some(Layer::Plates), lab::plate_numbers),
    (Some(Layer::Ghosts), motion::ghosts),
    (Some(Layer::Trails), motion::trails),
    (None, character::draw),
    (None, repairs::as_recorded),
    (None, bodies::draw),
    (Some(Layer::Plates), lab::forces),
    (None, repairs::marks),
    (Some(Layer::Names), names::draw),
    (None, inspector::rings),
    (Some(Layer::Axes), axes::in_corner),
    (Some(Layer::Hud), gauges::scale_bar),
    (Some(Layer::Fov), gauges::field_of_view),
    (Some(Layer::Minimap), minimap::draw),
    (None, hud::draw),
    (None, gauges::crosshair),
    (None, timeline::draw),
    (None, plot::draw),
    (None, help::draw),
];

pub fn draw(viewer: &Viewer) -> DrawList {
    let scene = Scene::new(viewer);
    let mut canvas = Canvas::new(viewer, scene.palette.background);
    if !viewer.takes.is_empty() {
        if scene.is_over_video() {
            footage::draw(&scene, &mut canvas);
        } else {
            scene.paint(BACKDROP, &mut canvas);
            canvas.list.backdrop = canvas.list.shapes.len();
        }
        scene.paint(FOREGROUND, &mut canvas);
    }
    hud::notice(&scene, &mut canvas);
    canvas.list
}

impl<'a> Scene<'a> {
    fn new(viewer: &'a Viewer) -> Self {
        Self {
            viewer,
            lens: viewer.lens(),
            palette: Palette::of(viewer.options.theme),
            actors: viewer.actors().collect(),
            skins: character::skins(viewer),
            free: free_area(viewer),
        }
    }

    fn paint(&self, painters: &[(Option<Layer>, Painter)], canvas: &mut Canvas) {
        let shown = painters.iter().filter(|(layer, _)| layer.is_none_or(|layer| self.shows(layer)));
        shown.for_each(|(_, painter)| painter(self, canvas));
    }

    fn shows(&self, layer: Layer) -> bool {
        self.viewer.layers.has(layer)
    }

    /// A body's colour on one side.
    fn colour(&self, body: BodyId, side: Side) -> Colour {
        self.palette.body(self.viewer, body, side)
    }

    /// A body, if it is on show.
    fn figure(&self, id: BodyId) -> Option<Figure<'_>> {
        self.actors.iter().find(|actor| actor.id == id).map(|&actor| Figure::new(self, actor))
    }

    /// A character is for judging the movement, and keeps the bones and their repairs out of sight until they are asked for.
    fn shows_skeletons(&self) -> bool {
        self.skins.is_empty() || self.shows(Layer::Skeleton)
    }

    fn figures(&self) -> impl Iterator<Item = Figure<'_>> {
        self.actors.iter().map(|&actor| Figure::new(self, actor))
    }

    /// The selected joint, and its counterparts in other takes.
    fn inspected_joints(&self) -> impl Iterator<Item = JointId> {
        self.viewer.inspector.iter().flat_map(|inspector| &inspector.curves).map(|curve| curve.of).dedup()
    }

    /// The floor, unless the data is a picture and has none. That of a room is level.
    fn floor(&self) -> Option<Ground> {
        let floor = self.viewer.floor.filter(|_| self.viewer.space() == Space::Solid)?;
        Some(if self.viewer.placed_room().is_some() { Ground { normal: Vec3::Y, ..floor } } else { floor })
    }

    fn is_over_video(&self) -> bool {
        self.viewer.footage().is_some()
    }

    /// What words and diagrams stand on. Its hairline tells it from a wall or a floor of the same shade.
    fn panel(&self, area: Rect, radius: f32, canvas: &mut Canvas) {
        canvas.rounded(area.grown(1.0), radius + 1.0, self.palette.hairline);
        canvas.rounded(area, radius, self.palette.panel);
    }

    fn ink(&self, size: f32) -> Pen {
        Pen { size, colour: self.palette.ink }
    }

    fn muted(&self, size: f32) -> Pen {
        Pen { size, colour: self.palette.muted }
    }

    /// Whether the picture has room for a panel of this size beside the figure.
    fn has_room_for(&self, panel: Vec2) -> bool {
        (panel * Vec2::new(2.0, 1.0)).cmple(self.free.size()).all()
    }
}

/// What the transport bar leaves of the picture, less a margin.
fn free_area(viewer: &Viewer) -> Rect {
    Rect::new(Vec2::ZERO, viewer.stage()).grown(-MARGIN)
}

/// The greatest of 1, 2 or 5 times a power of ten that is no more than `limit`.
fn round_below(limit: f64) -> f64 {
    let power = 10_f64.powf(limit.log10().floor());
    [5.0, 2.0, 1.0].into_iter().map(|digit| digit * power).find(|&round| round <= limit).unwrap_or(power)
}

/// The least of those that is no less than `limit`.
pub fn round_above(limit: f64) -> f64 {
    1.0 / round_below(1.0 / limit)
}
