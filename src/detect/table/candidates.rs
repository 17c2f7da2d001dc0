//! The ways in which a table could be read, and the one ranking that chooses among them.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;

use super::header::{self, Header};
use super::layout::LayoutChoice;
use super::plan::{ColumnRoles, Hints};
use super::reshape::{self, Pivot, Reshape};
use super::section::Section;
use super::{declare, labels, named, unnamed};
use crate::container::Metadata;
use crate::container::table::{Dialect, Row};
use crate::detect::verdict::Verdict;
use crate::detect::vocabulary::{Term, says};
use crate::error::{Error, Kind, Result};
use crate::model::Basis;

/// What speaks for a reading. The best is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    /// It gives no body, or leaves most of the table over.
    Nothing,
    /// The numbers run smoothly through its frames.
    Continuity,
    /// Its cells name the axes.
    Axes,
    /// Its points have human proportions.
    Proportions,
    /// The file names its points.
    Names,
}

pub enum Reading {
    Columns(Rc<Section>, ColumnRoles),
    /// With what the container and the rows above the table say.
    Reshaped(Reshape, Box<Metadata>),
}

type Proposal = Result<Option<(Support, Reading)>>;
type Proposer<'a> = fn(&Candidates<'a>) -> Proposal;

pub struct Candidates<'a> {
    rows: &'a [Row<'a>],
    dialect: &'a Dialect,
    hints: Hints<'a>,
    /// The table under a header that names no axes.
    bare: OnceCell<Result<Rc<Section>>>,
}

impl<'a> Candidates<'a> {
    /// Each kind of reading with the most that can speak for it, which spares trying those that cannot win.
    const KINDS: [(Support, Proposer<'a>); 5] = [
        (Support::Names, Self::by_labels),
        (Support::Names, Self::by_row_names),
        (Support::Names, Self::by_numbers),
        (Support::Axes, Self::melted),
        (Support::Continuity, Self::by_smooth_rows),
    ];

    pub fn new(rows: &'a [Row<'a>], dialect: &'a Dialect, hints: Hints<'a>) -> Self {
        Self { rows, dialect, hints, bare: OnceCell::new() }
    }

    /// A flag or a container's shape settles it. Otherwise the best supported reading wins, and the first of equals.
    pub fn best(&self) -> Result<Reading> {
        if let Some(reading) = self.told()? {
            return Ok(reading);
        }
        let mut proposals: Vec<Proposal> = Vec::new();
        for (most, propose) in Self::KINDS {
            if proposals.iter().flatten().flatten().all(|(support, _)| *support < most) {
                proposals.push(propose(self));
            }
        }
        let (readings, refusals): (Vec<_>, Vec<Error>) = proposals.into_iter().partition_result();
        let best = readings.into_iter().flatten().min_by_key(|(support, _)| Reverse(*support));
        match best {
            Some((Support::Nothing, _)) | None if self.holds_angles() => {
                Err(Error::new("the columns hold joint angles, as in an OpenSim motion file, and no joint positions")
                    .hint("open the markers or keypoints from which the angles were computed, such as a TRC file"))
            }
            Some((_, reading)) => Ok(reading),
            None => Err(refusals.into_iter().next().unwrap_or_else(header::no_rows)),
        }
    }

    fn told(&self) -> Result<Option<Reading>> {
        let Hints { metadata, layout, shape, may_reshape, .. } = self.hints;
        Ok(Some(match (layout, shape.and_then(|shape| shape.points.as_ref())) {
            (Some(LayoutChoice::Given(layout)), _) if layout.is_transposed && may_reshape => self.transposed(),
            (Some(LayoutChoice::Given(layout)), _) => {
                let section = self.labelled_sections().next().map_or_else(|| self.bare(), Ok)?;
                let columns = unnamed::columns(&section, layout, &metadata.names)?;
                let layout = Verdict::new(layout.clone(), Basis::Flag, "given with --layout");
                Reading::Columns(section, ColumnRoles::laid_out(layout, columns))
            }
            (_, Some(points)) => Reading::Columns(self.bare()?, points.read(&*self.bare()?, self.hints)?),
            (Some(LayoutChoice::Named), _) => {
                let refusal = Error::new("no header names the joints' coordinates");
                self.by_labels()?.ok_or(refusal.hint("describe the columns, as in --layout skip=1,cells=xyz"))?.1
            }
            _ => return Ok(None),
        }))
    }

