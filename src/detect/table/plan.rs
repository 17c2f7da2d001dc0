//! Decides how a table is read, from its first rows: the role of every column, and why any is left out.

use std::collections::{HashMap, HashSet};

use glam::DVec3;

use super::columns::{Columns, JointRows};
use super::confidence::Confidence;
use super::guess::{self, Guess};
use super::header::{self, Header};
use super::layout::LayoutChoice;
use super::reshape::{self, Pivot, Reshape};
use super::section::Section;
use super::third_value::third_is_out_of_scale;
use super::triples::Triple;
use super::{declare, named, time_columns, unnamed};
use crate::container::table::{Dialect, Page, Row, Separator, dialect};
use crate::container::{Metadata, Stamps, check_joints};
use crate::detect::Signature;
use crate::error::{Error, Kind, Result};
use crate::model::{Basis, Decision, Skeleton, Unit};

/// A header that names fewer points than this, in a table wide enough for a body, may have named the wrong ones.
const FEW_POINTS: usize = 3;
const BODY_COLUMNS: usize = 40;
/// A signature may have been pushed down by a title.
const SIGNATURE_ROWS: usize = 5;
/// Enough to outvote a few wild ones.
const POINTS_JUDGED: usize = 2_000;
const FLAT_FIGURE: &str = "x and y look like pixels, and z is far smaller, so the figure is nearly flat; if z is a score \
                           or has another unit, leave it out with cells=xy_ in --layout";

/// What is known about a table before its rows are looked at.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub metadata: &'a Metadata,
    /// The layout of a tensor's rows.
    pub shape: Option<&'a Guess>,
    pub layout: Option<&'a LayoutChoice>,
    pub separator: Option<Separator>,
    pub skeleton: Option<&'a Skeleton>,
    pub may_reshape: bool,
    /// Whether the rows may never end.
    pub is_live: bool,
}

pub enum NextStep {
    Read(Box<Plan>),
    /// With what the rows above the table say.
    Reshape(Reshape, Dialect, Box<Metadata>),
}

pub struct Plan {
    pub dialect: Dialect,
    pub columns: Columns,
    pub confidence: Option<Confidence>,
    pub decision: Decision,
    /// How many bodies share the points, where the names do not tell.
    pub bodies: Option<usize>,
    pub metadata: Metadata,
    pub is_trc: bool,
    /// The number of the first row under the header.
    pub first_row: u64,
    /// The rows above it, by which a repeated header is known.
    pub header_texts: HashSet<String>,
    /// The cells of a whole row.
    pub width: usize,
    /// Whether the first column holds numbers.
    pub starts_with_number: bool,
    /// Whether no column holds text, tuples, ids or the names of joints.
    pub is_plain: bool,
    /// For one joint in a row: its place in the pose, by its name in lower case.
    pub joints: HashMap<String, usize>,
    /// The usual step of the time column, in its own unit.
    pub period: Option<f64>,
}

/// What the labels or the numbers make of the columns.
pub struct ColumnRoles {
    pub columns: Columns,
    pub decision: Decision,
    pub bodies: Option<usize>,
    pub unit: Option<Unit>,
    pub bones: Vec<[usize; 2]>,
    pub left_out: Vec<(Triple, String)>,
    pub warning: Option<&'static str>,
}

impl ColumnRoles {
    pub fn new(decision: Decision, columns: Columns) -> Self {
        let (bodies, unit, bones, left_out, warning) = Default::default();
        Self { columns, decision, bodies, unit, bones, left_out, warning }
    }
}

