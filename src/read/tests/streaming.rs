//! However the bytes arrive, and on however many cores they are parsed, the take is the same.

use std::fs;
use std::io::Write as _;

use proptest::prelude::*;

use super::*;
use crate::container::table::{Page, Row};
use crate::container::{Input, Metadata};
use crate::detect::{Hints, NextStep, plan};
use crate::error::Kind;
use crate::read::assembler::Assembler;
use crate::read::reader::Reader;
use crate::read::{Feed, Source, Update};
use crate::testing::seeded;

/// Detects from the start of the file as `read` does, but has the rest arrive `chunk_bytes` at a time.
fn in_chunks(start: &str, rest: &str, chunk_bytes: usize) -> Recording {
    let (pipe, mut recorder) = std::io::pipe().unwrap();
    let (options, mut input) = (ReadOptions::default(), Input::pipe(pipe));
    input.is_live = true;
    std::thread::scope(|scope| {
        let (has_started, wait) = std::sync::mpsc::channel();
        scope.spawn(move || {
            recorder.write_all(start.as_bytes()).unwrap();
            wait.recv().unwrap();
            rest.as_bytes().chunks(chunk_bytes).for_each(|chunk| recorder.write_all(chunk).unwrap());
        });
        let mut reader = Reader::open(input, &options).unwrap();
        has_started.send(()).unwrap();
        let mut assembler = Assembler::new("take", &reader.declared, &reader.sample, &options, false).unwrap();
        let mut is_open = assembler.add(&reader.sample).unwrap();
        let mut take = assembler.take();
        while is_open {
            is_open = assembler.add(&reader.rest.next().unwrap()).unwrap();
            take.append(&assembler.take());
        }
        take
    })
}

fn contents(take: &Recording) -> impl PartialEq + std::fmt::Debug + use<> {
    let track =
        |body: &crate::model::Body| (0..take.frame_count()).map(|frame| body.pose(frame).present().collect()).collect();
    (take.times().to_vec(), take.warnings.clone(), take.bodies.iter().map(track).collect::<Vec<Vec<Vec<_>>>>())
}

proptest! {
    #![proptest_config(seeded(4))]

    /// The whole file is split among the cores, and a block of a few lines never is.
    #[test]
    fn the_parallel_path_gives_the_same_frames_and_line_numbers(
        bodies in 1_usize..3,
        chunk_bytes in 1_usize..3_000,
        damage in prop::collection::vec((60_usize..240, prop::sample::select(&["", "lost", ",,,", "\"", "1,0,2.5,x", "\r"][..])), 0..8),
    ) {
        let walk = plain_rows().repeat(6);
        let line = |(row, cells): (usize, &str)| format!("{},{},{cells}\n", row / bodies * 40, row % bodies);
        let file = format!("time,body,{}\n{}", xyz_labels(), walk.lines().enumerate().map(line).collect::<String>());
        let file = damage.into_iter().fold(file, |file, (line, text)| with_line(&file, line, |_| text.into()));
        let (start, rest) = file.split_at(30_000);
        prop_assert_eq!(contents(&in_chunks(start, rest, chunk_bytes)), contents(&read(file)));
    }
}

#[test]
fn warnings_come_in_the_order_of_their_lines() {
    let wild_time = |line: &str| format!("900,{}", line.split_once(',').unwrap().1);
    let file = with_line(&with_line(&timed_table(), 10, |_| "0.32,1,2".into()), 20, wild_time);
    let lines: Vec<String> = read(file).warnings.iter().map(|warning| warning[..7].into()).collect();
    assert_eq!(lines, ["line 10", "line 20"]);
}

#[test]
fn a_long_file_starts_before_it_is_read_and_ends_as_it_loads() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, plain_rows().repeat(80)).unwrap();
    let source = Source::File(file.path().into());
    let feed = Feed::spawn(source.clone(), ReadOptions::default());
    let Update::Start(mut take) = feed.wait() else { panic!("the take does not start") };
    assert!(take.frame_count() < 80 * FRAMES);
    while let Update::More(batch) = feed.wait() {
        take.append(&batch);
    }
    assert_eq!(contents(&take), contents(&crate::read::load(&source, &ReadOptions::default()).unwrap()));
}

#[test]
fn a_growing_file_shows_whole_lines_and_starts_afresh_when_rewritten() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let table = timed_table();
    let (start, rest) = table.split_at(table.len() - 20);
    file.write_all(start.as_bytes()).unwrap();
    let feed = Feed::spawn(Source::Growing(file.path().into()), ReadOptions::default());
    let Update::Start(mut take) = feed.wait() else { panic!("the take does not start") };
    assert_eq!(take.frame_count(), FRAMES - 1);

    file.write_all(rest.as_bytes()).unwrap();
    let Update::More(batch) = feed.wait() else { panic!("the row does not come") };
    take.append(&batch);
    assert_is_the_walk(&take);

    fs::write(&file, plain_rows().repeat(2)).unwrap();
    assert!(matches!(feed.wait(), Update::Start(take) if take.frame_count() == 2 * FRAMES));
}

#[test]
fn live_rows_of_joints_are_waited_for_until_a_joint_comes_again() {
    let line = |(joint, point): (&String, &Vec3)| format!("{joint},{}\n", xyz(*point));
    let lines: Vec<String> = names().iter().cycle().zip(poses().iter().flatten()).map(line).collect();
    let outcome = |arrived: usize| {
        let texts = ["joint,x,y,z"].into_iter().chain(lines.iter().map(|line| line.trim_end())).take(arrived);
        let rows = texts.zip(1..).map(|(text, number)| Row::line(number, text)).collect();
        let metadata = &Metadata::default();
        let (shape, layout, separator, skeleton) = Default::default();
        let hints =
            Hints { metadata, shape, layout, separator, skeleton, may_reshape: true, is_live: true, late_joints: &[] };
        match plan(&Page { rows, is_last: false, unterminated: None, warning: None }, hints) {
            Ok(NextStep::Read(plan)) => Ok(plan.metadata.names.len()),
            Ok(NextStep::Reshape(..)) => panic!("the rows are in order"),
            Err(error) => Err(error.kind()),
        }
    };
    assert_eq!([2, 12, 100].map(outcome), [Err(Kind::NoData), Err(Kind::NoData), Ok(25)]);
}
