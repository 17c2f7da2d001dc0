//! Choosing the body and the joints to keep, and their names.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use globset::GlobBuilder;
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
    owner: &'a Body,
    stripped: &'a str,
    new_name: Option<&'a str>,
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
        let mut all: Vec<Candidate> =
            bodies.into_iter().flat_map(|body| candidates(take, body, self.joints.is_empty())).collect();
        for (flag, patterns, is_kept) in [("--joints", &self.joints, true), ("--drop", &self.drop, false)] {
            for pattern in patterns {
                matching(&all, flag, pattern.trim())?.into_iter().for_each(|index| all[index].is_kept = is_kept);
            }
        }
        for Renaming { old, new } in &self.rename {
            matching(&all, "--rename", old)?.into_iter().for_each(|index| all[index].new_name = Some(new));
        }
        let mut notes = Vec::new();
        if self.drop_virtual {
            let dropped = all.iter_mut().filter(|one| one.is_kept && one.owner.skeleton.is_virtual(one.joint));
            notes.push(match dropped.map(|one| one.is_kept = false).count() {
                0 => "No point is known to be virtual, so --drop-virtual left none out; name them with --drop.".into(),
                dropped => format!("Left out {}.", count(dropped, "virtual point")),
            });
        }
        all.retain(|one| one.is_kept);
        let bodies = all.chunk_by(|a, b| a.body == b.body).map(|joints| self.named(joints));
        let bodies: Vec<KeptBody> = bodies.collect::<Result<_>>()?;
        if bodies.is_empty() {
            return Err(Error::new("no joint is left to write").hint("keep more with --joints, or drop fewer"));
        }
        if self.strip_prefix && bodies.len() > 1 {
            let cause = format!("The take has {} bodies, so each joint keeps its body's name in front", bodies.len());
            notes.push(cause + "; choose one with --body.");
        }
        Ok(Kept { bodies, notes })
    }

    fn named(&self, joints: &[Candidate]) -> Result<KeptBody> {
        let name_of = |one: &Candidate<'_>| {
            one.new_name.unwrap_or(if self.strip_prefix { one.stripped } else { one.name() }).to_owned()
        };
        let named: Vec<(usize, String)> = joints.iter().map(|one| (one.joint, name_of(one))).collect();
        // Names that the file itself repeats are left to it.
        let (unchanged, changed): (Vec<_>, Vec<_>) =
            joints.iter().zip(&named).partition(|(one, (_, name))| one.name() == name);
        let mut taken: HashSet<&str> = unchanged.into_iter().map(|(one, _)| one.name()).collect();
        if let Some((one, (_, name))) = changed.into_iter().find(|(_, (_, name))| !taken.insert(name)) {
            let hint = format!("give {} another name with --rename, or leave it out with --drop", one.name());
            return Err(Error::new(format!("two joints would both be called {name}")).hint(hint));
        }
        Ok(KeptBody { body: joints[0].body, joints: named })
    }
}

impl Kept {
    /// Cuts down the take that this was worked out for, or a repaired copy of it.
    pub fn apply(&self, take: &mut Recording) {
        let mut bodies: Vec<Option<Body>> = take.bodies.drain(..).map(Some).collect();
        take.bodies = self.bodies.iter().filter_map(|kept| Some(kept.apply(bodies[kept.body].take()?))).collect();
    }
}

impl KeptBody {
    fn apply(&self, mut body: Body) -> Body {
        if self.joints.len() < body.joint_count() {
            body = body.with_joints(&self.joints.iter().map(|(joint, _)| *joint).collect::<Vec<_>>());
        }
        for (joint, (_, name)) in Arc::make_mut(&mut body.skeleton).joints.iter_mut().zip(&self.joints) {
            joint.name.clone_from(name);
        }
        body
    }
}

impl<'a> Candidate<'a> {
    fn name(&self) -> &'a str {
        &self.owner.skeleton.joints[self.joint].name
    }

    /// As the file has it, without its prefix, and as `convert` writes it for several bodies.
    fn spellings(&self) -> impl Iterator<Item = String> {
        let in_full = (!self.owner.name.is_empty()).then(|| format!("{}:{}", self.owner.name, self.name()));
        [self.name().to_owned(), self.stripped.to_owned()].into_iter().chain(in_full)
    }
}

/// The body and joint of everything that a pattern of `flag` means.
pub fn joints_matching(take: &Recording, flag: &str, pattern: &str) -> Result<Vec<(usize, usize)>> {
    let all: Vec<Candidate> = (0..take.bodies.len()).flat_map(|body| candidates(take, body, true)).collect();
    Ok(matching(&all, flag, pattern)?.into_iter().map(|index| (all[index].body, all[index].joint)).collect())
}

fn candidates(take: &Recording, body: usize, is_kept: bool) -> impl Iterator<Item = Candidate<'_>> {
    let owner = &take.bodies[body];
    let names = stripped_names(&owner.skeleton).into_iter().enumerate();
    names.map(move |(joint, stripped)| Candidate { body, joint, owner, stripped, new_name: None, is_kept })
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
        let found = (0..all.len()).filter(|&index| all[index].spellings().any(|name| matches(&name)));
        Some(found.collect::<Vec<_>>()).filter(|found| !found.is_empty())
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
        let mut seen = HashSet::new();
        let names = all.iter().map(Candidate::name).filter(|name| seen.insert(*name)).map(str::to_owned);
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

fn listed(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = names.collect();
    if names.len() > MAX_NAMES {
        let others = names.drain(MAX_NAMES..).count();
        names.push(format!("and {others} more"));
    }
    names.join(", ")
}
