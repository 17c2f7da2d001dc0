//! Decides how a table is read: its header, then the role of each column.

use std::collections::HashMap;

use super::facts::Facts;
use super::header::{self, Header};
use super::named::{self, Named};
use super::sample::Sample;
use super::split::Dialect;
use super::{keys, unnamed};
use crate::detect::{self, Columns, Guess, JointRows, Label, Layout, LayoutChoice, Order};
use crate::error::{Error, Kind, Result};
use crate::io::ReadOptions;
use crate::io::text::Line;
use crate::model::{Basis, Decision, Topic, Unit};

/// A header that names fewer points than this, in a table wide enough for a body, may have named the wrong ones.
const FEW_POINTS: usize = 3;
const BODY_COLUMNS: usize = 40;
/// A table with no names that is too narrow for this many joints is about something else.
const MIN_UNNAMED_JOINTS: usize = 5;
const ROWS_TO_COME_ROUND: usize = 100;

pub struct Plan {
    pub header: Header,
    pub sample: Sample,
    pub labels: Vec<Label>,
    pub columns: Columns,
    pub decision: Decision,
    /// How many bodies share the points, where the names do not tell.
    pub bodies: Option<usize>,
    pub unit: Option<Unit>,
    pub hierarchy: Vec<[usize; 2]>,
}

/// `is_signed` says that skelplay wrote the file.
pub fn make(lines: &[Line], dialect: &Dialect, is_signed: bool, options: &ReadOptions) -> Result<Plan> {
    let mut sections = header::with_axes(lines, dialect).map(|header| Plan::empty(header, lines, dialect)).peekable();
    let has_axes = sections.peek().is_some();
    let by_numbers = || header::before_numbers(lines, dialect).map(|header| Plan::empty(header, lines, dialect));
    if let Some(LayoutChoice::Given(layout)) = &options.layout {
        return sections.next().map_or_else(by_numbers, Ok)?.laid_out(Guess::given(layout), Vec::new());
    }
    // Without axes in the header, the cells may still be named tuples.
    let tuples = (!has_axes && !dialect.spans.is_empty()).then(by_numbers).transpose()?;
    let named = sections.chain(tuples).find_map(|plan| plan.by_labels(is_signed));
    match named {
        Some(plan) if plan.sample.row_count() == 0 => Err(header::no_rows()),
        Some(mut plan) if options.layout.is_some() => {
            plan.decision = Decision::new(Topic::Layout, "named", Basis::Flag, "given with --layout");
            Ok(plan)
        }
        Some(plan) if plan.columns.points.len() < FEW_POINTS && plan.sample.width > BODY_COLUMNS && !is_signed => {
            let guessed = by_numbers().and_then(|plan| plan.by_contents(options));
            Ok(guessed.ok().filter(|guessed| guessed.decision.basis == Basis::Inferred).unwrap_or(plan))
        }
        Some(plan) => Ok(plan),
        None if has_axes => {
            // A later section may have them.
            let error = Error::of_kind(Kind::NoData, "the x, y and z columns hold angles or forces, and no positions");
            Err(error.hint("if they are positions, describe the columns with --layout"))
        }
        None if options.layout.is_some() => Err(Error::new("no header names the joints' coordinates")
            .hint("describe the columns, as in --layout skip=1,cells=xyz")),
        None => by_numbers()?.by_contents(options),
    }
}

impl Plan {
    /// Whether the rows of joints have not come round yet, so that more rows could bring more joints.
    pub fn may_be_inside_first_frame(&self) -> bool {
        let joint = self.columns.joint_rows.and_then(JointRows::column);
        joint.is_some_and(|joint| self.sample.repeats_in(&[joint]) == 0)
    }

    fn empty(header: Header, lines: &[Line], dialect: &Dialect) -> Self {
        let sample = Sample::new(lines, dialect, &header);
        let labels = named::column_labels(&header, dialect, &sample);
        let decision = Decision::new(Topic::Layout, "named", Basis::Declared, "");
        let (columns, bodies, unit, hierarchy) = Default::default();
        Self { header, sample, labels, columns, decision, bodies, unit, hierarchy }
    }

