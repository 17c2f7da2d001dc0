//! Chooses among a file's arrays, sheets or keys, by the body that each gives and then by its name.

use itertools::Itertools;

use super::ReadOptions;
use super::assembler::Assembler;
use super::reader::Reader;
use crate::detect::vocabulary::{Prior, Term, says};
use crate::detect::{MIN_BODY_JOINTS, MIN_TAKE_FRAMES, role_count, whole_body, words};
use crate::error::{Error, Kind, Result};
use crate::model::{Basis, Decision, LeftOut, Skeleton, Space, Topic};

/// More than this are a data set in one file, of which the user has to pick one.
const MAX_TRIED: usize = 32;
/// What the choices that are tried may unpack to together, unless there is only one: eight hours of a Kinect.
const MAX_TRIED_NUMBERS: usize = 64 << 20;

const NAMES_LISTED: usize = 12;

pub struct Choice<'a> {
    /// What `--select` calls it.
    pub name: String,
    pub prior: Prior,
    /// How many numbers it unpacks to, where that is known beforehand; otherwise 0.
    pub numbers: usize,
    pub open: Box<dyn FnOnce() -> Result<Reader> + 'a>,
}

/// How well a choice reads as a take. Each sign outweighs all that follow it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    moves: bool,
    has_sure_layout: bool,
    has_skeleton: bool,
    has_sure_skeleton: bool,
    is_long: bool,
    prior: Prior,
    /// A tracker that gives 3D keeps the 2D points from which it worked.
    is_3d: bool,
    /// Where the hands were tracked too, the body in metres stands by itself.
    has_hands: bool,
    is_solid: bool,
    says_world: bool,
}

/// `refusal` explains a file in which nothing looks like a take.
pub fn choose(mut choices: Vec<Choice>, refusal: impl Fn() -> Error, options: &ReadOptions) -> Result<Reader> {
    let names: Vec<String> = choices.iter().map(|choice| choice.name.clone()).collect();
    let (mut reader, decision) = match options.select.as_ref().filter(|_| !names.is_empty()) {
        Some(wanted) => {
            let Choice { name, open, .. } = choices.swap_remove(place_of(wanted, &names)?);
            (open()?, Decision::new(Topic::Select, name, Basis::Flag, "given with --select"))
        }
        None => best(choices, options)?.ok_or_else(refusal)?,
    };
    let others = names.into_iter().filter(|name| *name != decision.value);
    let left_out = others.map(|name| LeftOut { name, reason: format!("{} is read instead", decision.value) });
    reader.declared.metadata.left_out.extend(left_out);
    reader.declared.decisions.push(decision);
    Ok(reader)
}

/// A name may be given in any letter case, and cut to the words that tell it from the others.
fn place_of(wanted: &str, names: &[String]) -> Result<usize> {
    let words_of = |name: &str| words::split(name).into_iter().map(|word| word.text).collect::<Vec<_>>();
    let own = words_of(wanted);
    let only = |fits: &dyn Fn(&str) -> bool| names.iter().positions(|name| fits(name)).exactly_one().ok();
    let refusal = Error::new(format!("--select {wanted} does not name one array, sheet or key of this file"));
    (names.iter().position(|name| name == wanted))
        .or_else(|| only(&|name| words_of(name) == own))
        .or_else(|| only(&|name| name.rsplit('/').next().is_some_and(|last| words_of(last) == own)))
        .or_else(|| only(&|name| words_of(name).windows(own.len().max(1)).any(|run| run == own)))
        .ok_or_else(|| refusal.hint(format!("choose one of {}", listed(names))))
}

