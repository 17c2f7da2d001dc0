//! Gives ids to people who have none, by following each from frame to frame.

use glam::Vec3;
use itertools::Itertools;

use crate::body::mean::Mean;
use crate::body::poses;
use crate::container::{Batch, Record};

/// How far a person may be from where they were expected, in body sizes. A sprinter moves 0.2 in a video frame.
const REACH: f32 = 0.75;
/// What each frame out of sight adds to the reach, in body sizes: a brisk walk at 30 frames a second.
const REACH_PER_UNSEEN_FRAME: f32 = 0.03;
/// Someone who was hidden for longer comes back as a new person: three seconds of video.
const MAX_UNSEEN_FRAMES: usize = 90;
/// A person's motion is continued for at most this many frames, since people turn.
const MAX_COASTING_FRAMES: usize = 15;
/// Added to the distance, in body sizes, of someone who was not in the last frame. A stray detection then does not
/// take the place of the person whom it doubled.
const ABSENCE_COST: f32 = 0.1;
/// The share of the latest step in a person's velocity. The rest smooths the tracker's noise.
const VELOCITY_GAIN: f32 = 0.4;
/// More joints than this are compared by an even sample.
const MAX_COMPARED_JOINTS: usize = 40;
/// The nearest people who are considered for a pose. It bounds the memory in a crowd.
const MAX_RIVALS: usize = 8;
const MAX_ROUNDS: usize = 4;

/// Remembers the people in sight, from one batch to the next.
#[derive(Default)]
pub struct Follower {
    people: Vec<Person>,
    people_met: usize,
    frame: usize,
    /// The person who was alone in the last frame that had anyone.
    lone_person: Option<usize>,
}

struct Person {
    number: usize,
    /// Only someone who was alone in a file with no ids has none.
    id: Option<Box<str>>,
    latest: Sighting,
    /// In the file's units for each frame.
    velocity: Vec3,
    last_frame: usize,
}

/// A pose, with the middle and the diagonal of the box round it.
struct Sighting {
    /// NaN where a joint was missing.
    pose: Vec<Vec3>,
    centre: Vec3,
    size: f32,
}

impl Follower {
    /// Goes on from a frame whose people have been handed on under these ids.
    pub fn after(frame: &[(Option<Box<str>>, Vec<Vec3>)]) -> Self {
        let person = |((id, pose), number): (&(Option<Box<str>>, Vec<Vec3>), usize)| {
            Some(Person { number, id: id.clone(), latest: Sighting::of(pose)?, velocity: Vec3::ZERO, last_frame: 0 })
        };
        let numbers = frame.iter().filter_map(|(id, _)| id.as_ref()?.parse::<u32>().ok());
        let people_met = frame.len().max(numbers.max().unwrap_or(0) as usize);
        let people = frame.iter().zip(1..).filter_map(person).collect();
        Self { people, people_met, frame: 0, lone_person: (frame.len() == 1).then_some(1) }
    }

    /// Sets the id of every pose that has a point.
    pub fn assign(&mut self, batch: &mut Batch) {
        let mut detections = Vec::new();
        for (record, points) in batch.poses_mut() {
            if record.starts_frame {
                self.match_frame(std::mem::take(&mut detections));
                self.frame += 1;
            }
            detections.extend(Sighting::of(points).map(|sighting| (record, sighting)));
        }
        self.match_frame(detections);
    }

    fn match_frame(&mut self, detections: Vec<(&mut Record, Sighting)>) {
        if detections.is_empty() {
            return;
        }
        let mut matches = self.nearest_pairs(&detections);
        // A take of one person stays one body, however far the tracker or a cut in the video throws them.
        if matches == [None] {
            let is_lone = |person: &Person| Some(person.number) == self.lone_person && person.last_frame < self.frame;
            matches[0] = self.people.iter().position(is_lone);
        }
        let (frame, is_alone) = (self.frame, detections.len() == 1);
        for ((record, latest), place) in detections.into_iter().zip(matches) {
            if let Some(place) = place {
                self.people[place].move_to(latest, frame);
            } else {
                self.people_met += 1;
                let (number, id) = (self.people_met, Some(self.people_met.to_string().into()));
                self.people.push(Person { number, id, latest, velocity: Vec3::ZERO, last_frame: frame });
            }
            let person = &self.people[place.unwrap_or(self.people.len() - 1)];
            record.id.clone_from(&person.id);
            self.lone_person = is_alone.then_some(person.number);
        }
        self.people.retain(|person| frame - person.last_frame <= MAX_UNSEEN_FRAMES);
    }

    /// For each detection, its person's place in `people`. The closest pairs are settled first.
    fn nearest_pairs(&self, detections: &[(&mut Record, Sighting)]) -> Vec<Option<usize>> {
        let mut matches = vec![None; detections.len()];
        // A frame may have begun in the batch before.
        let mut is_taken: Vec<bool> = self.people.iter().map(|person| person.last_frame == self.frame).collect();
        // Where many people overlap, all the rivals for a detection may go to others, and it needs another round.
        for _ in 0..MAX_ROUNDS {
            let mut pairs = Vec::new();
            for index in matches.iter().positions(Option::is_none) {
                let cost =
                    |place: usize| Some((self.people[place].cost(&detections[index].1, self.frame)?, index, place));
                let rivals = is_taken.iter().positions(|is_taken| !is_taken).filter_map(cost);
                pairs.extend(rivals.sorted_by(|a, b| a.0.total_cmp(&b.0)).take(MAX_RIVALS));
            }
            pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, detection, person) in pairs {
                if matches[detection].is_none() && !is_taken[person] {
                    (matches[detection], is_taken[person]) = (Some(person), true);
                }
            }
        }
        matches
    }
}

