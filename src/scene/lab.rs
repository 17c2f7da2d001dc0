//! What a lab recorded beside the markers: force plates, their forces, and events.

use glam::{Vec2, Vec3};

use super::{Canvas, Scene};
use crate::analysis::gait::{EventKind, GaitEvent};
use crate::model::{Lab, Load, Plate, Side};
use crate::viewer::{BodyId, Rect, Transport};

/// An adult's weight reaches about to the hips.
const METRES_A_NEWTON: f32 = 0.0012;

/// The plates of each take on show, with their loads in its frame.
fn loaded(scene: &Scene) -> Vec<(Plate, Option<Load>)> {
    let of_take = |lab: &Lab, time: f64| {
        let sample = lab.sample_at(time).map(|(sample, _)| sample);
        let with_load = |plate: Plate| (sample.and_then(|sample| plate.load(lab, sample)), plate);
        lab.plates().into_iter().map(with_load).map(|(load, plate)| (plate, load)).collect::<Vec<_>>()
    };
    let takes = scene.viewer.takes().iter().filter(|take| !take.hidden).filter_map(|take| {
        let time = take.recording.times().get(take.nearest_frame(scene.viewer.clock().time))?;
        Some(of_take(take.recording.lab.as_ref()?, *time))
    });
    takes.flatten().collect()
}

pub fn plates(scene: &Scene, canvas: &mut Canvas) {
    for (plate, load) in loaded(scene) {
        let (outline, ink) = (scene.lens.polygon(&plate.corners), scene.palette.ink);
        canvas.outline(&outline, 1.0, ink.faded(if load.is_some() { 0.6 } else { 0.3 }));
        canvas.polygon(outline, ink.faded(if load.is_some() { 0.13 } else { 0.05 }));
        let inside_corner = plate.corners[0].lerp(plate.corners[2], 0.16);
        if let Some(spot) = scene.lens.point(inside_corner) {
            canvas.text_centred(spot.at, scene.muted(10.0), &plate.number.to_string());
        }
    }
}

/// An arrow from each centre of pressure.
pub fn forces(scene: &Scene, canvas: &mut Canvas) {
    for Load { force, centre, .. } in loaded(scene).into_iter().filter_map(|(_, load)| load) {
        let tip: Vec3 = centre + force * METRES_A_NEWTON * scene.viewer.metre();
        let Some([from, to]) = scene.lens.segment(centre, tip).map(|ends| ends.map(|spot| spot.at)) else { continue };
        let (head, colour) = ((to - from).clamp_length_max(12.0), scene.palette.ink.faded(0.9));
        canvas.line([from, to - head], 2.0, colour);
        canvas.polygon(vec![to, to - head + 0.4 * head.perp(), to - head - 0.4 * head.perp()], colour);
        canvas.disc(from, 3.0, colour);
    }
}

/// A strike points down at the track from above, and a foot off up from below, in the colour of its side. Any other
/// event crosses the track.
pub fn events(scene: &Scene, canvas: &mut Canvas, bar: &Transport, y: f32) {
    let Some(take) = scene.viewer.takes().first() else { return };
    let Some(first) = take.recording.times().first() else { return };
    for event in &take.recording.events {
        let time = event.time - first + take.span().start;
        if !bar.shows(&(time..time)) {
            continue;
        }
        let (at, gait) = (Vec2::new(bar.x_of(time), y), GaitEvent::stored(event));
        let side = gait.map_or(Side::Centre, |event| event.side);
        let colour = scene.palette.body(scene.viewer, BodyId { take: 0, body: 0 }, side);
        match gait.map(|event| if event.kind == EventKind::Strike { -1.0 } else { 1.0 }) {
            Some(down) => {
                let corners = [(0.0, 2.0), (-4.0, 9.0), (4.0, 9.0)].map(|(x, y)| at + Vec2::new(x, y * down));
                canvas.polygon(corners.into(), colour);
            }
            None => canvas.rect(Rect::centred(at, Vec2::new(2.0, 14.0)), scene.palette.ink),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::read::{ReadOptions, read};
    use crate::scene::{Shape, draw};
    use crate::viewer::{Action, Bucket, Layer, Layers, ViewOptions, Viewer};

    fn walk_at(frame: usize, inspect: Option<&str>) -> Viewer {
        let take = read("walk", include_bytes!("../../data/walk-synthetic.c3d").into(), &ReadOptions::default());
        let (layers, inspect) = (Layers::NONE.with(&[Layer::Plates]), inspect.map(String::from));
        Viewer::new(vec![take.unwrap()], ViewOptions { layers, inspect, frame: Some(frame), ..Default::default() })
            .unwrap()
    }

    #[test]
    fn each_loaded_plate_has_an_arrow() {
        let is_arrowhead = |shape: &&Shape| matches!(shape, Shape::Polygon { corners, .. } if corners.len() == 3);
        let arrows = |frame| draw(&walk_at(frame, None)).shapes.iter().filter(is_arrowhead).count();
        assert_eq!([50, 110, 145].map(arrows), [0, 1, 2]);
    }

    #[test]
    fn a_signal_is_plotted_on_the_timelines_axis_in_place_of_a_joint() {
        let mut viewer = walk_at(0, Some("plate1.3"));
        let lanes = viewer.signal_lanes(&viewer.signal().unwrap(), &viewer.timeline());
        let loaded: Vec<&Bucket> = lanes[0].iter().flatten().filter(|bucket| bucket.low < -20.0).collect();
        // The foot is on the plate from 1.85 to 2.51 s, and the trial starts at 1 s.
        assert!((loaded[0].time - 0.85).abs() < 0.01 && (loaded[loaded.len() - 1].time - 1.51).abs() < 0.01);
        viewer.act(Action::PlotSignal(Some(0)));
        let angles = viewer.signal().unwrap();
        assert_eq!((&*angles.name, viewer.signal_lanes(&angles, &viewer.timeline()).len()), ("LKneeAngles", 3));
        viewer.act(Action::Inspect(None));
        assert!(viewer.signal().is_none());
    }
}
