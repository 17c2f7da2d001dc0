//! Notices rows that hold several people with no ids, and has those people followed by position.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use itertools::Itertools;

use super::follow_people::Follower;
use super::ranks::RankCheck;
use crate::container::{Batch, Record, Stamps};
use crate::detect::Declared;
use crate::detect::continuity::{is_far_shorter, pose_distance as distance, shared_joints};

/// Two poses of one moment are two people if their joints are this many body sizes apart. A sprinter's move 0.2 in a
/// video frame.
const MIN_APART: f32 = 0.25;
/// How many of the first poses show whether people take turns in the rows.
const POSES_JUDGED: usize = 120;
/// The step between the rows at which a long take is checked for a second person.
const SPOT_CHECK_ROWS: usize = 59;
/// Where people take turns, each has another row among this many before: two frames of six people.
const MAX_TURN_ROWS: usize = 12;
const LATE_ENTRY: &str = "a second person enters; the people have no ids, and are followed by position";
const ONLY_RANKS: &str = "the ids only give the order of the people in each frame, so they are followed by position";
const TAKING_TURNS: &str = "the rows jump back and forth between places, so they are read as several people who take \
                            turns; a frame column and an id column would make that certain";

#[derive(Default)]
pub struct Crowd {
    follower: Option<Follower>,
    /// The id of the first pose, which may be none.
    first_id: Option<Option<Box<str>>>,
    /// The ids and poses of the latest frame that was handed on, which its people have to keep.
    last_frame: Vec<(Option<Box<str>>, Vec<Vec3>)>,
    ranks: RankCheck,
    /// An id that is the same in every row tells nobody apart.
    has_ids: bool,
    /// Of the poses that share a stamp with the one before, how many more are far from it than near. A clock that is
    /// coarser than the frames makes this negative.
    votes: isize,
    /// The stamp and the poses of the latest moment, and the poses of the one before.
    moment: (f64, Vec<Vec<Vec3>>),
    moment_before: Vec<Vec<Vec3>>,
    /// Where only some rows have ids: the file's id for each person who is followed.
    known_ids: Option<HashMap<Box<str>, Box<str>>>,
    /// Where no stamp shows which rows make a frame: the poses of the latest frame.
    turns: Option<Vec<Vec<Vec3>>>,
}

impl Crowd {
    /// Adds what the batches so far have shown.
    pub fn amend(&self, Declared { metadata, layout, .. }: &mut Declared) {
        // Where people take turns, a counter numbers the rows and not the frames.
        if self.turns.is_some() && metadata.stamps_are == Stamps::FrameNumbers {
            metadata.stamps_are = Stamps::Absent;
        }
        if self.follower.is_some() {
            layout.evidence += "; the people have no lasting ids, and are followed by position";
        }
    }

    pub fn follow(&mut self, batch: &mut Batch) {
        let is_first_batch = self.first_id.is_none();
        let mut lacks_an_id = false;
        for (record, ..) in batch.poses().filter(|(_, pose, _)| pose.iter().any(|point| point.is_finite())) {
            self.has_ids |= *self.first_id.get_or_insert_with(|| record.id.clone()) != record.id;
            lacks_an_id |= record.id.is_none();
        }
        let has_twins = self.follower.is_none() && has_twins(batch, self.has_ids);
        if self.has_ids && lacks_an_id && self.follower.is_none() && !has_twins {
            (self.follower, self.known_ids) = (Some(Follower::default()), Some(HashMap::new()));
        }
        let share_frames = (!self.has_ids || self.known_ids.is_some()) && self.join_by_stamp(batch);
        if self.follower.is_none() {
            let (needs_following, warning) = if share_frames || has_twins {
                (true, (!self.last_frame.is_empty()).then_some(LATE_ENTRY))
            } else if self.has_ids {
                (self.ranks.finds_exchange(batch), Some(ONLY_RANKS))
            } else {
                self.turns = people_take_turns(batch, is_first_batch).then(Vec::new);
                (self.turns.is_some(), Some(TAKING_TURNS))
            };
            self.follower = needs_following.then(|| Follower::after(&self.last_frame));
            batch.warnings.extend(warning.filter(|_| needs_following).map(String::from));
        }
        self.join_by_place(batch);
        match (&mut self.follower, &mut self.known_ids) {
            (Some(follower), Some(known_ids)) => fill_in_ids(batch, follower, known_ids),
            (Some(follower), None) => follower.assign(batch),
            (None, _) => self.remember_last_frame(batch),
        }
    }

    fn remember_last_frame(&mut self, batch: &Batch) {
        let seen = batch.poses().filter(|(_, pose, _)| pose.iter().any(|point| point.is_finite())).collect_vec();
        if let Some(start) = seen.iter().rposition(|(record, ..)| record.starts_frame) {
            self.last_frame = seen[start..].iter().map(|(own, pose, _)| (own.id.clone(), pose.to_vec())).collect();
        }
    }

