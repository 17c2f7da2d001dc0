//! Chooses among a file's arrays, sheets or keys.

use super::ReadOptions;
use super::assembler::Assembler;
use super::reader::Reader;
use crate::container::Candidate;
use crate::detect::tree::is_secondary;
use crate::detect::words;
use crate::error::{Error, Result};
use crate::model::{Basis, Decision, LeftOut, Topic};

/// More than this are a data set in one file, of which the user has to pick one.
const MAX_TRIED: usize = 32;
/// What the candidates that are tried may unpack to together, unless there is only one: eight hours of a Kinect.
const MAX_TRIED_NUMBERS: usize = 64 << 20;
const NAMES_LISTED: usize = 12;

/// How well a candidate reads as a take. Each sign outweighs all that follow it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_sure_layout: bool,
    is_a_body: bool,
    is_primary: bool,
    /// A tracker that gives 3D keeps the 2D points from which it worked.
    is_solid: bool,
}

pub fn choose(mut candidates: Vec<Candidate>, format: &'static str, options: &ReadOptions) -> Result<Reader> {
    let names: Vec<String> = candidates.iter().map(|candidate| candidate.name.clone()).collect();
    let inner = ReadOptions { select: None, ..options.clone() };
    let open = |candidate: Candidate| Reader::of((candidate.open)()?, format, &inner);
    let (mut reader, decision) = match &options.select {
        Some(wanted) => {
            let candidate = candidates.swap_remove(place_of(wanted, &names)?);
            let decision = Decision::new(Topic::Select, &candidate.name, Basis::Flag, "given with --select");
            (open(candidate)?, decision)
        }
        None => best(candidates, open, options)?,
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
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut places = (0..names.len()).filter(|&place| fits(&names[place]));
        places.next().filter(|_| places.next().is_none())
    };
    (names.iter().position(|name| name == wanted))
        .or_else(|| only(&|name| words_of(name) == own))
        .or_else(|| only(&|name| name.rsplit('/').next().is_some_and(|last| words_of(last) == own)))
        .or_else(|| only(&|name| words_of(name).windows(own.len().max(1)).any(|run| run == own)))
        .ok_or_else(|| {
            Error::new(format!("--select {wanted} does not name one array, sheet or key of this file"))
                .hint(format!("choose one of {}", listed(names)))
        })
}

/// The first of those that fit best. Only that one is kept in memory.
fn best(
    candidates: Vec<Candidate>,
    open: impl Fn(Candidate) -> Result<Reader>,
    options: &ReadOptions,
) -> Result<(Reader, Decision)> {
    let (mut best, mut rivals, mut first_error) = (None::<(Fit, Reader)>, Vec::new(), None);
    let sums = candidates.iter().scan(0, |sum: &mut usize, own| {
        *sum = sum.saturating_add(own.numbers);
        Some(*sum)
    });
    let tried = sums.take(MAX_TRIED).take_while(|sum| *sum <= MAX_TRIED_NUMBERS).count().max(1);
    let untried = candidates.len().saturating_sub(tried);
    for candidate in candidates.into_iter().take(tried) {
        let name = candidate.name.clone();
        match open(candidate).and_then(|reader| Ok((fit(&name, &reader, options)?, reader))) {
            Ok((fit, reader)) if best.as_ref().is_none_or(|(best, _)| fit > *best) => {
                (best, rivals) = (Some((fit, reader)), vec![name]);
            }
            Ok((fit, _)) => rivals.extend(best.as_ref().filter(|(best, _)| fit == *best).map(|_| name)),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    let Some((_, reader)) = best else {
        return Err(first_error.unwrap_or_else(|| Error::new("the file holds no joint positions")));
    };
    let (basis, evidence) = match (&rivals[..], untried) {
        ([_], 0) => (Basis::Inferred, "this part of the file looks most like joint positions".into()),
        ([_], _) => (Basis::Unsure, format!("the file has {untried} more arrays or sheets, which were not tried")),
        _ => (Basis::Unsure, format!("each of these could be the take: {}", listed(&rivals))),
    };
    Ok((reader, Decision::new(Topic::Select, &rivals[0], basis, evidence)))
}

fn fit(name: &str, reader: &Reader, options: &ReadOptions) -> Result<Fit> {
    let mut assembler = Assembler::new("", &reader.declared, &reader.sample, options, false)?;
    assembler.add(&reader.sample)?;
    let take = assembler.recording();
    Ok(Fit {
        has_sure_layout: take.reading.doubts().all(|doubt| doubt.topic != Topic::Layout),
        is_a_body: take.bodies.iter().any(|body| body.skeleton.is_anatomical()),
        is_primary: !is_secondary(name),
        is_solid: take.reading.space.dimensions() == 3,
    })
}

fn listed(names: &[String]) -> String {
    let more = names.len().saturating_sub(NAMES_LISTED);
    let list = names[..names.len() - more].join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}
