//! Turns a viewer into a draw list. It is pure, with one file for each layer.

mod axes;
mod canvas;
mod clip;
mod draw_list;
mod figure;
mod findings;
mod floor;
mod gauges;
mod help;
mod hud;
mod inspector;
mod minimap;
mod motion;
mod names;
mod palette;
mod room;
#[cfg(test)]
mod tests;
mod timeline;

use glam::Vec2;

pub use canvas::{Canvas, Pen};
pub use draw_list::{Colour, DrawList, Shape};
pub use palette::Palette;

use crate::model::{Side, Space};
use crate::viewer::{Actor, Layer, Lens, Rect, Viewer};

/// From the picture's edge to what is written on it, in points.
const MARGIN: f32 = 16.0;

/// What every layer draws from.
struct Scene<'a> {
    viewer: &'a Viewer,
    lens: Lens,
    palette: &'static Palette,
    actors: Vec<Actor<'a>>,
    /// What the transport bar leaves of the picture, less a margin.
    free: Rect,
}

type Painter = fn(&Scene, &mut Canvas);

/// Back to front, each with the layer that turns it on.
const BACKDROP: [(Option<Layer>, Painter); 4] = [
    (Some(Layer::Room), room::sky_and_ground),
    (Some(Layer::Floor), floor::grid),
    (Some(Layer::Axes), axes::at_origin),
    (Some(Layer::Room), room::walls_and_props),
];
const FOREGROUND: [(Option<Layer>, Painter); 15] = [
    (Some(Layer::Floor), floor::shadows),
    (Some(Layer::Pads), floor::pads),
    (Some(Layer::Ghosts), motion::ghosts),
    (Some(Layer::Trails), motion::trails),
    (None, figure::draw),
    (Some(Layer::Names), names::draw),
    (None, findings::on_joints),
    (Some(Layer::Axes), axes::in_corner),
    (Some(Layer::Hud), gauges::scale_bar),
    (Some(Layer::Fov), gauges::field_of_view),
    (Some(Layer::Minimap), minimap::draw),
    (None, hud::draw),
    (None, inspector::plot),
    (None, timeline::draw),
    (None, help::draw),
];

pub fn draw(viewer: &Viewer) -> DrawList {
    let scene = Scene::new(viewer);
    let mut canvas = Canvas::new(viewer.pixels(), viewer.pixels_per_point(), scene.palette.background);
    if !viewer.takes.is_empty() {
        scene.paint(&BACKDROP, &mut canvas);
        canvas.end_backdrop();
        scene.paint(&FOREGROUND, &mut canvas);
    }
    hud::notice(&scene, &mut canvas);
    canvas.finish()
}

impl<'a> Scene<'a> {
    fn new(viewer: &'a Viewer) -> Self {
        let bottom = viewer.transport().map_or(viewer.size().y, |bar| bar.top());
        Self {
            viewer,
            lens: viewer.lens(),
            palette: Palette::of(viewer.options.theme),
            actors: viewer.actors().collect(),
            free: Rect::new(Vec2::ZERO, Vec2::new(viewer.size().x, bottom)).grown(-MARGIN),
        }
    }

    fn paint(&self, painters: &[(Option<Layer>, Painter)], canvas: &mut Canvas) {
        let shown = painters.iter().filter(|(layer, _)| layer.is_none_or(|layer| self.viewer.layers.has(layer)));
        shown.for_each(|(_, painter)| painter(self, canvas));
    }

    /// The floor's height, unless the data is a picture and has none.
    fn floor(&self) -> Option<f32> {
        self.viewer.floor.filter(|_| self.viewer.space() == Space::Solid)
    }

    fn colour(&self, actor: &Actor, side: Side) -> Colour {
        self.palette.body(self.viewer, actor.id, side)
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

/// The greatest of 1, 2 or 5 times a power of ten that is no more than `limit`.
fn round_below(limit: f64) -> f64 {
    let power = 10_f64.powf(limit.log10().floor());
    [5.0, 2.0, 1.0].into_iter().map(|digit| digit * power).find(|&round| round <= limit).unwrap_or(power)
}
