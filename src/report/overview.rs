//! A data set at a glance: its takes in order, what most of them share, and which differ from the rest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::file::Setup;
use super::{FileReport, NamedFinding, TakeReport};
use crate::analysis::words::{self, count};
use crate::model::stats::median;
use crate::model::{Kind, Severity, Verdict};

/// Scores are ranked in this many steps.
const SCORE_STEPS: f32 = 1e6;
/// With fewer takes than this, there is no "most".
const LEAST_TAKES: usize = 3;
/// Rates within this share of the median are the same rate, since a sensor's own varies with the light and the load.
const SAME_RATE: f64 = 0.1;
/// Sentences about one difference, or about copies. The rows name the rest.
const MOST_SENTENCES: usize = 5;

/// Where a file stands in a data set. The worst sorts first, and a file that cannot be read before that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing(Option<Reverse<(Verdict, u32)>>);

impl Standing {
    pub fn of(file: &FileReport) -> Self {
        Self(file.take().map(|take| Reverse((take.verdict, (take.score * SCORE_STEPS).round() as u32))))
    }

    /// None for a file that cannot be read.
    pub fn verdict(self) -> Option<Verdict> {
        self.0.map(|Reverse((verdict, _))| verdict)
    }

    pub fn name(self) -> &'static str {
        self.verdict().map_or("error", Verdict::name)
    }

    pub fn score_in_words(self) -> String {
        self.0.map(|Reverse((_, steps))| format!("{:.2}", steps as f32 / SCORE_STEPS)).unwrap_or_default()
    }
}

pub struct Overview {
    /// Worst first.
    pub rows: Vec<Row>,
    /// A sentence for each finding that most takes have, each setup that differs from the usual, and each set of copies.
    pub shared: Vec<String>,
    pub differences: Vec<String>,
    pub copies: Vec<String>,
    /// The report of the worst take that could be read.
    pub worst: Option<TakeReport>,
}

/// All that is kept of a file.
pub struct Row {
    pub file: String,
    pub standing: Standing,
    /// The worst thing about it that is its own, and how it differs from the rest.
    pub remarks: Vec<String>,
    /// What could be its first remark, worst first, each with its kind if that may turn out to be shared.
    headlines: Vec<(Option<Kind>, String)>,
    setup: Option<Setup>,
    fingerprint: Option<String>,
}

/// Takes reports in any order, and gives the same overview.
#[derive(Default)]
pub struct OverviewBuilder {
    rows: Vec<Row>,
    /// For each kind, as a warning or as a note: how many takes have it, and the first of them with its message.
    kinds: BTreeMap<(Reverse<bool>, Kind), (usize, [String; 2])>,
    worst: Option<(Standing, TakeReport)>,
}

impl OverviewBuilder {
    pub fn add(&mut self, file: &FileReport) {
        let (standing, take) = (Standing::of(file), file.take());
        self.rows.push(Row {
            file: file.name().into(),
            standing,
            remarks: Vec::new(),
            headlines: take.map_or_else(|| vec![(None, "cannot be read".into())], headlines),
            setup: take.and_then(|take| take.setup.clone()),
            fingerprint: take.and_then(|take| take.fingerprint.clone()),
        });
        let Some(take) = take else { return };
        // Every noisy take has some small spikes, which say nothing of the data set.
        let is_telling =
            |finding: &&NamedFinding| is_loud(finding) || finding.start.is_none() || finding.kind == Kind::Calibration;
        let worst_of_kinds: BTreeMap<_, _> = take
            .findings
            .iter()
            .rev()
            .filter(is_telling)
            .map(|finding| ((Reverse(is_loud(finding)), finding.kind), finding))
            .collect();
        for (key, finding) in worst_of_kinds {
            let example = [take.file.clone(), finding.message.clone()];
            let (takes, first) = self.kinds.entry(key).or_insert_with(|| (0, example.clone()));
            (*takes, *first) = (*takes + 1, example.min(first.clone()));
        }
        if self.worst.as_ref().is_none_or(|(worst, other)| (standing, &take.file) < (*worst, &other.file)) {
            self.worst = Some((standing, take.clone()));
        }
    }

