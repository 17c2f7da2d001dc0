//! The commands that a report offers to paste. They read the file with the flags that the check read it with.

use std::path::{Path, PathBuf};

use crate::api::open::ReadFlags;
use crate::api::recipe::Recipe;
use crate::api::save::Format;
use crate::api::shell::{command, path_word};
use crate::flags::Flags;
use crate::model::{Finding, Fix, Kind, Report, Severity, Verdict};
use crate::read::Moment;

/// A bone that is off by less than this share of its length may be within a tracker's usual error. `--repair` leaves
/// such a bone alone, so it takes `--clean` to mend it.
const GROSS_BONE_ERROR: f32 = 0.5;

/// Opens the player at the worst finding of a flawed take.
pub fn view(path: &Path, flags: &ReadFlags, report: &Report) -> Option<String> {
    let frame = report.worst_frame().map(|frame| ["--frame".into(), frame.to_string(), "--paused".into()]);
    let words = [path_word(path)].into_iter().chain(frame.into_iter().flatten()).chain(flags.words());
    (report.verdict != Verdict::Ok).then(|| command(words))
}

/// The skeleton file that a saved command names. Any system's shell may have quoted it.
pub fn skeleton_file(command: &str) -> Option<PathBuf> {
    let rest = command.split_once(" --skeleton ")?.1;
    let quote = rest.chars().next().filter(|sign| ['\'', '"'].contains(sign));
    rest.trim_start_matches(['\'', '"']).split(quote.unwrap_or(' ')).next().map(PathBuf::from)
}

/// Writes a copy in which every warning that has a fix is mended, and a calibration frame is left out. An error
/// leaves nothing worth mending.
pub fn fix(path: &Path, flags: &ReadFlags, report: &Report) -> Option<String> {
    if report.findings.iter().any(|finding| finding.severity == Severity::Error) {
        return None;
    }
    let matters = |finding: &&Finding| finding.severity > Severity::Note || finding.kind == Kind::Calibration;
    let mut recipe = Recipe { reading: flags.clone(), ..Recipe::default() };
    let Recipe { reading, repairs, .. } = &mut recipe;
    for finding in report.findings.iter().filter(matters) {
        match (finding.fix, flags.from) {
            (None, _) | (Some(Fix::Trim { .. }), Some(Moment::Seconds(_))) => {}
            (Some(Fix::Trim { from }), None) => reading.from = Some(Moment::Frame(from)),
            (Some(Fix::Trim { from }), Some(Moment::Frame(first))) => reading.from = Some(Moment::Frame(first + from)),
            (Some(Fix::Mirror), _) => reading.mirror = !flags.mirror,
            (Some(Fix::Rate { fps }), _) => reading.fps = Some((fps * 1000.0).round() / 1000.0),
            (Some(Fix::LockFeet), _) => (repairs.clean, repairs.lock_feet) = (true, true),
            (Some(Fix::Smooth), _) => repairs.clean = true,
            (Some(Fix::FixBones), _) if finding.value < GROSS_BONE_ERROR => repairs.clean = true,
            _ => repairs.as_needed = true,
        }
    }
    repairs.as_needed &= !repairs.clean;
    let extension = Format::of(path).unwrap_or(Format::Csv).extension();
    let output = path.with_file_name(format!("{}-repaired.{extension}", path.file_stem()?.to_string_lossy()));
    let words = [vec!["convert".into(), path_word(path)], recipe.words(), vec!["-o".into(), path_word(&output)]];
    (recipe.words() != flags.words()).then(|| command(words.concat()))
}
