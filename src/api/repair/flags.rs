//! The repairs, and which of them a user asks for.

use crate::model::Fix;

/// One repair. They are declared, and always applied, in the order in which each leaves the best data for the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repair {
    Unswap,
    Despike,
    FillGaps,
    Smooth,
    FixBones,
    Ground,
    LockFeet,
}

impl Repair {
    pub const ALL: [Self; 7] =
        [Self::Unswap, Self::Despike, Self::FillGaps, Self::Smooth, Self::FixBones, Self::Ground, Self::LockFeet];

    /// The repair that a finding's fix names; none for a fix that changes how the file is read.
    pub fn for_fix(fix: Fix) -> Option<Self> {
        match fix {
            Fix::Unswap => Some(Self::Unswap),
            Fix::Despike => Some(Self::Despike),
            Fix::FillGaps { .. } => Some(Self::FillGaps),
            Fix::Smooth => Some(Self::Smooth),
            Fix::FixBones => Some(Self::FixBones),
            Fix::LockFeet => Some(Self::LockFeet),
            Fix::Mirror | Fix::Trim { .. } | Fix::Rate { .. } => None,
        }
    }

    /// Whether it finds single faulty samples and replaces them. The other repairs reshape whatever they are given.
    pub(super) fn replaces_samples(self) -> bool {
        self <= Self::FillGaps
    }

    /// Its flag, without the dashes in front.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unswap => "unswap",
            Self::Despike => "despike",
            Self::FillGaps => "fill-gaps",
            Self::Smooth => "smooth",
            Self::FixBones => "fix-bones",
            Self::Ground => "ground",
            Self::LockFeet => "lock-feet",
        }
    }

    /// What it does, in a line of help.
    pub fn purpose(self) -> &'static str {
        match self {
            Self::Unswap => "Undo swaps of limbs, markers and people",
            Self::Despike => "Remove spikes, where a joint jumps away for a moment",
            Self::FillGaps => "Fill short gaps and lost frames",
            Self::Smooth => "Remove jitter with a low-pass filter that has no lag",
            Self::FixBones => "Give each bone one length",
            Self::Ground => "Level the floor and put it at y = 0",
            Self::LockFeet => "Stop planted feet from sliding or sinking",
        }
    }
}

/// The repair flags, as the user gave them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RepairFlags {
    /// `--clean`: bring the take as near to the true movement as its noise allows. It includes `--repair`.
    pub clean: bool,
    /// `--repair`: replace the samples that are lost or that no body could have made, and no others.
    pub as_needed: bool,
    /// The repairs for the whole take, in any order.
    pub chosen: Vec<Repair>,
    /// The longest gap that `FillGaps` fills, in place of the default.
    pub longest_gap_s: Option<f64>,
    /// The cutoff of `Smooth`, in place of the default.
    pub cutoff_hz: Option<f64>,
}

impl RepairFlags {
    pub fn is_empty(&self) -> bool {
        !self.clean && !self.as_needed && self.chosen.is_empty()
    }

    pub fn has(&self, repair: Repair) -> bool {
        self.chosen.contains(&repair)
    }

    pub fn set(&mut self, repair: Repair, is_on: bool) {
        self.chosen.retain(|&other| other != repair);
        self.chosen.extend(is_on.then_some(repair));
    }

    /// The flags as words of a `convert` command.
    pub fn words(&self) -> Vec<String> {
        let chosen = Repair::ALL.into_iter().filter(|&repair| self.has(repair)).map(|repair| {
            let value = match repair {
                Repair::FillGaps => self.longest_gap_s,
                Repair::Smooth => self.cutoff_hz,
                _ => None,
            };
            format!("--{}{}", repair.name(), value.map(|value| format!("={value}")).unwrap_or_default())
        });
        let levels = [self.clean.then_some("--clean"), self.as_needed.then_some("--repair")];
        levels.into_iter().flatten().map(String::from).chain(chosen).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_name_the_chosen_repairs_in_order_with_their_values() {
        let chosen = vec![Repair::Ground, Repair::Smooth, Repair::Unswap];
        let mut flags =
            RepairFlags { clean: false, as_needed: true, chosen, longest_gap_s: Some(2.0), cutoff_hz: Some(4.5) };
        flags.set(Repair::Unswap, false);
        assert_eq!(flags.words(), ["--repair", "--smooth=4.5", "--ground"]);
    }
}