    pub fn finish(self) -> Overview {
        let Self { mut rows, mut kinds, worst } = self;
        rows.sort_by(|a, b| a.file.cmp(&b.file));
        let takes = rows.iter().filter(|row| row.standing.verdict().is_some()).count();
        kinds.retain(|_, (having, _)| takes >= LEAST_TAKES && 2 * *having > takes);
        for row in &mut rows {
            let is_shared = |kind: Option<Kind>| kind.is_some_and(|kind| kinds.contains_key(&(Reverse(true), kind)));
            let (shared, own): (Vec<_>, Vec<_>) = row.headlines.drain(..).partition(|(kind, _)| is_shared(*kind));
            let as_most = shared
                .first()
                .and_then(|(kind, _)| Some(format!("a \"{}\" warning, like most takes", kind.as_ref()?.name())));
            row.remarks.extend(own.into_iter().map(|(_, headline)| headline).next().or(as_most));
        }
        let shared = kinds.into_iter().map(|((Reverse(is_loud), kind), (having, [_, message]))| {
            let (name, severity) = (kind.name(), if is_loud { "warning" } else { "note" });
            format!("{having} of {takes} takes have a \"{name}\" {severity}, such as: {message}")
        });
        let (shared, differences, copies) = (shared.collect(), differences(&mut rows), copies(&mut rows));
        rows.sort_by_key(|row| row.standing);
        Overview { rows, shared, differences, copies, worst: worst.map(|(_, take)| take) }
    }
}

impl Overview {
    /// How many files have each verdict, worst first.
    pub fn counts(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let groups = self.rows.chunk_by(|a, b| a.standing.verdict() == b.standing.verdict());
        groups.map(|same| (same[0].standing.name(), same.len()))
    }

    /// `9 files: 1 fail, 2 warn, 6 ok`.
    pub fn totals(&self) -> String {
        let parts: Vec<String> = self.counts().map(|(name, files)| format!("{files} {name}")).collect();
        format!("{}: {}", count(self.rows.len(), "file"), parts.join(", "))
    }

    /// The sentences about the whole data set, under their headings.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let sections = [
            ("Shared by most takes", &self.shared),
            ("Different from the rest", &self.differences),
            ("Duplicates", &self.copies),
        ];
        sections
            .into_iter()
            .filter(|(_, sentences)| !sentences.is_empty())
            .map(|(heading, sentences)| (heading, &sentences[..]))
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
    loud.take(general + 1)
        .map(|finding| (finding.start.is_none().then_some(finding.kind), finding.message.clone()))
        .collect()
}

fn differences(rows: &mut [Row]) -> Vec<String> {
    let usual_fps = median(rows.iter().filter_map(|row| Some(row.setup.as_ref()?.fps))).unwrap_or(0.0);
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
        let groups = groups(rows, |row| row.setup.as_ref().map(describe));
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
    let mut groups = groups(rows, |row| row.fingerprint.clone());
    groups.retain(|(_, members)| members.len() > 1);
    for (_, members) in &groups {
        let remark = format!("a copy of {}", rows[members[0]].file);
        members[1..].iter().for_each(|&row| rows[row].remarks.push(remark.clone()));
    }
    let named =
        groups.iter().take(MOST_SENTENCES).map(|(_, members)| format!("{} hold the same take", files(rows, members)));
    let rest = groups.len().saturating_sub(MOST_SENTENCES);
    named
        .chain((rest > 0).then(|| format!("the list of files names the copies of {}", count(rest, "more take"))))
        .collect()
}

/// The rows that have each value, the largest group first.
fn groups(rows: &[Row], value: impl Fn(&Row) -> Option<String>) -> Vec<(String, Vec<usize>)> {
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, value) in rows.iter().enumerate().filter_map(|(index, row)| Some((index, value(row)?))) {
        groups.entry(value).or_default().push(index);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, members)| (Reverse(members.len()), members[0]));
    groups
}

fn files(rows: &[Row], members: &[usize]) -> String {
    words::list(members.iter().map(|&row| &*rows[row].file))
}
