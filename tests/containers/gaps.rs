//! Lost joints and frames keep their places. `.ci/containers/gap_files.py` does the same with each format's library.

use std::sync::Arc;

use glam::DVec3;
use parquet::data_type::DoubleType;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde_json::json;

use super::motion::Motion;
use super::same_take::facts;
use super::{files, open};

fn walk_with_gaps() -> Motion {
    let mut motion = Motion::walk();
    (motion.poses[0][0], motion.poses[3][7]) = (DVec3::NAN, DVec3::NAN);
    motion.poses[5..7].iter_mut().for_each(|pose| pose.fill(DVec3::NAN));
    motion
}

#[test]
fn nulls_in_parquet_lists_are_lost_joints_and_frames_and_pandas_numbers_the_rows() {
    let motion = walk_with_gaps();
    // A value, its definition level and its repetition level.
    let mut slots: Vec<(Option<f64>, i16, i16)> = Vec::new();
    for pose in &motion.poses {
        let start = slots.len();
        for point in pose.iter().filter(|_| pose.iter().any(|point| point.is_finite())) {
            match point.is_finite() {
                true => slots.extend([(Some(point.x), 4, 1), (Some(point.y), 4, 2), (Some(point.z), 4, 2)]),
                false => slots.push((None, 2, 1)),
            }
        }
        slots.resize(slots.len().max(start + 1), (None, 0, 0));
        slots[start].2 = 0;
    }
    let schema = "message take { optional group keypoints (LIST) { repeated group list {
        optional group element (LIST) { repeated group list { required double element; } } } } }";
    let index = json!({"kind": "range", "name": "frame", "start": 10, "stop": 10 + motion.poses.len(), "step": 1});
    let pandas = KeyValue::new("pandas".into(), json!({"index_columns": [index]}).to_string());
    let properties = Arc::new(WriterProperties::builder().set_key_value_metadata(Some(vec![pandas])).build());
    let mut file =
        SerializedFileWriter::new(Vec::new(), parse_message_type(schema).unwrap().into(), properties).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    let values: Vec<f64> = slots.iter().filter_map(|slot| slot.0).collect();
    let (definition, repetition): (Vec<i16>, Vec<i16>) = slots.iter().map(|slot| (slot.1, slot.2)).unzip();
    column.typed::<DoubleType>().write_batch(&values, Some(&definition), Some(&repetition)).unwrap();
    column.close().unwrap();
    group.close().unwrap();

    let mut rows = motion.wide();
    rows[0][0] = "frame".into();
    rows.iter_mut().skip(1).zip(10..).for_each(|(row, frame)| row[0] = frame.into());
    assert_eq!(facts(&open(file.into_inner().unwrap())), facts(&open(files::csv(&rows))));
}

#[test]
fn an_empty_row_of_a_sheet_is_a_lost_frame() {
    let mut rows = walk_with_gaps().wide();
    rows.iter_mut().for_each(|row| _ = row.remove(0));
    let expected = facts(&open(files::csv(&rows)));
    assert_eq!(facts(&open(files::xlsx(&rows))), expected);
}
