//! Decides how a table is read, from its first rows: the role of every column, and why any is left out.

use std::collections::{HashMap, HashSet};

use glam::DVec3;

use super::candidates::{Candidates, Reading};
use super::columns::{Columns, origin};
use super::confidence::{Confidence, third_is_out_of_scale};
use super::labels::Triple;
use super::layout::{Layout, LayoutChoice};
use super::reshape::{Pivot, Reshape};
use super::section::Section;
use super::shape::Shape;
use super::{declare, header};
use crate::container::table::{Dialect, Page, Row, Separator, dialect};
use crate::container::{Metadata, Stamps, check_joints};
use crate::detect::verdict::Verdict;
use crate::detect::{Signature, words};
use crate::error::{Error, Kind, Result};
use crate::model::{Basis, Decision, Skeleton, Topic, Unit};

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
    pub shape: Option<&'a Shape>,
    /// Those that an earlier reading met only after the first rows.
    pub late_joints: &'a [String],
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
    pub has_whole_frames: bool,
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
    /// Whether it is a point or two among many measurements of another kind.
    pub is_stray: bool,
}

impl ColumnRoles {
    pub fn new(decision: Decision, columns: Columns) -> Self {
        let (bodies, unit, bones, left_out, warning, is_stray) = Default::default();
        Self { columns, decision, bodies, unit, bones, left_out, warning, is_stray }
    }

    pub fn laid_out(Verdict { value: layout, basis, evidence, .. }: Verdict<Layout>, columns: Columns) -> Self {
        let bodies = Some(layout.bodies).filter(|bodies| *bodies > 1);
        Self { bodies, ..Self::new(Decision::new(Topic::Layout, layout.with_keys(&columns), basis, evidence), columns) }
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

    let (section, roles) = match Candidates::new(rows, &dialect, hints).best()? {
        Reading::Columns(section, roles) => (section, roles),
        Reading::Reshaped(reshape, metadata) => return Ok(NextStep::Reshape(reshape, dialect, metadata)),
    };
    if section.sample.row_count() == 0 {
        return Err(header::no_rows());
    }
    let metadata = declare::facts(&section, roles.unit, metadata.clone());
    if let Some(pivot) = Pivot::of_sorted(&section, &roles.columns, !hints.is_live).filter(|_| hints.may_reshape) {
        return Ok(NextStep::Reshape(Reshape::Pivot(pivot), dialect, Box::new(metadata)));
    } else if !page.is_last {
        require_a_whole_pose(&section, &roles.columns)?;
    }
    Ok(NextStep::Read(Box::new(Plan::new(&section, roles, dialect, Hints { metadata: &metadata, ..hints })?)))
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

/// A list of names that stood beside the table names points that are only numbered. Its bones count for every body.
fn apply_list(listed: Vec<String>, bodies: usize, metadata: &mut Metadata) {
    let joints = metadata.names.len() / bodies;
    if listed.len() == metadata.names.len() && words::numbering(&metadata.names).is_some() {
        metadata.names = listed;
    } else if ![0, joints, bodies * joints].contains(&listed.len()) {
        metadata.bones.clear();
    }
    if metadata.bones.iter().flatten().all(|end| *end < joints) {
        let of_body = |body: usize| metadata.bones.iter().map(move |bone| bone.map(|end| body * joints + end));
        metadata.bones = (0..bodies).flat_map(of_body).collect();
    }
}

impl Plan {
    fn new(section: &Section, roles: ColumnRoles, dialect: Dialect, hints: Hints) -> Result<Self> {
        let (sample, is_trc, mut metadata) = (&section.sample, section.header.is_trc(), hints.metadata.clone());
        let confidence = Confidence::detect(&roles.columns.points, &section.labels, sample);
        metadata.left_out.extend(declare::left_out(section, &roles, confidence.is_some()));
        let ColumnRoles { columns, decision, bodies, bones, warning, .. } = roles;
        let names = declare::names(sample, &columns, hints.late_joints, &mut metadata.warnings)?;
        let listed = std::mem::replace(&mut metadata.names, names);
        check_joints(metadata.names.len())?;
        apply_list(listed, bodies.unwrap_or(1), &mut metadata);
        if let Some(time) = columns.time {
            let is_in_seconds = is_trc || metadata.signature.is_some();
            metadata.stamps_are = if is_in_seconds { Stamps::Times(Some(1.0)) } else { declare::stamps(time, section) };
        } else if columns.frame.is_some() && metadata.stamps.is_empty() {
            metadata.stamps_are = Stamps::FrameNumbers;
        }
        metadata.bones.extend(bones);
        metadata.warnings.extend(warning.map(String::from));
        metadata.warnings.extend(declare::disorder(&columns, section));
        let first_points: Vec<DVec3> = sample.points(&columns.points).take(POINTS_JUDGED).collect();
        metadata.origin = origin(&first_points);
        let is_settled = decision.basis == Basis::Flag || metadata.signature.is_some() || metadata.unit.is_some();
        if !is_settled && third_is_out_of_scale(first_points.into_iter()) {
            metadata.warnings.push(FLAT_FIGURE.into());
        }
        let keys = [columns.body.as_slice(), &columns.joint_keys()].concat();
        let has_text = (0..section.width()).any(|column| sample.is_text(column));
        let joint_places = metadata.names.iter().map(|name| name.to_lowercase()).zip(0..);
        Ok(Self {
            period: columns.time.and_then(|time| sample.period(time, &keys)),
            joints: joint_places.filter(|_| columns.joint_rows.is_some()).collect(),
            starts_with_number: !sample.is_text(0) && sample.values(0).any(f64::is_finite),
            is_plain: keys.is_empty() && dialect.spans.is_empty() && !has_text,
            width: section.width(),
            header_texts: section.header.texts.clone(),
            has_whole_frames: hints.shape.is_some_and(|shape| shape.has_whole_frames) && columns.joint_rows.is_none(),
            dialect,
            columns,
            confidence,
            decision,
            bodies,
            metadata,
            is_trc,
            first_row: section.first_row,
        })
    }
}
