//! The HUD in characters. Its words are the viewer's.

use super::cells::{Row, fit, text_width, tight};
use crate::model::Side;
use crate::scene::{Colour, Palette};
use crate::viewer::{BodyId, Layer, Viewer};

/// Findings of the frame on show that are spelled out. More would cover the figure.
const MOST_FINDINGS: usize = 2;

/// Writes over the first rows, if the HUD is on.
pub fn draw(viewer: &Viewer, palette: &Palette, rows: &mut [Row]) {
    if !viewer.layers.has(Layer::Hud) || viewer.takes.is_empty() {
        return;
    }
    for (row, (text, colour)) in rows.iter_mut().zip(lines(viewer, palette)) {
        row.write(1, &fit(&tight(&text), row.width().saturating_sub(2)), colour);
    }
    if let Some(row) = rows.first_mut() {
        badges(viewer, palette, row);
    }
}

fn lines(viewer: &Viewer, palette: &Palette) -> Vec<(String, Colour)> {
    let title = viewer.lead().map_or("", |take| take.title());
    let mut lines = vec![(title.to_owned(), palette.ink)];
    lines.extend([viewer.reading_text(), viewer.camera_text()].map(|text| (text, palette.muted)));
    if viewer.takes.len() > 1 {
        let colour = |take| palette.body(viewer, BodyId { take, body: 0 }, Side::Centre);
        lines.extend((0..viewer.takes.len()).map(|take| (format!("● {}", viewer.legend_text(take)), colour(take))));
    }
    lines.extend(viewer.doubt_texts().into_iter().map(|doubt| (doubt, palette.warning)));
    lines.extend(viewer.remarks().take(1).map(|(text, severity)| (text, palette.severity(severity))));
    let findings = viewer.current_marks().into_iter().take(MOST_FINDINGS).map(|mark| mark.finding);
    lines.extend(findings.map(|finding| (finding.message.clone(), palette.severity(finding.severity))));
    lines.extend(viewer.actors().next().is_none().then(|| ("No joints in this frame".to_owned(), palette.muted)));
    lines.retain(|(text, _)| !text.is_empty());
    lines
}

/// From the right: whether frames are still arriving, and the verdict.
fn badges(viewer: &Viewer, palette: &Palette, row: &mut Row) {
    let arrival_colour = if viewer.clock.at_live_edge { palette.error } else { palette.muted };
    let arrival = viewer.arrival_text().map(|text| (text.to_owned(), arrival_colour));
    let verdict = viewer.verdict_text().map(|(verdict, text)| (text, palette.verdict(verdict)));
    let mut left = row.width();
    for (text, colour) in arrival.into_iter().chain(verdict) {
        let text = format!(" ● {} ", tight(&text));
        left = left.saturating_sub(text_width(&text));
        row.write(left, &text, colour);
    }
}
