//! Where a rig's feet go. Legs are solved last, on the rig's own lengths, so that a planted foot stays.

use glam::{Quat, Vec3, Vec3Swizzles, vec2};

use super::Rig;
use super::humanoid::{Bones, limb, rest_positions};
use super::limbs::Chain;
use super::performance::{Origin, Performance};
use super::retarget::Target;
use super::turns::{arc, heading};
use crate::analysis::angles::{VISIBLE_BEND, ramp};
use crate::analysis::curves::{
    Pull, around, blurred, curve, exceeded_by, lower_envelope, running_sums, smooth, typical,
};
use crate::body::centres::outward;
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
struct Foot<'a> {
    leg: Chain,
    /// The rig's lengths for one of the performer's.
    scale: f32,
    /// The path of the performer's ankle, and how far that is raised by standing on the toes.
    ankle: &'a [Vec3],
    tiptoes: Vec<f32>,
    places: Vec<Vec3>,
    turns: Vec<Quat>,
    /// How far the performer's whole foot is lifted, and how firmly it is down, from 0 to 1.
    lifts: Vec<f32>,
    contacts: Vec<f32>,
}

/// Brings the ankles where the performer's are, at `scale` times the distance, with the feet turned as the rig's are so
/// far. A rig that stays as recorded has no `ground`.
pub fn solve_legs(rig: &mut Rig, own: &Performance, scale: f32, ground: Option<Ground>, character: Option<&Target>) {
    let feet = Chain::both(rig, Limb::Leg).into_iter().filter_map(|leg| {
        let [.., joint] = limb(&Anatomy::of(&own.rig.skeleton), Limb::Leg, leg.side)?;
        let tiptoes = tiptoes(own, leg.side, joint).unwrap_or_else(|| vec![0.0; rig.times.len()]);
        let (ankle, turns) = (&own.paths[joint], rig.curve(|frame| rig.turn(leg.joints[2], frame)));
        let places = rig.curve(|frame| ankle[frame] * scale);
        Some(Foot { leg, scale, ankle, tiptoes, places, turns, lifts: Vec::new(), contacts: Vec::new() })
    });
    let mut feet: Vec<Foot> = feet.collect();
    if let Some(ground) = ground {
        let levels = levels(own, &feet, ground);
        feet.iter_mut().for_each(|foot| foot.find_contacts(own, &levels, ground));
        if let Some(target) = character {
            feet.iter_mut().for_each(|foot| foot.plant(rig, target, own, ground));
            balance_hips(rig, &feet, &target.bones, own.fps);
        }
        lower_hips(rig, &feet, own.fps);
    }
    // With no ground to stand on, a knee that is nearly straight matters more than the last millimetres of its foot.
    let straight = VISIBLE_BEND[usize::from(ground.is_none())];
    feet.iter().for_each(|foot| foot.leg.reach(rig, &foot.places, &foot.turns, straight));
}

/// The height that an ankle has on the floor, in each frame. A tracker's floor rises and sinks by centimetres, so this
/// follows the lowest joint, but not into a jump, up a step or after a foot that has sunk.
fn levels(Performance { rig, paths, fps, .. }: &Performance, feet: &[Foot], ground: Ground) -> Vec<f32> {
    let roles = Limb::BOTH.into_iter().flat_map(Limb::joints).filter(|&role| role != Role::Ankle);
    let supports: Vec<usize> = roles.flat_map(|role| rig.skeleton.with_role(role)).collect();
    let lowest = rig.curve(|frame| {
        let ankles = feet.iter().map(|foot| foot.ankle[frame].y - foot.tiptoes[frame]);
        ankles.chain(supports.iter().map(|&joint| paths[joint][frame].y)).fold(f32::MAX, f32::min)
    });
    if matches!(ground, Ground::Unseen) {
        return lowest;
    }
    let (most, on_floor) = (TIPTOES * rig.size, Role::Ankle.rest_position(Side::Left).y * rig.size);
    let usual = exceeded_by(0.7, lowest.len(), |frame| lowest[frame]).unwrap_or(on_floor).min(on_floor + most);
    let rises = lower_envelope(lowest, (JUMP_S * fps / 2.0) as usize).into_iter().map(|level| level - usual);
    rises.map(|rise| usual + rise * (1.0 - ramp(rise.abs(), [most / 2.0, most]))).collect()
}

