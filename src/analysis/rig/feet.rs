//! Where a rig's feet go. Legs are solved last, on the rig's own lengths, so that a planted foot stays.

use glam::{Quat, Vec3, Vec3Swizzles, vec3};

use super::Rig;
use super::curves::{Pull, curve, lower_envelope, smooth, typical};
use super::humanoid::{limb, rest_positions};
use super::limbs::Chain;
use super::retarget::Target;
use super::solve::Performance;
use crate::analysis::angles::ramp;
use crate::body::floor::TIPTOES;
use crate::body::{Anatomy, Limb, contact_weight, poses};
use crate::model::{Role, Side};

/// Seconds: about the time in which a foot leaves the floor, and the longest that a jump lasts.
const LIFT_OFF_S: f32 = 0.08;
const JUMP_S: f32 = 1.0;
/// Contacts between which a foot goes from following the take to standing still.
const PLANTED: [f32; 2] = [0.3, 0.8];

/// The underside of a character's foot as seen from its ankle, in the T.
#[derive(Debug, Clone, Copy)]
pub struct Sole {
    /// From the heel to the ball of the foot, or to the tip where the toes do not bend.
    corners: [Vec3; 4],
    toe_length: f32,
}

impl Sole {
    /// With no vertices, it is an adult's.
    pub fn under(mut foot: Vec<Vec3>, ball: Option<Vec3>, size: f32) -> Self {
        if foot.is_empty() {
            let place = |role: Role| (role.rest_position(Side::Left) - Role::Ankle.rest_position(Side::Left)) * size;
            foot = [Role::Heel, Role::Foot]
                .map(|role| place(role).with_y(-Role::Ankle.rest_position(Side::Left).y * size))
                .into();
        }
        let [low, high] = poses::bounds(&foot).unwrap_or_default();
        let front = ball.map_or(high.z, |ball| ball.z.max(0.0).min(high.z));
        let corners =
            [(low.x, low.z), (high.x, low.z), (low.x, front), (high.x, front)].map(|(x, z)| vec3(x, low.y, z));
        Self { corners, toe_length: high.z - front }
    }

    /// How far below the ankle a turned foot reaches.
    fn depth(&self, turn: Quat) -> f32 {
        let down = turn.conjugate() * Vec3::NEG_Y;
        self.corners.iter().map(|corner| corner.dot(down)).fold(-self.corners[0].y / 2.0, f32::max)
    }
}

/// One leg, and what its foot should do in each frame.
struct Foot {
    leg: Chain,
    /// The performer's hip and ankle.
    source: [usize; 2],
    places: Vec<Vec3>,
    turns: Vec<Quat>,
    /// The height of the performer's ankle over its level on the floor.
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
    /// The ankles go where the performer's are, and the feet turn as the rig's do so far.
    pub fn new(performance: &'a Performance, rig: &Rig, scale: f32) -> Self {
        let anatomy = Anatomy::of(&performance.rig.skeleton);
        let foot = |side| {
            let (leg, [hip, _, ankle]) = (Chain::of(rig, Limb::Leg, side)?, limb(&anatomy, Limb::Leg, side)?);
            let places = performance.paths[ankle].iter().map(|&place| place * scale).collect();
            let turns = curve(rig.times.len(), |frame| rig.turn(leg.joints[2], frame));
            Some(Foot { leg, source: [hip, ankle], places, turns, lifts: Vec::new(), contacts: Vec::new() })
        };
        Self { performance, scale, feet: Side::BOTH.into_iter().filter_map(foot).collect() }
    }

    /// Finds when each foot is down. The performance stands on the floor, which may be a treadmill's belt.
    pub fn find_contacts(&mut self, belt: Vec3) {
        let Performance { rig, paths, fps, .. } = self.performance;
        let (ground, last) = (self.ground(), rig.times.len() - 1);
        let reach = ((LIFT_OFF_S * fps / 2.0).round() as usize).max(1);
        for foot in &mut self.feet {
            let path = &paths[foot.source[1]];
            foot.lifts = curve(path.len(), |frame| (path[frame].y - ground[frame]).max(0.0));
            foot.contacts = curve(path.len(), |frame| {
                let (from, to) = (frame.saturating_sub(reach), (frame + reach).min(last));
                let velocity =
                    (path[to] - path[from]) / ((rig.times[to] - rig.times[from]) as f32).max(f32::MIN_POSITIVE);
                contact_weight(velocity.distance(belt), foot.lifts[frame], rig.size)
            });
        }
    }

