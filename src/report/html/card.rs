//! One file's part of the page.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use super::chart::chart;
use crate::analysis::words::plain;
use crate::error::Result;
use crate::export::Raster;
use crate::model::{Recording, Report};
use crate::report::{FileReport, Standing, TakeReport};
use crate::scene;
use crate::viewer::{Layer, Layers, ViewOptions, Viewer};

/// In pixels. A larger picture would make the page too heavy to send.
const PICTURE_SIZE: [u32; 2] = [280, 320];

pub fn text(file: &FileReport) -> Markup {
    let verdict = Standing::of(file).name();
    html! {
        h3 { span class={ "badge " (verdict) } { (verdict) } " " (plain(file.name())) }
        @match file {
            FileReport::Checked(take) => (details(take)),
            FileReport::Unreadable { error, .. } => { @for line in error.lines() { p { (plain(line)) } } }
        }
    }
}

fn details(take: &TakeReport) -> Markup {
    let reading = take.warnings.first().map(|warning| format!("While reading: {warning}"));
    html! {
        @for reason in &take.reasons { p { (plain(reason)) } }
        p.aside { (take.figures_in_words()) }
        (chart(take))
        table.findings {
            @for finding in take.worst_findings() {
                tr {
                    td class=(finding.severity.name()) { (finding.severity.name()) }
                    td { (finding.place()) }
                    td { (plain(&finding.message)) }
                    td.fix { (plain(finding.fix_in_words())) }
                }
            }
        }
        @for advice in take.advice() { p { (advice) } }
        @for aside in [take.unlisted_in_words(), reading, take.skipped_in_words()].iter().flatten() {
            p.aside { (plain(aside)) }
        }
        @for (purpose, command) in take.commands() { p.command { span.aside { (purpose) } code { (plain(command)) } } }
    }
}

/// The worst moment as the player shows it, with the joints at fault ringed.
pub fn picture(take: Recording, report: Report) -> Result<Markup> {
    let frame = report.worst_frame().unwrap_or(0);
    let layers = Layers::NONE.with(&[Layer::Floor]);
    let options = ViewOptions { size: PICTURE_SIZE, frame: Some(frame), track: true, layers, ..ViewOptions::default() };
    let mut viewer = Viewer::new(vec![take], options)?;
    viewer.set_report(0, report);
    let mut png = Vec::new();
    Raster::of(&scene::draw(&viewer)).write_png(&mut png)?;
    let [width, height] = PICTURE_SIZE;
    Ok(html! {
        figure {
            img width=(width) height=(height) alt="The pose" src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) };
            figcaption { "frame " (frame) }
        }
    })
}
