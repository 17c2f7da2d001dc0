//! A take's worst moment as a line drawing. It weighs a twentieth of a picture, so every card can have one.

use glam::Vec3;
use maud::{Markup, html};

use crate::body::poses::mean;
use crate::error::Result;
use crate::model::{Recording, Report, Severity, Side, Space};
use crate::viewer::{Layers, ViewOptions, Viewer, is_local};

/// In CSS pixels.
const SIZE: [u32; 2] = [220, 260];

/// From where the player would show it, with the joints at fault ringed.
pub fn worst_moment(take: Recording, report: Report) -> Result<Markup> {
    let frame = report.worst_frame().unwrap_or(0);
    let options = ViewOptions {
        size: Some(SIZE),
        frame: Some(frame),
        track: true,
        layers: Layers::NONE,
        ..ViewOptions::default()
    };
    let viewer = Viewer::new(vec![take], options)?;
    let lens = viewer.lens();
    let place = |point: Option<Vec3>| Some(lens.point(point?)?.at.round());
    let line = |[from, to]: [Option<Vec3>; 2]| {
        place(from).zip(place(to)).map(|(a, b)| format!("M{} {}L{} {}", a.x, a.y, b.x, b.y))
    };
    let is_on_show = |frames: Option<std::ops::Range<usize>>| frames.is_none_or(|frames| frames.contains(&frame));
    let faults =
        report.findings.iter().filter(|one| one.severity > Severity::Note && is_local(one) && is_on_show(one.span()));
    let at_fault = faults.flat_map(|finding| finding.joints.iter().map(|&joint| (finding.body, joint)));
    let rings = at_fault.filter_map(|(body, joint)| place(viewer.takes[0].recording.bodies[body].point(frame, joint)));
    Ok(html! {
        figure {
            svg.pose viewBox={ "0 0 " (SIZE[0]) " " (SIZE[1]) } role="img" aria-label="The pose" {
                path.floor d=(String::from_iter(floor(&viewer).into_iter().filter_map(|ends| line(ends.map(Some))))) {}
                @for side in [Side::Centre, Side::Left, Side::Right] {
                    @let strokes = viewer.actors().flat_map(|actor| {
                        // A stroke of no length is a dot, which shows a joint that has no bone.
                        let dots = (0..actor.body.joint_count()).filter(move |&joint| !actor.body.skeleton.is_virtual(joint));
                        let bones = actor.body.skeleton.bones.iter().map(|bone| bone.ends).chain(dots.map(|joint| [joint; 2]));
                        let own = bones.filter(move |ends| ends.map(|joint| actor.joint(joint).side).into_iter().max() == Some(side));
                        own.filter_map(move |ends| line(ends.map(|joint| actor.point(joint))))
                    });
                    path class=(side.name()) d=(String::from_iter(strokes)) {}
                }
                @for at in rings { circle cx=(at.x) cy=(at.y) r="8" {} }
            }
            figcaption { "frame " (frame) }
        }
    })
}

/// A small grid under the bodies.
fn floor(viewer: &Viewer) -> Vec<[Vec3; 2]> {
    let middle = mean(viewer.actors().flat_map(|actor| actor.pose().present()).map(|(_, point)| point));
    let Some((middle, ground)) = middle.zip(viewer.floor).filter(|_| viewer.space() == Space::Solid) else {
        return Vec::new();
    };
    let cell = viewer.metre() / 4.0;
    let across = |[along, aside]: [Vec3; 2], step: i8| {
        [-2.0, 2.0].map(|end| ground.under(middle + (along * end + aside * f32::from(step)) * cell))
    };
    (-2..=2).flat_map(|step| [[Vec3::X, Vec3::Z], [Vec3::Z, Vec3::X]].map(|axes| across(axes, step))).collect()
}
