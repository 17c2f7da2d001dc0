//! `skelplay convert`: nothing is lost, and nothing doubtful is made permanent.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::common::{DEMO, Folder, demo_rows, error_of, stdout_of};

#[test]
fn a_take_comes_back_from_trc_as_it_was() {
    let folder = Folder::default();
    stdout_of(&mut folder.skelplay(&["convert", DEMO, "-o", "take.TRC"]));
    assert_eq!(stdout_of(&mut folder.skelplay(&["convert", "take.TRC", "-o", "-"])), fs::read_to_string(DEMO).unwrap());
}

#[test]
fn a_part_is_resampled_and_keeps_its_times() {
    let arguments = ["convert", DEMO, "-o", "-", "--from", "2s", "--to", "3s", "--resample", "10"];
    let text = stdout_of(&mut Folder::default().skelplay(&arguments));
    let times: Vec<&str> = text.lines().skip(2).map(|row| row.split(',').next().unwrap()).collect();
    assert_eq!(times, ["2", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6", "2.7", "2.8", "2.9"]);
}

#[test]
fn an_output_is_replaced_only_with_force() {
    let folder = Folder::default();
    folder.write("out.csv", "precious");
    assert!(error_of(&mut folder.skelplay(&["convert", DEMO, "-o", "out.csv"])).contains("--force"));
    error_of(&mut folder.skelplay(&["convert", "absent.csv", "-o", "out.csv", "--force"]));
    assert_eq!(fs::read_to_string(folder.path("out.csv")).unwrap(), "precious");
    stdout_of(&mut folder.skelplay(&["convert", DEMO, "-o", "out.csv", "--force"]));
    assert_eq!(
        (folder.files(), fs::read(folder.path("out.csv")).unwrap()),
        (vec!["out.csv".into()], fs::read(DEMO).unwrap())
    );
}

#[test]
#[cfg(unix)]
fn an_input_is_never_replaced_by_any_path_to_it() {
    let folder = Folder::default();
    folder.write("take.csv", demo_rows().1.concat());
    std::os::unix::fs::symlink("take.csv", folder.path("soft.csv")).unwrap();
    fs::hard_link(folder.path("take.csv"), folder.path("hard.csv")).unwrap();
    for output in ["take.csv", "./take.csv", "soft.csv", "hard.csv"] {
        assert!(error_of(&mut folder.skelplay(&["convert", "take.csv", "-o", output, "--force"])).contains("input"));
    }
    let mut redirected = folder.skelplay(&["convert", "-", "-o", "take.csv", "--force"]);
    assert!(error_of(redirected.stdin(fs::File::open(folder.path("take.csv")).unwrap())).contains("input"));
    assert_eq!(fs::read_to_string(folder.path("take.csv")).unwrap(), demo_rows().1.concat());
}

#[test]
fn an_unsure_reading_stops_until_a_flag_settles_it() {
    let folder = Folder::default();
    let seven_joints = |row: &String| row.split(',').take(22).collect::<Vec<_>>().join(",") + "\n";
    folder.write("take.csv", demo_rows().1.iter().map(seven_joints).collect::<String>());
    let message = error_of(&mut folder.skelplay(&["convert", "take.csv", "-o", "out.csv"]));
    assert_eq!(folder.files(), ["take.csv"]);
    let layout = message.split_whitespace().last().unwrap();
    assert_eq!(layout, "skip=1,cells=xyz,joints=7,time=1");
    stdout_of(&mut folder.skelplay(&["convert", "take.csv", "-o", "out.csv", "--layout", layout]));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::default();
    let mut command = folder.skelplay(&["convert", DEMO, "-o", "-"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

/// The demo's first frames, once for each of these prefixes to its joints' names.
fn with_prefixes(prefixes: &[&str]) -> String {
    let (header, rows) = demo_rows();
    let columns = header.lines().nth(1).unwrap().split(',').skip(1);
    let names: String =
        prefixes.iter().flat_map(|prefix| columns.clone().map(move |name| format!(",{prefix}{name}"))).collect();
    let rows = rows[..30].iter().map(|row| {
        let (time, cells) = row.trim_end().split_at(row.find(',').unwrap());
        format!("{time}{}\n", cells.repeat(prefixes.len()))
    });
    format!("time{names}\n{}", rows.collect::<String>())
}

/// The names of the joints that `convert` writes.
fn kept(csv: &str, flags: &str) -> Vec<String> {
    let folder = Folder::default();
    folder.write("take.csv", csv);
    let text = stdout_of(folder.skelplay(&["convert", "take.csv", "-o", "-"]).args(flags.split(' ')));
    text.lines().nth(1).unwrap().split(',').filter_map(|name| name.strip_suffix("_x")).map(Into::into).collect()
}

#[test]
fn joints_are_chosen_dropped_and_renamed() {
    for prefix in ["A22:", "Actor1_"] {
        let flags = "--strip-prefix --joints knee*,Head,left_ankle --drop *Right --rename KneeLeft=knee";
        assert_eq!(kept(&with_prefixes(&[prefix]), flags), ["Head", "knee", "AnkleLeft"]);
    }
}

#[test]
fn a_body_is_chosen_by_its_name_or_number() {
    let two = with_prefixes(&["Anna:", "Ben:"]);
    assert_eq!(kept(&two, "--joints Head"), ["Anna:Head", "Ben:Head"]);
    assert_eq!(kept(&two, "--joints Ben:Head,Anna:Neck"), ["Anna:Neck", "Ben:Head"]);
    for body in ["ben", "1"] {
        assert_eq!(kept(&two, &format!("--strip-prefix --joints Head --body {body}")), ["Head"]);
    }
}

#[test]
fn a_choice_that_cannot_be_met_is_an_error_that_says_what_there_is() {
    let folder = Folder::default();
    for (flags, hint) in [
        (["--joints", "Head,Tail*"], "SpineBase, SpineMid"),
        (["--drop", "["], "SpineBase, SpineMid"),
        (["--rename", "Tail=Head"], "SpineBase, SpineMid"),
        (["--rename", "Neck=Head"], "both be called Head"),
        (["--drop", "*"], "no joint is left"),
        (["--body", "1"], "the bodies are 0"),
    ] {
        let message = error_of(folder.skelplay(&["convert", DEMO, "-o", "out.csv"]).args(flags));
        assert!(message.contains(hint) && folder.files().is_empty(), "{message}");
    }
}
