//! The colours of both themes.

use super::Colour;
use crate::model::{Severity, Side, Verdict};
use crate::viewer::{BodyId, Theme, Viewer};

pub struct Palette {
    pub background: Colour,
    /// Text, and at less opacity every neutral line.
    pub ink: Colour,
    pub muted: Colour,
    pub panel: Colour,
    pub hairline: Colour,
    /// Darker than the ground.
    pub shadow: Colour,
    pub accent: Colour,
    pub warning: Colour,
    pub error: Colour,
    pub sky: Colour,
    pub ground: Colour,
    pub wall: Colour,
    /// X, Y and Z.
    pub axes: [Colour; 3],
    /// Trunk, left and right. Blue and orange stay apart in every common kind of colour blindness.
    sides: [Colour; 3],
    /// For further bodies and takes.
    others: [Colour; 7],
}

pub const WHITE: Colour = rgb(0xffffff);
pub const BLACK: Colour = rgb(0x000000);

const DARK: Palette = Palette {
    background: rgb(0x0a0a0a),
    ink: rgb(0xe8eaed),
    muted: rgb(0x9ba1aa),
    panel: rgb(0x151619),
    hairline: rgb(0x2a2c31),
    shadow: rgb(0x0c0d10),
    accent: rgb(0x4fd18b),
    warning: rgb(0xf5c542),
    error: rgb(0xff5d62),
    sky: rgb(0x1b2635),
    ground: rgb(0x1f2227),
    wall: rgb(0x4a505b),
    axes: [rgb(0xe5686b), rgb(0x7fc96b), rgb(0x6b9df2)],
    sides: [rgb(0x45c985), rgb(0x4aa8f5), rgb(0xf79b3c)],
    others: [rgb(0xb58cf7), rgb(0xf0d45a), rgb(0xf577ae), rgb(0x4fd6dc), rgb(0xc9ced6), rgb(0xc98f6b), rgb(0x7f8cf7)],
};

const LIGHT: Palette = Palette {
    background: WHITE,
    ink: rgb(0x1c1f24),
    muted: rgb(0x646b75),
    panel: rgb(0xf5f6f8),
    hairline: rgb(0xdcdfe4),
    shadow: rgb(0xc6cad1),
    accent: rgb(0x14935a),
    warning: rgb(0xb57a00),
    error: rgb(0xd22d35),
    sky: rgb(0xd5e4f5),
    ground: rgb(0xeceef1),
    wall: rgb(0xc3c8d1),
    axes: [rgb(0xcf3b40), rgb(0x3d962b), rgb(0x2f6bd8)],
    sides: [rgb(0x1a9e62), rgb(0x1b78d0), rgb(0xe5760f)],
    others: [rgb(0x8348dd), rgb(0xb8930a), rgb(0xd83c85), rgb(0x0c9aa6), rgb(0x5c636e), rgb(0x96572f), rgb(0x4453d1)],
};

impl Palette {
    pub fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Dark => &DARK,
            Theme::Light => &LIGHT,
        }
    }

    /// The first body of a lone take has a colour for each side. Any other has one hue, paler on its left.
    pub fn body(&self, viewer: &Viewer, id: BodyId, side: Side) -> Colour {
        let hue = match rank(viewer, id) {
            0 if viewer.takes.len() == 1 => return self.sides[side as usize],
            0 => self.sides[Side::Centre as usize],
            rank => self.others[(rank - 1) % self.others.len()],
        };
        match side {
            Side::Centre => hue,
            Side::Left => hue.mix(WHITE, 0.35),
            Side::Right => hue.mix(BLACK, 0.22),
        }
    }

    pub fn severity(&self, severity: Severity) -> Colour {
        match severity {
            Severity::Note => self.muted,
            Severity::Warning => self.warning,
            Severity::Error => self.error,
        }
    }

    pub fn verdict(&self, verdict: Verdict) -> Colour {
        match verdict {
            Verdict::Ok => self.accent,
            Verdict::Warn => self.warning,
            Verdict::Fail => self.error,
        }
    }
}

/// Each take's first body comes first, so that a take keeps its colour when people enter another.
fn rank(viewer: &Viewer, id: BodyId) -> usize {
    if id.body == 0 {
        return id.take;
    }
    let in_earlier_takes: usize = viewer.takes[..id.take].iter().map(|take| take.recording.bodies.len() - 1).sum();
    viewer.takes.len() + in_earlier_takes + id.body - 1
}

const fn rgb(code: u32) -> Colour {
    Colour((code << 8 | 0xff).to_be_bytes())
}

impl Colour {
    /// With this share of its opacity.
    pub fn faded(self, share: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * share.min(1.0)).round() as u8])
    }

    /// This share of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channel = |index: usize| f32::from(self.0[index]) * (1.0 - share) + f32::from(other.0[index]) * share;
        Self(std::array::from_fn(|index| channel(index).round() as u8))
    }

    pub fn is_visible(self) -> bool {
        self.0[3] > 0
    }
}