/// Raises and tilts a character's pelvis until its knees bend as the performer's do, with the feet in their places.
fn balance_hips(rig: &mut Rig, feet: &[Foot], Bones { pelvis, back, .. }: &Bones, fps: f32) {
    let [left, right] = feet else { return };
    // How far the left hip should rise over the right, and how far both should rise.
    let mut wanted = rig.curve(|frame| {
        let shortfall = |foot: &Foot| foot.places[frame].y - rig.place(foot.leg.joints[2], frame).0.y;
        let ([a, b], [on_a, on_b]) = ([left, right].map(shortfall), [left, right].map(|foot| foot.contacts[frame]));
        vec2((a - b) * on_a.min(on_b), a + (b - a) * (1.0 + on_b - on_a) / 2.0)
    });
    // A foot that has sunk far into the floor bends its leg, and does not lift the whole body.
    let highest = typical(wanted.len(), |frame| wanted[frame].y).unwrap_or(0.0) + TIPTOES / 2.0 * rig.size;
    wanted.iter_mut().for_each(|rises| rises.y = rises.y.min(highest));
    let wanted = blurred(&wanted, LIFT_OFF_S * fps);
    let tilts = rig.curve(|frame| {
        let [to, from] = [left, right].map(|foot| rig.place(foot.leg.joints[0], frame).0);
        let (across, most) = (to - from, VISIBLE_BEND[0].sin() / 3.0 * to.distance(from));
        let turn = rig.turn(*pelvis, frame);
        turn.conjugate() * arc(across, across + Vec3::Y * wanted[frame].x.max(-most).min(most)) * turn
    });
    rig.turn_alone(*pelvis, Some(back[0]), &tilts);
    rig.shift(|frame| Vec3::Y * wanted[frame].y);
}

/// Lowers the hips where a leg would be too short for its planted foot.
fn lower_hips(rig: &mut Rig, feet: &[Foot], fps: f32) {
    let slack = |Foot { leg, places, contacts, .. }: &Foot, frame| {
        let span = rig.place(leg.joints[0], frame).0 - places[frame];
        let highest = ((leg.lengths[0] + leg.lengths[1]).powi(2) - span.xz().length_squared()).max(0.0).sqrt();
        (highest - span.y).max(-TIPTOES * rig.size) * ramp(contacts[frame], [0.0, PLANTED[0]])
    };
    let least = rig.curve(|frame| feet.iter().map(|foot| slack(foot, frame)).fold(0.0, f32::min));
    let drops = lower_envelope(least, (2.0 * LIFT_OFF_S * fps) as usize);
    rig.shift(|frame| Vec3::Y * drops[frame]);
}

