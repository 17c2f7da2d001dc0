//! Turns the trouble with single lines into a few warnings, in the file's order however it was cut into batches.

use std::collections::VecDeque;

use crate::container::LineFault;

const FAULTS_SHOWN: usize = 5;

#[derive(Default)]
pub struct FaultLog {
    /// Those that wait, because an earlier line may still turn out to have a corrupt stamp.
    waiting: VecDeque<LineFault>,
    reported: usize,
}

impl FaultLog {
    pub fn queue(&mut self, faults: &[LineFault]) {
        self.waiting.extend(faults.iter().cloned());
    }

    /// Reports the waiting faults above `line`, or all of them.
    pub fn report_above(&mut self, line: Option<u64>, warnings: &mut Vec<String>) {
        while let Some(fault) = self.waiting.pop_front_if(|fault| line.is_none_or(|line| fault.line < line)) {
            self.report(format_args!("line {}: {}", fault.line, fault.cause), warnings);
        }
    }

    pub fn report(&mut self, fault: impl ToString, warnings: &mut Vec<String>) {
        self.reported += 1;
        warnings.extend((self.reported <= FAULTS_SHOWN).then(|| fault.to_string()));
    }

    /// The last warning, if some faults were only counted.
    pub fn remainder(&self) -> Option<String> {
        (self.reported > FAULTS_SHOWN).then(|| format!("and {} more lines with problems", self.reported - FAULTS_SHOWN))
    }
}
