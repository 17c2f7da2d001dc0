//! Choosing the body and the joints to keep, and their names.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use globset::GlobBuilder;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::words::count;
use crate::error::{Error, Result};
use crate::flags;
use crate::model::{Body, JointKey, Recording, Skeleton, without_prefix};

/// An error lists at most this many names, which is a screenful.
const MAX_NAMES: usize = 250;
/// What ends a rig's prefix where it has no colon, as in `Bip01 Head` and `Actor1_Hips`.
const PREFIX_ENDS: [char; 4] = ['_', ' ', '|', '.'];

// What a user asks to keep. The default is everything.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "What to keep")]
#[serde(default)]
pub struct Selection {
    /// Keep only this body: its name, or its number from 0
    #[arg(long, value_name = "NAME|N")]
    #[serde(with = "flags::text")]
    pub body: Option<String>,
    /// Keep only the joints that match these patterns, such as '*Knee*,Head'
    #[arg(long, value_name = "PATTERN,...", value_delimiter = ',')]
    #[serde(with = "flags::texts")]
    pub joints: Vec<String>,
    /// Leave out the joints that match these patterns
    #[arg(long, value_name = "PATTERN,...", value_delimiter = ',')]
    #[serde(with = "flags::texts")]
    pub drop: Vec<String>,
    /// Leave out virtual markers, which a lab's software computed and nobody wore
    #[arg(long)]
    pub drop_virtual: bool,
    /// Give joints new names
    #[arg(long, value_name = "OLD=NEW,...", value_delimiter = ',')]
    #[serde(with = "flags::texts")]
    pub rename: Vec<Renaming>,
    /// Remove the subject's or rig's name from each joint's, as in A22:LKNE
    #[arg(long)]
    pub strip_prefix: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Renaming {
    old: String,
    new: String,
}

impl FromStr for Renaming {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let names = text.split_once('=').map(|(old, new)| Self { old: old.trim().into(), new: new.trim().into() });
        names.filter(|names| !names.old.is_empty() && !names.new.is_empty()).ok_or("give both names, as in RKNE=knee")
    }
}

impl fmt::Display for Renaming {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.old, self.new)
    }
}

/// A selection, worked out for one take.
#[derive(Debug, Clone)]
pub struct Kept {
    pub bodies: Vec<KeptBody>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct KeptBody {
    pub body: usize,
    /// Each kept joint with the name that it gets, in the file's order.
    pub joints: Vec<(usize, String)>,
}

/// One joint of a chosen body, while it is decided what becomes of it.
struct Candidate<'a> {
    body: usize,
    joint: usize,
    name: &'a str,
    /// As the file has it, without its prefix, and as `convert` writes it for several bodies.
    spellings: Vec<String>,
    new_name: &'a str,
    is_kept: bool,
}

impl flags::Flags for Selection {}

impl Selection {
    /// Refuses a name or a pattern that matches nothing, and lists what there is.
    pub fn resolve(&self, take: &Recording) -> Result<Kept> {
        self.kept_of(take).map_err(|error| error.in_file(&take.name))
    }

    fn kept_of(&self, take: &Recording) -> Result<Kept> {
        let bodies = match &self.body {
            Some(wanted) => vec![find_body(take, wanted.trim())?],
            None => (0..take.bodies.len()).collect(),
        };
        let mut all = bodies.into_iter().flat_map(|body| self.candidates(take, body)).collect_vec();
        for (flag, patterns, is_kept) in [("--joints", &self.joints, true), ("--drop", &self.drop, false)] {
            for pattern in patterns {
                matching(&all, flag, pattern.trim())?.into_iter().for_each(|index| all[index].is_kept = is_kept);
            }
        }
        for Renaming { old, new } in &self.rename {
            matching(&all, "--rename", old)?.into_iter().for_each(|index| all[index].new_name = new);
        }
        let mut notes = Vec::new();
        if self.drop_virtual {
            let dropped =
                all.iter_mut().filter(|one| one.is_kept && take.bodies[one.body].skeleton.is_virtual(one.joint));
            notes.push(match dropped.map(|one| one.is_kept = false).count() {
                0 => "No point is known to be virtual, so --drop-virtual left none out; name them with --drop.".into(),
                dropped => format!("Left out {}.", count(dropped, "virtual point")),
            });
        }
        all.retain(|one| one.is_kept);
        let bodies = all.chunk_by(|a, b| a.body == b.body).map(KeptBody::of).collect::<Result<Vec<_>>>()?;
        if bodies.is_empty() {
            return Err(Error::new("no joint is left to write").hint("keep more with --joints, or drop fewer"));
        }
        if self.strip_prefix && bodies.len() > 1 {
            let cause = format!("The take has {} bodies, so each joint keeps its body's name in front", bodies.len());
            notes.push(cause + "; choose one with --body.");
        }
        Ok(Kept { bodies, notes })
    }

    fn candidates<'a>(&self, take: &'a Recording, body: usize) -> Vec<Candidate<'a>> {
        let Body { name: owner, skeleton, .. } = &take.bodies[body];
        let candidate = |(joint, stripped): (usize, &'a str)| {
            let (name, is_kept) = (&*skeleton.joints[joint].name, self.joints.is_empty());
            let in_full = (!owner.is_empty()).then(|| format!("{owner}:{name}"));
            let spellings = [name.to_owned(), stripped.to_owned()].into_iter().chain(in_full).collect();
            let new_name = if self.strip_prefix { stripped } else { name };
            Candidate { body, joint, name, spellings, new_name, is_kept }
        };
        stripped_names(skeleton).into_iter().enumerate().map(candidate).collect()
    }
}

