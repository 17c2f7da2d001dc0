//! A report in a few words. The terminal and the web page both say it this way.

use itertools::Itertools;

use super::{FileReport, NamedFinding, TakeReport};
use crate::analysis::words::{Ruler, count, percent, seconds};
use crate::model::{Kind, Severity, Unit};

/// Findings in a list. With the rest of a report, the long one fits a screen of 24 lines.
const SHORT_LIST: usize = 3;
const LONG_LIST: usize = 8;
const MOST_ADVICE: usize = 2;

impl FileReport {
    pub fn verdict_name(&self) -> &'static str {
        self.take().map_or("error", |take| take.verdict.name())
    }

    /// Empty for a file that cannot be read.
    pub fn score_in_words(&self) -> String {
        self.take().map(|take| format!("{:.2}", take.score)).unwrap_or_default()
    }
}

impl TakeReport {
    /// `300 frames in 10.0 s, 4% of frames flagged, 0.2% of points missing, noise 3.1 mm, score 0.03`.
    pub fn figures_in_words(&self) -> String {
        let duration = self.duration_s.map(|duration| format!(" in {}", seconds(duration))).unwrap_or_default();
        let mut parts = vec![
            format!("{}{duration}", count(self.frames, "frame")),
            format!("{} of frames flagged", percent(self.figures.flagged)),
            format!("{} of points missing", percent(self.figures.missing)),
        ];
        let ruler = self.setup.as_ref().map(|setup| Ruler::new(setup.unit != Unit::None.to_string(), setup.body_size));
        parts.extend(self.figures.noise.zip(ruler).map(|(noise, ruler)| format!("noise {}", ruler.length(noise))));
        parts.push(format!("score {:.2}", self.score));
        parts.join(", ")
    }

    /// The findings to list. Notes only fill a short list, so as not to bury the rest.
    pub fn worst_findings(&self) -> &[NamedFinding] {
        let loud = self.findings.partition_point(|finding| finding.severity > Severity::Note);
        &self.findings[..loud.clamp(SHORT_LIST, LONG_LIST).min(self.findings.len())]
    }

    /// What the list leaves out: `Not shown: 3 warnings, 12 notes`.
    pub fn unlisted_in_words(&self) -> Option<String> {
        let severities = self.findings[self.worst_findings().len()..].chunk_by(|a, b| a.severity == b.severity);
        let parts = severities.map(|same| count(same.len(), same[0].severity.name())).join(", ");
        (!parts.is_empty()).then(|| format!("Not shown: {parts}"))
    }

    /// `Not checked: time_gap, time_order (the take has no timestamps); ground (the skeleton has no feet)`.
    pub fn skipped_in_words(&self) -> Option<String> {
        let kinds = self.skipped.iter().map(|skipped| (&skipped.reason, skipped.kind.name())).into_group_map();
        let parts = kinds.iter().sorted().map(|(reason, kinds)| format!("{} ({reason})", kinds.join(", "))).join("; ");
        (!parts.is_empty()).then(|| format!("Not checked: {parts}"))
    }

    /// What to do about the worst findings that no repair mends, a sentence for each kind.
    pub fn advice(&self) -> impl Iterator<Item = &'static str> {
        self.worst_findings().iter().filter_map(NamedFinding::advice).unique().take(MOST_ADVICE)
    }

    /// The commands to paste, each after what it does.
    pub fn commands(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let commands = [("See the worst moment", &self.view_command), ("Write a repaired copy", &self.fix_command)];
        commands.into_iter().filter_map(|(purpose, command)| Some((purpose, command.as_ref()?)))
    }
}

impl NamedFinding {
    /// `frame 41`, `frames 41-55` or `whole take`.
    pub fn place(&self) -> String {
        match self.start.zip(self.end) {
            Some((start, end)) if start == end => format!("frame {start}"),
            Some((start, end)) => format!("frames {start}-{end}"),
            None => "whole take".into(),
        }
    }

    /// For a warning or an error that has no fix.
    fn advice(&self) -> Option<&'static str> {
        let sentence = match (self.kind, self.start) {
            _ if self.fix.is_some() || self.severity == Severity::Note => return None,
            (Kind::Gap, None) if !self.joints.is_empty() => "Leave out a joint that is never seen with convert --drop.",
            (Kind::Gap | Kind::TimeGap, _) => {
                "Long gaps, and gaps at the start or end, cannot be filled. Trim them off with convert --from and --to."
            }
            (Kind::TimeOrder, _) => "Sort the rows by time, or ignore the timestamps with --fps.",
            (Kind::Guessed, _) => {
                "Guessed joints are unreliable. Record again with the whole body in the sensor's view."
            }
            (_, None) => {
                "A fault of the whole take cannot be repaired. Run skelplay info to see if the file was misread."
            }
            (_, Some(_)) => {
                "Findings that name no fix cannot be repaired. Keep the good frames with convert --from and --to."
            }
        };
        Some(sentence)
    }

    /// The flags that mend it, or nothing.
    pub fn fix_in_words(&self) -> String {
        self.fix.as_deref().unwrap_or_default().join(" ")
    }
}
