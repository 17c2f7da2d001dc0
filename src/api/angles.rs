//! A take's anatomical angles, as numbers, a CSV file or a plot.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::open::ReadFlags;
use super::output::{self, Outputs};
use super::recipe::{Recipe, Selection};
use super::relative::RelativeNames;
use super::{Tell, require, warn};
use crate::analysis::angles::{Angle, Conventional, Goniometer, requirements};
pub use crate::analysis::angles::{BodyAngles, Model};
use crate::analysis::course::Course;
use crate::body::Measurements;
use crate::error::{Error, Result};
use crate::export::write_angle_plot;
use crate::limits::MAX_SAMPLES;
use crate::model::Recording;
use crate::read::Source;
use crate::write::{seconds, spreadsheet_text, table};

const JOB: &str = "joint angles";

#[derive(Debug, Default, clap::Args)]
pub struct AngleOptions {
    /// The .csv table or .svg plot to write. Use - for CSV on standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// How the angles are told from the points
    #[arg(long, value_enum, default_value_t)]
    pub model: Model,
    /// Replace the output if it exists
    #[arg(long)]
    pub force: bool,
    /// Measure only this body: its name, or its number from 0
    #[arg(long, value_name = "NAME|N")]
    pub body: Option<String>,
    #[command(flatten)]
    pub reading: ReadFlags,
}

/// Measures a take, and writes its angles if there is an output. It tells each reason to doubt them.
pub fn angles(source: &Source, options: AngleOptions, tell: Tell) -> Result<Vec<BodyAngles>> {
    let AngleOptions { output: path, model, force, body, reading } = options;
    let outputs = Outputs::new(force, std::slice::from_ref(source), reading.files());
    let named = path.as_deref().filter(|path| !output::is_standard_output(path));
    let file = outputs.create_as("a table or a plot of angles", &["csv", "svg"], named)?;
    let admit = |recorded: &Recording| {
        warn(&recorded.name, &recorded.warnings, tell);
        require::sure_reading(recorded).and_then(|()| require::true_sides(recorded))
    };
    let recipe = Recipe { reading, selection: Selection { body, ..Selection::default() }, ..Recipe::default() };
    let mut take = recipe.prepare(source, admit, None)?.take;
    let bodies = measure(&take, model)?;
    warn(&take.name, requirements::warning(&take), tell);
    if named.is_some_and(|path| output::extension(path) == "svg") {
        Arc::make_mut(&mut take).name = RelativeNames::of([&take.name]).apply(&take.name);
        output::write_or_print(file, |out| write_angle_plot(&take, &bodies, model, out))?;
    } else if path.is_some() {
        output::write_or_print(file, |out| write_csv(&take, &bodies, model, out))?;
    }
    Ok(bodies)
}

/// Gives at least one body. One that has no angle, such as a prop, is not among them.
pub fn measure(take: &Recording, model: Model) -> Result<Vec<BodyAngles>> {
    requirements::require_depth(take, JOB)?;
    let (mut bodies, mut lack) = (Vec::new(), None);
    for body in &take.bodies {
        let curves = match (model == Model::Conventional).then(|| Conventional::of(take, body)) {
            None => Goniometer::of(body).curves(body, take.frame_count()),
            Some(Ok(legs)) => Course::of(&Measurements::of(take, body)).map_or(Vec::new(), |way| legs.curves(&way)),
            Some(Err(error)) => {
                lack.get_or_insert(error);
                continue;
            }
        };
        if !curves.is_empty() {
            bodies.push(BodyAngles { name: body.name.clone(), curves });
        }
        if bodies.len() * take.frame_count() > MAX_SAMPLES / Angle::all().count() {
            let cause =
                format!("the angles of {} people are past the limit of {MAX_SAMPLES} values", take.bodies.len());
            return Err(Error::new(cause).in_file(&take.name).hint("choose one person with --body"));
        }
    }
    if bodies.is_empty() {
        let is_found = |role, side| take.bodies.iter().any(|body| requirements::is_recorded(body, role, side));
        return Err(lack.unwrap_or_else(|| requirements::too_few_joints(JOB, is_found)).in_file(&take.name));
    }
    Ok(bodies)
}

/// Each angle's name and its degrees, which are NaN where a joint is missing. With several people, a name starts with
/// the person's and a colon.
pub fn columns(bodies: &[BodyAngles]) -> impl Iterator<Item = (String, &[f32])> {
    bodies.iter().flat_map(|body| {
        let prefix = if bodies.len() > 1 { format!("{}:", body.name) } else { String::new() };
        body.curves.iter().map(move |curve| (format!("{prefix}{}", curve.angle), &curve.degrees[..]))
    })
}

/// The conventional model shares some names with the default one, so its rows say which it is.
fn write_csv(take: &Recording, bodies: &[BodyAngles], model: Model, out: &mut dyn Write) -> Result<()> {
    let (names, columns): (Vec<_>, Vec<_>) = columns(bodies).unzip();
    let (mut table, model) = (table(out), (model != Model::default()).then(|| model.key().to_owned()));
    let header = ["time"].into_iter().chain(names.iter().map(String::as_str)).chain(model.as_ref().map(|_| "model"));
    table.write_record(header.map(spreadsheet_text))?;
    for (frame, &time) in take.times().iter().enumerate() {
        let row = [seconds(time)].into_iter().chain(columns.iter().map(|column| cell(column[frame])));
        table.write_record(row.chain(model.clone()))?;
    }
    Ok(table.flush()?)
}

/// A value to a hundredth, and nothing for a missing one.
pub(super) fn cell(value: f32) -> String {
    // Adding zero takes the sign off -0.
    if value.is_finite() { ((value * 100.0).round() / 100.0 + 0.0).to_string() } else { String::new() }
}
