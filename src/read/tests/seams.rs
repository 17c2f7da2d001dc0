//! What a container hands on: the same numbers give the same take as cells, as a tensor, or among other candidates.

use super::*;
use crate::container::{Candidate, Cells, Content, Dimension, Metadata, Stamps, StoredRow, Tensor, Value, Values};
use crate::read::reader::Reader;
use crate::read::stream::Stream;

fn open(content: Content, options: &ReadOptions) -> Result<Recording> {
    Stream::new("take", Reader::of(content, None, "test", options)?, options, false)?.drain()
}

#[track_caller]
fn take_of(content: Content) -> Recording {
    open(content, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn cells(table: &str) -> Content {
    let value = |text: &str| text.parse().map_or_else(|_| Value::Text(text.into()), Value::Number);
    let rows: Vec<Result<StoredRow>> = table.lines().map(|line| Ok(line.split(',').map(value).collect())).collect();
    Content::Cells(Cells { rows: Box::new(rows.into_iter()), metadata: Metadata::default() })
}

/// The walk with its frames, joints and coordinates on the axes that `order` names.
fn tensor(order: [usize; 3]) -> Tensor {
    let (poses, shape) = (poses(), order.map(|axis| [FRAMES, 25, 3][axis]));
    let value = |index: usize| {
        let mut at = [0; 3];
        (at[order[0]], at[order[1]], at[order[2]]) =
            (index / shape[2] / shape[1], index / shape[2] % shape[1], index % shape[2]);
        poses[at[0]][at[1]][at[2]]
    };
    Tensor { shape: shape.into(), values: Values::F32((0..FRAMES * 75).map(value).collect()), ..Tensor::default() }
}

#[test]
fn stored_cells_follow_the_header_rules_of_text() {
    let numbered: Vec<String> = (0..75).map(|column| column.to_string()).collect();
    for table in [format!("Trial 3\n\n{}", timed_table()), format!("{}\n{}", numbered.join(","), plain_rows())] {
        let (stored, text) = (take_of(cells(&table)), read(table));
        assert_is_the_walk(&stored);
        assert_eq!((stored.times(), &stored.reading.decisions), (text.times(), &text.reading.decisions));
    }
}

#[test]
fn a_flat_array_is_read_as_a_table_is() {
    let table = rows(|frame| format!("{},", frame as f64 / 100.0), xyz);
    let values = Values::F64(table.split([',', '\n']).filter_map(|cell| cell.parse().ok()).collect());
    let flat = || Content::Tensor(Tensor { shape: vec![FRAMES, 76], values: values.clone(), ..Tensor::default() });
    let given = ReadOptions { layout: "skip=1,time=1".parse().ok(), ..ReadOptions::default() };
    for take in [take_of(flat()), open(flat(), &given).unwrap()] {
        assert_is_the_walk(&take);
        assert_eq!(take.reading.fps, 100.0);
    }
}

#[test]
fn a_tensor_may_have_its_axes_in_any_order() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let metadata = Metadata { names: names(), ..Metadata::default() };
        assert_is_the_walk(&take_of(Content::Tensor(Tensor { metadata, ..tensor(order) })));
        let dimensions = order.map(|axis| [Dimension::Frames, Dimension::Joints, Dimension::Coordinates][axis]).into();
        assert_is_the_walk(&take_of(Content::Tensor(Tensor { dimensions, ..tensor(order) })));
    }
}

#[test]
fn times_and_confidences_may_stand_beside_a_tensor() {
    let stamps = (0..FRAMES).map(|frame| 2.0 + frame as f64 / 50.0).collect();
    let metadata = Metadata { stamps, stamps_are: Stamps::Times(None), ..Metadata::default() };
    let confidences = (0..25 * FRAMES).map(|index| if index == HEAD * FRAMES + 7 { 0.0 } else { 1.0 }).collect();
    let take = take_of(Content::Tensor(Tensor { metadata, confidences, ..tensor([1, 2, 0]) }));
    assert_eq!((take.reading.fps, take.times()[0]), (50.0, 2.0));
    assert_eq!([6, 7].map(|frame| take.bodies[0].confidence(frame, HEAD)), [Some(1.0), Some(0.0)]);
}

#[test]
fn the_candidate_that_is_a_take_is_read_and_two_are_unsure() {
    let candidates = |names: &[&str]| {
        let candidate = |name: &&str| {
            let content = if *name == "notes" { cells("a,b\n1,2") } else { Content::Tensor(tensor([0, 1, 2])) };
            Candidate { name: (*name).into(), open: Box::new(|| Ok(content)) }
        };
        Content::Candidates(names.iter().map(candidate).collect())
    };
    let take = take_of(candidates(&["notes", "walk"]));
    assert_is_the_walk(&take);
    assert_eq!(take.reading.left_out[0].name, "notes");

    let both = ["day/walk", "day/run"];
    assert!(take_of(candidates(&both)).reading.doubts().any(|doubt| doubt.evidence.ends_with("day/walk, day/run")));
    let select =
        |name: &str| open(candidates(&both), &ReadOptions { select: Some(name.into()), ..ReadOptions::default() });
    assert_eq!(basis(&select("RUN").unwrap(), Topic::Select), Basis::Flag);
    assert!(select("jump").unwrap_err().to_string().ends_with("choose one of day/walk, day/run"));
}