    /// The height that an ankle has on the floor, in each frame. A tracker's floor rises and sinks by centimetres, so
    /// it follows the lowest joint, but not into a jump or up a step.
    fn ground(&self) -> Vec<f32> {
        let Performance { rig, paths, fps, .. } = self.performance;
        let anatomy = Anatomy::of(&rig.skeleton);
        let is_support = |role: Role| Limb::BOTH.iter().any(|limb| limb.joints().contains(&role));
        let supports: Vec<_> =
            anatomy.parts().filter(|&(_, role, _)| is_support(role)).map(|(joint, ..)| &paths[joint]).collect();
        let lowest = curve(rig.times.len(), |frame| supports.iter().map(|path| path[frame].y).fold(f32::MAX, f32::min));
        let envelope = lower_envelope(lowest, (JUMP_S * fps / 2.0) as usize);
        let (most, on_floor) = (TIPTOES * rig.size, Role::Ankle.rest_position(Side::Left).y * rig.size);
        let usual = typical(envelope.len(), |frame| envelope[frame]).unwrap_or(on_floor).min(on_floor + most);
        curve(envelope.len(), |frame| {
            let rise = envelope[frame] - usual;
            usual + rise * (1.0 - ramp(rise, [most / 2.0, most]))
        })
    }

    /// Stands a character's soles on the floor, and its hips at the height that bends its knees as the performer's.
    pub fn plant(&mut self, rig: &mut Rig, target: &Target, soles: &[Sole; 2], is_treadmill: bool) {
        let (Performance { rig: own, paths, fps, .. }, frame_count) = (self.performance, rig.times.len());
        let (rest, hips) =
            (rest_positions(&rig.skeleton), self.feet.iter().map(|foot| foot.source[0]).collect::<Vec<_>>());
        let [left, right] = target.bones.hips();
        let width = typical(frame_count, |frame| paths[hips[0]][frame].distance(paths[hips[hips.len() - 1]][frame]));
        let widening = (rest[left].distance(rest[right]) - width.unwrap_or_default() * self.scale).max(0.0) / 2.0;
        for ((foot, sole), (bones, outwards)) in
            self.feet.iter_mut().zip(soles).zip(target.bones.sides.iter().zip([1.0, -1.0]))
        {
            let planted = curve(frame_count, |frame| ramp(foot.contacts[frame], PLANTED));
            let wide = curve(frame_count, |frame| {
                foot.places[frame] + rig.turn(target.bones.pelvis, frame) * Vec3::X * widening * outwards
            });
            let places = if is_treadmill { wide } else { hold(&wide, &planted, *fps) };
            let leftwards = hold(&curve(frame_count, |frame| foot.turns[frame] * Vec3::X), &planted, *fps / 2.0);
            let posed = curve(frame_count, |frame| {
                // A still ankle that is only a little high is a tracker's error, and no tiptoe.
                let is_raised = ramp(foot.lifts[frame], [TIPTOES / 4.0 * own.size, TIPTOES / 2.0 * own.size]);
                let lift = foot.lifts[frame] * self.scale * (1.0 - planted[frame] * (1.0 - is_raised));
                let (shown, steady) = (foot.turns[frame] * Vec3::X, leftwards[frame]);
                let flat = Quat::from_rotation_y((-steady.z).atan2(steady.x));
                let turn = flat * Quat::from_rotation_y(shown.z.atan2(shown.x)) * foot.turns[frame];
                // Only under a shin that stands does the floor push the foot flat. One who kneels lies on its back or toes.
                let stands = ramp((rig.turn(foot.leg.joints[1], frame) * Vec3::Y).y, [0.2, 0.5]);
                let excess = sole.depth(turn) - sole.depth(flat);
                let turn = if excess > lift { turn.slerp(flat, stands * (1.0 - lift / excess)) } else { turn };
                let height = sole.depth(turn).max(lift + sole.depth(Quat::IDENTITY) * stands.max(0.5));
                (places[frame].with_y(height), turn)
            });
            (foot.places, foot.turns) = posed.into_iter().unzip();
            if let Some(toes) = bones.toes.filter(|_| sole.toe_length > 0.0) {
                rig.curves[toes].rotations = curve(frame_count, |frame| {
                    let (turn, ball) = (foot.turns[frame], sole.corners[2].midpoint(sole.corners[3]));
                    let clearance = (foot.places[frame] + turn * ball).y / sole.toe_length;
                    let dip = (-(turn * Vec3::Z).y).clamp(0.0, 1.0).asin() - clearance.clamp(0.0, 1.0).asin();
                    Quat::from_rotation_x(-dip.clamp(0.0, Role::Foot.part().bend.to_radians()))
                });
            }
        }
        let rises = curve(frame_count, |frame| {
            let (mut sum, mut weight) = (0.0, 0.0);
            for Foot { leg, places, contacts, .. } in &self.feet {
                let share = contacts[frame] + 0.05;
                sum += share * (places[frame].y - rig.place(leg.joints[2], frame).0.y);
                weight += share;
            }
            sum / weight
        });
        let rises = smooth(frame_count, |frame| Pull { value: rises[frame], weight: 1.0, frames: LIFT_OFF_S * fps });
        rig.shift(|frame| Vec3::Y * rises[frame]);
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

    pub fn solve_legs(self, rig: &mut Rig) {
        self.feet.iter().for_each(|foot| foot.leg.reach(rig, &foot.places, &foot.turns));
    }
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