    /// Puts the poses of one moment into one frame, if they are different people. Returns whether any were.
    fn join_by_stamp(&mut self, batch: &mut Batch) -> bool {
        let (mut stamp, kept) = std::mem::take(&mut self.moment);
        let kept_before = std::mem::take(&mut self.moment_before);
        let [mut moment, mut before] =
            [&kept, &kept_before].map(|poses| poses.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let mut sharers: Vec<&mut Record> = Vec::new();
        for (record, pose) in batch.poses_mut() {
            if std::mem::replace(&mut stamp, record.stamp) != record.stamp {
                std::mem::swap(&mut moment, &mut before);
                moment.clear();
            } else if let Some(earlier) = moment.last().filter(|_| record.starts_frame) {
                // People who stand close together are still far nearer to where they were a moment ago.
                let is_another = |apart: f32| {
                    let mut steps = before.iter().filter_map(|other| distance(other, pose));
                    apart > MIN_APART || steps.any(|step| is_far_shorter(step, apart))
                };
                self.votes += distance(earlier, pose).map_or(0, |apart| if is_another(apart) { 1 } else { -1 });
                sharers.push(record);
            }
            if moment.len() == MAX_TURN_ROWS {
                moment.remove(0);
            }
            moment.push(pose);
        }
        let owned = |poses: Vec<&[Vec3]>| poses.into_iter().map(<[Vec3]>::to_vec).collect();
        (self.moment, self.moment_before) = ((stamp, owned(moment)), owned(before));
        let is_a_crowd = !sharers.is_empty() && (self.votes > 0 || self.follower.is_some() && self.known_ids.is_none());
        sharers.into_iter().filter(|_| is_a_crowd).for_each(|record| record.starts_frame = false);
        is_a_crowd
    }

    /// Where people take turns, a frame ends when one of them comes again.
    fn join_by_place(&mut self, batch: &mut Batch) {
        let Some(frame) = &mut self.turns else { return };
        for (record, pose) in batch.poses_mut() {
            let is_another = |other: &Vec<Vec3>| distance(other, pose).is_some_and(|distance| distance > MIN_APART);
            record.starts_frame = frame.is_empty() || frame.len() == MAX_TURN_ROWS || !frame.iter().all(is_another);
            if record.starts_frame {
                frame.clear();
            }
            frame.push(pose.to_vec());
        }
    }
}

/// Whether two people in one frame have the same id. To have none counts as the same, unless others have ids.
fn has_twins(batch: &Batch, has_ids: bool) -> bool {
    let mut ids = HashSet::new();
    batch.poses().any(|(record, ..)| !record.starts_frame)
        && batch.poses().any(|(record, pose, _)| {
            if record.starts_frame {
                ids.clear();
            }
            (record.id.is_some() || !has_ids) && shared_joints(pose, pose).next().is_some() && !ids.insert(&record.id)
        })
}

/// Gives a pose with no id the one that the same person has in nearby frames. A tracker leaves it out while in doubt.
fn fill_in_ids(batch: &mut Batch, follower: &mut Follower, known_ids: &mut HashMap<Box<str>, Box<str>>) {
    let given: Vec<Option<Box<str>>> = batch.poses_mut().map(|(record, _)| record.id.take()).collect();
    follower.assign(batch);
    for ((record, ..), id) in batch.poses().zip(&given) {
        if let (Some(person), Some(id)) = (&record.id, id) {
            known_ids.entry(person.clone()).or_insert_with(|| id.clone());
        }
    }
    let mut records: Vec<_> = batch.poses_mut().map(|(record, _)| record).zip(given).collect();
    for frame in records.chunk_by_mut(|_, (next, _)| !next.starts_frame) {
        let taken: HashSet<Box<str>> = frame.iter().filter_map(|(_, id)| id.clone()).collect();
        for (record, id) in frame {
            let Some(person) = std::mem::replace(&mut record.id, id.take()) else { continue };
            let known = known_ids.get(&person).filter(|known| !taken.contains(*known)).cloned();
            let id = record.id.get_or_insert_with(|| known.unwrap_or_else(|| format!("untracked {person}").into()));
            known_ids.insert(person, id.clone());
        }
    }
}

/// Looks at the first poses, and further on where rows have no stamps and one of a few spot checks finds a jump.
fn people_take_turns(batch: &Batch, is_first_batch: bool) -> bool {
    let (stamps, poses): (Vec<f64>, Vec<&[Vec3]>) = batch.poses().map(|(record, pose, _)| (record.stamp, pose)).unzip();
    let has_jump = |&row: &usize| stamps[row].is_nan() && distance(poses[row - 1], poses[row]) > Some(MIN_APART);
    let later = (1..poses.len().saturating_sub(POSES_JUDGED)).step_by(SPOT_CHECK_ROWS).filter(has_jump);
    is_first_batch.then_some(0).into_iter().chain(later.take(1)).any(|first| {
        let rows = first..poses.len().min(first + POSES_JUDGED);
        jump_back_and_forth(&poses[rows.clone()], &stamps[rows])
    })
}

/// Whether a pose is often far from the one before, and then nearly always close to a slightly earlier one.
fn jump_back_and_forth(poses: &[&[Vec3]], stamps: &[f64]) -> bool {
    let (mut jumps, mut returns) = (0, 0);
    for window in poses.windows(MAX_TURN_ROWS + 1) {
        let [earlier @ .., before, pose] = window else { continue };
        if let Some(jump) = distance(before, pose).filter(|jump| *jump > MIN_APART) {
            let mut others = earlier.iter().filter_map(|other| distance(other, pose));
            jumps += 1;
            returns += usize::from(others.any(|other| is_far_shorter(other, jump)));
        }
    }
    // One person's shuffled frames jump back and forth too.
    let steps_back = stamps.windows(2).filter(|pair| pair[1] < pair[0]).count();
    3 * jumps > poses.len() && 10 * returns > 9 * jumps && 4 * steps_back < jumps
}
