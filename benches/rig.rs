//! An hour of Kinect data from a CSV file to a rig. The BVH may cost ten times as much as checking the same file.

use std::fs::File;
use std::io::BufWriter;

use divan::Bencher;
use glam::Vec3;
use skelplay::internals::api::angles;
use skelplay::internals::api::check::check;
use skelplay::internals::api::convert::{ConvertOptions, convert};
use skelplay::internals::api::open::open;
use skelplay::internals::api::save::Format;
use skelplay::internals::demo;
use skelplay::internals::model::Recording;
use skelplay::internals::read::{ReadOptions, Source};
use tempfile::NamedTempFile;

const MINUTES: [usize; 2] = [6, 60];
/// Metres to either side.
const NOISE: f32 = 0.008;

fn main() {
    divan::main();
}

#[divan::bench(args = MINUTES, sample_count = 5)]
fn load_and_check(bencher: Bencher, minutes: usize) {
    let file = kinect_csv(minutes);
    bencher.bench(|| check(&load(&file), &[]));
}

#[divan::bench(args = MINUTES, sample_count = 5)]
fn load_and_save_bvh(bencher: Bencher, minutes: usize) {
    load_and_save(bencher, minutes, "take.bvh", |_| ());
}

#[divan::bench(args = MINUTES, sample_count = 5)]
fn load_and_save_glb(bencher: Bencher, minutes: usize) {
    load_and_save(bencher, minutes, "take.glb", |_| ());
}

#[divan::bench(args = MINUTES, sample_count = 5)]
fn load_and_clean(bencher: Bencher, minutes: usize) {
    load_and_save(bencher, minutes, "take.npy", |options| options.recipe.repairs.clean = true);
}

/// It may cost 2.5 times as much as cleaning.
#[divan::bench(args = MINUTES, sample_count = 5)]
fn load_and_put_on_a_character(bencher: Bencher, minutes: usize) {
    load_and_save(bencher, minutes, "take.glb", |options| options.save.rig.character = Some("mannequin".into()));
}

#[divan::bench(args = MINUTES, sample_count = 5)]
fn load_and_measure_angles(bencher: Bencher, minutes: usize) {
    let file = kinect_csv(minutes);
    bencher.bench(|| angles::measure(&load(&file), Default::default()).unwrap());
}

fn load_and_save(bencher: Bencher, minutes: usize, name: &str, choose: fn(&mut ConvertOptions)) {
    let (file, folder) = (kinect_csv(minutes), tempfile::tempdir().unwrap());
    let (source, mut options) = (Source::File(file.path().into()), ConvertOptions::default());
    options.save.force = true;
    choose(&mut options);
    bencher.bench(|| convert(&source, &folder.path().join(name), &options, &[], &mut drop).unwrap());
}

fn load(file: &NamedTempFile) -> Recording {
    open(&Source::File(file.path().into()), &ReadOptions::default()).unwrap()
}

/// The demo over and over, with a sensor's noise.
fn kinect_csv(minutes: usize) -> NamedTempFile {
    let demo = demo::recording();
    let mut take = demo.emptied();
    // The sines of the square numbers follow no pattern.
    let noise = |point: usize| Vec3::from([0, 1, 2].map(|axis| ((3 * point + axis) as f64).powi(2).sin() as f32));
    for frame in 0..minutes * 60 * demo.reading.fps as usize {
        let pose = demo.bodies[0].pose(frame % demo.frame_count()).present();
        let points: Vec<Vec3> =
            pose.map(|(joint, point)| point + NOISE * noise(frame * demo.bodies[0].joint_count() + joint)).collect();
        let row = take.push_frame(frame as f64 / demo.reading.fps);
        take.bodies[0].set_pose(row, &points, &[]);
    }
    let file = NamedTempFile::new().unwrap();
    Format::Csv.write(&take, &mut BufWriter::new(File::create(&file).unwrap())).unwrap();
    file
}
