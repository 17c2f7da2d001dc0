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

pub use canvas::Canvas;
pub use draw_list::{Colour, DrawList, Shape};
pub use hud::verdict_badge;
pub use mesh::{Finish, Mesh, MeshPoint, lighting};
pub use palette::Palette;
pub use pen::Pen;

use crate::model::Space;
use crate::viewer::{Actor, BodyId, Ground, JointId, Layer, Lens, Rect, Viewer};
use character::Skin;
use figure::Figure;

/// From the picture's edge to what is written on it, in points.
const MARGIN: f32 = 16.0;
/// From a joint to a ring around it, and between panels, in points.
const SPACING: f32 = 6.0;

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
const BACKDROP: [(Option<Layer>, Painter); 5] = [
    (Some(Layer::Room), room::sky_and_ground),
    (Some(Layer::Floor), floor::surface),
    (Some(Layer::Floor), floor::grid),
    (Some(Layer::Axes), axes::at_origin),
    (Some(Layer::Room), room::walls_and_props),
];
const FOREGROUND: [(Option<Layer>, Painter); 21] = [
    (Some(Layer::Plates), lab::plates),
    (Some(Layer::Floor), floor::shadows),
    (Some(Layer::Pads), pads::draw),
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
    (None, hud::crosshair),
    (None, timeline::draw),
    (None, plot::draw),
    (None, help::draw),
];

pub fn draw(viewer: &Viewer) -> DrawList {
    let scene = Scene::new(viewer);
    let mut canvas = Canvas::new(viewer.pixels(), viewer.pixels_per_point(), scene.palette.background);
    if !viewer.takes().is_empty() {
        if scene.is_over_video() {
            footage::draw(&scene, &mut canvas);
        } else {
            scene.paint(&BACKDROP, &mut canvas);
            canvas.end_backdrop();
        }
        scene.paint(&FOREGROUND, &mut canvas);
    }
    hud::notice(&scene, &mut canvas);
    canvas.finish()
}

impl<'a> Scene<'a> {
    fn new(viewer: &'a Viewer) -> Self {
        Self {
            viewer,
            lens: viewer.lens(),
            palette: Palette::of(viewer.options().theme),
            actors: viewer.actors().collect(),
            skins: character::skins(viewer),
            free: free_area(viewer),
        }
    }

    fn paint(&self, painters: &[(Option<Layer>, Painter)], canvas: &mut Canvas) {
        for (layer, painter) in painters {
            if layer.is_none_or(|layer| self.viewer.layers().has(layer)) {
                painter(self, canvas);
            }
        }
    }

    /// A body, if it is on show.
    fn actor(&self, id: BodyId) -> Option<&Actor<'a>> {
        self.actors.iter().find(|actor| actor.id == id)
    }

    /// The character on a body, if it wears one.
    fn skin(&self, id: BodyId) -> Option<&Skin> {
        self.skins.iter().find(|skin| skin.body == id)
    }

    /// A character is for judging the movement, and keeps the bones and their repairs out of sight until they are asked for.
    fn shows_skeletons(&self) -> bool {
        self.skins.is_empty() || self.viewer.layers().has(Layer::Skeleton)
    }

    /// Where a joint is shown: on the character, while that stands for the bones.
    fn point(&self, actor: &Actor, joint: usize) -> Option<Vec3> {
        let shift = self.skin(actor.id).filter(|_| !self.shows_skeletons()).and_then(|skin| skin.shifts.get(joint));
        Some(actor.point(joint)? + shift.copied().unwrap_or_default())
    }

    fn figures(&self) -> impl Iterator<Item = Figure<'_>> {
        self.actors.iter().map(|&actor| Figure::new(self, actor))
    }

    /// The selected joint, and its counterparts in other takes.
    fn inspected_joints(&self) -> impl Iterator<Item = JointId> {
        self.viewer.inspector().into_iter().flat_map(|inspector| &inspector.curves).map(|curve| curve.of)
    }

    /// The floor, unless the data is a picture and has none. That of a room is level.
    fn floor(&self) -> Option<Ground> {
        let floor = self.viewer.floor().filter(|_| self.viewer.space() == Space::Solid)?;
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
fn round_above(limit: f64) -> f64 {
    1.0 / round_below(1.0 / limit)
}