pub fn plan(page: &Page, hints: Hints) -> Result<NextStep> {
    let rows = &page.rows[..];
    if rows.iter().all(|row| row.size() == 0 || row.is_blank_or_comment() && row.text().is_empty()) {
        return Err(Error::of_kind(Kind::NoData, "the file is empty"));
    }
    let mut metadata = hints.metadata.clone();
    let signed_row = signature(rows)?;
    metadata.signature = signed_row.map(|index| rows[index].text().into()).or(metadata.signature);
    let own_separator = signed_row.and_then(|index| dialect::first_separator(&rows.get(index + 1)?.text()));
    let dialect = dialect::detect(rows, own_separator, hints.separator)?;
    header::refuse_endless(rows, &dialect)?;
    let hints = Hints { metadata: &metadata, ..hints };

    let reshaped = |reshape, metadata| Ok(NextStep::Reshape(reshape, dialect.clone(), Box::new(metadata)));
    let found = find_roles(rows, &dialect, hints);
    let is_doubtful =
        !found.as_ref().is_ok_and(|(_, roles)| matches!(roles.decision.basis, Basis::Flag | Basis::Declared));
    let is_flagged = matches!(hints.layout, Some(LayoutChoice::Given(layout)) if layout.is_transposed);
    if hints.may_reshape && (is_flagged || is_doubtful && reshape::rows_are_named(rows, &dialect)) {
        return reshaped(Reshape::Transpose, metadata.clone());
    }
    let is_unsure = !found.as_ref().is_ok_and(|(_, roles)| roles.decision.basis != Basis::Unsure);
    if hints.may_reshape
        && is_unsure
        && let Ok(section) = bare_section(rows, &dialect)
    {
        if let Some(pivot) = Pivot::of_melted(&section, rows[section.header.end].number) {
            return reshaped(Reshape::Pivot(pivot), declare::facts(&section, None, metadata.clone()));
        } else if section.labels.len() < section.sample.width / 2 && reshape::time_runs_along_rows(&section.sample) {
            return reshaped(Reshape::Transpose, metadata.clone());
        }
    }
    let (section, roles) = found?;
    let first_row =
        rows.get(section.header.end).filter(|_| section.sample.row_count() > 0).ok_or_else(header::no_rows)?.number;
    let metadata = declare::facts(&section, roles.unit, metadata.clone());
    match Pivot::of_sorted(&section, &roles.columns, first_row, !hints.is_live).filter(|_| hints.may_reshape) {
        Some(pivot) => reshaped(Reshape::Pivot(pivot), metadata),
        None => {
            if !page.is_last {
                require_a_whole_pose(&section, &roles.columns)?;
            }
            Ok(NextStep::Read(Box::new(Plan::new(section, roles, dialect, metadata, first_row)?)))
        }
    }
}

