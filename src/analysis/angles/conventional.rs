//! The Conventional Gait Model, as Vicon's Plug-in Gait computes it from the markers and the subject's measurements.
//!
//! A segment's axes are +X forwards, +Y to the left and +Z up. A missing marker is NaN, and so is all that needs it.

use glam::{Mat3, Quat, Vec3, vec3};
use itertools::{Itertools, iproduct};

use super::{Angle, Curve, Movement};
use crate::analysis::course::Course;
use crate::analysis::curves::curve;
use crate::analysis::words;
use crate::body::Measurements;
use crate::body::centres::outward;
use crate::error::{Error, Result};
use crate::model::{Body, Joint, Recording, Side, without_prefix};

/// Metres. The model's markers are 14 mm across.
const MARKER_RADIUS: f32 = 0.007;
/// The markers of one leg, after the letter of its side.
const LEG_MARKERS: [&str; 6] = ["ASI", "THI", "KNE", "TIB", "ANK", "TOE"];
/// The angles of a side, in the order in which `Conventional::radians` gives them.
const MOVEMENTS: [&[Movement]; 5] = [
    &[Movement::PelvicTilt, Movement::PelvicObliquity, Movement::PelvicRotation],
    &[Movement::HipFlexion, Movement::HipAdduction, Movement::HipRotation],
    &[Movement::KneeFlexion, Movement::KneeAdduction, Movement::KneeRotation],
    &[Movement::AnkleDorsiflexion, Movement::AnkleEversion, Movement::AnkleRotation],
    &[Movement::FootProgression],
];

/// The joints that are a leg's `LEG_MARKERS`.
type LegMarkers = [usize; LEG_MARKERS.len()];

pub struct Conventional<'a> {
    body: &'a Body,
    /// The two PSIS markers, or the one on the sacrum twice.
    back: [usize; 2],
    legs: [Leg; 2],
}

/// Lengths are metres. Angles are radians, with the signs that they have on the left.
struct Leg {
    markers: LegMarkers,
    /// The hip's centre in the pelvis's axes, from between the ASIS markers.
    hip: Vec3,
    /// From the knee's marker to its centre, and from the ankle's.
    depths: [f32; 2],
    /// How far the wands on thigh and shank are turned from the axes of knee and ankle.
    wand_turns: [f32; 2],
    tibial_torsion: f32,
    /// How far the ankle's axis dips towards the middle of the body.
    ankle_dip: f32,
    /// From the line between ankle and toe to the sole, as the standing trial showed it.
    foot_offset: Mat3,
}

/// The markers by which the model tells the body's parts count only if geometry confirmed those parts.
fn marker(body: &Body, name: &str) -> Option<usize> {
    let is_wand = name.ends_with("THI") || name.ends_with("TIB");
    let is_it = |own: &Joint| without_prefix(&own.name).eq_ignore_ascii_case(name) && (is_wand || own.role.is_some());
    let found = body.skeleton.joints.iter().position(is_it);
    found.filter(|&joint| body.frames().any(|frame| body.point(frame, joint).is_some()))
}

/// Those on the back of the pelvis and those of each leg, or the names of those that are missing.
fn markers(body: &Body) -> Result<([usize; 2], [LegMarkers; 2]), Vec<String>> {
    let mut missing = Vec::new();
    let mut find = |name: String| marker(body, &name).ok_or_else(|| missing.push(name)).unwrap_or_default();
    let pair = marker(body, "LPSI").zip(marker(body, "RPSI"));
    let back = pair.map_or_else(|| [find("SACR".into()); 2], Into::into);
    let legs = ["L", "R"].map(|side| LEG_MARKERS.map(|name| find(format!("{side}{name}"))));
    if missing.is_empty() { Ok((back, legs)) } else { Err(missing) }
}

impl<'a> Conventional<'a> {
    pub fn has_markers(body: &Body) -> bool {
        markers(body).is_ok()
    }

    pub fn of(take: &Recording, body: &'a Body) -> Result<Self> {
        let lack = |what: &str, names: &[String]| {
            let names = words::list(names.iter().map(String::as_str));
            Error::new(format!("the Conventional Gait Model needs {what}, and the take lacks {names}"))
        };
        let (back, leg_markers) = markers(body).map_err(|missing| lack("Plug-in Gait's markers", &missing))?;
        let stored = |name: &str| Some(take.lab.as_ref()?.file.parameters.number("PROCESSING", name)? as f32);
        let length = |name: &str| stored(name).filter(|mm| *mm > 0.0).map(|mm| mm / 1000.0);
        let on_both_sides = |name| [format!("L{name}"), format!("R{name}")];
        let lengths = ["LegLength", "KneeWidth", "AnkleWidth"].into_iter().flat_map(on_both_sides);
        let angles = on_both_sides("StaticPlantFlex").into_iter().filter(|name| stored(name).is_none());
        let missing = lengths.filter(|name| length(name).is_none()).chain(angles).collect_vec();
        if !missing.is_empty() {
            return Err(lack("the subject's measurements", &missing));
        }
        let measured = || Measurements::of(take, body).bone_length(leg_markers.map(|markers| markers[0]));
        let between_asis = length("InterAsisDistance").or_else(measured);
        let mean_leg = ["LLegLength", "RLegLength"].into_iter().filter_map(length).sum::<f32>() / 2.0;
        let legs = [0, 1].map(|index| {
            let (letter, sign) = (["L", "R"][index], outward(Side::BOTH[index]));
            let own_length = |name| length(&format!("{letter}{name}"));
            let angle = |name| stored(&format!("{letter}{name}")).unwrap_or(0.0);
            // Davis, Õunpuu, Tyburski and Gage, 1991.
            let to_trochanter = own_length("LegLength").map(|leg| 0.1288 * leg - 0.04856);
            let depth = own_length("AsisTrocanterDistance").or(to_trochanter).unwrap_or(f32::NAN) + MARKER_RADIUS;
            let (reach, (sin, cos)) = (0.115 * mean_leg - 0.0153, 0.5_f32.sin_cos());
            let across = sign * (between_asis.unwrap_or(f32::NAN) / 2.0 - reach * sin);
            Leg {
                markers: leg_markers[index],
                hip: Mat3::from_rotation_y(-0.314) * vec3(-depth, across, -reach * cos),
                depths: ["KneeWidth", "AnkleWidth"].map(|name| own_length(name).unwrap_or(0.0) / 2.0 + MARKER_RADIUS),
                wand_turns: ["ThighRotation", "ShankRotation"].map(angle),
                tibial_torsion: angle("TibialTorsion"),
                ankle_dip: angle("AnkleAbAdd"),
                foot_offset: Mat3::from_rotation_y(-angle("StaticPlantFlex"))
                    * Mat3::from_rotation_z(-sign * angle("StaticRotOff")),
            }
        });
        Ok(Self { body, back, legs })
    }

