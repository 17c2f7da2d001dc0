//! No decision is lost.

use tempfile::TempDir;

use super::*;

struct Takes(TempDir);

impl Takes {
    fn new() -> Self {
        let takes = Self(TempDir::new().unwrap());
        fs::create_dir_all(takes.path("day1")).unwrap();
        ["a.csv", "b.csv", "day1/c.csv"].iter().for_each(|name| fs::write(takes.path(name), name).unwrap());
        takes
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("takes").join(name)
    }

    fn open(&self) -> Result<Review> {
        Review::with_spare_folder(&self.path(""), None, Some(self.0.path().join("home")))
    }

    fn save(&self, name: &str, entry: &Entry) {
        self.open().unwrap().save(&[(self.path(name), entry.clone())]).unwrap();
    }

    fn entry(&self, name: &str) -> Entry {
        self.open().unwrap().entry(&self.path(name))
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path(FILE_NAME)).unwrap()
    }
}

fn kept() -> Entry {
    Entry { choice: Some(Choice::Keep), clips: vec![clip(30, 210, "")], ..Entry::default() }
}

fn clip(from: usize, to: usize, label: &str) -> Clip {
    Clip { from: Some(from), to: Some(to), label: label.into(), ..Clip::default() }
}

fn rejected(note: &str) -> Entry {
    Entry { choice: Some(Choice::Reject), note: note.into(), ..Entry::default() }
}

#[test]
fn the_file_has_a_row_for_each_decision_and_none_for_one_that_was_undone() {
    let takes = Takes::new();
    takes.save("day1/c.csv", &kept());
    takes.save("a.csv", &rejected("sensor was moved"));
    takes.save("b.csv", &kept());
    takes.save("b.csv", &Entry::default());
    let (text, rows) = (takes.text(), "a.csv,reject,,,sensor was moved,,\nday1/c.csv,keep,30,210,,,\n");
    let (first_line, rest) = text.split_once('\n').unwrap();
    assert!(first_line.starts_with("# skelplay review 2,revision "));
    assert_eq!(rest, format!("file,decision,from,to,note,label,options\n{rows}"));
}

#[test]
fn names_and_notes_stay_text() {
    let takes = Takes::new();
    for note in ["=1+1", "'=1", "'quoted'", "two\nlines, \"quoted\"", "# skelplay review 9"] {
        takes.save("@a.csv", &rejected(note));
        assert_eq!(takes.entry("@a.csv"), rejected(note));
        assert!(takes.text().contains("\n'@a.csv,") && !takes.text().contains(",="));
    }
}

#[test]
fn two_windows_keep_each_others_decisions() {
    let takes = Takes::new();
    std::thread::scope(|scope| {
        for window in 0..2 {
            let (takes, mut review) = (&takes, takes.open().unwrap());
            let name = move |take| takes.path(&format!("{window}-{take}.csv"));
            scope.spawn(move || (0..20).for_each(|take| review.save(&[(name(take), kept())]).unwrap()));
        }
    });
    assert_eq!(takes.text().matches(",keep,").count(), 40);
}

#[test]
fn a_spreadsheets_edits_are_read_and_its_columns_kept() {
    let takes = Takes::new();
    let saved = "\u{feff}# skelplay review 1;;;;;\r\nDecision;File;From;To;Note;Judge\r\n;;;;;\r\nKeep;day1\\c.csv;30,0;210;;Zoë\r\n";
    fs::write(takes.path(FILE_NAME), saved).unwrap();
    assert_eq!(takes.entry("day1/c.csv"), kept());
    takes.save("a.csv", &rejected(""));
    assert!(
        takes.text().ends_with("options,Judge\na.csv,reject,,,,,,\nday1/c.csv,keep,30,210,,,,Zoë\n"),
        "{}",
        takes.text()
    );
}

