//! Fusion lowers noise, and one sensor's fault does not reach the result.

use glam::Vec3;

use super::{Fusion, Span, fuse};
use crate::analysis::align::{AlignOptions, align};
use crate::analysis::tests::fixtures::*;
use crate::model::Recording;

fn fused(reference: &Recording, others: impl IntoIterator<Item = Recording>) -> Fusion {
    fused_over(Span::Reference, reference, others)
}

fn fused_over(span: Span, reference: &Recording, others: impl IntoIterator<Item = Recording>) -> Fusion {
    let aligned = others.into_iter().map(seen_from_elsewhere).map(|take| {
        let alignment = align(reference, &take, &AlignOptions::default()).unwrap();
        (take, alignment)
    });
    fuse(reference, &aligned.collect::<Vec<_>>(), span)
}

fn sensor(seed: u64) -> Recording {
    noisy(demo_at(30.0, 0.0), 0.005, seed)
}

#[test]
fn four_equal_sensors_halve_the_noise() {
    let (truth, fusion) = (demo_at(30.0, 0.0), fused(&sensor(1), [2, 3, 4].map(sensor)));
    let ratio = distances(&fusion.take, &truth).0 / distances(&sensor(1), &truth).0;
    assert!((0.47..0.53).contains(&ratio), "{ratio}");
    assert!(fusion.sources.iter().all(|source| source.coverage > 0.99 && source.left_out < 0.01));
}

#[test]
fn a_spike_a_gap_and_swapped_legs_stay_out_even_with_two_sensors() {
    let mut spoilt = sensor(1);
    edit(&mut spoilt, 40..41, [ELBOW], |_, point| point + Vec3::X * 0.3);
    edit(&mut spoilt, 90..120, [KNEE], |_, _| Vec3::NAN);
    swap_legs(&mut spoilt, 150..200);
    for (fusion, culprit) in [(fused(&spoilt, [sensor(2)]), 0), (fused(&sensor(2), [spoilt.clone()]), 1)] {
        let worst = distances(&fusion.take, &demo_at(30.0, 0.0)).1;
        assert!(worst < 0.03, "{worst}");
        assert!(fusion.sources[culprit].left_out > 0.04 && fusion.sources[1 - culprit].left_out < 0.005);
    }
}

#[test]
fn the_result_has_the_frames_of_the_reference_whatever_the_others_have() {
    let reference = noisy(demo_at(30.0, 1.0), 0.005, 1);
    let fusion = fused(&reference, [demo_at(100.0, 0.0), demo_at(25.0, 6.0)]);
    assert_eq!(fusion.take.times(), reference.times());
    assert!((fusion.sources[2].coverage - 6.0 / 11.0).abs() < 0.01);
    assert!(distances(&fusion.take, &demo_at(30.0, 1.0)).0 < 0.005);
}

#[test]
fn each_of_two_people_is_fused_with_the_same_person() {
    let pair = |seed| {
        let mut take = sensor(seed);
        take.bodies.extend(noisy(standing(30.0, 12.0, |_, point| point + Vec3::X * 5.0), 0.005, seed + 9).bodies);
        take.bodies.reverse();
        take.bodies[0].keep(0..300);
        take
    };
    let mut other = pair(2);
    other.bodies.reverse();
    let fusion = fused(&pair(1), [other]);
    assert!(fusion.sources[1].coverage > 0.99 && fusion.sources[1].left_out < 0.01, "{:?}", fusion.sources);
}

#[test]
fn a_spike_stays_out_where_the_other_sensor_has_a_gap() {
    let (mut spiked, mut holed) = (sensor(1), sensor(2));
    edit(&mut spiked, 40..41, [ELBOW], |_, point| point + Vec3::X * 0.5);
    edit(&mut holed, 39..42, [ELBOW], |_, _| Vec3::NAN);
    let fusion = fused(&spiked, [holed]);
    assert_eq!((fusion.take.bodies[0].point(40, ELBOW), fusion.dropped), (None, 1));
}

#[test]
fn the_whole_span_reaches_before_and_after_the_reference_on_its_clock() {
    let mut reference = demo_at(30.0, 2.0);
    reference.keep(0..150);
    let fusion = fused_over(Span::All, &reference, [demo_at(60.0, 0.0)]);
    let first = fusion.take.times()[0];
    assert!(fusion.take.frame_count() >= 359 && (first + 2.0).abs() < 0.04, "{first}");
    assert!(distances(&fusion.take, &demo_at(30.0, first + 2.0)).1 < 0.003);
}