    fn transposed(&self) -> Reading {
        Reading::Reshaped(Reshape::Transpose, Box::new(self.hints.metadata.clone()))
    }

    fn bare(&self) -> Result<Rc<Section>> {
        let header = || match self.hints.shape {
            Some(shape) => Ok(Header { labels: shape.labels.clone(), ..Header::default() }),
            None => header::before_numbers(self.rows, self.dialect),
        };
        self.bare.get_or_init(|| Ok(Rc::new(Section::new(header()?, self.rows, self.dialect)))).clone()
    }

    /// Those whose labels name axes, in the file's order. Without such a header, the cells may still be named tuples.
    fn labelled_sections(&self) -> impl Iterator<Item = Rc<Section>> {
        let headers = self.hints.shape.is_none().then(|| header::with_axes(self.rows, self.dialect));
        let mut headers = headers.into_iter().flatten().peekable();
        let may_be_bare = headers.peek().is_none() && (self.hints.shape.is_some() || !self.dialect.spans.is_empty());
        let bare = may_be_bare.then(|| self.bare().ok()).flatten();
        let sections = headers.map(|header| Rc::new(Section::new(header, self.rows, self.dialect)));
        sections.chain(bare.filter(|bare| !labels::all_points(&bare.labels).is_empty()))
    }

    fn by_labels(&self) -> Proposal {
        let (mut stray, mut has_axes) = (None, false);
        for section in self.labelled_sections() {
            has_axes = true;
            let verbatim = self.hints.metadata.signature.as_ref().and_then(|_| named::verbatim(&section));
            let Some(roles) = verbatim.or_else(|| named::find(&section, self.hints.layout.is_some())) else { continue };
            if !roles.is_stray {
                let support = if roles.decision.basis == Basis::Unsure { Support::Proportions } else { Support::Names };
                return Ok(Some((support, Reading::Columns(section, roles))));
            }
            stray.get_or_insert((Support::Nothing, Reading::Columns(section, roles)));
        }
        if has_axes && stray.is_none() {
            // A later section may have them.
            return Err(Error::of_kind(Kind::NoData, "the x, y and z columns hold angles or forces, not positions")
                .hint("if they are positions, describe the columns with --layout"));
        }
        Ok(stray)
    }

    fn by_numbers(&self) -> Proposal {
        // Numbers cannot overrule labels that account for them.
        let explains_them = |section: Rc<Section>| named::find(&section, false).is_none_or(|roles| !roles.is_stray);
        if self.labelled_sections().next().is_some_and(explains_them) {
            return Ok(None);
        }
        let section = self.bare()?;
        let roles = unnamed::find(&section, &self.hints.metadata.names, self.hints.skeleton)?;
        let support = match roles.decision.basis {
            Basis::Declared => Support::Names,
            Basis::Inferred => Support::Proportions,
            _ => Support::Nothing,
        };
        Ok(Some((support, Reading::Columns(section, roles))))
    }

    fn by_row_names(&self) -> Proposal {
        let is_transposed = self.hints.may_reshape && reshape::rows_are_named(self.rows, self.dialect);
        Ok(is_transposed.then(|| (Support::Names, self.transposed())))
    }

    fn melted(&self) -> Proposal {
        let section = self.bare()?;
        let pivot = Pivot::of_melted(&section).filter(|_| self.hints.may_reshape);
        let metadata = || Box::new(declare::facts(&section, None, self.hints.metadata.clone()));
        Ok(pivot.map(|pivot| (Support::Axes, Reading::Reshaped(Reshape::Pivot(pivot), metadata()))))
    }

    fn by_smooth_rows(&self) -> Proposal {
        let Section { labels, sample, .. } = &*self.bare()?;
        let is_transposed =
            self.hints.may_reshape && labels.len() < sample.width / 2 && reshape::time_runs_along_rows(sample);
        Ok(is_transposed.then(|| (Support::Continuity, self.transposed())))
    }

    /// Whether a fifth of the labels name angles, or the lines above them say in which unit the angles are.
    fn holds_angles(&self) -> bool {
        self.bare().is_ok_and(|section| {
            let angles = section.labels.iter().filter(|label| says(&label.text, &[Term::Rotation])).count();
            5 * angles > section.labels.len() || section.header.facts().state("indegrees", "yes")
        })
    }
}
