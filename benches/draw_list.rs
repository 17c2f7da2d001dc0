//! The time to build one frame's draw list, which must not grow with the take's length.

use clap::ValueEnum;
use divan::Bencher;
use skelplay::internals::analysis::check::check;
use skelplay::internals::model::Recording;
use skelplay::internals::viewer::{Layer, Layers, Room, ViewOptions, Viewer};
use skelplay::internals::{demo, scene};

/// The demo, and an hour of it.
const SECONDS: [usize; 2] = [12, 3600];

fn main() {
    divan::main();
}

#[divan::bench(args = SECONDS)]
fn default_layers(bencher: Bencher, seconds: usize) {
    play(bencher, Viewer::new(vec![take(seconds)], ViewOptions::default()).unwrap());
}

/// Every layer, with a room, the inspector's plot, and a finding in each round of the demo.
#[divan::bench(args = SECONDS)]
fn everything(bencher: Bencher, seconds: usize) {
    let options = ViewOptions {
        layers: Layers::NONE.with(Layer::value_variants()),
        room: Some(Room::parse(include_str!("../data/studio.room")).unwrap()),
        inspect: Some("KneeLeft".to_owned()),
        ..ViewOptions::default()
    };
    let recording = take(seconds);
    let report = check(&recording);
    assert!(!report.findings.is_empty());
    let mut viewer = Viewer::new(vec![recording], options).unwrap();
    viewer.set_report(0, report);
    play(bencher, viewer);
}

fn take(seconds: usize) -> Recording {
    let mut round = demo::recording();
    let spike = round.bodies[0].point(100, 3).map(|head| head + 0.5);
    round.bodies[0].set(100, 3, spike);
    round.reading.sample_frames = round.frame_count();
    let mut take = round.emptied();
    (0..seconds / SECONDS[0]).for_each(|_| take.append(&round));
    take
}

/// Draws frames from all over the take.
fn play(bencher: Bencher, mut viewer: Viewer) {
    let (frames, mut frame) = (viewer.takes[0].recording.frame_count(), 0);
    bencher.bench_local(|| {
        frame = (frame + 7919) % frames;
        viewer.seek_frame(frame);
        scene::draw(&viewer)
    });
}
