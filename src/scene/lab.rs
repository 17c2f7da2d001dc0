//! What a lab recorded beside the markers: force plates, their forces, and events.

use glam::{Vec2, vec2};

use super::{Canvas, FAINT, LABEL_HEIGHT, Scene, axes, timeline};
use crate::analysis::gait::{EventKind, GaitEvent};
use crate::model::{Load, Plate};
use crate::viewer::{BodyId, Rect, Transport};

/// An adult's weight reaches about to the hips.
const METRES_A_NEWTON: f32 = 0.0012;

/// The plates of each take on show, with their loads in its frame.
fn loaded(scene: &Scene) -> Vec<(Option<Load>, Plate)> {
    let mut plates = Vec::new();
    for take in scene.viewer.takes.iter().filter(|take| !take.hidden) {
        let time = take.recording.times().get(take.nearest_frame(scene.viewer.clock.time));
        let Some((lab, &time)) = take.recording.lab.as_ref().zip(time) else { continue };
        let load_on = |plate: &Plate| plate.load(lab, lab.sample_at(time)?.0);
        plates.extend(lab.plates().into_iter().map(|plate| (load_on(&plate), plate)));
    }
    plates
}

pub fn plates(scene: &Scene, canvas: &mut Canvas) {
    for (load, plate) in loaded(scene) {
        let opacity = if load.is_some() { FAINT } else { FAINT / 2.0 };
        canvas.pane(scene.lens.polygon(&plate.corners), scene.palette.ink.faded(opacity));
    }
}

/// Over the pads and the shadows, each on a disc of its own, in the first corner of its plate that has room for it.
pub fn plate_numbers(scene: &Scene, canvas: &mut Canvas) {
    let mut taken: Vec<Rect> = axes::corner(scene).into_iter().collect();
    for (_, Plate { corners, number, .. }) in loaded(scene) {
        let inside = (0..4).filter_map(|corner| scene.lens.point(corners[corner].lerp(corners[(corner + 2) % 4], 0.2)));
        let is_free = |at: &Vec2| scene.free.contains(*at) && !taken.iter().any(|area| area.contains(*at));
        if let Some(at) = inside.map(|spot| spot.at).find(is_free) {
            scene.panel(Rect::centred(at, Vec2::splat(LABEL_HEIGHT)), LABEL_HEIGHT / 2.0, canvas);
            canvas.text_centred(at, scene.muted(10.0), &number.to_string());
            taken.push(Rect::centred(at, Vec2::splat(2.0 * LABEL_HEIGHT)));
        }
    }
}

/// An arrow from each centre of pressure.
pub fn forces(scene: &Scene, canvas: &mut Canvas) {
    for Load { force, centre, .. } in loaded(scene).into_iter().filter_map(|(load, _)| load) {
        let tip = centre + force * METRES_A_NEWTON * scene.viewer.metre();
        let Some([from, to]) = scene.lens.segment(centre, tip).map(|ends| ends.map(|spot| spot.at)) else { continue };
        let (head, colour) = ((to - from).clamp_length_max(12.0), scene.palette.ink.faded(0.9));
        canvas.line([from, to - head], 2.0, colour);
        canvas.polygon([to, to - head + 0.4 * head.perp(), to - head - 0.4 * head.perp()], colour);
        canvas.disc(from, 3.0, colour);
    }
}

/// A strike points down at the track from above, and a foot off up from below, in the colour of its side. Any other
/// event crosses the track.
pub fn events(scene: &Scene, canvas: &mut Canvas, bar: &Transport, y: f32) {
    let Some(take) = scene.viewer.takes.first() else { return };
    let Some(first) = take.recording.times().first() else { return };
    for event in &take.recording.events {
        let Some(x) = timeline::x_of(bar, event.time - first + take.span().start) else { continue };
        match GaitEvent::stored(event) {
            Some(GaitEvent { kind, side, .. }) => {
                let down = if kind == EventKind::Strike { -1.0 } else { 1.0 };
                let corners = [(0.0, 2.0), (-4.0, 9.0), (4.0, 9.0)].map(|(right, out)| vec2(x + right, y + out * down));
                canvas.polygon(corners, scene.colour(BodyId { take: 0, body: 0 }, side));
            }
            None => canvas.rect(Rect::centred(vec2(x, y), vec2(2.0, 14.0)), scene.palette.ink),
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
    fn a_plates_number_lies_over_pads_and_shadows_and_never_under_the_transport_bar() {
        let (mut viewer, mut seen) = (walk_at(0, None), 0);
        [Layer::Pads, Layer::Floor, Layer::Timeline]
            .into_iter()
            .for_each(|layer| _ = viewer.act(Action::Toggle(layer)));
        for frame in (0..200).step_by(4) {
            viewer.seek_frame(frame);
            let list = draw(&viewer);
            let is_pad = |shape: &Shape| matches!(shape, Shape::Polygon { colour, .. } if colour.0[3] == 32);
            let last_pad = list.shapes.iter().rposition(is_pad).unwrap();
            for (index, shape) in list.shapes.iter().enumerate() {
                if let Shape::Text { origin, text, .. } = shape
                    && text.parse::<u8>().is_ok()
                {
                    assert!(index > last_pad && origin.y < viewer.stage().y, "{text} at {frame}");
                    seen += 1;
                }
            }
        }
        assert!(seen > 20, "{seen}");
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
