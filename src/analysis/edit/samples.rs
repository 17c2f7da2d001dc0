//! Joints and frames as a user spells them: `KneeLeft,AnkleLeft@120-180`.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;

use crate::analysis::select::joints_matching;
use crate::body::Limb;
use crate::error::Result;
use crate::model::{Joint, Recording, Role, Side};

/// A body's index in its take, and a joint's in that body.
pub type JointIndex = (usize, usize);

/// Names for the parts of a body, each with its side and its limb, if it has only one.
const PARTS: [(&str, Side, Option<Limb>); 6] = [
    ("left-arm", Side::Left, Some(Limb::Arm)),
    ("right-arm", Side::Right, Some(Limb::Arm)),
    ("left-leg", Side::Left, Some(Limb::Leg)),
    ("right-leg", Side::Right, Some(Limb::Leg)),
    ("left-side", Side::Left, None),
    ("right-side", Side::Right, None),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Samples {
    /// Patterns of joints, parts such as `left-leg`, or bodies.
    pub names: Vec<String>,
    pub from: usize,
    /// The last frame, if it is not the take's.
    pub to: Option<usize>,
}

impl Samples {
    /// Spells these joints, in this order, so that no other joint is meant.
    pub fn of(take: &Recording, joints: &[JointIndex], frames: Range<usize>) -> Self {
        let name = |&(body, joint): &JointIndex| {
            let (body, is_alone) = (&take.bodies[body], take.bodies.len() == 1);
            let name = &body.skeleton.joints[joint].name;
            literal(&if is_alone { name.clone() } else { format!("{}:{name}", body.name) })
        };
        Self::named(joints.iter().map(name).collect(), frames)
    }

    /// Spells every joint of each of these bodies.
    pub fn of_bodies(take: &Recording, bodies: &[usize], frames: Range<usize>) -> Self {
        let name = |&body: &usize| match take.bodies[body].name.as_str() {
            "" => "*".to_owned(),
            name => globset::escape(name).replace(',', "?") + ":*",
        };
        Self::named(bodies.iter().map(name).collect(), frames)
    }

    /// The names of the parts that a take has, each with its joints.
    pub fn parts(take: &Recording, body: usize) -> impl Iterator<Item = (&'static str, Vec<usize>)> {
        let parts = PARTS.map(|(name, side, limb)| {
            let is_in = |own: &Joint| own.side == side && (limb.is_none() || own.role.and_then(Role::limb) == limb);
            (name, take.bodies[body].skeleton.joints.iter().positions(is_in).collect_vec())
        });
        parts.into_iter().filter(|(_, joints)| !joints.is_empty())
    }

    fn named(names: Vec<String>, frames: Range<usize>) -> Self {
        Self { names, from: frames.start, to: Some(frames.end.saturating_sub(1)) }
    }
}

/// A name is tried letter for letter before it is taken for a pattern, so only one with a comma needs to become one.
fn literal(name: &str) -> String {
    if name.contains(',') { globset::escape(name).replace(',', "?") } else { name.to_owned() }
}

/// A part, such as `left-leg` or `Anna:left-leg`; else the joints that match; else all of the body of that name.
pub fn joints_named(take: &Recording, flag: &str, name: &str) -> Result<Vec<JointIndex>> {
    let (owner, part) = name.rsplit_once(':').map_or((None, name), |(owner, part)| (Some(owner), part));
    let called = |name: &str, body: usize| take.bodies[body].name.eq_ignore_ascii_case(name);
    let bodies = 0..take.bodies.len();
    let of_parts = bodies.clone().filter(|&body| owner.is_none_or(|owner| called(owner, body))).flat_map(|body| {
        let named = Samples::parts(take, body).filter(|(own, _)| *own == part);
        named.flat_map(|(_, joints)| joints).map(move |joint| (body, joint))
    });
    let of_parts = Vec::from_iter(of_parts);
    if !of_parts.is_empty() {
        return Ok(of_parts);
    }
    joints_matching(take, flag, name).or_else(|error| {
        let body = bodies.into_iter().find(|&body| called(name, body)).ok_or(error)?;
        Ok((0..take.bodies[body].joint_count()).map(|joint| (body, joint)).collect())
    })
}

impl FromStr for Samples {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let usage = "give joints and frames, as in KneeLeft,KneeRight@120-180; @120 is one frame, and @120- the rest";
        let (names, frames) = text.rsplit_once('@').unwrap_or((text, "-"));
        let (from, to) = frames.split_once('-').unwrap_or((frames, frames));
        let frame = |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose();
        let (from, to) = (frame(from).or(Err(usage))?.unwrap_or(0), frame(to).or(Err(usage))?);
        let names: Vec<String> = names.split(',').map(|name| name.trim().to_owned()).collect();
        match to {
            _ if frames.is_empty() || names.iter().any(String::is_empty) => Err(usage),
            Some(to) if to < from => Err("the last frame comes before the first"),
            _ => Ok(Self { names, from, to }),
        }
    }
}

impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.names.join(","), self.from)?;
        match self.to {
            Some(last) if last == self.from => Ok(()),
            Some(last) => write!(f, "-{last}"),
            None => f.write_str("-"),
        }
    }
}