/// The place of the row with which skelplay marks the files that it writes.
fn signature(rows: &[Row]) -> Result<Option<usize>> {
    for (index, row) in rows.iter().take(SIGNATURE_ROWS).enumerate() {
        if Signature::find(&row.text()).map_err(|error| error.at_line(row.number))?.is_some() {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// For a table whose header names no axes.
fn bare_section(rows: &[Row], dialect: &Dialect) -> Result<Section> {
    header::before_numbers(rows, dialect).map(|header| Section::new(header, rows, dialect))
}

/// A flag beats a tensor's shape, which beats labels, which beat the numbers alone.
fn find_roles(rows: &[Row], dialect: &Dialect, hints: Hints) -> Result<(Section, ColumnRoles)> {
    let Hints { metadata: Metadata { names, signature, .. }, layout, skeleton, .. } = hints;
    let mut sections = header::with_axes(rows, dialect).map(|header| Section::new(header, rows, dialect)).peekable();
    let laid_out = |section: Section, guess| unnamed::laid_out(&section, guess, names).map(|roles| (section, roles));
    let by_numbers = || {
        let section = bare_section(rows, dialect)?;
        unnamed::find(&section, names, skeleton).map(|roles| (section, roles))
    };
    match (layout, hints.shape) {
        (Some(LayoutChoice::Given(layout)), _) => {
            return laid_out(sections.next().map_or_else(|| bare_section(rows, dialect), Ok)?, &Guess::given(layout));
        }
        (_, Some(shape)) => {
            let section = Section::new(Header::default(), rows, dialect);
            if shape.layout.cells != "xyz" || signature.is_some() {
                return laid_out(section, shape);
            }
            let judged = guess::with_third_value_judged(shape, &section.sample.numbers(section.width()), skeleton);
            return laid_out(section, &judged);
        }
        _ => {}
    }

    let has_axes = sections.peek().is_some();
    // Without axes in the header, the cells may still be named tuples.
    let tuples = (!has_axes && !dialect.spans.is_empty()).then(|| bare_section(rows, dialect)).transpose()?;
    let by_labels = sections.chain(tuples).find_map(|section| {
        let roles =
            if signature.is_some() { named::verbatim(&section) } else { named::find(&section, layout.is_some()) };
        Some((section, roles?))
    });
    match by_labels {
        Some((section, roles)) if layout.is_some() || signature.is_some() => Ok((section, roles)),
        Some((section, roles)) if roles.columns.points.len() < FEW_POINTS && section.sample.width > BODY_COLUMNS => {
            Ok(by_numbers()
                .ok()
                .filter(|(_, guessed)| guessed.decision.basis == Basis::Inferred)
                .unwrap_or((section, roles)))
        }
        Some(found) => Ok(found),
        // A later section may have them.
        None if has_axes => {
            Err(Error::of_kind(Kind::NoData, "the x, y and z columns hold angles or forces, not positions")
                .hint("if they are positions, describe the columns with --layout"))
        }
        None if layout.is_some() => Err(Error::new("no header names the joints' coordinates")
            .hint("describe the columns, as in --layout skip=1,cells=xyz")),
        None => by_numbers(),
    }
}

/// Asks for more rows while nobody has been seen, or while they could still bring more joints.
fn require_a_whole_pose(Section { sample, .. }: &Section, columns: &Columns) -> Result<()> {
    let joint_keys = columns.joint_keys();
    if !joint_keys.is_empty() && sample.repeats_in(&joint_keys) == 0 {
        Err(Error::of_kind(Kind::NoData, "no frames: each row seems to be one joint, but no joint appears twice"))
    } else if sample.points(&columns.points).next().is_none() && joint_keys.is_empty() {
        Err(Error::of_kind(Kind::NoData, "no data: every joint is missing"))
    } else {
        Ok(())
    }
}

impl Plan {
    fn new(
        section: Section,
        roles: ColumnRoles,
        dialect: Dialect,
        mut metadata: Metadata,
        first_row: u64,
    ) -> Result<Self> {
        let ColumnRoles { columns, decision, bodies, bones, left_out, warning, .. } = roles;
        let (sample, is_trc) = (&section.sample, section.facts().is_trc());
        metadata.names = match columns.joint_rows {
            None => columns.points.iter().map(|point| point.name.clone()).collect(),
            Some(JointRows::Counted(joints)) => vec![String::new(); joints],
            Some(JointRows::Keyed(_)) => declare::joint_names(sample, &columns.joint_keys(), &mut metadata.warnings)?,
        };
        check_joints(metadata.names.len())?;
        match time_columns::stamps(&columns, &section) {
            Stamps::Absent => {}
            _ if columns.time.is_some() && (is_trc || metadata.signature.is_some()) => {
                metadata.stamps_are = Stamps::Times(Some(1.0));
            }
            stamps => metadata.stamps_are = stamps,
        }
        let confidence = Confidence::detect(&columns.points, &section.labels, sample);
        metadata.left_out.extend(declare::left_out(&section, &columns, confidence.is_some(), left_out));
        metadata.bones.extend(bones);
        metadata.warnings.extend(warning.map(String::from));
        metadata.warnings.extend(time_columns::disorder(&columns, &section));
        let first_points: Vec<DVec3> = sample.points(&columns.points).take(POINTS_JUDGED).collect();
        metadata.origin = declare::origin(&first_points);
        let is_settled = decision.basis == Basis::Flag || metadata.signature.is_some() || metadata.unit.is_some();
        if !is_settled && third_is_out_of_scale(first_points.iter().map(DVec3::as_vec3)) {
            metadata.warnings.push(FLAT_FIGURE.into());
        }
        let keys = [columns.body.as_slice(), &columns.joint_keys()].concat();
        let joint_places = metadata.names.iter().map(|name| name.to_lowercase()).zip(0..);
        Ok(Self {
            period: columns.time.and_then(|time| sample.period(time, &keys)),
            joints: joint_places.filter(|_| columns.joint_rows.is_some()).collect(),
            starts_with_number: !sample.is_text(0) && sample.values(0).any(f64::is_finite),
            is_plain: keys.is_empty()
                && dialect.spans.is_empty()
                && !(0..section.width()).any(|column| sample.is_text(column)),
            width: section.width(),
            header_texts: section.header.texts,
            dialect,
            columns,
            confidence,
            decision,
            bodies,
            metadata,
            is_trc,
            first_row,
        })
    }
}