    /// The left and then the right curve of each movement.
    pub fn curves(&self, course: &Course) -> Vec<Curve> {
        let sides =
            Side::BOTH.map(|side| (side, curve(course.facing.len(), |frame| self.radians(side, frame, course))));
        let curves =
            iproduct!(MOVEMENTS.concat().into_iter().enumerate(), &sides).map(|((index, movement), (side, all))| {
                let degrees = all.iter().map(|radians| radians[index / 3][index % 3].to_degrees()).collect();
                Curve { angle: Angle { movement, side: *side }, degrees }
            });
        curves.collect()
    }

    fn radians(&self, side: Side, frame: usize, course: &Course) -> [Vec3; MOVEMENTS.len()] {
        let point = |marker: usize| self.body.point(frame, marker).unwrap_or(Vec3::NAN);
        let (leg, sign) = (&self.legs[usize::from(side == Side::Right)], outward(side));
        let [left, right] = self.legs.each_ref().map(|leg| point(leg.markers[0]));
        let (front, back) = (left.midpoint(right), point(self.back[0]).midpoint(point(self.back[1])));
        let pelvis = axes(left - right, (front - back).cross(left - right));
        let [_, thigh_wand, knee_marker, shank_wand, ankle_marker, toe] = leg.markers.map(point);

        let hip = front + pelvis * leg.hip;
        let knee = chord(hip, knee_marker, thigh_wand, leg.depths[0], -sign * leg.wand_turns[0]);
        let thigh = axes(sign * (knee_marker - knee), hip - knee);
        let level = chord(knee, ankle_marker, shank_wand, leg.depths[1], -sign * leg.wand_turns[1]);
        let (sin, cos) = leg.ankle_dip.sin_cos();
        let ankle = ankle_marker + (level - ankle_marker) * cos + (knee - level).normalize() * leg.depths[1] * sin;
        // The shank has the ankle's axis at its foot, and the knee's at its top.
        let lower_shank = axes(sign * (ankle_marker - ankle), knee - ankle);
        let upper_shank = lower_shank * Mat3::from_rotation_z(sign * leg.tibial_torsion);
        let foot = axes(upper_shank.y_axis.reject_from(toe - ankle), (toe - ankle).cross(upper_shank.y_axis));
        let foot = foot * leg.foot_offset;

        let room = axes(Vec3::Y.cross(course.forward(frame)), Vec3::Y);
        let angles = [
            cardan(room, pelvis) * vec3(1.0, 1.0, -1.0),
            -cardan(pelvis, thigh),
            cardan(thigh, upper_shank) * vec3(1.0, -1.0, -1.0),
            cardan(lower_shank, foot) * vec3(-1.0, 1.0, -1.0),
            Vec3::X * -sign * cardan(room, foot).z,
        ];
        angles.map(|angles| angles * vec3(1.0, sign, sign))
    }
}

/// With Z exactly along `up`.
fn axes(left: Vec3, up: Vec3) -> Mat3 {
    let (x, z) = (left.cross(up).normalize(), up.normalize());
    Mat3::from_cols(x, z.cross(x), z)
}

/// The joint centre that lies `depth` from its marker, at a right angle to the bone from `above`. Seen along that bone,
/// the marker is turned from the wand by `turn`.
fn chord(above: Vec3, marker: Vec3, wand: Vec3, depth: f32, turn: f32) -> Vec3 {
    let (to_above, sin) = ((above - marker).normalize(), depth / above.distance(marker));
    // The bone depends on the centre. Each round gains a digit.
    (0..5).fold(marker, |centre, _| {
        let outwards = Quat::from_scaled_axis((above - centre).normalize() * turn) * (wand - above);
        marker + depth * (to_above * sin - outwards.reject_from(to_above).normalize() * (1.0 - sin * sin).sqrt())
    })
}

/// The turns about Y, then the new X, then the new Z that carry one segment onto the other.
fn cardan(from: Mat3, to: Mat3) -> Vec3 {
    let turn = from.transpose() * to;
    vec3(turn.z_axis.x.atan2(turn.z_axis.z), -turn.z_axis.y.clamp(-1.0, 1.0).asin(), turn.x_axis.y.atan2(turn.y_axis.y))
}
