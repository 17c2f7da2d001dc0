//! Reads the rows of a table by the plan that detection makes for it.

mod frames;
mod parser;
mod reshape;
mod rows;

use super::ReadOptions;
use super::reader::Reader;
use crate::container::Metadata;
use crate::container::table::Table;
use crate::detect::{self, Declared, Hints, Layout, LayoutChoice, NextStep, Plan, Reshape, Shape};
use crate::error::Result;
use parser::Parser;

/// `metadata` is what the container found beside the table, and `shape` what it knows of the cells.
pub fn open(
    table: Table,
    metadata: Metadata,
    shape: Option<Shape>,
    format: &'static str,
    options: &ReadOptions,
) -> Result<Reader> {
    let hints = Hints {
        metadata: &metadata,
        shape: shape.as_ref(),
        layout: options.layout.as_ref(),
        separator: options.separator,
        skeleton: options.overrides.given_skeleton(),
        may_reshape: shape.as_ref().is_none_or(|shape| shape.points.is_none()),
        late_joints: &options.late_joints,
        is_live: table.is_live(),
    };
    let (mut table, plan) = planned(table, hints)?;
    let format = if plan.is_trc { "trc" } else { format };
    let declared = Declared::new(format, plan.decision.clone(), plan.bodies, plan.metadata.clone())?;
    let mut parser = Parser::new(plan, options.can_start_over);
    Reader::new(declared, Box::new(move || table.next_page(|page| parser.parse(page))))
}

/// The table, rearranged if need be, and the plan for reading it.
fn planned(mut table: Table, hints: Hints) -> Result<(Table, Plan)> {
    let (how, dialect, mut metadata) = match table.sample(|page| detect::plan(page, hints))? {
        NextStep::Read(plan) => return Ok((table, *plan)),
        NextStep::Reshape(how, dialect, metadata) => (how, dialect, metadata),
    };
    let warnings = &mut metadata.warnings;
    let (wide, layout, note) = match &how {
        Reshape::Transpose => (reshape::transpose(table, &dialect, warnings)?, hints.layout, "each column is a frame"),
        Reshape::Pivot(by) => (reshape::pivot(table, &dialect, by, warnings)?, None, "the rows were grouped by frame"),
    };
    let (wide, mut plan) =
        planned(wide, Hints { metadata: &metadata, layout, shape: None, may_reshape: false, ..hints })?;
    plan.decision.evidence += &format!("; {note}");
    if let (Reshape::Transpose, Ok(LayoutChoice::Given(layout))) = (how, plan.decision.value.parse()) {
        plan.decision.value = Layout { is_transposed: true, ..layout }.to_string();
    }
    Ok((wide, plan))
}