/// The first of those that fit best. Only that one is kept in memory.
fn best(mut choices: Vec<Choice>, options: &ReadOptions) -> Result<Option<(Reader, Decision)>> {
    let (mut best, mut rivals, mut first_error) = (None::<(Fit, Reader)>, Vec::new(), None);
    let (mut numbers, mut untried) = (0_usize, 0);
    choices.sort_by_key(|choice| std::cmp::Reverse(choice.prior));
    for (index, Choice { name, prior, numbers: own, open }) in choices.into_iter().enumerate() {
        if best.as_ref().is_some_and(|(best, _)| best.rules_out(prior)) {
            break;
        }
        numbers = numbers.saturating_add(own);
        if index >= MAX_TRIED || index > 0 && numbers > MAX_TRIED_NUMBERS {
            untried += usize::from(best.as_ref().is_some_and(|(best, _)| prior >= best.prior));
            continue;
        }
        match open().and_then(|reader| Ok(Fit::of(&reader, &name, prior, options)?.map(|fit| (fit, reader)))) {
            Ok(Some((fit, reader))) if best.as_ref().is_none_or(|(best, _)| fit > *best) => {
                (best, rivals) = (Some((fit, reader)), vec![name]);
            }
            Ok(Some((fit, _))) if best.as_ref().is_some_and(|(best, _)| fit == *best) => rivals.push(name),
            Err(error) if error.kind() == Kind::LateJoints => return Err(error),
            Err(error) if prior > Prior::Decoy => _ = first_error.get_or_insert(error),
            _ => {}
        }
    }
    let Some((_, reader)) = best else { return first_error.map_or(Ok(None), Err) };
    let (basis, evidence) = match (&rivals[..], untried) {
        ([_], 0) => (Basis::Inferred, "this part of the file looks most like joint positions".into()),
        ([_], _) => (Basis::Unsure, format!("the file has {untried} more arrays or sheets, which were not tried")),
        _ => (Basis::Unsure, format!("each of these could be the take: {}", listed(&rivals))),
    };
    Ok(Some((reader, Decision::new(Topic::Select, &rivals[0], basis, evidence))))
}

impl Fit {
    /// `None` where its name speaks against it, and it does not form a person all the same.
    fn of(reader: &Reader, name: &str, prior: Prior, options: &ReadOptions) -> Result<Option<Self>> {
        let mut assembler = Assembler::new("", &reader.declared, &reader.sample, options, false)?;
        assembler.add(&reader.sample)?;
        let take = assembler.recording;
        let is_sure = |topic| take.reading.doubts().all(|doubt| doubt.topic != topic);
        let skeletons = || take.bodies.iter().map(|body| &body.skeleton);
        let frames = reader.sample.poses().filter(|(record, ..)| record.starts_frame).count();
        let fit = Self {
            moves: frames > 1,
            has_sure_layout: is_sure(Topic::Layout),
            has_skeleton: skeletons().any(|skeleton| skeleton.name != Skeleton::LINKS),
            has_sure_skeleton: is_sure(Topic::Skeleton),
            is_long: frames >= MIN_TAKE_FRAMES,
            prior,
            is_3d: take.reading.space.dimensions() == 3,
            has_hands: skeletons().any(|skeleton| whole_body::is_name(&skeleton.name)),
            is_solid: take.reading.space == Space::Solid,
            says_world: says(name, &[Term::InSpace]),
        };
        let has_roles = skeletons().any(|skeleton| role_count(skeleton) >= MIN_BODY_JOINTS);
        Ok(Some(fit).filter(|_| prior > Prior::Decoy || has_roles && fit.is_a_body()))
    }

    fn is_a_body(self) -> bool {
        self.moves && self.has_sure_layout && self.has_skeleton && self.has_sure_skeleton
    }

    /// Whether a choice with this prior is not worth trying beside this one.
    fn rules_out(self, prior: Prior) -> bool {
        prior < self.prior && self.is_a_body() && self.is_long
            || prior == Prior::Decoy && self.moves && self.has_sure_layout
    }
}

fn listed(names: &[String]) -> String {
    let more = names.len().saturating_sub(NAMES_LISTED);
    let list = names[..names.len() - more].join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}
