//! Where the transport bar's parts are, for drawing them and for telling what a click hit.

use std::ops::Range;

use glam::Vec2;

use crate::viewer::{Action, Rect};

/// Sizes are in points.
const BAR_HEIGHT: f32 = 48.0;
const LOWEST_PLOT: f32 = 88.0;
const TALLEST_PLOT: f32 = 200.0;
const MARGIN: f32 = 10.0;
const BUTTON_WIDTH: f32 = 32.0;
const SPEED_BUTTONS: [(f32, Action); 3] = [(22.0, Action::Slower), (42.0, Action::NormalSpeed), (22.0, Action::Faster)];
/// Lower pictures keep their height for the figure.
const LOWEST_WITH_PLOT: f32 = 4.0 * LOWEST_PLOT;
/// The share of the picture's height that the plot takes.
const PLOT_SHARE: f32 = 0.23;
/// Narrower pictures give up the speed and help buttons to keep a usable track.
const ROOMY_WIDTH: f32 = 520.0;
const SMALLEST_PICTURE: Vec2 = Vec2::new(140.0, 120.0);

#[derive(Debug, Clone)]
pub struct Transport {
    pub bar: Rect,
    pub buttons: Vec<(Rect, Action)>,
    /// As tall as the bar, and as wide as the timeline.
    pub track: Rect,
    /// The inspector's plot, above the track and on the same time axis.
    pub plot: Option<Rect>,
    pub timeline: Range<f64>,
}

impl Transport {
    pub fn new(picture: Vec2, timeline: Range<f64>, with_plot: bool) -> Option<Self> {
        if picture.cmplt(SMALLEST_PICTURE).any() {
            return None;
        }
        let top = picture.y - BAR_HEIGHT;
        let slot = |left: f32, width: f32| Rect::new(Vec2::new(left, top), Vec2::new(width, BAR_HEIGHT));
        let mut leading = vec![(BUTTON_WIDTH, Action::TogglePause), (BUTTON_WIDTH, Action::ToggleLoop)];
        let mut buttons = Vec::new();
        let (mut left, mut right) = (MARGIN, picture.x - MARGIN);
        if picture.x >= ROOMY_WIDTH {
            leading.extend(SPEED_BUTTONS);
            right -= BUTTON_WIDTH;
            buttons.push((slot(right, BUTTON_WIDTH), Action::ToggleHelp));
        }
        for (width, action) in leading {
            buttons.push((slot(left, width), action));
            left += width;
        }
        let track = slot(left + MARGIN, right - left - 2.0 * MARGIN);
        let plot_height = (PLOT_SHARE * picture.y).round().clamp(LOWEST_PLOT, TALLEST_PLOT);
        let plot = Rect::new(track.min - Vec2::Y * plot_height, Vec2::new(track.size().x, plot_height));
        let plot = (with_plot && picture.y >= LOWEST_WITH_PLOT).then_some(plot);
        Some(Self { bar: slot(0.0, picture.x), buttons, track, plot, timeline })
    }

    /// The top of everything that the bar covers.
    pub fn top(&self) -> f32 {
        self.plot.unwrap_or(self.bar).min.y
    }

    pub fn button_at(&self, point: Vec2) -> Option<Action> {
        let is_on_plot_title = point.x < self.track.min.x && (self.top()..self.bar.min.y).contains(&point.y);
        if is_on_plot_title {
            return Some(Action::NextQuantity);
        }
        self.buttons.iter().find(|(area, _)| area.contains(point)).map(|(_, action)| *action)
    }

    /// Whether any of a stretch of time is on the bar, which may be zoomed.
    pub fn shows(&self, span: &Range<f64>) -> bool {
        span.end >= self.timeline.start && span.start <= self.timeline.end
    }

    /// A time that is not on the bar is at its nearer end.
    pub fn x_of(&self, time: f64) -> f32 {
        let share = (time - self.timeline.start) / (self.timeline.end - self.timeline.start).max(f64::MIN_POSITIVE);
        self.track.min.x + self.track.size().x * share.clamp(0.0, 1.0) as f32
    }

    pub fn time_at(&self, x: f32) -> f64 {
        let share = f64::from((x - self.track.min.x) / self.track.size().x).clamp(0.0, 1.0);
        self.timeline.start + share * (self.timeline.end - self.timeline.start)
    }
}
