//! Where a rig's feet go. Legs are solved last, on the rig's own lengths, so that a planted foot stays.

use glam::{Quat, Vec3, Vec3Swizzles, vec2};

use super::Rig;
use super::curves::{Pull, arc, curve, exceeded_by, lower_envelope, smooth, typical};
use super::figure::Origin;
use super::humanoid::{Bones, limb, rest_positions};
use super::limbs::Chain;
use super::sole::Sole;
use super::solve::Performance;
use crate::analysis::angles::{VISIBLE_BEND, ramp};
use crate::body::floor::TIPTOES;
use crate::body::{Anatomy, Limb, contact_weight};
use crate::model::{Role, Side};

/// Seconds: about the time in which a foot leaves the floor, and the longest that a jump lasts.
const LIFT_OFF_S: f32 = 0.08;
const JUMP_S: f32 = 1.0;
/// Contacts between which a foot goes from following the take to standing still.
const PLANTED: [f32; 2] = [0.3, 0.8];

/// What a performance stands on.
#[derive(Debug, Clone, Copy)]
pub enum Ground {
    Floor,
    /// With the velocity of its belt.
    Treadmill(Vec3),
    /// The take shows none, so the lowest joint is always on it.
    Unseen,
}

/// One leg, and what its foot should do in each frame.
struct Foot {
    side: Side,
    leg: Chain,
    /// The performer's hip and ankle.
    source: [usize; 2],
    places: Vec<Vec3>,
    turns: Vec<Quat>,
    /// How far the performer's ankle is raised by standing on the toes, and how far the whole foot is lifted.
    tiptoes: Vec<f32>,
    lifts: Vec<f32>,
    /// From 0 to 1.
    contacts: Vec<f32>,
}

pub struct Feet<'a> {
    performance: &'a Performance,
    /// The rig's lengths for one of the performer's.
    scale: f32,
    feet: Vec<Foot>,
}

impl<'a> Feet<'a> {
    pub fn of(performance: &'a Performance, scale: f32) -> Self {
        Self { performance, scale, feet: Vec::new() }
    }

    /// The ankles go where the performer's are, and the feet turn as the rig's do so far.
    pub fn follow(&mut self, rig: &Rig) {
        let Self { performance, scale, .. } = *self;
        let anatomy = Anatomy::of(&performance.rig.skeleton);
        let foot = |side| {
            let (leg, [hip, _, ankle]) = (Chain::of(rig, Limb::Leg, side)?, limb(&anatomy, Limb::Leg, side)?);
            let places = performance.paths[ankle].iter().map(|&place| place * scale).collect();
            let turns = curve(rig.times.len(), |frame| rig.turn(leg.joints[2], frame));
            let tiptoes = tiptoes(performance, side, ankle).unwrap_or_else(|| vec![0.0; turns.len()]);
            Some(Foot {
                side,
                leg,
                source: [hip, ankle],
                places,
                turns,
                tiptoes,
                lifts: Vec::new(),
                contacts: Vec::new(),
            })
        };
        self.feet = Side::BOTH.into_iter().filter_map(foot).collect();
    }

    /// Finds when each foot is down.
    pub fn find_contacts(&mut self, ground: Ground) {
        let Performance { rig, paths, fps, .. } = self.performance;
        let (levels, last) = (self.levels(ground), rig.times.len() - 1);
        let belt = if let Ground::Treadmill(belt) = ground { belt } else { Vec3::ZERO };
        let reach = ((LIFT_OFF_S * fps / 2.0).round() as usize).max(1);
        for foot in &mut self.feet {
            let path = &paths[foot.source[1]];
            foot.lifts = curve(path.len(), |frame| (path[frame].y - foot.tiptoes[frame] - levels[frame]).max(0.0));
            foot.contacts = curve(path.len(), |frame| {
                let (from, to) = (frame.saturating_sub(reach), (frame + reach).min(last));
                let seconds = ((rig.times[to] - rig.times[from]) as f32).max(f32::MIN_POSITIVE);
                contact_weight(((path[to] - path[from]) / seconds).distance(belt), foot.lifts[frame], rig.size)
            });
        }
    }

