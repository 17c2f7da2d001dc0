//! `skelplay convert FOLDER`: every take is written, and none is lost or overwritten.

use std::fs;

use glam::Vec3;

use crate::common::{Folder, Take, error_of, stdout_of};

const LEDGER: &str = ".skelplay-export.jsonl";

/// A folder `takes` with a short take under each of these names. Each has one point missing.
fn takes(names: &[&str]) -> Folder {
    let (folder, take) = (Folder::default(), Take::demo().cut(0..60).shifted(20..21, Take::KNEE, Vec3::NAN).csv());
    for path in names.iter().map(|name| folder.path("takes").join(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &take).unwrap();
    }
    folder
}

fn files_in(folder: &Folder, name: &str) -> Vec<String> {
    let files = walkdir::WalkDir::new(folder.path(name)).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = files.filter(|entry| entry.file_type().is_file() && entry.file_name() != LEDGER);
    files
        .map(|file| file.path().strip_prefix(folder.path(name)).unwrap().to_string_lossy().replace('\\', "/"))
        .collect()
}

#[test]
fn the_tree_is_kept_and_a_bad_file_stops_nothing() {
    let folder = takes(&["a.csv", "day 2/b.csv"]);
    folder.write("takes/a0.csv", "");
    let said = error_of(&mut folder.skelplay(&["convert", "takes", "-o", "clean", "--format", "trc", "--repair"]));
    assert!(said.contains("a0.csv") && said.contains("Wrote 2 of 3 takes"), "{said}");
    assert_eq!(files_in(&folder, "clean"), ["a.trc", "day 2/b.trc"]);
}

#[test]
fn takes_that_would_share_a_name_keep_their_extensions() {
    let folder = takes(&["a.csv", "a.txt"]);
    stdout_of(&mut folder.skelplay(&["convert", "takes", "-o", "clean", "--format", "npy", "--force"]));
    assert_eq!(files_in(&folder, "clean"), ["a.csv.npy", "a.txt.npy"]);
}

#[test]
fn what_an_earlier_run_wrote_inside_the_folder_is_not_read() {
    let folder = takes(&["a.csv", "b.csv"]);
    let command = ["convert", "takes", "-o", "./takes/clean", "--repair", "--changes", "takes/changes.csv", "--force"];
    (0..2).for_each(|_| _ = stdout_of(&mut folder.skelplay(&command)));
    assert_eq!(files_in(&folder, "takes"), ["a.csv", "b.csv", "changes.csv", "clean/a.csv", "clean/b.csv"]);
    let changes = fs::read_to_string(folder.path("takes/changes.csv")).unwrap();
    let rows: Vec<&str> = changes.lines().skip(2).collect();
    assert!(rows.len() == 2 && rows[0].contains("a.csv,20,") && rows[1].contains("b.csv,20,"), "{changes}");
}

#[test]
fn no_output_replaces_another_take() {
    let folder = takes(&["a.csv", "takes/a.csv"]);
    let recorded = fs::read(folder.path("takes/a.csv")).unwrap();
    for flags in [&["-o", "."][..], &["-o", "takes"], &["-o", "clean", "--changes", "takes/a.csv"]] {
        let said = error_of(folder.skelplay(&["convert", "takes", "--repair", "--force"]).args(flags));
        assert!(said.contains("input") && fs::read(folder.path("takes/a.csv")).unwrap() == recorded, "{said}");
    }
}

#[test]
fn a_review_exports_what_it_keeps_trimmed() {
    let folder = takes(&["day1/a.csv", "rejected.csv", "undecided.csv"]);
    let review = "# skelplay review 1\nfile,decision,from,to,note\nday1/a.csv,keep,30,39,\nrejected.csv,reject,,,\n";
    folder.write("takes/mine.csv", review);
    let command = ["convert", "takes", "-o", "clean", "--review", "takes/mine.csv", "--force"];
    stdout_of(&mut folder.skelplay(&command));
    assert_eq!(files_in(&folder, "clean"), ["day1/a.csv"]);
    let written = Take::parse(&fs::read_to_string(folder.path("clean/day1/a.csv")).unwrap());
    assert_eq!(written.distance(&Take::demo().cut(30..40)), 0.0);

    folder.write("takes/mine.csv", format!("{review}gone.csv,keep,,,\n"));
    assert!(error_of(&mut folder.skelplay(&command)).contains("gone.csv"));
}

