//! The errors of each frame, as CSV.

use std::io::{self, Write};

use super::{Compared, Figures};
use crate::error::Result;
use crate::write::{seconds, spreadsheet_text};

const PLACE: [&str; 5] = ["file", "frame", "time", "file_time", "joints"];
const FIGURES: [&str; 6] = ["mean_error_mm", "mpjpe_mm", "pa_mpjpe_mm", "mean_error", "mpjpe", "pa_mpjpe"];

pub struct PerFrameTable<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> PerFrameTable<'a> {
    pub fn start(out: &'a mut dyn Write) -> Result<Self> {
        let mut table = csv::Writer::from_writer(out);
        table.write_record(PLACE.iter().chain(&FIGURES)).map_err(io::Error::from)?;
        Ok(Self(table))
    }

    pub fn add(&mut self, compared: &Compared) -> Result<()> {
        let file = spreadsheet_text(&compared.report.file).to_string();
        for (frame, &[time, own_time]) in compared.comparison.frames.iter().zip(&compared.times) {
            let place = [
                file.clone(),
                frame.frame.to_string(),
                seconds(time).to_string(),
                seconds(own_time).to_string(),
                frame.joints.to_string(),
            ];
            let all = Figures::of(frame.errors, compared.report.in_metres);
            let figures = [all.mean_error_mm, all.mpjpe_mm, all.pa_mpjpe_mm, all.mean_error, all.mpjpe, all.pa_mpjpe];
            let figures = figures.map(|figure| figure.map(|value| value.to_string()).unwrap_or_default());
            self.0.write_record(place.iter().chain(&figures)).map_err(io::Error::from)?;
        }
        Ok(self.0.flush()?)
    }
}