    /// The height that an ankle has on the floor, in each frame. A tracker's floor rises and sinks by centimetres, so
    /// this follows the lowest joint, but not into a jump, up a step or after a foot that has sunk.
    fn levels(&self, ground: Ground) -> Vec<f32> {
        let Performance { rig, paths, fps, .. } = self.performance;
        let is_support =
            |role: Role| role != Role::Ankle && Limb::BOTH.iter().any(|limb| limb.joints().contains(&role));
        let supports = Anatomy::of(&rig.skeleton).parts().filter(|&(_, role, _)| is_support(role));
        let supports: Vec<_> = supports.map(|(joint, ..)| &paths[joint]).collect();
        let lowest = curve(rig.times.len(), |frame| {
            let ankles = self.feet.iter().map(|foot| paths[foot.source[1]][frame].y - foot.tiptoes[frame]);
            ankles.chain(supports.iter().map(|path| path[frame].y)).fold(f32::MAX, f32::min)
        });
        if matches!(ground, Ground::Unseen) {
            return lowest;
        }

        let (most, on_floor) = (TIPTOES * rig.size, Role::Ankle.rest_position(Side::Left).y * rig.size);
        let usual = exceeded_by(0.7, lowest.len(), |frame| lowest[frame]).unwrap_or(on_floor).min(on_floor + most);
        let envelope = lower_envelope(lowest, (JUMP_S * fps / 2.0) as usize);
        curve(envelope.len(), |frame| {
            let rise = envelope[frame] - usual;
            usual + rise * (1.0 - ramp(rise.abs(), [most / 2.0, most]))
        })
    }

    /// Stands a character's soles on the floor, and holds them still while they are planted.
    pub fn plant(&mut self, rig: &mut Rig, bones: &Bones, soles: &[Sole; 2], ground: Ground) {
        let (Performance { rig: own, paths, fps, is_from_file, .. }, frame_count) = (self.performance, rig.times.len());
        // Wider hips need a wider stance, or the legs would cross.
        let (rest, [left, right]) = (rest_positions(&rig.skeleton), bones.hips());
        let hips: Vec<_> = self.feet.iter().map(|foot| &paths[foot.source[0]]).collect();
        let width = typical(frame_count, |frame| hips[0][frame].distance(hips[hips.len() - 1][frame]));
        let widening = (rest[left].distance(rest[right]) - width.unwrap_or_default() * self.scale).max(0.0) / 2.0;
        for foot in &mut self.feet {
            let at = usize::from(foot.side == Side::Right);
            let outwards = [Vec3::X, Vec3::NEG_X][at] * widening;
            let planted = curve(frame_count, |frame| ramp(foot.contacts[frame], PLANTED));
            let wide = curve(frame_count, |frame| foot.places[frame] + rig.turn(bones.pelvis, frame) * outwards);
            let places = if matches!(ground, Ground::Treadmill(_)) { wide } else { hold(&wide, &planted, *fps) };
            let leftwards = hold(&curve(frame_count, |frame| foot.turns[frame] * Vec3::X), &planted, *fps / 2.0);
            let lifts = foot.true_lifts(&planted, own.size, *fps);
            let posed = curve(frame_count, |frame| {
                let (shin, mut turn) = (rig.turn(foot.leg.joints[1], frame), foot.turns[frame]);
                // Only the floor bends a foot far towards the shin. In the air, that is a tracker's error.
                let raised = (shin.conjugate() * turn * Vec3::Z).y.clamp(0.0, 1.0).asin() - VISIBLE_BEND[0];
                turn *= Quat::from_rotation_x(if *is_from_file { 0.0 } else { raised.max(0.0) });
                let heading = |left: Vec3| Quat::from_rotation_y((-left.z).atan2(left.x));
                let flat = heading(leftwards[frame]);
                let turn = flat * heading(turn * Vec3::X).conjugate() * turn;
                let (height, turn) = soles[at].rest_on_floor([turn, flat], lifts[frame] * self.scale, shin);
                (places[frame].with_y(height), turn)
            });
            (foot.places, foot.turns) = posed.into_iter().unzip();
            if let Some(toes) = bones.sides[at].toes {
                rig.curves[toes].rotations =
                    curve(frame_count, |frame| soles[at].toe_bend(foot.places[frame], foot.turns[frame]));
            }
        }
    }

    /// Raises and tilts a character's pelvis until its knees bend as the performer's do, with the feet in their places.
    pub fn balance_hips(&self, rig: &mut Rig, Bones { pelvis, back, .. }: &Bones) {
        let [left, right] = &self.feet[..] else { return };
        let (frame_count, frames) = (rig.times.len(), LIFT_OFF_S * self.performance.fps);
        // How far the left hip should rise over the right, and how far both should rise.
        let wanted = curve(frame_count, |frame| {
            let shortfall = |foot: &Foot| foot.places[frame].y - rig.place(foot.leg.joints[2], frame).0.y;
            let ([a, b], [on_a, on_b]) = ([left, right].map(shortfall), [left, right].map(|foot| foot.contacts[frame]));
            vec2((a - b) * on_a.min(on_b), a + (b - a) * (1.0 + on_b - on_a) / 2.0)
        });
        // A foot that has sunk far into the floor bends its leg, and does not lift the whole body.
        let highest = typical(frame_count, |frame| wanted[frame].y).unwrap_or(0.0) + TIPTOES / 2.0 * rig.size;
        let wanted = smooth(frame_count, |frame| Pull {
            value: wanted[frame].min(vec2(f32::MAX, highest)),
            weight: 1.0,
            frames,
        });
        let tilts = curve(frame_count, |frame| {
            let [to, from] = [left, right].map(|foot| rig.place(foot.leg.joints[0], frame).0);
            let (across, most) = (to - from, VISIBLE_BEND[0].sin() / 3.0 * to.distance(from));
            let turn = rig.turn(*pelvis, frame);
            turn.conjugate() * arc(across, across + Vec3::Y * wanted[frame].x.max(-most).min(most)) * turn
        });
        for (frame, tilt) in tilts.into_iter().enumerate() {
            rig.curves[*pelvis].rotations[frame] *= tilt;
            let above = &mut rig.curves[back[0]].rotations[frame];
            *above = tilt.conjugate() * *above;
        }
        rig.shift(|frame| Vec3::Y * wanted[frame].y);
    }

