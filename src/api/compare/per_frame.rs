//! The errors of each frame, as CSV.

use std::io::{self, Write};

use super::Figures;
use super::score::Scored;
use crate::analysis::compare::Errors;
use crate::api::relative::RelativeNames;
use crate::error::Result;
use crate::write::{seconds, spreadsheet_text, table};

const PLACE: [&str; 5] = ["file", "frame", "time", "file_time", "joints"];
const FIGURES: [&str; 8] = [
    "mean_error_mm",
    "mpjpe_mm",
    "pa_mpjpe_mm",
    "mean_error",
    "mpjpe",
    "pa_mpjpe",
    "aligned_mpjpe_mm",
    "aligned_mpjpe",
];

pub struct PerFrameTable<'a> {
    rows: csv::Writer<&'a mut dyn Write>,
    names: RelativeNames,
}

impl<'a> PerFrameTable<'a> {
    pub fn start(out: &'a mut dyn Write, names: RelativeNames) -> Result<Self> {
        let mut rows = table(out);
        rows.write_record(PLACE.iter().chain(&FIGURES)).map_err(io::Error::from)?;
        Ok(Self { rows, names })
    }

    pub fn add(&mut self, Scored { report, aligned, plain, times }: &Scored) -> Result<()> {
        let file = spreadsheet_text(&self.names.apply(&report.file));
        for (&frame, scored) in &plain.as_ref().unwrap_or(aligned).frames {
            let [time, own_time] = times[frame].map(seconds);
            let place = [file.clone(), frame.to_string(), time, own_time, scored.points.to_string()];
            let fitted = aligned.frames.get(&frame).copied().unwrap_or(Errors::default());
            let all = Figures::of(*scored, fitted, report.in_metres);
            let figures = [
                [all.mean_error_mm, all.mpjpe_mm, all.pa_mpjpe_mm, all.mean_error],
                [all.mpjpe, all.pa_mpjpe, all.aligned_mpjpe_mm, all.aligned_mpjpe],
            ];
            let figures = figures.concat().into_iter().map(|figure| figure.map(|value| value.to_string()));
            let cells = place.into_iter().chain(figures.map(Option::unwrap_or_default));
            self.rows.write_record(cells).map_err(io::Error::from)?;
        }
        Ok(self.rows.flush()?)
    }
}
