//! Reads the rows of a table by the plan that detection makes for it.

mod frames;
mod parser;
mod reshape;
mod rows;

use super::ReadOptions;
use super::reader::Points;
use crate::container::Metadata;
use crate::container::table::Table;
use crate::detect::{self, Hints, Layout, LayoutChoice, NextStep, Reshape, Shape};
use crate::error::Result;
use parser::Parser;

/// `metadata` is what the container found beside the table, and `shape` what it knows of the cells.
pub fn open(table: Table, metadata: &Metadata, shape: Option<&Shape>, options: &ReadOptions) -> Result<Points> {
    let hints = Hints {
        metadata,
        shape,
        layout: options.layout.as_ref(),
        separator: options.separator,
        skeleton: options.overrides.given_skeleton(),
        may_reshape: shape.is_none_or(|shape| shape.points.is_none()),
        late_joints: &options.late_joints,
        is_live: table.is_live(),
    };
    open_with(table, hints, options.can_start_over)
}

fn open_with(mut table: Table, hints: Hints, can_start_over: bool) -> Result<Points> {
    match table.sample(|page| detect::plan(page, hints))? {
        NextStep::Read(mut plan) => Ok(Points {
            metadata: plan.metadata.clone(),
            layout: plan.decision.clone(),
            bodies: plan.bodies.take(),
            format: plan.is_trc.then_some("trc"),
            decoder: Box::new(Parser::new(table, *plan, can_start_over)),
        }),
        NextStep::Reshape(how, dialect, mut metadata) => {
            let (wide, layout, note) = match &how {
                Reshape::Transpose => (reshape::transpose(table, &dialect)?, hints.layout, "each column is a frame"),
                Reshape::Pivot(pivot) => {
                    (reshape::pivot(table, &dialect, pivot)?, None, "the rows were grouped by frame")
                }
            };
            metadata.warnings.extend(wide.warnings.iter().cloned());
            let hints = Hints { metadata: &metadata, layout, shape: None, may_reshape: false, ..hints };
            let mut points = open_with(wide.into_table(), hints, false)?;
            points.layout.evidence += &format!("; {note}");
            if let (Reshape::Transpose, Ok(LayoutChoice::Given(layout))) = (how, points.layout.value.parse()) {
                points.layout.value = Layout { is_transposed: true, ..layout }.to_string();
            }
            Ok(points)
        }
    }
}
