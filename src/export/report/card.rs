//! One file's part of the page.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::analysis::check::{Standing, summary};
use crate::analysis::words;
use crate::error::{Error, Result};
use crate::export::Raster;
use crate::model::{Finding, Recording, Report, Severity, Verdict};
use crate::scene;
use crate::viewer::{Layer, Layers, ViewOptions, Viewer};

/// In pixels. A larger picture would make the page of a large data set too heavy to open.
const PICTURE_SIZE: [u32; 2] = [280, 320];
/// The strip has this many places, so that thousands of findings weigh no more than a few hundred.
const STRIP_PLACES: usize = 300;

pub fn checked(take: Recording, report: Report, command: Option<&str>) -> Result<String> {
    let mut parts = vec![heading(Standing::of(&report), &take.name)];
    parts.extend(report.reasons.iter().map(|reason| paragraph("reason", reason)));
    parts.push(paragraph("aside", &summary::figures(&take, &report)));
    let is_flawed = report.verdict != Verdict::Ok;
    if is_flawed {
        parts.push(strip(&take, &report));
        parts.push(format!("<table>{}</table>", summary::worst(&report).iter().map(row).collect::<String>()));
        parts.extend(summary::rest(&report).map(|rest| paragraph("aside", &rest)));
    }
    parts.extend(take.warnings.first().map(|warning| paragraph("aside", &format!("While reading: {warning}"))));
    parts.extend(summary::skipped(&report).map(|skipped| paragraph("aside", &skipped)));
    parts.extend(command.map(|command| format!("<code>{}</code>", escaped(command))));
    let picture = if is_flawed { picture(take, report)? } else { String::new() };
    Ok(format!("<section><div>\n{}\n</div>{picture}</section>\n", parts.join("\n")))
}

pub fn unreadable(name: &str, error: &Error) -> String {
    let lines: String = error.to_string().lines().map(|line| paragraph("reason", line)).collect();
    format!("<section><div>\n{}\n{lines}\n</div></section>\n", heading(Standing::UNREADABLE, name))
}

fn heading(standing: Standing, name: &str) -> String {
    format!("<h2><span class=\"badge {verdict}\">{verdict}</span> {}</h2>", escaped(name), verdict = standing.name())
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>", escaped(text))
}

fn row(finding: &Finding) -> String {
    let (severity, place, message) = (finding.severity.name(), summary::place(finding), escaped(&finding.message));
    format!("<tr><td class=\"{severity}\">{severity}</td><td>{place}</td><td>{message}</td></tr>")
}

/// The take from left to right, coloured by the worst finding at each place. Those about the whole take underline it.
fn strip(take: &Recording, report: &Report) -> String {
    let place_of = |frame: usize| (take.elapsed()[frame] / take.duration() * STRIP_PLACES as f64) as usize;
    let mut worst: [Option<&Finding>; STRIP_PLACES] = [None; _];
    for finding in &report.findings {
        let Some(frames) = &finding.frames else { continue };
        for place in worst.iter_mut().take(place_of(*frames.end()) + 1).skip(place_of(*frames.start())) {
            place.get_or_insert(finding);
        }
    }
    let (mut marks, mut left) = (String::new(), 0);
    for run in worst.chunk_by(|a, b| a == b) {
        marks.extend(run[0].map(|finding| mark(finding, left, run.len(), 0)));
        left += run.len();
    }
    let throughout =
        report.findings.iter().find(|finding| finding.frames.is_none() && finding.severity > Severity::Note);
    marks.extend(throughout.map(|finding| mark(finding, 0, STRIP_PLACES, 4)));
    let svg = format!("<svg viewBox=\"0 0 {STRIP_PLACES} 5\" preserveAspectRatio=\"none\">{marks}</svg>");
    format!("<div class=\"strip\">0 s {svg} {}</div>", words::seconds(take.duration()))
}

fn mark(finding: &Finding, left: usize, width: usize, top: usize) -> String {
    let (severity, place, message) = (finding.severity.name(), summary::place(finding), escaped(&finding.message));
    let shape = format!("x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"5\"");
    format!("<rect class=\"{severity}\" {shape}><title>{place}: {message}</title></rect>")
}

/// The worst moment as the player shows it, with the joints at fault ringed.
fn picture(take: Recording, report: Report) -> Result<String> {
    let frame = report.worst_frame().unwrap_or(0);
    let layers = Layers::NONE.with(&[Layer::Floor]);
    let options = ViewOptions { size: PICTURE_SIZE, frame: Some(frame), track: true, layers, ..ViewOptions::default() };
    let mut viewer = Viewer::new(vec![take], options)?;
    viewer.set_report(0, report);
    let mut png = Vec::new();
    Raster::of(&scene::draw(&viewer)).write_png(&mut png)?;
    let ([width, height], data) = (PICTURE_SIZE, BASE64_STANDARD.encode(png));
    let image =
        format!("<img width=\"{width}\" height=\"{height}\" alt=\"The pose\" src=\"data:image/png;base64,{data}\">");
    Ok(format!("<figure>{image}<figcaption>frame {frame}</figcaption></figure>"))
}

/// Text from a file, as text in a page.
fn escaped(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            _ if character.is_control() => html.extend(character.escape_default()),
            _ => html.push(character),
        }
    }
    html
}