impl KeptBody {
    fn of(joints: &[Candidate]) -> Result<Self> {
        // Names that the file itself repeats are left to it.
        let mut taken: HashSet<&str> =
            joints.iter().filter(|one| one.new_name == one.name).map(|one| one.name).collect();
        if let Some(one) = joints.iter().find(|one| one.new_name != one.name && !taken.insert(one.new_name)) {
            let hint = format!("give {} another name with --rename, or leave it out with --drop", one.name);
            return Err(Error::new(format!("two joints would both be called {}", one.new_name)).hint(hint));
        }
        let named = joints.iter().map(|one| (one.joint, one.new_name.to_owned())).collect();
        Ok(Self { body: joints[0].body, joints: named })
    }
}

impl Kept {
    /// Cuts down the take that this was worked out for, or a repaired copy of it.
    pub fn apply(&self, take: &mut Recording) {
        let mut kept = self.bodies.iter().peekable();
        let bodies = take.bodies.drain(..).enumerate().filter_map(|(index, mut body)| {
            let (joints, names): (Vec<_>, Vec<_>) =
                kept.next_if(|kept| kept.body == index)?.joints.iter().cloned().unzip();
            if joints.len() < body.joint_count() {
                body = body.with_joints(&joints);
            }
            body.skeleton = Arc::new(Arc::unwrap_or_clone(body.skeleton).renamed(&names));
            Some(body)
        });
        take.bodies = bodies.collect();
    }
}

/// The body and joint of everything that a pattern of `flag` means.
pub fn joints_matching(take: &Recording, flag: &str, pattern: &str) -> Result<Vec<(usize, usize)>> {
    let all = (0..take.bodies.len()).flat_map(|body| Selection::default().candidates(take, body)).collect_vec();
    Ok(matching(&all, flag, pattern)?.into_iter().map(|index| (all[index].body, all[index].joint)).collect())
}

/// Without what stands before a colon, or else without the first word, if every name starts with the same one.
fn stripped_names(skeleton: &Skeleton) -> Vec<&str> {
    let names = skeleton.joints.iter().map(|joint| joint.name.as_str());
    let first = names.clone().next().filter(|_| names.len() > 1 && !names.clone().any(|name| name.contains(':')));
    let shared = first.and_then(|first| first.split_inclusive(PREFIX_ENDS).next());
    // What is left has to be a name: `joint_7` keeps its word.
    let rest = |name| str::strip_prefix(name, shared?).filter(|rest| rest.starts_with(char::is_alphabetic));
    let unprefixed = |name| Some(without_prefix(name)).filter(|rest| !rest.is_empty()).unwrap_or(name);
    names.clone().map(rest).collect::<Option<_>>().unwrap_or_else(|| names.map(unprefixed).collect())
}

/// The joints that a pattern means: by its very letters if any match, so that `L*` leaves `lumbar`, and else more loosely.
fn matching(all: &[Candidate], flag: &str, pattern: &str) -> Result<Vec<usize>> {
    let spelt = |matches: &dyn Fn(&str) -> bool| {
        let found = all.iter().positions(|one| one.spellings.iter().any(|name| matches(name))).collect_vec();
        (!found.is_empty()).then_some(found)
    };
    let globbed = |any_case| {
        let glob = GlobBuilder::new(pattern).case_insensitive(any_case).backslash_escape(true).build().ok()?;
        let glob = glob.compile_matcher();
        spelt(&|name| glob.is_match(name))
    };
    let is_plain = !pattern.contains(['*', '?', '[', ':']);
    let by_key = || spelt(&|name| is_plain && JointKey::of(name) == JointKey::of(pattern));
    let found = spelt(&|name| name == pattern).or_else(|| globbed(false)).or_else(|| globbed(true)).or_else(by_key);
    found.ok_or_else(|| {
        let names = all.iter().map(|one| one.name).unique();
        Error::new(format!("{flag} '{pattern}' matches no joint")).hint(format!("the joints are {}", listed(names)))
    })
}

fn find_body(take: &Recording, wanted: &str) -> Result<usize> {
    let named = |matches: fn(&str, &str) -> bool| take.bodies.iter().position(|body| matches(&body.name, wanted));
    let numbered = || wanted.parse().ok().filter(|&index| index < take.bodies.len());
    named(|a, b| a == b).or_else(|| named(str::eq_ignore_ascii_case)).or_else(numbered).ok_or_else(|| {
        let bodies = take.bodies.iter().enumerate().map(|(index, body)| match body.name.as_str() {
            "" => index.to_string(),
            name => format!("{name} (number {index})"),
        });
        Error::new(format!("--body '{wanted}' matches no body")).hint(format!("the bodies are {}", listed(bodies)))
    })
}

fn listed(mut names: impl Iterator<Item = impl fmt::Display>) -> String {
    let (shown, others) = (names.by_ref().take(MAX_NAMES).join(", "), names.count());
    if others == 0 { shown } else { format!("{shown}, and {others} more") }
}
