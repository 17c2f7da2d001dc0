//! Reading the lines that `check --json` printed.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;

use super::{FileReport, TakeReport};
use crate::analysis::words::count;
use crate::error::{Error, Result};
use crate::limits::MAX_HELD_BYTES;
use crate::report::VERSION;

/// Hands over each report in a file, or in standard input for `-`. Lines that are no reports are an error at the end.
pub fn read_saved(path: &Path, receive: impl FnMut(FileReport)) -> Result<()> {
    if path == Path::new("-") {
        return read_lines(std::io::stdin(), receive).map_err(|error| error.in_file("standard input"));
    }
    let read = File::open(path).map_err(Error::from).and_then(|file| read_lines(file, receive));
    read.map_err(|error| error.in_file(path.display()))
}

fn read_lines(input: impl Read, mut receive: impl FnMut(FileReport)) -> Result<()> {
    // PowerShell saves a command's output as UTF-16.
    let mut input = BufReader::new(DecodeReaderBytes::new(input));
    let (mut line, mut first_fault, mut faults) = (Vec::new(), None, 0);
    for number in 1.. {
        line.clear();
        if input.by_ref().take(MAX_HELD_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        match parse(text) {
            Ok(report) => receive(report),
            Err(_) if text.is_empty() => {}
            Err(cause) => {
                first_fault.get_or_insert((number, cause));
                faults += 1;
            }
        }
    }
    let Some((number, cause)) = first_fault else { return Ok(()) };
    let error = Error::new(format!("{cause}; the summary leaves out {} of this file", count(faults, "line")));
    Err(error.at_line(number).hint("save the reports with: skelplay check FOLDER --json > reports.jsonl"))
}

fn parse(line: &str) -> Result<FileReport, String> {
    #[derive(Deserialize)]
    struct Head {
        file: String,
        error: Option<String>,
        #[serde(default)]
        version: u32,
    }
    let explain = |error: serde_json::Error| match error.is_eof() {
        true => "this report is cut short".to_owned(),
        false => "this line is not a report of `skelplay check --json`".to_owned(),
    };
    match serde_json::from_str(line).map_err(explain)? {
        Head { version, .. } if version > VERSION => {
            Err(format!("a newer skelplay wrote this report, in version {version}"))
        }
        Head { file, error: Some(error), .. } => Ok(FileReport::Unreadable { file, error }),
        Head { version, .. } => {
            let take: TakeReport = serde_json::from_str(line).map_err(explain)?;
            // Before there was a score, takes were ranked by their flagged frames.
            let score = if version == 0 { take.figures.flagged } else { take.score };
            Ok(FileReport::Checked(Box::new(TakeReport { score, ..take })))
        }
    }
}
