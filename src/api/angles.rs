//! A take's anatomical angles, as numbers, a CSV file or a plot.

use std::io::Write;
use std::path::Path;

use super::output::{self, Outputs};
use super::recipe::Recipe;
use super::relative::RelativeNames;
use super::{open, require};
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

#[derive(Debug, Clone)]
pub struct Angles {
    /// Seconds on the file's own clock.
    pub times: Vec<f64>,
    /// At least one. A body that gives no angle, such as a prop, is not among them.
    pub bodies: Vec<BodyAngles>,
    pub model: Model,
}

/// Measures a take, and writes its angles to `path`, if there is one: a table, a plot, or a table on standard output.
/// `warn` hears each reason to doubt them.
pub fn angles(
    source: &Source,
    recipe: &Recipe,
    model: Model,
    path: Option<&Path>,
    force: bool,
    mut warn: impl FnMut(String),
) -> Result<Angles> {
    let outputs = Outputs::new(force, std::slice::from_ref(source), recipe.reading.files());
    let named = path.filter(|path| !output::is_standard_output(path));
    let file = outputs.create_as("a table or a plot of angles", &["csv", "svg"], named)?;
    let admit = |recorded: &Recording| {
        open::warnings(recorded).for_each(&mut warn);
        require::sure_reading(recorded).and_then(|()| require::true_sides(recorded))
    };
    let mut take = recipe.prepare(source, admit, None)?.take;
    let angles = measure(&take, model)?;
    requirements::warning(&take).iter().map(|text| format!("{}: {text}", take.name)).for_each(warn);
    take.name = RelativeNames::of([&take.name]).apply(&take.name);
    match path.map(output::extension).as_deref() {
        Some("svg") => output::write_or_print(file, |out| write_angle_plot(&take, &angles.bodies, model, out))?,
        Some(_) => output::write_or_print(file, |out| angles.write_csv(out))?,
        None => {}
    }
    Ok(angles)
}

pub fn measure(take: &Recording, model: Model) -> Result<Angles> {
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
    Ok(Angles { times: take.times().to_vec(), bodies, model })
}

impl Angles {
    /// Each angle's name and its degrees, which are NaN where a joint is missing. With several people, a name starts
    /// with the person's and a colon.
    pub fn columns(&self) -> impl Iterator<Item = (String, &[f32])> {
        self.bodies.iter().flat_map(|body| {
            let prefix = if self.bodies.len() > 1 { format!("{}:", body.name) } else { String::new() };
            body.curves.iter().map(move |curve| (format!("{prefix}{}", curve.angle), &curve.degrees[..]))
        })
    }

    /// The conventional model shares some names with the default one, so its rows say which it is.
    fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let (names, columns): (Vec<_>, Vec<_>) =
            self.columns().map(|(name, values)| (spreadsheet_text(&name), values)).unzip();
        let (mut table, model) = (table(out), (self.model != Model::default()).then(|| self.model.key().to_owned()));
        let header = ["time".to_owned()].into_iter().chain(names).chain(model.iter().map(|_| "model".to_owned()));
        table.write_record(header)?;
        for (frame, &time) in self.times.iter().enumerate() {
            let row = [seconds(time)].into_iter().chain(columns.iter().map(|column| cell(column[frame])));
            table.write_record(row.chain(model.clone()))?;
        }
        Ok(table.flush()?)
    }
}

/// A value to a hundredth, and nothing for a missing one.
pub(super) fn cell(value: f32) -> String {
    // Adding zero takes the sign off -0.
    if value.is_finite() { ((value * 100.0).round() / 100.0 + 0.0).to_string() } else { String::new() }
}
