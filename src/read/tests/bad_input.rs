//! Faults cost as little as they can and are named, and what is no take is never read as one.

use std::io::Read;

use super::*;
use crate::container::Input;
use crate::read::reader::Reader;
use crate::read::stream::Stream;

fn with_cell(text: &str, line: usize, column: usize, cell: &str) -> String {
    with_line(text, line, |line| {
        let mut cells: Vec<&str> = line.split(',').collect();
        cells[column - 1] = cell;
        cells.join(",")
    })
}

#[test]
fn a_bad_cell_costs_one_joint_and_names_its_true_line() {
    let take = read(format!("\n\n{}", with_cell(&timed_table(), 6, 12, "oops")));
    assert_eq!(take.warnings, ["line 8: \"oops\" in column 12 is not a number"]);
    assert_eq!((take.bodies[0].point(4, HEAD), take.bodies[0].pose(4).present().count()), (None, 24));
}

#[test]
fn a_spreadsheets_error_in_the_first_cell_is_no_comment() {
    let take = read(with_cell(&plain_rows(), 1, 1, "#DIV/0!"));
    assert_eq!((take.frame_count(), take.warnings.len()), (FRAMES, 1));
}

#[test]
fn a_row_that_cannot_be_read_keeps_its_time_slot() {
    for file in [timed_table(), format!("\n{}", plain_rows())] {
        let take = read(with_line(&file, 6, |_| "sensor lost".into()));
        assert_eq!((take.frame_count(), take.bodies[0].pose(4).is_empty()), (FRAMES, true));
        assert!((take.times()[4] - 4.0 * take.period()).abs() < 1e-9);
        assert_eq!(take.warnings, ["line 6: the row has no numbers, and cannot be read"]);
    }
}

#[test]
fn a_half_written_last_line_keeps_only_its_whole_joints() {
    let take = read(timed_table() + "1.6,0.1,0.2,3.1,0.1,0.5,3");
    assert_eq!((take.frame_count(), take.bodies[0].pose(FRAMES).present().count()), (FRAMES + 1, 1));
    assert!(take.warnings[0].starts_with("line 42: the row ends"));
}

#[test]
fn two_rows_on_one_line_are_a_warning() {
    let take = read(with_line(&timed_table(), 6, |line| format!("{line},{line}")));
    assert_eq!(take.warnings, ["line 6: the row has 152 cells, and others have 76"]);
}

#[test]
fn many_bad_cells_give_a_few_warnings_and_a_count() {
    let file = (2..=41).fold(timed_table(), |file, line| with_cell(&file, line, line, "?!"));
    let warnings = read(file).warnings;
    assert_eq!((warnings.len(), warnings[5].as_str()), (6, "and 35 more lines with problems"));
}

#[test]
fn an_unclosed_quote_does_not_swallow_the_file() {
    assert_is_the_walk(&read(with_line(&timed_table(), 6, |line| line.replacen(',', ",\"", 1))));
}

#[test]
fn rows_wider_than_their_header_are_unsure() {
    assert_eq!(
        basis(&read(format!("{}\n{}", xyz_labels(), rows(|_| "0.5,0.7,".into(), xyz))), Topic::Layout),
        Basis::Unsure
    );
}

#[test]
fn a_table_with_no_readable_point_names_a_cell_that_is_no_number() {
    let file =
        format!("{}\n{}", xyz_labels(), rows(|_| String::new(), |point| format!("{},{},2.5-", point.x, point.y)));
    let said = refusal(file);
    assert!(said.contains("line 2: \"2.5-\" in column 3 is not a number"), "{said}");
}

#[test]
fn a_table_of_impossible_places_has_no_data() {
    let file = format!("{}\n{}", xyz_labels(), rows(|_| String::new(), |point| xyz(1e20 * point)));
    assert!(refusal(file).contains("every joint is missing"));
}

#[test]
fn what_is_no_take_is_refused_with_its_cause() {
    let short: String = plain_rows().lines().map(|line| format!("{}\n", line.rsplit_once(',').unwrap().0)).collect();
    let cases: [(&[u8], &str); 8] = [
        (b"", "the file is empty"),
        (b"time,Head_x,Head_y,Head_z\n", "no frames"),
        (b"Dear reader,\nthis is a letter.\n", "no rows of joint"),
        (b"date,region,units,price\n2024-01-01,north,3,9.5\n2024-01-02,south,4,8.5\n", "joints"),
        (b"{\"people\": [1.5, 2.5, 3.5]}", "no joint positions"),
        (b"PK\x03\x04\x14\x00", "cut short"),
        (b"\x7fELF\x02\x01\x01\x00\x00", "neither text nor"),
        (short.as_bytes(), "the nearest layout is kinect2, with 75"),
    ];
    for (file, cause) in cases {
        assert!(refusal(file).contains(cause), "{}", refusal(file));
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let header =
        |joints: usize| (0..joints).map(|joint| format!("j{joint}_x,j{joint}_y")).collect::<Vec<_>>().join(",");
    let ids: String = (0..10_001).map(|id| format!("0,{id},1,2,3,4\n")).collect();
    let cases = [
        ("1,".repeat(100_001), "more columns than the limit"),
        (format!("{}\n1,2\n", header(10_001)), "10001 joints are more than the limit"),
        (format!("{}\n{}", header(9_000), "1,2\n".repeat(9_000)), "next to none"),
        (format!("frame,body,a_x,a_y,b_x,b_y\n{ids}"), "more bodies than the limit"),
        (format!("HIERARCHY\n{}", "JOINT a {\n".repeat(200_000)), "line 1002: the joints are nested deeper"),
    ];
    for (file, cause) in cases {
        let message = refusal(file);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_endless_line_is_refused_at_the_limit() {
    let endless = std::io::Cursor::new(timed_table()).chain(std::io::repeat(b'7'));
    let options = ReadOptions::default();
    let stream = |reader| Stream::new("take", reader, &options, false)?.drain();
    let error = Reader::open(Input::pipe(endless), &options).and_then(stream).unwrap_err();
    assert_eq!(error.to_string(), "line 42: the line is longer than the limit of 4 MiB");
}