#[test]
fn a_row_that_cannot_be_understood_is_an_error_with_its_line() {
    let takes = Takes::new();
    for (row, cause) in [
        ("b.csv,maybe,,,", "\"maybe\" is no decision"),
        ("b.csv,keep,1.000,,", "\"1.000\" is no frame number"),
        ("b.csv,keep,9,3,", "the trim starts at frame 9"),
        ("a.csv,reject,,,", "a.csv has two rows"),
        ("# skelplay review 3", "this skelplay cannot read review files of version 3"),
    ] {
        fs::write(takes.path(FILE_NAME), format!("file,decision,from,to,note\r\na.csv,keep,,,\r\n\r\n{row}")).unwrap();
        let error = takes.open().unwrap_err().to_string();
        assert!(error.contains(&format!("line 4: {cause}")), "{error}");
    }
}

#[test]
fn a_recording_named_as_the_review_file_is_refused() {
    let takes = Takes::new();
    assert!(
        Review::open(&takes.path(""), Some(&takes.path("a.csv"))).unwrap_err().to_string().contains("not a review")
    );
}

#[test]
fn decisions_go_to_the_home_folder_until_the_review_file_can_be_written_again() {
    let takes = Takes::new();
    takes.save("b.csv", &kept());
    // Permissions do not stop an administrator, but a folder in the lock's place stops everyone.
    let lock = beside(&takes.path(FILE_NAME));
    fs::remove_file(&lock).and_then(|()| fs::create_dir(&lock)).unwrap();
    takes.save("a.csv", &kept());
    takes.save("b.csv", &Entry::default());
    assert_eq!([takes.entry("a.csv"), takes.entry("b.csv")], [kept(), Entry::default()]);
    assert!(takes.open().unwrap().notice().unwrap().contains("home") && !takes.text().contains("a.csv"));

    fs::remove_dir(&lock).unwrap();
    takes.save("day1/c.csv", &kept());
    assert!(takes.text().contains("a.csv") && !takes.text().contains("b.csv"));
    assert_eq!(takes.open().unwrap().notice(), None);

    let renamed = takes.path("new.csv");
    fs::rename(takes.path("a.csv"), &renamed).unwrap();
    let mut review = takes.open().unwrap();
    review.follow_renames([renamed.as_path()]);
    assert_eq!(review.entry(&renamed), kept());
}

#[test]
fn a_decision_follows_a_renamed_take_and_outlives_a_missing_one() {
    let takes = Takes::new();
    takes.save("a.csv", &kept());
    takes.save("b.csv", &rejected("gone"));
    fs::rename(takes.path("a.csv"), takes.path("day1/new.csv")).unwrap();
    fs::write(takes.path("other.csv"), "a.txt").unwrap();

    let mut review = takes.open().unwrap();
    let present = ["day1/new.csv", "other.csv"].map(|name| takes.path(name));
    assert_eq!(review.follow_renames(present.iter().map(PathBuf::as_path)), [("b.csv".into(), rejected("gone"))]);
    assert_eq!(present.each_ref().map(|take| review.entry(take)), [kept(), Entry::default()]);
    review.save(&[(present[1].clone(), rejected(""))]).unwrap();
    assert!(takes.text().ends_with("b.csv,reject,,,gone,,\nday1/new.csv,keep,30,210,,,\nother.csv,reject,,,,,\n"));
}

#[test]
fn clips_are_rows_and_the_first_holds_the_options() {
    let (takes, options) = (Takes::new(), "--fps 60 --swap KneeLeft,KneeRight@120-180");
    let clips = vec![clip(30, 210, "first squat"), clip(260, 400, "second squat")];
    let entry = Entry { clips, options: options.into(), ..kept() };
    takes.save("a.csv", &entry);
    assert_eq!(takes.entry("a.csv"), entry);
    let text = takes.text();
    let rows = Vec::from_iter(text.lines());
    assert!(rows[2].starts_with("a.csv,keep,30,210,,first squat,") && rows[2].contains(options), "{text}");
    assert_eq!(rows[3], "a.csv,keep,260,400,,second squat,");

    fs::write(takes.path(FILE_NAME), [rows[0], rows[3], rows[1], rows[2]].join("\n")).unwrap();
    assert_eq!(takes.entry("a.csv").options, options);
}