    fn by_labels(mut self, is_signed: bool) -> Option<Self> {
        let Named { points, unit, hierarchy } = named::points(&self.labels, &self.header.parents, is_signed);
        points.first()?;
        self.columns = keys::find(points, &self.labels, &self.sample);
        if is_signed {
            // skelplay writes a frame in a row, even for one point that hops about.
            self.columns.joint_rows = None;
        }
        self.decision.evidence = match self.columns.joint_rows {
            Some(_) => "the header names the coordinates, with one row for each joint".into(),
            None => format!("the header names the coordinates of {} points", self.columns.points.len()),
        };
        let facts = Facts::new(&self.header.preamble);
        let doubt = if facts.has_local_positions() {
            Some("the file's positions are local to each bone; export global ones".to_owned())
        } else {
            // TRC files keep unnamed markers after the named ones.
            let is_wider = self.sample.width > self.labels.len() && !facts.is_trc();
            is_wider.then(|| {
                format!("the header has {} columns, and the rows have {}", self.labels.len(), self.sample.width)
            })
        };
        if let Some(evidence) = doubt {
            self.decision = Decision { basis: Basis::Unsure, evidence, ..self.decision };
        }
        Some(Self { unit, hierarchy, ..self })
    }

    fn by_contents(self, options: &ReadOptions) -> Result<Self> {
        let list = Facts::new(&self.header.preamble).names().unwrap_or_else(|| unnamed::list_in(&self.labels));
        let (guess, names) = unnamed::layout(&self.sample, list, options.overrides.given_skeleton())?;
        if guess.basis == Basis::Unsure && guess.layout.joints.is_some_and(|joints| joints < MIN_UNNAMED_JOINTS) {
            let cause = format!("the {} columns do not look like the coordinates of joints", self.sample.width);
            // A live table with one joint in a row shows what it is only after a few frames.
            let kind = if self.sample.row_count() < ROWS_TO_COME_ROUND { Kind::NoData } else { Kind::Other };
            return Err(Error::of_kind(kind, cause)
                .hint(format!("if they are, describe them, as in --layout {}", guess.layout)));
        }
        self.laid_out(guess, names)
    }

    fn laid_out(self, guess: Guess, names: Vec<String>) -> Result<Self> {
        let Guess { mut layout, basis, evidence } = guess;
        if self.sample.row_count() == 0 {
            return Err(header::no_rows());
        }
        let mut columns = layout.columns(self.sample.cells.max(self.labels.len()))?;
        let known = detect::named_points(&self.labels).0;
        let known: HashMap<usize, String> = known.into_iter().map(|point| (point.x, point.name)).collect();
        let mut names = names.into_iter();
        for point in &mut columns.points {
            point.name = names.next().or_else(|| known.get(&point.x).cloned()).unwrap_or_default();
        }
        if basis != Basis::Flag {
            columns = keys::find(columns.points, &self.labels, &self.sample);
            layout = with_keys(layout, &columns);
        }
        let bodies = Some(layout.bodies).filter(|bodies| *bodies > 1);
        Ok(Self { columns, bodies, decision: Decision::new(Topic::Layout, layout, basis, evidence), ..self })
    }
}

/// The layout that, given as a flag, reads the same columns.
fn with_keys(layout: Layout, columns: &Columns) -> Layout {
    let layout = Layout { time: columns.time, frame: columns.frame, id: columns.body, ..layout };
    match columns.joint_rows {
        Some(JointRows::Keyed(column)) => Layout { joint: Some(column), joints: None, order: Order::Rows, ..layout },
        Some(JointRows::Counted(joints)) => Layout { joints: Some(joints), order: Order::Rows, ..layout },
        None => layout,
    }
}
