//! However the bytes arrive, and on however many cores they are parsed, the take is the same.

use std::fs;
use std::io::Write as _;

use proptest::prelude::*;

use super::*;
use crate::io::assembler::Assembler;
use crate::io::text::Text;
use crate::io::{Feed, Source, Update, formats};
use crate::testing::seeded;

/// Detects from the whole file as `read` does, but parses it `block_bytes` at a time and appends the batches.
fn in_blocks(file: &str, block_bytes: usize) -> Recording {
    let (options, text) = (ReadOptions::default(), || Text::new(std::io::Cursor::new(file.to_owned()), false));
    let whole = text().next_block(1 << 20).unwrap();
    let (declared, mut parser) = formats::open_text(&whole, &options).unwrap();
    let mut assembler = Assembler::new("take", &declared, &parser.parse(&whole).unwrap(), &options, false).unwrap();
    let (mut text, (_, mut parser)) = (text(), formats::open_text(&whole, &options).unwrap());
    let mut take = assembler.take();
    loop {
        let is_open = assembler.add(&parser.parse(&text.next_block(block_bytes).unwrap()).unwrap()).unwrap();
        take.append(&assembler.take());
        if !is_open {
            return take;
        }
    }
}

fn contents(take: &Recording) -> impl PartialEq + std::fmt::Debug + use<> {
    let track =
        |body: &crate::model::Body| (0..take.frame_count()).map(|frame| body.pose(frame).present().collect()).collect();
    (take.times().to_vec(), take.warnings.clone(), take.bodies.iter().map(track).collect::<Vec<Vec<Vec<_>>>>())
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The whole file is split among the cores, and a block of a few lines never is.
    #[test]
    fn the_parallel_path_gives_the_same_frames_and_line_numbers(
        bodies in 1_usize..3,
        block_bytes in 1_usize..3_000,
        damage in prop::collection::vec((2_usize..240, prop::sample::select(&["", "lost", ",,,", "\"", "1,0,2.5,x", "\r"][..])), 0..8),
    ) {
        let walk = plain_rows().repeat(6);
        let line = |(row, cells): (usize, &str)| format!("{},{},{cells}\n", row / bodies * 40, row % bodies);
        let file = format!("time,body,{}\n{}", xyz_labels(), walk.lines().enumerate().map(line).collect::<String>());
        let file = damage.into_iter().fold(file, |file, (line, text)| with_line(&file, line, |_| text.into()));
        prop_assert_eq!(contents(&in_blocks(&file, block_bytes)), contents(&read(file)));
    }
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
    assert_eq!(contents(&take), contents(&crate::io::load(&source, &ReadOptions::default()).unwrap()));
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
fn live_rows_of_joints_are_waited_for_until_they_come_round() {
    let line = |(joint, point): (&String, &Vec3)| format!("{joint},{}\n", xyz(*point));
    let lines: Vec<String> = names().iter().cycle().zip(poses().iter().flatten()).map(line).collect();
    // A block is what has arrived so far.
    let outcome = |bytes: usize| {
        let mut text = Text::new(std::io::Cursor::new(format!("joint,x,y,z\n{}", lines.concat())), false);
        let block = text.next_block(bytes).unwrap();
        let joints = formats::open_text(&block, &ReadOptions::default()).map(|(declared, _)| declared.names.len());
        joints.map_err(|error| error.kind())
    };
    assert_eq!([700, 4_000].map(outcome), [Err(crate::error::Kind::NoData), Ok(25)]);
}
