//! `skelplay check`, on one take and on a data set.

use std::fs;
use std::process::Stdio;

use glam::Vec3;
use serde_json::{Value, json};

use crate::common::{DEMO, Folder, Take, error_of, stdout_of};

fn spiked() -> Take {
    Take::demo().shifted(9..10, Take::KNEE, Vec3::X * 0.31)
}

fn frozen() -> Take {
    let mut take = Take::demo();
    let held = take.rows[100].1.clone();
    take.rows[100..340].iter_mut().for_each(|(_, points)| points.clone_from(&held));
    take
}

/// A good take, a flawed one, a ruined one, and files that are no takes.
fn data_set() -> Folder {
    let folder = Folder::default();
    fs::create_dir_all(folder.path("set/day 2")).unwrap();
    folder.write("set/a.csv", Take::demo().csv());
    folder.write("set/b.CSV", spiked().csv());
    folder.write("set/day 2/c.csv", frozen().csv());
    folder.write("set/notes.md", "not a take");
    folder.write("set/._a.csv", "what macOS leaves beside a file");
    folder
}

/// The exit status and standard output of `check`.
fn check(folder: &Folder, arguments: &[&str]) -> (i32, String) {
    let output = folder.skelplay(&["check"]).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_exit_status_follows_the_worst_verdict() {
    let folder = data_set();
    let status = |arguments: &[&str]| check(&folder, arguments).0;
    assert_eq!([status(&["set/a.csv"]), status(&["set/b.CSV"]), status(&["set"])], [0, 0, 1]);
    assert_eq!([status(&["set/a.csv", "--strict"]), status(&["set/b.CSV", "--strict"])], [0, 1]);
}

#[test]
fn a_finding_has_its_joints_frames_measure_and_sentence() {
    let lines = json_lines(&check(&data_set(), &["set/b.CSV", "--json"]).1);
    let [report] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!(
        [&report["file"], &report["frames"], &report["verdict"]],
        [&json!("set/b.CSV"), &json!(360), &json!("warn")]
    );
    let mut finding = report["findings"][0].clone();
    let [value, limit] = ["value", "limit"].map(|key| finding[key].take().as_f64().unwrap());
    assert!((value - 0.31).abs() < 0.005 && limit < value);
    let expected = json!({"kind": "spike", "severity": "warning", "body": 0, "joints": ["KneeLeft"], "start": 9, "end": 9,
        "value": null, "limit": null, "message": "KneeLeft jumps 31 cm for one frame", "fix": ["--despike"]});
    assert_eq!(finding, expected);
}

#[test]
fn the_report_on_a_take_fits_a_screen_and_opens_the_player_at_the_worst() {
    let folder = Folder::default();
    let many = (1..30).fold(Take::demo(), |take, n| take.shifted(12 * n..12 * n + 1, Take::KNEE, Vec3::X * 0.06));
    folder.write("my take.csv", many.shifted(6..7, 3, Vec3::X).csv());
    let (_, text) = check(&folder, &["my take.csv", "--fps", "25"]);
    assert!(text.starts_with("my take.csv: warn") && text.lines().count() <= 24, "{text}");
    assert!(
        text.contains("Not shown: 22 warnings") && text.contains("time_gap, time_order (the take has no timestamps)"),
        "{text}"
    );
    assert!(text.contains("skelplay 'my take.csv' --frame 6 --paused --fps 25\n"), "{text}");
}

#[test]
fn the_command_at_the_end_of_a_report_mends_the_take() {
    let folder = Folder::default();
    folder.write("my take.csv", spiked().shifted(100..112, Take::KNEE, Vec3::NAN).csv());
    let (_, text) = check(&folder, &["my take.csv"]);
    let words = shlex::split(text.rsplit_once("skelplay ").unwrap().1).unwrap();
    assert_eq!(words, ["convert", "my take.csv", "--repair", "-o", "my take-repaired.csv"]);
    assert!(folder.skelplay(&[]).args(words).output().unwrap().status.success());
    assert_eq!(check(&folder, &["my take-repaired.csv", "--strict"]).0, 0);
}

#[test]
fn an_ignored_kind_decides_no_verdict_and_an_unknown_one_lists_the_kinds() {
    let folder = data_set();
    assert_eq!(check(&folder, &["set", "--strict", "--ignore", "Spikes,frozen"]).0, 0);
    assert!(error_of(&mut folder.skelplay(&["check", "set", "--ignore", "noise"])).contains("bone_length"));
}

#[test]
fn saved_lines_sum_up_to_the_overview_of_the_whole() {
    let folder = data_set();
    folder.write("set/empty.csv", "");
    folder.write("set/same.csv", spiked().csv());
    let lines = check(&folder, &["set", "--json"]).1;
    let (first, rest) = lines.split_once('\n').unwrap();
    // As PowerShell saves it.
    folder.write(
        "1.jsonl",
        format!("\u{feff}{first}\r\n\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    folder.write("2.jsonl", rest);
    let summary = stdout_of(&mut folder.skelplay(&["summary", "2.jsonl", "1.jsonl", "--report", "report.html"]));
    assert_eq!(summary, check(&folder, &["set"]).1);
    assert!(summary.contains("same.csv hold the same take"), "{summary}");
    assert!(fs::read_to_string(folder.path("report.html")).unwrap().contains("KneeLeft jumps 31 cm"));
}

#[test]
fn a_summary_reads_the_first_release_and_goes_on_past_a_line_that_is_cut_short() {
    let old = json!({"file": "old.csv", "frames": 9, "verdict": "warn", "reasons": ["1 warning: 1 gap"], "warnings": [],
        "figures": {"flagged": 0.25, "missing": 0.0, "noise": null}, "skipped": [], "findings": []});
    let folder = Folder::default();
    folder.write("all.jsonl", format!("{{\"file\": \"a\n{old}\n"));
    let output = folder.skelplay(&["summary", "all.jsonl"]).output().unwrap();
    let [text, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(
        text.contains("0.25  old.csv") && errors.contains("all.jsonl, line 1: this report is cut short"),
        "{errors}"
    );
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn the_page_of_many_flawed_takes_has_details_of_the_worst_only() {
    let folder = data_set();
    let line = check(&folder, &["set/b.CSV", "--json"]).1;
    folder.write("all.jsonl", (0..600).map(|take| line.replace("b.CSV", &format!("{take}.csv"))).collect::<String>());
    stdout_of(&mut folder.skelplay(&["summary", "all.jsonl", "--report", "report.html"]));
    let page = fs::read_to_string(folder.path("report.html")).unwrap();
    assert_eq!(["<section", "<td class=\"warn\""].map(|part| page.matches(part).count()), [200, 600]);
}

#[test]
fn a_folder_is_listed_worst_first() {
    let (_, text) = check(&data_set(), &["set"]);
    let verdicts: Vec<&str> = text.lines().skip(1).take(3).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(verdicts, ["fail", "warn", "ok"], "{text}");
    assert!(text.contains("3 files: 1 fail, 1 warn, 1 ok"), "{text}");
}

#[test]
fn an_unreadable_file_does_not_stop_the_rest() {
    let folder = data_set();
    folder.write("set/aa.csv", "");
    let (status, text) = check(&folder, &["set", "absent.csv", "--json"]);
    let verdicts: Vec<_> = json_lines(&text).iter().map(|line| line["verdict"].as_str().map(str::to_owned)).collect();
    assert_eq!(verdicts, [Some("ok"), None, Some("warn"), Some("fail"), None].map(|word| word.map(str::to_owned)));
    assert_eq!((status, json_lines(&text)[4]["file"].as_str()), (2, Some("absent.csv")));
}

#[test]
fn split_runs_concatenate_to_the_whole() {
    let folder = data_set();
    let parts =
        [&["set/a.csv", "set/b.CSV", "--json"][..], &["set/day 2", "--json"]].map(|part| check(&folder, part).1);
    assert_eq!(parts.concat(), check(&folder, &["set", "--json"]).1);
}

#[test]
fn a_review_file_and_a_list_of_changes_are_not_taken_for_broken_takes() {
    let folder = Folder::default();
    folder.write("take.csv", spiked().csv());
    folder.write("decisions.csv", "\u{feff}# skelplay review 1;;;;\nfile;decision;from;to;note\ntake.csv;keep;;;\n");
    stdout_of(&mut folder.skelplay(&["convert", "take.csv", "-o", "clean.csv", "--repair", "--changes", "list.csv"]));
    assert_eq!(stdout_of(&mut folder.skelplay(&["check", ".", "--json"])).lines().count(), 2);
}

#[test]
fn a_folder_with_no_recording_is_an_error() {
    assert!(error_of(&mut Folder::default().skelplay(&["check", "."])).contains("no recording in this folder"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let folder = Folder::default();
    std::os::unix::fs::symlink(DEMO, folder.path("linked.csv")).unwrap();
    std::os::unix::fs::symlink(".", folder.path("loop")).unwrap();
    assert!(stdout_of(&mut folder.skelplay(&["check", "."])).contains("1 file: 1 ok"));
}

#[test]
fn standard_input_is_checked() {
    let text = stdout_of(Folder::default().skelplay(&["check", "-"]).stdin(fs::File::open(DEMO).unwrap()));
    assert!(text.starts_with("standard input: ok"), "{text}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = data_set();
    let output = folder.skelplay(&["check", "set", "--json"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn the_page_is_worst_first_with_a_chart_and_a_picture_for_each_flawed_take() {
    let folder = data_set();
    check(&folder, &["set", "--report", "report.html"]);
    let page = fs::read_to_string(folder.path("report.html")).unwrap();
    assert!(["c.csv", "b.CSV", "a.csv"].map(|name| page.find(name).unwrap()).is_sorted());
    assert_eq!(
        ["<svg", "class=\"pose", "src=", "href=", "href=\"#file-"].map(|part| page.matches(part).count()),
        [4, 2, 0, 2, 2]
    );
    assert!(page.find("<table") < page.find("<h2") && page.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_page_says_what_was_assumed_and_what_could_not_be_read() {
    let folder = Folder::default();
    let rows = String::from_iter((0..60).map(|frame| format!("{0},0,1,{0},1,1,{0},1,2\n", f64::from(frame) / 100.0)));
    folder.write("take.csv", format!("a_x,a_y,a_z,b_x,b_y,b_z,c_x,c_y,c_z\n{rows}0.6,0"));
    check(&folder, &["take.csv", "--report", "report.html"]);
    let page = fs::read_to_string(folder.path("report.html")).unwrap();
    assert!(page.contains("frame rate is taken to be 30") && page.contains("while reading: line 62"), "{page}");
}

#[test]
fn the_page_replaces_no_file_unasked() {
    let folder = data_set();
    folder.write("report.html", "kept");
    assert!(error_of(&mut folder.skelplay(&["check", "set", "--report", "report.html"])).contains("--force"));
    assert!(
        error_of(&mut folder.skelplay(&["check", "--report", "set/a.csv", "set/b.CSV", "--force"])).contains(".html")
    );
    assert_eq!(fs::read_to_string(folder.path("report.html")).unwrap(), "kept");
}

#[test]
fn a_name_from_a_file_stays_text_in_the_terminal_and_the_page() {
    let (folder, mut take) = (Folder::default(), spiked());
    take.header = take.header.replace("KneeLeft", "<script>\u{1b}[2J&");
    folder.write("take.csv", take.csv());
    let (_, text) = check(&folder, &["take.csv", "--report", "report.html"]);
    assert!(text.contains("<script>\\u{1b}[2J& jumps"), "{text}");
    let page = fs::read_to_string(folder.path("report.html")).unwrap();
    assert!(page.contains("&lt;script&gt;\\u{1b}[2J&amp; jumps") && !page.contains("<script"));
}
