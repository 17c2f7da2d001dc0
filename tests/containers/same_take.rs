//! The same numbers give the same take, whatever holds them.

use glam::DVec3;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use skelplay::Take;

use super::motion::{JOINTS, Motion};
use super::{attempt, files, open};
use crate::common::Folder;

/// All that the public API shows of a take, a line for each part, so that a failure shows only the first difference.
pub fn facts(take: &Take) -> Vec<String> {
    let mut facts = vec![format!("{:?}", (take.is_sure(), take.warnings(), take.bodies().len(), take.times()))];
    for body in take.bodies() {
        facts.push(format!("{:?}", (body.name(), Vec::from_iter(body.joints()), Vec::from_iter(body.bones()))));
        for (joint, name) in body.joints().enumerate() {
            facts.extend((0..take.times().len()).map(|frame| format!("{name} {frame} {:?}", body.point(frame, joint))));
        }
    }
    facts
}

fn difference(take: &Take, expected: &Take) -> Option<(String, String)> {
    facts(take).into_iter().zip(facts(expected)).find(|(own, expected)| own != expected)
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn every_container_gives_the_take_that_a_csv_gives(
        (first, frames) in (0..300_usize, 5..25_usize),
        fps in select(&[25.0, 50.0, 100.0][..]),
        scale in select(&[1.0, 128.0, 1024.0][..]),
        is_z_up in any::<bool>(),
        gaps in prop::collection::vec((0..100_usize, 0..JOINTS), 0..8),
        order in select(&[[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]][..]),
    ) {
        let turned = |point: DVec3| if is_z_up { DVec3::new(point.x, -point.z, point.y) } else { point };
        let mut motion = Motion::new(first..first + frames, fps).mapped(|point| scale * turned(point));
        gaps.into_iter().for_each(|(frame, joint)| motion.poses[frame % frames][joint] = DVec3::NAN);
        let expected = open(files::csv(&motion.wide()));
        prop_assert_eq!((expected.times().len(), expected.bodies().next().unwrap().bones().len()), (frames, 26));

        for (name, bytes) in files::all(&motion, order) {
            let take = attempt(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
            prop_assert_eq!(difference(&take, &expected), None, "{}", name);
        }
        let folder = Folder::default();
        for (frame, record) in motion.records().iter().enumerate() {
            folder.write(&format!("{frame}.json"), record.to_string());
        }
        prop_assert_eq!(difference(&Take::open(folder.path("")).unwrap(), &expected), None, "a folder");
    }
}