#[test]
fn what_was_typed_beside_a_clip_stays_with_it() {
    let takes = Takes::new();
    let rows = "file,decision,from,to,note,label,Judge\na.csv,keep,0,9,fine,one,Al\na.csv,,20,29,slow,two,Bo\n";
    fs::write(takes.path(FILE_NAME), rows).unwrap();
    takes.save("b.csv", &rejected(""));
    assert!(takes.text().contains("a.csv,keep,0,9,fine,one,,Al\na.csv,keep,20,29,slow,two,,Bo\n"));
    let mut entry = takes.entry("a.csv");
    entry.clips.remove(0);
    takes.save("a.csv", &entry);
    assert!(takes.text().contains("a.csv,keep,20,29,fine; slow,two,,Al; Bo\n"), "{}", takes.text());
}

#[test]
fn a_users_own_label_column_in_version_1_names_no_clip() {
    let takes = Takes::new();
    let rows = "# skelplay review 1\nfile,decision,from,to,note,label\na.csv,keep,30,210,,walking\n";
    fs::write(takes.path(FILE_NAME), rows).unwrap();
    takes.save("b.csv", &rejected(""));
    assert!(takes.entry("a.csv") == kept() && takes.text().contains("a.csv,keep,30,210,,,,walking\n"));
}

#[test]
fn an_older_copy_from_a_spreadsheet_brings_its_edits_and_loses_no_later_decision() {
    let takes = Takes::new();
    takes.save("a.csv", &rejected("dark"));
    let older = takes.text().replace("dark", "too dark");
    takes.save("a.csv", &Entry { note: "dark".into(), ..kept() });
    takes.save("b.csv", &rejected(""));
    for _each_time_that_it_is_saved in 0..2 {
        fs::write(takes.path(FILE_NAME), &older).unwrap();
        let mut review = takes.open().unwrap();
        assert!(review.notice().unwrap().contains("a.csv and b.csv were restored"));
        review.save(&[]).unwrap();
        assert!(takes.text().ends_with("a.csv,keep,30,210,too dark,,\nb.csv,reject,,,,,\n"), "{}", takes.text());
        assert_eq!(takes.open().unwrap().notice(), None);
    }
}

#[test]
fn an_older_copy_of_version_1_loses_no_decision_of_an_open_window() {
    let (takes, older) = (Takes::new(), "# skelplay review 1\nfile,decision\na.csv,keep\n");
    fs::write(takes.path(FILE_NAME), older).unwrap();
    let mut review = takes.open().unwrap();
    review.save(&[(takes.path("b.csv"), kept())]).unwrap();
    fs::write(takes.path(FILE_NAME), older).unwrap();
    review.reload().unwrap();
    assert!(review.entry(&takes.path("b.csv")) == kept() && review.notice().is_some());
}

#[test]
fn a_row_that_is_deleted_from_the_latest_copy_stays_deleted() {
    let takes = Takes::new();
    takes.save("b.csv", &rejected(""));
    fs::write(takes.path(FILE_NAME), takes.text().replace("b.csv,reject,,,,,\n", "")).unwrap();
    assert_eq!((takes.entry("b.csv"), takes.open().unwrap().notice()), (Entry::default(), None));
}

#[test]
fn a_take_by_itself_belongs_to_the_review_that_names_it() {
    let takes = Takes::new();
    let file_of = |name| Review::around(&takes.path(name)).unwrap().file().to_owned();
    assert_eq!(file_of("day1/c.csv"), takes.path("day1").join(FILE_NAME));
    takes.save("day1/c.csv", &kept());
    assert_eq!(file_of("day1/c.csv"), takes.path(FILE_NAME));
}
