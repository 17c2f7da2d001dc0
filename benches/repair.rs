//! Repairing and cleaning long Kinect takes, beside checking them.

use std::fs::File;
use std::io::BufWriter;
use std::process::Command;

use divan::Bencher;
use glam::Vec3;
use skelplay::internals::api::check::check;
use skelplay::internals::api::repair::{Repair, RepairFlags, repair};
use skelplay::internals::demo;
use skelplay::internals::model::Recording;
use skelplay::internals::write::Format;

const MINUTES: [usize; 2] = [10, 60];
/// Metres to either side.
const NOISE: f32 = 0.008;
const ELBOW: usize = 9;
const HAND: [usize; 4] = [10, 11, 23, 24];
const KNEE: usize = 13;
const LEFT_LEG: std::ops::Range<usize> = 12..16;

fn main() {
    divan::main();
}

/// The whole commands on an hour, with reading and writing the CSV file.
#[divan::bench(args = ["check take.csv", "convert take.csv -o clean.npy --force --clean"], sample_count = 7)]
fn command(bencher: Bencher, words: &str) {
    let folder = tempfile::tempdir().unwrap();
    let file = File::create(folder.path().join("take.csv")).unwrap();
    Format::Csv.write(&flawed(60), &mut BufWriter::new(file)).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_skelplay"));
    command.args(words.split(' ')).current_dir(&folder);
    bencher.bench_local(|| assert!(command.output().unwrap().status.success()));
}

#[divan::bench(args = MINUTES, sample_count = 7)]
fn check_flawed(bencher: Bencher, minutes: usize) {
    let take = flawed(minutes);
    bencher.bench(|| check(&take, &[]));
}

#[divan::bench(args = MINUTES, sample_count = 7)]
fn repair_flawed(bencher: Bencher, minutes: usize) {
    let (take, flags) = (flawed(minutes), RepairFlags { as_needed: true, ..RepairFlags::default() });
    // A repair that left faults alone would not be worth timing.
    let repaired = repair(&take, &flags, &[]).unwrap();
    let [before, after] = repaired.reports.unwrap();
    assert!(repaired.notes.len() >= 5 && after.score < before.score, "{:?}", repaired.notes);
    bencher.bench(|| repair(&take, &flags, &[]).unwrap());
}

#[divan::bench(args = MINUTES, sample_count = 7)]
fn clean_flawed(bencher: Bencher, minutes: usize) {
    let (take, flags) = (flawed(minutes), RepairFlags { clean: true, ..RepairFlags::default() });
    bencher.bench(|| repair(&take, &flags, &[]).unwrap());
}

/// One repair of a whole hour, with the check before it and after it.
#[divan::bench(args = Repair::ALL, sample_count = 3)]
fn one_repair(bencher: Bencher, chosen: Repair) {
    let (take, mut flags) = (flawed(60), RepairFlags::default());
    flags.set(chosen, true);
    bencher.bench(|| repair(&take, &flags, &[]).unwrap());
}

/// The demo over and over with a sensor's noise, and in each minute one fault of every kind that can be repaired.
fn flawed(minutes: usize) -> Recording {
    let demo = demo::recording();
    let (body, fps) = (&demo.bodies[0], demo.reading.fps as usize);
    let mut seed = 1_u64;
    let mut noise = || {
        Vec3::from([(); 3].map(|()| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 40) as f32 / (1 << 23) as f32 - 1.0
        }))
    };
    let mut take = demo.emptied();
    for frame in 0..minutes * 60 * fps {
        let pose = body.pose(frame % demo.frame_count()).present();
        let mut points: Vec<Vec3> = pose.map(|(_, point)| point + NOISE * noise()).collect();
        match frame % (60 * fps) {
            100 => points[KNEE].x += 0.3,
            300..309 => points[ELBOW] = Vec3::NAN,
            500..506 => continue,
            700..715 => LEFT_LEG.for_each(|left| points.swap(left, left + 4)),
            900..930 => points[ELBOW] += 0.08 * noise(),
            1100..1130 => {
                let stretch = 0.8 * (points[HAND[0]] - points[ELBOW]);
                HAND.into_iter().for_each(|joint| points[joint] += stretch);
            }
            now @ 1300..1340 => {
                let depth = 0.04 * (20 - now.abs_diff(1320)).min(6) as f32;
                points.iter_mut().for_each(|point| point.y -= depth);
            }
            _ => {}
        }
        let row = take.push_frame(frame as f64 / fps as f64);
        take.bodies[0].set_pose(row, &points, &[]);
    }
    take
}
