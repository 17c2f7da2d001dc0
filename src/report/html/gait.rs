//! One person's walking trials as a page to print and hand on.

use itertools::Itertools;
use maud::{Markup, html};

use crate::analysis::angles::Model;
use crate::analysis::gait::{Cycle, EventSource, FOOT_OFF, FORCE_NAMES, Gait, MEASURES, Sides, Spread, Stride};
use crate::analysis::words::{capitalised, count, joined, plain};
use crate::export::chart::{Chart, Series, legend};
use crate::model::Side;

/// Pixels. Three fill the width of a sheet of A4.
const CELL: [f64; 2] = [260.0, 176.0];
/// Metres a second squared.
const GRAVITY: f64 = 9.81;

/// `reference` are other people's trials, which give a band to compare with. `notes` are about files that were not used.
pub fn gait_page(trials: &[Gait], reference: &[Gait], notes: &[String]) -> String {
    let notes = Vec::from_iter(notes.iter().cloned().chain(trials.iter().flat_map(gait_warnings)));
    let content = html! {
        h1 { "Gait report" }
        p.totals { (plain(introduction(trials))) }
        section { h2 { "Time and distance" } (summary(trials, reference)) }
        (forces(trials, reference))
        @if !notes.is_empty() {
            h2 { "Warnings" }
            ul { @for note in &notes { li { (plain(note)) "." } } }
        }
        @for model in [Model::Conventional, Model::Geometric] { (angles(trials, reference, model)) }
        h2 { "Each stride" }
        (strides(trials))
        p.aside { (method(trials)) }
    };
    super::page("Gait report", include_str!("gait.css"), content)
}

/// The reasons to doubt a trial, and the strides that were left out of it, each with the file's name in front.
pub fn gait_warnings(trial: &Gait) -> impl Iterator<Item = String> {
    let own = trial.warnings.iter().cloned().chain(trial.left_out.iter().map(ToString::to_string));
    own.map(|note| format!("{}: {note}", trial.file))
}

fn all_strides(trials: &[Gait]) -> impl Iterator<Item = &Stride> + Clone {
    trials.iter().flat_map(|trial| &trial.strides)
}

fn introduction(trials: &[Gait]) -> String {
    let what = if let [trial] = trials { trial.file.clone() } else { count(trials.len(), "trial") };
    let belt =
        if all_strides(trials).any(|stride| stride.on_treadmill) { ", on a treadmill or on the spot" } else { "" };
    let mass = match trials.iter().filter_map(|trial| trial.mass_kg).dedup().collect_vec()[..] {
        [] => String::new(),
        [mass] => format!(" Body mass {mass} kg."),
        _ => " The trials state different body masses, so they may be of different people.".into(),
    };
    format!("{what}: {}{belt}.{mass}", by_side(all_strides(trials)))
}

fn summary(trials: &[Gait], reference: &[Gait]) -> Markup {
    html! { table {
        tr {
            th { "Mean ± SD" } th {} th { "Left" } th { "Right" } th { "Asymmetry" }
            @if !reference.is_empty() { th { "Reference (" (count(reference.len(), "trial")) ")" } }
        }
        @for (index, (measure, sides)) in MEASURES.iter().zip(Sides::of(all_strides(trials))).enumerate() { tr {
            td { (capitalised(measure.name)) } td.aside { (measure.unit) }
            td { (sides.left.text(measure.decimals)) } td { (sides.right.text(measure.decimals)) }
            td { (sides.asymmetry_text()) }
            @if !reference.is_empty() {
                td { (Spread::of(all_strides(reference).map(|stride| stride.values[index])).text(measure.decimals)) }
            }
        } }
    } }
}

fn angles(trials: &[Gait], reference: &[Gait], model: Model) -> Markup {
    let of_model = trials.iter().filter(|trial| trial.model == model).flat_map(|trial| &trial.strides);
    let movements = of_model.clone().flat_map(|stride| &stride.cycles.angles).map(|own| own.0).sorted().dedup();
    let charts = movements.map(|movement| {
        let cycle =
            |trial: &Gait, stride: &Stride| stride.cycles.angle(movement).filter(|_| trial.model == model).copied();
        chart([&capitalised(movement.name()), movement.positive(), "°"], trials, reference, cycle)
    });
    let has_reference = reference.iter().any(|trial| trial.model == model);
    charts_section(&format!("Joint angles: {}", model.title()), charts, of_model, has_reference)
}

