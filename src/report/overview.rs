//! A data set at a glance: its takes in order, what most of them share, and which differ from the rest.

use std::cmp::Reverse;

use itertools::Itertools;

use super::file::Setup;
use super::{FileReport, NamedFinding, TakeReport};
use crate::analysis::words::{self, count};
use crate::model::stats::median;
use crate::model::{Kind, Severity};

/// With fewer takes than this, there is no "most".
const LEAST_TAKES: usize = 3;
/// Rates within this share of the median are the same rate, since a sensor's own varies with the light and the load.
const SAME_RATE: f64 = 0.1;
/// Sentences about one difference, or about copies. The rows name the rest.
const MOST_SENTENCES: usize = 5;

pub struct Overview {
    /// Worst first.
    pub rows: Vec<Row>,
    /// A sentence for each finding that most takes have, each setup that differs from the usual, and each set of copies.
    pub shared: Vec<String>,
    pub differences: Vec<String>,
    pub copies: Vec<String>,
}

/// All that is kept of a file.
pub struct Row {
    /// Without its findings, of which there may be thousands.
    pub report: FileReport,
    /// The worst thing about it that is its own, and how it differs from the rest.
    pub remarks: Vec<String>,
    /// What could be its first remark, worst first, each with its kind if that may turn out to be shared.
    headlines: Vec<(Option<Kind>, String)>,
    /// The worst message of each kind, as a warning and as a note.
    messages: Vec<((Reverse<bool>, Kind), String)>,
}

impl Row {
    pub fn of(mut report: FileReport) -> Self {
        let (headlines, findings) = match &mut report {
            FileReport::Checked(take) => (headlines(take), std::mem::take(&mut take.findings)),
            FileReport::Unreadable { .. } => (vec![(None, "cannot be read".into())], Vec::new()),
        };
        // Every noisy take has some small spikes, which say nothing of the data set.
        let is_telling = |one: &NamedFinding| is_loud(one) || one.start.is_none() || one.kind == Kind::Calibration;
        let telling = findings.into_iter().filter(is_telling);
        let messages = telling.map(|one| ((Reverse(is_loud(&one)), one.kind), one.message));
        Self { report, remarks: Vec::new(), headlines, messages: messages.unique_by(|(key, _)| *key).collect() }
    }
}

impl Overview {
    /// The order of the rows does not matter.
    pub fn of(mut rows: Vec<Row>) -> Self {
        rows.sort_by(|a, b| a.report.name().cmp(b.report.name()));
        let takes = rows.iter().filter(|row| row.report.take().is_some()).count();
        let mut kinds = rows.iter_mut().flat_map(|row| row.messages.drain(..)).into_group_map();
        kinds.retain(|_, messages| takes >= LEAST_TAKES && 2 * messages.len() > takes);
        let is_shared = |kind: &Kind| kinds.contains_key(&(Reverse(true), *kind));
        for row in &mut rows {
            let own = row.headlines.iter().find(|(kind, _)| !kind.as_ref().is_some_and(is_shared));
            let as_most = || Some(format!("a \"{}\" warning, like most takes", row.headlines.first()?.0?.name()));
            let remark = own.map(|(_, headline)| headline.clone()).or_else(as_most);
            row.remarks.extend(remark);
        }
        let shared = kinds.into_iter().sorted().map(|((Reverse(is_loud), kind), messages)| {
            let (name, severity) = (kind.name(), if is_loud { "warning" } else { "note" });
            format!("{} of {takes} takes have a \"{name}\" {severity}, such as: {}", messages.len(), messages[0])
        });
        let (shared, differences, copies) = (shared.collect(), differences(&mut rows), copies(&mut rows));
        rows.sort_by_cached_key(|row| row.report.rank());
        Self { rows, shared, differences, copies }
    }

    /// How many files have each verdict, worst first.
    pub fn counts(&self) -> impl Iterator<Item = (usize, &'static str)> {
        self.rows.iter().map(|row| row.report.verdict_name()).dedup_with_count()
    }

    /// `9 files: 1 fail, 2 warn, 6 ok`.
    pub fn totals(&self) -> String {
        let parts = self.counts().map(|(files, name)| format!("{files} {name}")).join(", ");
        format!("{}: {parts}", count(self.rows.len(), "file"))
    }

    /// The sentences about the whole data set, under their headings.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let headings = ["Shared by most takes", "Different from the rest", "Duplicates"].into_iter();
        headings.zip([&self.shared[..], &self.differences, &self.copies]).filter(|(_, lines)| !lines.is_empty())
    }
}