impl Person {
    /// How badly the detection continues this person, in body sizes. `None` where it is out of reach.
    fn cost(&self, detection: &Sighting, frame: usize) -> Option<f32> {
        let elapsed = frame - self.last_frame;
        let unseen = elapsed.saturating_sub(1);
        let travel = self.velocity * elapsed.min(MAX_COASTING_FRAMES) as f32;
        let size = self.latest.size.max(detection.size);
        let reach = REACH + REACH_PER_UNSEEN_FRAME * unseen as f32;
        let apart = (self.latest.centre + travel).distance(detection.centre);
        if size == 0.0 {
            // A single point has no size to measure a reach by.
            return Some(apart);
        } else if unseen > MAX_UNSEEN_FRAMES || apart > (reach + 1.0) * size {
            return None;
        }
        let mut distances = Mean::default();
        self.steps_to(&detection.pose).for_each(|step| distances.add(step.distance(travel)));
        let distance = distances.value().unwrap_or(apart) / size;
        (distance <= reach).then_some(distance + if unseen > 0 { ABSENCE_COST } else { 0.0 })
    }

    fn move_to(&mut self, next: Sighting, frame: usize) {
        let step = poses::mean(self.steps_to(&next.pose)).filter(|step| step.length() <= REACH * next.size);
        let velocity = step.unwrap_or_default() / (frame - self.last_frame).max(1) as f32;
        self.velocity = self.velocity.lerp(velocity, VELOCITY_GAIN);
        (self.latest, self.last_frame) = (next, frame);
    }

    /// How the joints that both poses have would have moved.
    fn steps_to(&self, pose: &[Vec3]) -> impl Iterator<Item = Vec3> {
        let stride = pose.len().div_ceil(MAX_COMPARED_JOINTS).max(1);
        self.latest.pose.iter().zip(pose).step_by(stride).map(|(from, to)| *to - *from).filter(|step| step.is_finite())
    }
}

impl Sighting {
    /// `None` where no joint is seen.
    fn of(points: &[Vec3]) -> Option<Self> {
        let pose = points.iter().map(|&point| if point == Vec3::ZERO { Vec3::NAN } else { point }).collect_vec();
        let [low, high] = poses::bounds(&pose)?;
        Some(Self { pose, centre: low.midpoint(high), size: low.distance(high) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ids given to upright people, 2 tall, who stand at these places in each frame. Each frame is a batch.
    fn follow(frames: impl IntoIterator<Item = Vec<f32>>) -> Vec<String> {
        let mut follower = Follower::default();
        let ids = |places: Vec<f32>| {
            let mut batch = Batch::new(2);
            for (index, &x) in places.iter().enumerate() {
                let record = Record { starts_frame: index == 0, ..Record::NEXT };
                batch.push(record, &[Vec3::new(x, 1.0, 0.0), Vec3::new(x, 3.0, 0.0)], &[]).unwrap();
            }
            if places.is_empty() {
                batch.push_gap().unwrap();
            }
            follower.assign(&mut batch);
            batch.poses().filter_map(|(record, ..)| record.id.clone()).collect::<Vec<_>>().join(" ")
        };
        frames.into_iter().map(ids).collect()
    }

    #[test]
    fn people_keep_their_ids_in_any_order_and_across_a_gap() {
        let ids = follow([vec![0.0, 5.0], vec![5.1, 0.1], vec![], vec![5.2], vec![0.2, 5.3]]);
        assert_eq!(ids, ["1 2", "2 1", "", "2", "1 2"]);
    }

    #[test]
    fn people_who_pass_each_other_are_not_exchanged() {
        let ids = follow((0..20).map(|frame| vec![0.2 * frame as f32, 3.9 - 0.2 * frame as f32]));
        assert!(ids.iter().all(|ids| ids == "1 2"), "{ids:?}");
    }

    #[test]
    fn a_newcomer_does_not_inherit_the_id_of_someone_far_away() {
        assert_eq!(follow([vec![0.0, 5.0], vec![0.0, 20.0]]), ["1 2", "1 3"]);
    }

    #[test]
    fn a_person_alone_stays_one_body_through_a_jump() {
        assert_eq!(follow([vec![0.0], vec![50.0], vec![0.0]]), ["1", "1", "1"]);
    }

    #[test]
    fn a_crowd_on_one_spot_gains_no_people() {
        let ids = follow([vec![0.0; 17], vec![0.0; 17]]);
        assert_eq!(ids[1], ids[0]);
    }

    #[test]
    fn a_stray_double_does_not_take_over() {
        assert_eq!(follow([vec![0.0], vec![0.0, 0.1], vec![0.0], vec![0.08]]), ["1", "1 2", "1", "1"]);
    }
}