#[test]
fn what_the_format_cannot_hold_is_said_once() {
    let folder = takes(&["a.csv", "b.csv", "c.csv"]);
    let output = folder.skelplay(&["convert", "takes", "-o", "clean", "--format", "npy"]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(said.matches("does not hold").count(), 1, "{said}");
    assert!(
        said.contains("The .npy file does not hold joint names") && said.contains(". This holds for 3 takes."),
        "{said}"
    );
}

#[test]
fn the_list_of_changes_never_replaces_the_review() {
    let (folder, path) = (takes(&["a.csv"]), "takes/skelplay-review.csv");
    let review = "# skelplay review 1\nfile,decision,from,to,note\na.csv,keep,,,\n";
    folder.write(path, review);
    error_of(&mut folder.skelplay(&["convert", "takes", "-o", "clean", "--repair", "--force", "--changes", path]));
    assert_eq!(fs::read_to_string(folder.path(path)).unwrap(), review);
}

#[test]
fn only_what_a_conversion_wrote_is_replaced() {
    let folder = takes(&["a.csv", "b.csv", "day2/a.csv"]);
    let recorded = Take::demo().cut(100..130).csv();
    folder.write("takes/day2/a.csv", &recorded);
    let convert =
        |last: &str| error_of(&mut folder.skelplay(&["convert", "takes", "-o", "takes/day2", "--force", "--to", last]));
    let written = |name: &str| fs::read_to_string(folder.path("takes/day2").join(name)).unwrap();
    assert!(convert("9").contains("did not write this file"));
    convert("4");
    assert_eq!((written("a.csv"), Take::parse(&written("b.csv")).rows.len()), (recorded, 5));

    let edited = written("b.csv").replace("Head", "Nose");
    folder.write("takes/day2/b.csv", &edited);
    convert("9");
    assert_eq!(written("b.csv"), edited);
}

#[test]
fn a_file_that_would_not_change_is_taken_over() {
    let folder = takes(&["a.csv"]);
    let command = ["convert", "takes", "-o", "clean", "--force"];
    stdout_of(&mut folder.skelplay(&command));
    fs::remove_file(folder.path("clean").join(LEDGER)).unwrap();
    stdout_of(&mut folder.skelplay(&command));
    stdout_of(folder.skelplay(&command).arg("--repair"));
}

#[test]
fn a_take_that_is_rejected_later_leaves_the_export_and_nothing_else_does() {
    let folder = takes(&["a.csv", "day/b.csv"]);
    fs::create_dir(folder.path("others")).unwrap();
    folder.write("others/c.csv", Take::demo().cut(100..130).csv());
    stdout_of(&mut folder.skelplay(&["convert", "others", "-o", "kept"]));
    folder.write("kept/mine.csv", "mine");
    for (decision, format) in [("keep", "trc"), ("keep", "csv"), ("reject", "csv")] {
        folder.write("review.csv", format!("# skelplay review 1\nfile,decision\na.csv,keep\nday/b.csv,{decision}\n"));
        let command = ["convert", "takes", "-o", "kept", "--review", "review.csv", "--force", "--format", format];
        stdout_of(&mut folder.skelplay(&command));
    }
    assert_eq!(files_in(&folder, "kept"), ["a.csv", "a.trc", "c.csv", "mine.csv"]);
    assert!(!folder.path("kept/day").exists());
}

#[test]
fn a_reviews_options_and_clips_apply_after_the_edits_for_all_takes() {
    let folder = takes(&["a.csv"]);
    let rows = "a.csv,keep,10,29,one,\"--fps 60 --swap KneeLeft,KneeRight@15\"\na.csv,,40,49,,\n";
    folder.write("review.csv", format!("file,decision,from,to,label,options\n{rows}"));
    let convert = ["convert", "takes", "-o", "kept", "--review", "review.csv", "--erase", "KneeLeft@15"];
    stdout_of(&mut folder.skelplay(&convert));
    assert_eq!(files_in(&folder, "kept"), ["a-2.csv", "a-one.csv"]);
    let (clip, demo) = (Take::parse(&fs::read_to_string(folder.path("kept/a-one.csv")).unwrap()), Take::demo());
    assert!(clip.rows.len() == 20 && (clip.rows[1].0 - clip.rows[0].0 - 1.0 / 60.0).abs() < 1e-6);
    assert!(clip.rows[5].1[Take::KNEE] == demo.rows[15].1[Take::KNEE + 4] && clip.rows[5].1[Take::KNEE + 4].is_nan());

    folder.write("review.csv", "file,decision,options\na.csv,keep,--changes list.csv --repair\n");
    assert!(error_of(&mut folder.skelplay(&convert)).contains("review.csv, the options of a.csv"));
}