fn is_loud(finding: &NamedFinding) -> bool {
    finding.severity > Severity::Note
}

/// The warnings about the whole take down to the first that is surely this take's own.
fn headlines(take: &TakeReport) -> Vec<(Option<Kind>, String)> {
    let loud = take.findings.iter().take_while(|finding| is_loud(finding));
    // An error or an unsure reading comes first among the reasons, and the count of warnings last.
    let has_warnings = loud.clone().any(|finding| finding.severity == Severity::Warning);
    if let Some(reason) = take.reasons.first().filter(|_| take.reasons.len() > usize::from(has_warnings)) {
        return vec![(None, reason.clone())];
    }
    let general = loud.clone().take_while(|finding| finding.start.is_none()).count();
    let headline = |finding: &NamedFinding| (finding.start.is_none().then_some(finding.kind), finding.message.clone());
    loud.take(general + 1).map(headline).collect()
}

fn differences(rows: &mut [Row]) -> Vec<String> {
    let usual_fps = median(rows.iter().filter_map(|row| Some(row.report.take()?.setup.as_ref()?.fps))).unwrap_or(0.0);
    let rate = |fps: f64| if (fps / usual_fps - 1.0).abs() < SAME_RATE { usual_fps } else { fps };
    let rate = |setup: &Setup| format!("{:.0} frames a second", rate(setup.fps));
    let skeleton = |setup: &Setup| format!("the skeleton {} ({})", setup.skeleton, count(setup.joint_count, "joint"));
    type Describe<'a> = &'a dyn Fn(&Setup) -> String;
    let topics: [(&str, Describe); _] = [
        ("frame rate", &rate),
        ("skeleton", &skeleton),
        ("unit", &|setup| format!("the unit {}", setup.unit)),
        ("up axis", &|setup| format!("the up axis {}", setup.up)),
    ];
    let (mut sentences, mut unusual) = (Vec::new(), vec![Vec::new(); rows.len()]);
    for (topic, describe) in topics {
        let groups = groups(rows, |take| take.setup.as_ref().map(describe));
        let Some(((usual, most), others)) = groups.split_first() else { continue };
        let have = |members: &[usize]| if members.len() == 1 { "has" } else { "have" };
        let rest = format!("{} {} {usual}", count(most.len(), "other take"), have(most));
        let sentence = |(value, members): &(String, Vec<usize>)| {
            format!("{} {} {value}, but {rest}", files(rows, members), have(members))
        };
        sentences.extend(others.iter().take(MOST_SENTENCES).map(sentence));
        // In a mixed folder, no setup is the usual one.
        let odd = others.iter().flat_map(|(_, members)| members);
        if odd.clone().count() < most.len() {
            odd.for_each(|&row| unusual[row].push(topic));
        }
    }
    for (row, topics) in rows.iter_mut().zip(unusual).filter(|(_, topics)| !topics.is_empty()) {
        row.remarks.push(format!("unusual {}", topics.join(", ")));
    }
    sentences
}

fn copies(rows: &mut [Row]) -> Vec<String> {
    let mut groups = groups(rows, |take| take.fingerprint.clone());
    groups.retain(|(_, members)| members.len() > 1);
    for (_, members) in &groups {
        let remark = format!("a copy of {}", rows[members[0]].report.name());
        members[1..].iter().for_each(|&row| rows[row].remarks.push(remark.clone()));
    }
    let named = groups.iter().map(|(_, members)| format!("{} hold the same take", files(rows, members)));
    let rest = groups.len().saturating_sub(MOST_SENTENCES);
    let rest = (rest > 0).then(|| format!("the list of files names the copies of {}", count(rest, "more take")));
    named.take(MOST_SENTENCES).chain(rest).collect()
}

/// The rows that have each value, the largest group first.
fn groups(rows: &[Row], value: impl Fn(&TakeReport) -> Option<String>) -> Vec<(String, Vec<usize>)> {
    let values = rows.iter().enumerate().filter_map(|(index, row)| Some((value(row.report.take()?)?, index)));
    values.into_group_map().into_iter().sorted_by_key(|(_, members)| (Reverse(members.len()), members[0])).collect()
}

fn files(rows: &[Row], members: &[usize]) -> String {
    words::list(members.iter().map(|&row| rows[row].report.name()))
}
