//! Files that are cut short, corrupt, oversized or of an unsupported kind.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::files::{self, USUAL_ORDER};
use super::motion::Motion;
use super::{attempt, open, refusal};

#[test]
fn a_file_that_is_cut_short_is_refused_or_gives_a_warning() {
    for (name, bytes) in files::all(&Motion::walk(), USUAL_ORDER) {
        // No cut falls between two lines or two variables, where nothing could show it.
        for length in (1..12).map(|step| bytes.len() * step / 12 - 3).chain([bytes.len() - 3]) {
            match attempt(&bytes[..length]) {
                Ok(take) => assert!(take.warnings().concat().contains("cut short"), "{name}, {length} bytes"),
                Err(error) => assert!(error.to_string().contains("cut short"), "{name}, {length} bytes: {error}"),
            }
        }
    }
}

/// `.ci/containers/mutate.py` does the same for longer, and with a bound on time and memory.
#[test]
fn corrupt_bytes_give_a_take_or_an_error_that_names_the_file() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for (name, bytes) in files::all(&Motion::new(120..126, 25.0), USUAL_ORDER) {
        let mut refused = 0;
        for _ in 0..12 {
            let mut spoilt = bytes.clone();
            (0..3).for_each(|_| spoilt[random.next_u32() as usize % bytes.len()] = random.next_u32() as u8);
            if let Err(error) = attempt(spoilt) {
                assert!(error.to_string().contains("take"), "{name}: {error}");
                refused += 1;
            }
        }
        assert!(refused > 0, "{name} is never refused");
    }
}

#[test]
fn input_past_a_limit_is_refused_before_it_is_unpacked() {
    let cells = (0..70).fold(Vec::new(), |inner, _| files::mat_matrix("a", 1, &[1, 1], &inner));
    let huge_array = files::npy("<f8", &[2_000_000, 25, 3], &[]);
    let cell =
        r#"<table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>"#;
    let repeats = format!(r#"<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>"#);
    // A version, and a list of 16,384 groups that each have one child.
    let footer =
        [&b"\x15\x02\x19\xfc\x80\x80\x01"[..], &b"\x35\x00\x18\x01a\x15\x02\x00".repeat(16_384), b"\0"].concat();
    let deep_schema = [&b"PAR1\x15"[..], &footer, &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat();
    let cases = [
        (deep_schema, "nested deeper than the limit of 64"),
        (("[".repeat(100) + "1").into(), "nested deeper than the limit of 64"),
        (r#"{"a":"#.repeat(100_000).into(), "nested deeper than the limit of 64"),
        (files::mat_file(&cells), "nested deeper than the limit of 64"),
        (files::zip(&[("joints.npy", huge_array)]), "more than the limit of 448 MiB"),
        (files::ods_of(&repeats), "more than the limit of 448 MiB"),
        (files::gzip(&files::gzip(&files::gzip(b"1,2,3"))), "compressed more than 2 times"),
    ];
    for (bytes, cause) in cases {
        let message = refusal(bytes);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn what_is_not_supported_is_named_with_a_way_forward() {
    let zeros = |shape: &[usize]| files::npy("|u1", shape, &vec![0; shape.iter().product()]);
    let turns = format!(r#"{{"frames": [{}]}}"#, [r#"{"Hip": {"rotation": [0, 0, 0, 1]}}"#; 20].join(","));
    let cases: [(Vec<u8>, [&str; 2]); 7] = [
        (b"\x80\x04\x95\x10".into(), ["pickle", "numpy.savez"]),
        (files::zip(&[("a.npy", files::npy("|O", &[], b"\x80\x03"))]), ["pickled", "numpy.save"]),
        (files::zip(&[("model/data.pkl", b"\x80\x02".into())]), ["PyTorch", "numpy.save"]),
        (b"BLENDER-v304".into(), ["Blender project", "FBX"]),
        (b"\0\0\0\x20ftypisom".into(), ["video", "pose tracker"]),
        (files::zip(&[("poses.npy", zeros(&[40, 156])), ("betas.npy", zeros(&[16]))]), ["SMPL", "smplx"]),
        (turns.into(), ["rotations", "BVH"]),
    ];
    for (bytes, words) in cases {
        let message = refusal(bytes);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_syntax_error_names_its_line_and_column() {
    assert!(refusal("{\"frames\": [\n  [1, 2,, 3]\n]}").contains("line 2, column 9: the JSON is not valid"));
}

#[test]
fn json_lines_keep_their_frames_when_the_last_is_half_written() {
    let lines: String = Motion::walk().records().iter().map(|record| format!("{record}\n")).collect();
    let take = open(&lines[..lines.len() - 50]);
    assert_eq!(take.times().len(), 11);
    assert_eq!(take.warnings(), ["line 12: the last record is cut short, and is left out"]);
}

#[test]
fn a_cell_past_the_last_column_of_xls_is_refused_before_room_is_made_for_it() {
    let mut file = cfb::CompoundFile::create(std::io::Cursor::new(Vec::new())).unwrap();
    let number_record = [0x0203, 14, 9, 44_289, 0, 0, 0, 0, 0].map(u16::to_le_bytes).concat();
    std::io::Write::write_all(&mut file.create_stream("Workbook").unwrap(), &number_record).unwrap();
    assert!(refusal(file.into_inner().into_inner()).contains("column 44289"));
}
