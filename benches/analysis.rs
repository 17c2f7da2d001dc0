//! Checking and aligning long takes, beside the time to load them. Each must grow about as the length does.

use std::f64::consts::TAU;
use std::fs::File;
use std::io::BufWriter;

use divan::Bencher;
use glam::{Quat, Vec3};
use skelplay::internals::analysis::align::{self, AlignOptions};
use skelplay::internals::analysis::{check, compare, fuse};
use skelplay::internals::demo;
use skelplay::internals::model::Recording;
use skelplay::internals::read::{self, ReadOptions, Source};
use skelplay::internals::write::Format;

const MINUTES: [usize; 2] = [6, 60];
/// How long after the first sensor the second one starts.
const OFFSET_S: f64 = 7.31;
/// Metres to either side.
const NOISE: f32 = 0.005;
/// The speed of a second performance.
const SLOWER: f64 = 0.97;

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}

#[divan::bench(args = MINUTES, sample_count = 7)]
fn load_both(bencher: Bencher, minutes: usize) {
    let files = sensors(minutes).map(|take| {
        let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
        Format::Csv.write(&take, &mut BufWriter::new(File::create(&file).unwrap())).unwrap();
        file
    });
    let sources = files.each_ref().map(|file| Source::File(file.path().into()));
    bencher.bench(|| sources.each_ref().map(|source| read::load(source, &ReadOptions::default()).unwrap()));
}

#[divan::bench(args = MINUTES, sample_count = 7)]
fn check_one(bencher: Bencher, minutes: usize) {
    let take = sensor(minutes, |time| time, Quat::IDENTITY);
    bencher.bench(|| check::check(&take));
}

#[divan::bench(args = MINUTES, sample_count = 7)]
fn align(bencher: Bencher, minutes: usize) {
    let [reference, take] = sensors(minutes);
    bencher.bench(|| aligned(&reference, &take));
}

/// The allocator's figures show that memory grows as the length does, and not as its square.
#[divan::bench(args = MINUTES, sample_count = 3)]
fn warp(bencher: Bencher, minutes: usize) {
    let [reference, take] = [1.0, SLOWER].map(|speed| sensor(minutes, |time| speed * time, Quat::IDENTITY));
    bencher.bench(|| {
        let alignment = align::align(&reference, &take, &AlignOptions { warp: true, ..Default::default() }).unwrap();
        assert!(
            (alignment.time_map.clock_ratio - SLOWER).abs() < 0.01 && alignment.fits(),
            "{}",
            alignment.time_map.clock_ratio
        );
    });
}

#[divan::bench(args = MINUTES, sample_count = 7)]
fn align_and_compare(bencher: Bencher, minutes: usize) {
    let [reference, take] = sensors(minutes);
    bencher.bench(|| {
        let found = aligned(&reference, &take);
        compare::compare([&reference, &take], &[Some(0)], Some(&found.time_map), &found.transform)
    });
}

#[divan::bench(args = MINUTES, sample_count = 7)]
fn fuse_aligned(bencher: Bencher, minutes: usize) {
    let [reference, take] = sensors(minutes);
    let alignment = aligned(&reference, &take);
    let others = [(take, alignment)];
    bencher.bench(|| fuse::fuse(&reference, &others, fuse::Span::Reference));
}

/// A wrong answer would not be worth timing.
fn aligned(reference: &Recording, take: &Recording) -> align::Alignment {
    let alignment = align::align(reference, take, &AlignOptions::default()).unwrap();
    assert!((alignment.offset_s - OFFSET_S).abs() < 0.005, "{alignment:?}");
    alignment
}

fn sensors(minutes: usize) -> [Recording; 2] {
    [sensor(minutes, |time| time, Quat::IDENTITY), sensor(minutes, |time| time + OFFSET_S, Quat::from_rotation_y(2.0))]
}

/// The demo over and over, at a pace that drifts so that only one offset fits.
fn sensor(minutes: usize, clock: impl Fn(f64) -> f64, turn: Quat) -> Recording {
    let demo = demo::recording();
    let (body, fps) = (&demo.bodies[0], demo.reading.fps);
    let mut seed = clock(1.0).to_bits();
    let mut noise = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        NOISE * ((seed >> 40) as f32 / (1 << 23) as f32 - 1.0)
    };
    let mut take = demo.emptied();
    for frame in 0..minutes * 60 * fps as usize {
        take.push_frame(frame as f64 / fps);
        let time = clock(frame as f64 / fps);
        let at = fps * (time + (TAU * time / 47.3).sin() + 3.0 * (TAU * time / 311.0).sin());
        for joint in 0..body.joint_count() {
            let [before, after] =
                [0, 1].map(|next| body.point((at as usize + next) % demo.frame_count(), joint).unwrap());
            let point = turn * before.lerp(after, at.fract() as f32) + Vec3::new(noise(), noise(), noise());
            take.bodies[0].set(frame, joint, Some(point));
        }
    }
    take
}