fn forces(trials: &[Gait], reference: &[Gait]) -> Markup {
    let has_forces = |trial: &&Gait| trial.strides.iter().any(|stride| stride.cycles.forces.is_some());
    let by_weight = trials.iter().filter(has_forces).all(|trial| trial.mass_kg.is_some());
    // Newtons cannot be compared between people.
    let reference = if by_weight { reference } else { &[] };
    let charts = ["upwards", "propulsion", "inwards"].into_iter().enumerate().map(|(axis, positive)| {
        let cycle = |trial: &Gait, stride: &Stride| {
            let scale = if by_weight { 100.0 / (trial.mass_kg? * GRAVITY) } else { 1.0 };
            Some(stride.cycles.forces.as_ref()?[axis].map(|newtons| newtons * scale as f32))
        };
        chart([&capitalised(FORCE_NAMES[axis]), positive, ""], trials, reference, cycle)
    });
    let with_forces = all_strides(trials).filter(|stride| stride.cycles.forces.is_some());
    let unit = if by_weight { "% of body weight" } else { "newtons" };
    let has_reference = reference.iter().any(|trial| has_forces(&trial));
    charts_section(&format!("Ground reaction force, in {unit}"), charts, with_forces, has_reference)
}

/// As in `2 left and 3 right strides`.
fn by_side<'a>(strides: impl Iterator<Item = &'a Stride> + Clone) -> String {
    let [left, right] = Side::BOTH.map(|side| strides.clone().filter(|stride| stride.side == side).count());
    format!("{left} left and {}", count(right, "right stride"))
}

fn charts_section<'a>(
    heading: &str,
    charts: impl Iterator<Item = Markup>,
    strides: impl Iterator<Item = &'a Stride> + Clone,
    has_reference: bool,
) -> Markup {
    html! { @if strides.clone().next().is_some() { section {
        h2 { (heading) svg width="160" height="16" { (legend()) } }
        p.aside {
            "Mean and one SD of " (by_side(strides)) ", from foot strike to foot strike. An upright line marks foot off."
            @if has_reference { " The grey band is the reference trials' mean ± one SD." }
        }
        div.charts { @for chart in charts { svg viewBox={ "0 0 " (CELL[0]) " " (CELL[1]) } { (chart) } } }
    } } }
}

fn chart(
    [title, positive, unit]: [&str; 3],
    trials: &[Gait],
    reference: &[Gait],
    cycle: impl Fn(&Gait, &Stride) -> Option<Cycle>,
) -> Markup {
    // Each cycle with its foot off.
    let cycles = |trials: &[Gait], side: Option<Side>| -> Vec<(Cycle, f64)> {
        let strides = trials.iter().flat_map(|trial| trial.strides.iter().map(move |stride| (trial, stride)));
        let own = strides.filter(|(_, stride)| side.is_none_or(|side| stride.side == side));
        own.filter_map(|(trial, stride)| Some((cycle(trial, stride)?, stride.values[FOOT_OFF]))).collect()
    };
    let (mut series, mut marks) = (Vec::new(), Vec::new());
    for (trials, side) in [(reference, None), (trials, Some(Side::Left)), (trials, Some(Side::Right))] {
        let cycles = cycles(trials, side);
        let at = |percent: usize| Spread::of(cycles.iter().map(|(cycle, _)| cycle[percent].into()));
        let (values, spread) = (0..=100).map(at).map(|own| (own.mean as f32, own.sd as f32)).unzip();
        series.push(Series { side, values, spread });
        marks.extend(side.zip(Some(Spread::of(cycles.iter().map(|own| own.1)).mean).filter(|off| off.is_finite())));
    }
    let x: Vec<f64> = (0..=100).map(f64::from).collect();
    Chart { title, positive, x: &x, units: ["%", unit], series, marks }.draw(CELL)
}

fn strides(trials: &[Gait]) -> Markup {
    html! { table.strides {
        thead { tr {
            th { "Side" } th { "Start" br; "s" }
            @for measure in &MEASURES { th { (capitalised(measure.name)) br; (measure.unit) } }
        } }
        @for trial in trials { tbody {
            tr { th colspan=(MEASURES.len() + 2) { (plain(&trial.file)) } }
            @for stride in &trial.strides {
                tr { td { (stride.side.name()) } td { (format!("{:.2}", stride.start_s)) } @for text in stride.texts() { td { (text) } } }
            }
        } }
    } }
}

fn method(trials: &[Gait]) -> String {
    let sources = trials.iter().flat_map(|trial| &trial.events).map(|event| event.source).sorted().dedup();
    let sources = joined(&sources.map(EventSource::description).map(String::from).collect_vec(), "and");
    let points = joined(&trials.iter().map(|trial| trial.measured_at.to_owned()).sorted().dedup().collect_vec(), "or");
    format!(
        "Events come from {sources}. Lengths are measured at the {points} at foot strike. Asymmetry is left minus \
         right, in percent of their mean. Made by skelplay {}.",
        env!("CARGO_PKG_VERSION")
    )
}