    /// Lowers the hips where a leg would be too short for its planted foot.
    pub fn lower_hips(&self, rig: &mut Rig) {
        let slack = curve(rig.times.len(), |frame| {
            let of_leg = |Foot { leg, places, contacts, .. }: &Foot| {
                let span = rig.place(leg.joints[0], frame).0 - places[frame];
                let highest = (leg.length().powi(2) - span.xz().length_squared()).max(0.0).sqrt();
                (highest - span.y).max(-TIPTOES * rig.size) * ramp(contacts[frame], [0.0, PLANTED[0]])
            };
            self.feet.iter().map(of_leg).fold(0.0, f32::min)
        });
        let drops = lower_envelope(slack, (2.0 * LIFT_OFF_S * self.performance.fps) as usize);
        rig.shift(|frame| Vec3::Y * drops[frame]);
    }

    /// With no ground to stand on, a knee that is nearly straight matters more than the last millimetres of its foot.
    pub fn solve_legs(self, rig: &mut Rig, ground: Option<Ground>) {
        let straight = VISIBLE_BEND[usize::from(ground.is_none())];
        self.feet.iter().for_each(|foot| foot.leg.reach(rig, &foot.places, &foot.turns, straight));
    }
}

impl Foot {
    /// The ankle's height over its place on the floor. A planted foot that is only a little high is a tracker's error.
    /// That error fades out while the foot moves, or the knee would snap as it leaves.
    fn true_lifts(&self, planted: &[f32], size: f32, fps: f32) -> Vec<f32> {
        let is_down = |frame: usize| planted[frame] * (1.0 - ramp(self.lifts[frame] / (TIPTOES * size), [0.25, 0.5]));
        let errors = smooth(planted.len(), |frame| {
            let (down, frames) = (is_down(frame), 2.0 * LIFT_OFF_S * fps);
            let weight = 1.0 + down * (4.0 * frames).powi(2);
            Pull { value: self.lifts[frame] * (1.0 - 1.0 / weight), weight, frames }
        });
        curve(planted.len(), |frame| {
            (self.lifts[frame] - errors[frame]).max(0.0) * (1.0 - is_down(frame)) + self.tiptoes[frame]
        })
    }
}

/// How much higher than usual an ankle is over its toes. Only a rig or markers place the toes well enough for that.
fn tiptoes(
    Performance { rig, paths, origins, is_from_file, .. }: &Performance,
    side: Side,
    ankle: usize,
) -> Option<Vec<f32>> {
    let toes =
        rig.skeleton.find(Role::Foot, side).filter(|&toes| *is_from_file || origins[toes] == Origin::Estimated)?;
    let rise = |frame: usize| paths[ankle][frame].y - paths[toes][frame].y;
    let flat = exceeded_by(0.75, rig.times.len(), rise)? + TIPTOES / 10.0 * rig.size;
    Some(curve(rig.times.len(), |frame| (rise(frame) - flat).max(0.0)))
}

/// A path that stands still while it is planted, and makes up for that while it moves. It follows a slow drift.
fn hold(path: &[Vec3], planted: &[f32], fps: f32) -> Vec<Vec3> {
    let firmness = |frame: usize| planted[frame].min(planted[frame.saturating_sub(1)]);
    let mut skipped = vec![Vec3::ZERO; path.len()];
    for frame in 1..path.len() {
        skipped[frame] = skipped[frame - 1] + (path[frame] - path[frame - 1]) * firmness(frame);
    }
    let frames = |frame| fps * (LIFT_OFF_S + 2.0 * JUMP_S * firmness(frame));
    let made_up = smooth(path.len(), |frame| Pull { value: skipped[frame], weight: 1.0, frames: frames(frame) });
    curve(path.len(), |frame| path[frame] - skipped[frame] + made_up[frame])
}
