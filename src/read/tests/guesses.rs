//! What is believed, what is known and what is only guessed: ids and frame rates.

use super::*;
use crate::detect::Signature;

/// Two people 2.5 m apart, in the order and under the ids that `rows` gives for a frame.
fn two_people(frames: usize, rows: impl Fn(usize) -> Vec<(usize, usize)>) -> Recording {
    let (poses, mut text) = (poses(), format!("frame,person,{}\n", xyz_labels()));
    for (frame, (id, person)) in (0..frames).flat_map(|frame| rows(frame).into_iter().map(move |row| (frame, row))) {
        // To and fro, so that the walk never jumps.
        let pose = &poses[(frame % (2 * FRAMES - 2)).abs_diff(FRAMES - 1)];
        let cells = pose.iter().map(|point| xyz(*point + Vec3::Z * 2.5 * person as f32));
        writeln!(text, "{frame},{id},{}", cells.collect::<Vec<_>>().join(",")).unwrap();
    }
    read(text)
}

fn leaps(take: &Recording) -> usize {
    let leaps_of = |body: &crate::model::Body| {
        let steps = (1..take.frame_count()).filter_map(|at| Some(body.point(at, 0)? - body.point(at - 1, 0)?));
        steps.filter(|step| step.length() > 1.0).count()
    };
    take.bodies.iter().map(leaps_of).sum()
}

#[test]
fn ids_that_are_only_a_detectors_order_are_not_believed() {
    let shuffled = two_people(60, |frame| if frame % 7 == 3 { vec![(0, 1), (1, 0)] } else { vec![(0, 0), (1, 1)] });
    let first_leaves = two_people(60, |frame| if frame < 30 { vec![(1, 0), (2, 1)] } else { vec![(1, 1)] });
    let after_the_sample =
        two_people(1500, |frame| if frame > 1400 { vec![(0, 1), (1, 0)] } else { vec![(0, 0), (1, 1)] });
    for take in [shuffled, first_leaves, after_the_sample] {
        assert_eq!((take.bodies.len(), leaps(&take), take.warnings.len()), (2, 0, 1));
    }
}

#[test]
fn real_ids_are_believed() {
    let steady = two_people(60, |_| vec![(0, 0), (1, 1)]);
    assert_eq!((steady.bodies[0].name.as_str(), steady.warnings.len()), ("0", 0));
    let exchanged = two_people(60, |frame| if frame < 30 { vec![(4, 0), (9, 1)] } else { vec![(4, 1), (9, 0)] });
    assert_eq!((exchanged.bodies[1].name.as_str(), leaps(&exchanged)), ("9", 2));
}

#[test]
fn a_kinects_rate_is_known_and_any_other_guess_is_stored_as_one() {
    assert_eq!(basis(&read(plain_rows()), Topic::Fps), Basis::Inferred);
    let guessed = read("a_x,a_y,a_z\n1,2,3\n1,2,4\n");
    assert_eq!(basis(&guessed, Topic::Fps), Basis::Assumed);

    let stored =
        format!("# {}\ntime,a_x,a_y,a_z\n0,1,2,3\n0.04,1,2,4\n0.08,1,2,5\n0.2,1,2,6\n", Signature::of_take(&guessed));
    assert_eq!(basis(&read(stored.clone()), Topic::Fps), Basis::Assumed);
    let mut options = ReadOptions::default();
    options.overrides.fps = Some(100.0);
    let corrected = read_with(stored, &options);
    assert_eq!(basis(&corrected, Topic::Fps), Basis::Flag);
    assert!((corrected.times()[3] - 0.05).abs() < 1e-9);
}
