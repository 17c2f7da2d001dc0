//! The checks of a data set as one web page that needs no other file.

mod card;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::analysis::check::{Standing, summary};
use crate::error::{Error, Result};
use crate::model::{Recording, Report};

/// The page up to its first line of text. It forbids scripts and requests, so that no name could bring either about.
const HEAD: &str = include_str!("head.html");

/// Takes cards from any thread, in any order.
pub struct ReportPage(Mutex<Spool>);

/// The cards wait in a temporary file, so that thousands of pictures take no memory.
struct Spool {
    file: File,
    cards: Vec<Spooled>,
}

struct Spooled {
    standing: Standing,
    name: String,
    bytes: Range<u64>,
}

impl ReportPage {
    pub fn new() -> Result<Self> {
        Ok(Self(Mutex::new(Spool { file: tempfile::tempfile()?, cards: Vec::new() })))
    }

    /// `command` opens the player at the worst finding.
    pub fn add(&self, take: Recording, report: Report, command: Option<&str>) -> Result<()> {
        let (standing, name) = (Standing::of(&report), take.name.clone());
        self.spool(standing, name, &card::checked(take, report, command)?)
    }

    pub fn add_unreadable(&self, name: &str, error: &Error) -> Result<()> {
        self.spool(Standing::UNREADABLE, name.into(), &card::unreadable(name, error))
    }

    /// Writes the page, worst first.
    pub fn write(self, writer: &mut dyn Write) -> Result<()> {
        let Spool { mut file, mut cards } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        cards.sort_by(|a, b| (a.standing, &a.name).cmp(&(b.standing, &b.name)));
        let totals = summary::totals(cards.iter().map(|card| card.standing));
        writeln!(writer, "{HEAD}<p class=\"totals\">{totals}</p>")?;
        for Spooled { bytes, .. } in cards {
            file.seek(SeekFrom::Start(bytes.start))?;
            std::io::copy(&mut (&file).take(bytes.end - bytes.start), writer)?;
        }
        Ok(writeln!(writer, "</body>\n</html>")?)
    }

    fn spool(&self, standing: Standing, name: String, html: &str) -> Result<()> {
        let mut spool = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = spool.file.stream_position()?;
        spool.file.write_all(html.as_bytes())?;
        spool.cards.push(Spooled { standing, name, bytes: start..start + html.len() as u64 });
        Ok(())
    }
}
