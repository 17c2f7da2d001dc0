//! The commands that a report offers to paste. They read the file with the flags that the check read it with.

use std::path::Path;

use crate::api::open::ReadFlags;
use crate::api::save::Format;
use crate::api::shell::{command, path_word};
use crate::flags::Flags;
use crate::model::{Finding, Fix, Kind, Report, Severity, Verdict};
use crate::read::Moment;

/// Opens the player at the worst finding of a flawed take.
pub fn view(path: &Path, flags: &ReadFlags, report: &Report) -> Option<String> {
    let frame = report.worst_frame().map(|frame| ["--frame".into(), frame.to_string(), "--paused".into()]);
    let words = [path_word(path)].into_iter().chain(frame.into_iter().flatten()).chain(flags.words());
    (report.verdict != Verdict::Ok).then(|| command(words))
}

/// Writes a copy in which every warning that has a fix is mended, and a calibration frame is left out. An error
/// leaves nothing worth mending.
pub fn fix(path: &Path, flags: &ReadFlags, report: &Report) -> Option<String> {
    if report.findings.iter().any(|finding| finding.severity == Severity::Error) {
        return None;
    }
    let matters = |finding: &&Finding| finding.severity > Severity::Note || finding.kind == Kind::Calibration;
    let (mut reading, mut repairs): (_, &[&str]) = (flags.clone(), &[]);
    for (fix, value) in report.findings.iter().filter(matters).filter_map(|finding| Some((finding.fix?, finding.value)))
    {
        match (fix, flags.from) {
            (Fix::Mirror, _) => reading.mirror = !flags.mirror,
            (Fix::Rate { fps }, _) => reading.fps = Some((fps * 1000.0).round() / 1000.0),
            (Fix::Trim { from }, None) => reading.from = Some(Moment::Frame(from)),
            (Fix::Trim { from }, Some(Moment::Frame(skipped))) => reading.from = Some(Moment::Frame(skipped + from)),
            (Fix::Trim { .. }, Some(Moment::Seconds(_))) => {}
            (Fix::LockFeet, _) => repairs = &["--clean", "--lock-feet"],
            _ if repairs.contains(&"--clean") => {}
            (Fix::Smooth, _) => repairs = &["--clean"],
            // A bone that is off by less than half may be within a tracker's usual error, which `--repair` leaves.
            (Fix::FixBones, _) if value < 0.5 => repairs = &["--clean"],
            _ => repairs = &["--repair"],
        }
    }
    let repairs: Vec<String> = repairs.iter().map(|&flag| flag.into()).collect();
    let extension = Format::of(path).unwrap_or(Format::Csv).extension();
    let output = path.with_file_name(format!("{}-repaired.{extension}", path.file_stem()?.to_string_lossy()));
    let changes_something = !repairs.is_empty() || reading.words() != flags.words();
    let words =
        [vec!["convert".into(), path_word(path)], reading.words(), repairs, vec!["-o".into(), path_word(&output)]];
    changes_something.then(|| command(words.concat()))
}