impl Foot<'_> {
    fn find_contacts(&mut self, Performance { rig, fps, .. }: &Performance, levels: &[f32], ground: Ground) {
        let belt = if let Ground::Treadmill(belt) = ground { belt } else { Vec3::ZERO };
        let reach = ((LIFT_OFF_S * fps / 2.0).round() as usize).max(1);
        self.lifts = rig.curve(|frame| (self.ankle[frame].y - self.tiptoes[frame] - levels[frame]).max(0.0));
        self.contacts = rig.curve(|frame| {
            let [from, to] = around(frame, reach, levels.len());
            let seconds = ((rig.times[to] - rig.times[from]) as f32).max(f32::MIN_POSITIVE);
            contact_weight(((self.ankle[to] - self.ankle[from]) / seconds).distance(belt), self.lifts[frame], rig.size)
        });
    }

    /// Stands a character's sole on the floor, and holds it still while it is planted.
    fn plant(&mut self, rig: &mut Rig, Target { bones, soles, .. }: &Target, own: &Performance, ground: Ground) {
        let (rest, at) = (rest_positions(&rig.skeleton), usize::from(self.leg.side == Side::Right));
        // Wider hips need a wider stance, or the legs would cross.
        let width = Bones::of(&own.rig.skeleton).ok().and_then(|bones| own.distance(bones.hips())).unwrap_or_default();
        let widening = rest[bones.hips()[0]].distance(rest[bones.hips()[1]]) - width * self.scale;
        let outwards = Vec3::X * outward(self.leg.side) * widening.max(0.0) / 2.0;
        let planted = rig.curve(|frame| ramp(self.contacts[frame], PLANTED));
        let wide = rig.curve(|frame| self.places[frame] + rig.turn(bones.pelvis, frame) * outwards);
        let places = if matches!(ground, Ground::Treadmill(_)) { wide } else { hold(&wide, &planted, own.fps) };
        let leftwards = hold(&rig.curve(|frame| self.turns[frame] * Vec3::X), &planted, own.fps / 2.0);
        let lifts = self.true_lifts(&planted, own.rig.size, own.fps);
        let posed = rig.curve(|frame| {
            let (shin, mut turn) = (rig.turn(self.leg.joints[1], frame), self.turns[frame]);
            // Only the floor bends a foot far towards the shin. In the air, that is a tracker's error.
            let raised = (shin.conjugate() * turn * Vec3::Z).y.clamp(0.0, 1.0).asin() - VISIBLE_BEND[0];
            turn *= Quat::from_rotation_x(if own.is_from_file { 0.0 } else { raised.max(0.0) });
            let flat = heading(leftwards[frame]);
            let turn = flat * heading(turn * Vec3::X).conjugate() * turn;
            let (height, turn) = soles[at].rest_on_floor([turn, flat], lifts[frame] * self.scale, shin);
            (places[frame].with_y(height), turn)
        });
        (self.places, self.turns) = posed.into_iter().unzip();
        if let Some(toes) = bones.sides[at].toes {
            rig.curves[toes].rotations = rig.curve(|frame| soles[at].toe_bend(self.places[frame], self.turns[frame]));
        }
    }

    /// The ankle's height over its place on the floor. A planted foot that is only a little high is a tracker's error.
    /// That error fades out while the foot moves, or the knee would snap as it leaves.
    fn true_lifts(&self, planted: &[f32], size: f32, fps: f32) -> Vec<f32> {
        let is_down = |frame: usize| planted[frame] * (1.0 - ramp(self.lifts[frame] / (TIPTOES * size), [0.25, 0.5]));
        let errors = smooth(planted.len(), |frame| {
            let (down, frames) = (is_down(frame), 2.0 * LIFT_OFF_S * fps);
            let weight = 1.0 + down * (4.0 * frames).powi(2);
            Pull { value: self.lifts[frame] * (1.0 - 1.0 / weight), weight, frames }
        });
        curve(errors.len(), |at| (self.lifts[at] - errors[at]).max(0.0) * (1.0 - is_down(at)) + self.tiptoes[at])
    }
}

/// How much higher than usual an ankle is over its toes. Only a rig or markers place the toes well enough for that.
fn tiptoes(own: &Performance, side: Side, ankle: usize) -> Option<Vec<f32>> {
    let toes = own.find(Role::Foot, side).filter(|&toes| own.is_from_file || own.origins[toes] == Origin::Estimated)?;
    let rise = |frame: usize| own.bone([toes, ankle], frame).y;
    let flat = exceeded_by(0.75, own.rig.times.len(), rise)? + TIPTOES / 10.0 * own.rig.size;
    Some(own.rig.curve(|frame| (rise(frame) - flat).max(0.0)))
}

/// A path that stands still while it is planted, and makes up for that while it moves. It follows a slow drift.
fn hold(path: &[Vec3], planted: &[f32], fps: f32) -> Vec<Vec3> {
    let firmness = |frame: usize| planted[frame].min(planted[frame.saturating_sub(1)]);
    let skipped = running_sums((1..path.len()).map(|frame| (path[frame] - path[frame - 1]) * firmness(frame)));
    let frames = |frame| fps * (LIFT_OFF_S + 2.0 * JUMP_S * firmness(frame));
    let made_up = smooth(path.len(), |frame| Pull { value: skipped[frame], weight: 1.0, frames: frames(frame) });
    curve(path.len(), |frame| path[frame] - skipped[frame] + made_up[frame])
}
