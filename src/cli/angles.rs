//! `skelplay angles`: anatomical joint angles, as a summary, a table or a plot.

use std::path::PathBuf;

use itertools::Itertools;

use super::print;
use super::table::Table;
use crate::api::angles::{AngleOptions, BodyAngles, angles};
use crate::error::Result;
use crate::model::Side;
use crate::read::Source;

const EXAMPLES: &str = "Examples:
  skelplay angles take.csv                 print the range of each angle
  skelplay angles take.csv -o angles.csv   write the angles of every frame
  skelplay angles take.c3d -o angles.svg   plot them";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take to measure. Use - for standard input
    file: PathBuf,
    #[command(flatten)]
    options: AngleOptions,
}

pub fn run(Args { file, options }: Args) -> Result<()> {
    let (output, model) = (options.output.clone(), format!("The angles are those of the {}.", options.model.title()));
    let bodies = angles(&Source::from_argument(&file), options, &mut print::notice)?;
    let heading = |body: &BodyAngles| (bodies.len() > 1).then(|| format!("body {}\n", print::plain(&body.name)));
    let summaries = bodies.iter().map(|body| heading(body).unwrap_or_default() + &summary(body));
    print::result_beside(output.as_deref(), summaries.chain([model]).join("\n\n"))
}

/// A table of the limbs' angles, and one of the trunk's.
fn summary(body: &BodyAngles) -> String {
    let headings = ["degrees", "left", "range", "right", "range", "left minus right range"];
    let mut limbs = Table::headed(headings).with_numbers_in(&[1, 2, 3, 4, 5]);
    let mut trunk = Table::headed(["degrees", "trunk", "range"]).with_numbers_in(&[1, 2]);
    for curves in body.by_movement() {
        let name = curves[0].angle.movement.name();
        let extremes = |side| {
            let curve = curves.iter().find(|curve| curve.angle.side == side)?;
            Some(curve.extremes().map(|degrees| degrees.round() as i32))
        };
        let range = |side| extremes(side).map(|[least, most]| most - least);
        let cells = |side| {
            let span = extremes(side).map(|[least, most]| format!("{least} to {most}"));
            [span, range(side).map(|range| range.to_string())].map(Option::unwrap_or_default)
        };
        if extremes(Side::Centre).is_some() {
            let [span, range] = cells(Side::Centre);
            trunk.push([name, &span, &range]);
        } else {
            let [[left, left_range], [right, right_range]] = Side::BOTH.map(cells);
            let difference = range(Side::Left).zip(range(Side::Right)).map(|(left, right)| (left - right).to_string());
            limbs.push([name, &left, &left_range, &right, &right_range, &difference.unwrap_or_default()]);
        }
    }
    [limbs.to_string(), trunk.to_string()].iter().filter(|table| table.lines().count() > 1).join("\n\n")
}
