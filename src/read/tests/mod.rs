//! Whole files, made here from the synthetic demo in the shapes that other programs write.

mod bad_input;
mod binary;
mod bodies;
mod disorder;
mod gltf;
mod guesses;
mod labs;
mod rigs;
mod same_world;
mod seams;
mod shapes;
mod streaming;
mod tables;

use std::fmt::Write;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use glam::Vec3;

use super::ReadOptions;
use crate::demo;
use crate::error::Result;
use crate::model::{Basis, Recording, Topic};

pub const FRAMES: usize = 40;
/// The demo is walking by then.
const FIRST_FRAME: usize = 120;
pub const HEAD: usize = 3;

/// Forty poses of 25 joints in metres, ahead of a sensor.
pub fn poses() -> Vec<Vec<Vec3>> {
    let body = &demo::recording().bodies[0];
    let pose = |frame| body.pose(frame).present().map(|(_, point)| point + Vec3::new(0.1, -0.8, 3.0)).collect();
    (FIRST_FRAME..FIRST_FRAME + FRAMES).map(pose).collect()
}

fn names() -> Vec<String> {
    demo::recording().bodies[0].skeleton.joints.iter().map(|joint| joint.name.clone()).collect()
}

/// A cell or several for each joint, with commas between.
fn labels(label: impl Fn(&str) -> String) -> String {
    names().iter().map(|name| label(name)).collect::<Vec<_>>().join(",")
}

pub fn xyz_labels() -> String {
    labels(|name| format!("{name}_x,{name}_y,{name}_z"))
}

pub fn xyz(point: Vec3) -> String {
    format!("{},{},{}", point.x, point.y, point.z)
}

/// A line for each pose: what `lead` gives for its frame, and then what `cells` gives for each point.
pub fn rows(lead: impl Fn(usize) -> String, cells: impl Fn(Vec3) -> String) -> String {
    let mut text = String::new();
    for (frame, pose) in poses().into_iter().enumerate() {
        writeln!(text, "{}{}", lead(frame), pose.into_iter().map(&cells).collect::<Vec<_>>().join(",")).unwrap();
    }
    text
}

fn plain_rows() -> String {
    rows(|_| String::new(), xyz)
}

pub fn timed_table() -> String {
    format!("time,{}\n{}", xyz_labels(), rows(|frame| format!("{},", frame as f64 / 25.0), xyz))
}

#[track_caller]
pub fn read(file: impl Into<Vec<u8>>) -> Recording {
    read_with(file, &ReadOptions::default())
}

#[track_caller]
fn read_with(file: impl Into<Vec<u8>>, options: &ReadOptions) -> Recording {
    attempt(file.into(), options).unwrap_or_else(|error| panic!("{error}"))
}

/// Leaves the file as a seed where `.ci/fuzz/run` asks for them.
fn attempt(file: Vec<u8>, options: &ReadOptions) -> Result<Recording> {
    if let Some(folder) = std::env::var_os("SKELPLAY_FUZZ_SEEDS") {
        let name = BuildHasherDefault::<DefaultHasher>::default().hash_one(&file).to_string();
        std::fs::write(Path::new(&folder).join(name), &file).unwrap();
    }
    super::read("take", file, options)
}

#[track_caller]
fn refusal(file: impl Into<Vec<u8>>) -> String {
    attempt(file.into(), &ReadOptions::default()).expect_err("the file is accepted").to_string()
}

fn basis(take: &Recording, topic: Topic) -> Basis {
    take.reading.decisions.iter().find(|decision| decision.topic == topic).unwrap().basis
}

/// The take is the poses, as a Kinect body, read with no doubt and no warning.
#[track_caller]
fn assert_is_the_walk(take: &Recording) {
    assert_eq!((take.frame_count(), take.bodies.len()), (FRAMES, 1));
    assert_eq!((take.reading.doubts().next(), take.warnings.as_slice()), (None, [].as_slice()));
    assert_eq!(take.bodies[0].skeleton.name, "kinect2");
    for (frame, pose) in poses().into_iter().enumerate() {
        for (joint, expected) in pose.into_iter().enumerate() {
            let point = take.bodies[0].point(frame, joint).unwrap();
            assert!(point.distance(expected) < 1e-3, "joint {joint} in frame {frame} is at {point}, not {expected}");
        }
    }
}

/// The text with one line replaced. Lines count from 1.
pub fn with_line(text: &str, number: usize, change: impl Fn(&str) -> String) -> String {
    let line = |(index, line): (usize, &str)| if index + 1 == number { change(line) } else { line.to_owned() } + "\n";
    text.lines().enumerate().map(line).collect()
}
