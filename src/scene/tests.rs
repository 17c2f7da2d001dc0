//! Behaviour of whole frames.

use clap::ValueEnum;
use glam::{Vec2, Vec3};
use proptest::prelude::*;

use super::{Colour, DrawList, Palette, Shape, draw};
use crate::body::Anatomy;
use crate::demo;
use crate::model::{Basis, Body, Bone, Decision, Joint, Recording, RestJoint, Severity, Side, Topic, Unit, Up};
use crate::viewer::testing::*;
use crate::viewer::{Action, Layer, Layers, Rect, RepairPreview, Theme, ViewOptions, Viewer};

fn showing(layers: &[Layer], recording: Recording) -> Viewer {
    Viewer::new(vec![recording], ViewOptions { layers: Layers::NONE.with(layers), ..ViewOptions::default() }).unwrap()
}

/// But for the character, which is slow to pose in a build for tests.
fn with_everything(recordings: Vec<Recording>) -> Viewer {
    let layers = Layers::NONE.with(Layer::value_variants()).without(&[Layer::Solid]);
    let options = ViewOptions { layers, room: Some(closed_room()), inspect: Some("Head".into()), ..Default::default() };
    let mut viewer = Viewer::new(recordings, options).unwrap();
    viewer.set_report(0, spikes(5, [0, 100]));
    viewer
}

fn points_of(shape: &Shape) -> Vec<Vec2> {
    match shape {
        Shape::Line { ends, widths, .. } => vec![ends[0], ends[1], Vec2::from(*widths)],
        Shape::Disc { centre, radius, .. } => vec![*centre, Vec2::splat(*radius)],
        Shape::Polygon { corners, .. } => corners.clone(),
        Shape::Image { corners, .. } => corners.to_vec(),
        Shape::Mesh(_) => Vec::new(),
        Shape::Text { origin, .. } => vec![*origin],
    }
}

/// Each line of text, with the box that its capitals fill.
fn texts(list: &DrawList) -> Vec<(&str, Rect)> {
    let boxed = list.shapes.iter().filter_map(|shape| {
        let Shape::Text { origin, size, text, .. } = shape else { return None };
        let extent = Vec2::new(crate::text::width(text, *size), 0.73 * size);
        Some((text.as_str(), Rect::new(*origin - Vec2::Y * extent.y, extent)))
    });
    boxed.collect()
}

fn brightness(Colour([red, green, blue, _]): Colour) -> u32 {
    u32::from(red) + u32::from(green) + u32::from(blue)
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.min.cmplt(b.max).all() && b.min.cmplt(a.max).all()
}

fn figure_area(viewer: &Viewer) -> Rect {
    Rect::around(viewer.lens().joints(viewer.actors().next().unwrap().pose()).map(|(_, spot)| spot.at)).unwrap()
}

fn says(viewer: &Viewer, words: &str) -> bool {
    texts(&draw(viewer)).iter().map(|(text, _)| *text).collect::<Vec<_>>().join(" ").contains(words)
}

/// The index of the last shape that has a point at `place`.
fn last_at(list: &DrawList, place: Vec2) -> Option<usize> {
    list.shapes.iter().rposition(|shape| points_of(shape).iter().any(|point| point.distance(place) < 0.01))
}

#[track_caller]
fn assert_paintable(list: &DrawList) {
    let bounds = Rect::new(Vec2::ZERO, list.size).grown(100.0);
    for shape in &list.shapes {
        assert!(points_of(shape).into_iter().all(|point| bounds.contains(point)), "{shape:?}");
    }
}

#[test]
fn a_missing_joint_takes_its_bones_with_it() {
    let whole = showing(&[], demo::recording());
    let (knee, place) = (joint_named(&whole, "KneeLeft"), place_of(&whole, "KneeLeft"));
    let lines = |list: &DrawList| list.shapes.iter().filter(|shape| matches!(shape, Shape::Line { .. })).count();
    let (before, after) = (draw(&whole), draw(&showing(&[], demo_with(|body| body.set(0, knee, None)))));
    assert!(last_at(&before, place).is_some() && last_at(&after, place).is_none());
    assert_eq!(lines(&before) - lines(&after), 2 * 2, "two bones, each a shade and a light");
}

#[test]
fn the_nearer_side_is_drawn_over_the_further() {
    let mut viewer = showing(&[], demo::recording());
    let front = viewer.camera.yaw - 28.0;
    for (turn, near, far) in [(80.0, "KneeLeft", "KneeRight"), (-80.0, "KneeRight", "KneeLeft")] {
        viewer.camera.aim(front + turn, 0.0);
        let [near, far] = [near, far].map(|name| last_at(&draw(&viewer), place_of(&viewer, name)).unwrap());
        assert!(near > far);
    }
}

#[test]
fn pads_are_faint_and_under_the_figure_and_never_overlap() {
    let mut viewer = showing(&[Layer::Pads], demo::recording());
    viewer.camera.parallel = true;
    viewer.camera.aim(0.0, 90.0);
    for frame in (0..360).step_by(7) {
        viewer.seek_frame(frame);
        let (list, feet) = (draw(&viewer), ["FootLeft", "FootRight"].map(|name| place_of(&viewer, name)));
        let pads = list.shapes.iter().enumerate().filter(|(_, shape)| matches!(shape, Shape::Polygon { .. }));
        assert_eq!(pads.clone().count(), 2);
        for ((index, pad), [own, other]) in pads.zip([feet, [feet[1], feet[0]]]) {
            assert!(matches!(pad, Shape::Polygon { colour, .. } if colour.0[3] < 64));
            assert!(points_of(pad).iter().all(|corner| corner.distance(own) < corner.distance(other)));
            assert!(last_at(&list, own) > Some(index));
        }
    }
}

#[test]
fn a_shadow_is_darker_than_the_floor_in_both_themes() {
    for palette in [Theme::Dark, Theme::Light].map(Palette::of) {
        assert!(brightness(palette.shadow) + 60 < brightness(palette.ground));
    }
}

#[test]
fn a_rigs_root_on_the_floor_is_neither_drawn_nor_framed() {
    let mut rigged = demo::recording();
    let body = &mut rigged.bodies[0];
    let (anatomy, root) = (Anatomy::of(&body.skeleton), body.joint_count());
    let parents: Vec<_> = (0..root).map(|joint| anatomy.parent(joint).or(Some(root))).chain([None]).collect();
    let mut skeleton = (*body.skeleton).clone();
    skeleton.joints.push(Joint { name: "Root".into(), side: Side::Centre, role: None });
    skeleton.bones.push(Bone { ends: [root, 0], rigid: true });
    skeleton.rest_pose = parents.into_iter().map(|parent| RestJoint { parent, offset: Vec3::Y }).collect();
    let mut rooted = Body::new(&body.name, skeleton.into(), body.size);
    for frame in body.frames() {
        rooted.set_pose(frame, &[body.pose(frame).points(), &[Vec3::X * 2.0]].concat(), &[]);
    }
    *body = rooted;
    let [plain, rigged] = [demo::recording(), rigged]
        .map(|take| draw(&showing(&[], take)).shapes.iter().map(points_of).collect::<Vec<_>>());
    assert!(plain == rigged);
}

#[test]
fn a_sentence_points_at_the_joint_that_it_names_and_keeps_off_the_figure() {
    for (named, other, width) in
        [("KneeRight", "HandLeft", 1080), ("HandLeft", "KneeRight", 1080), ("Head", "FootLeft", 560)]
    {
        let (mut viewer, mut report) = (demo_viewer(), spikes(0, [0]));
        report.findings[0].joints = [other, named].map(|name| joint_named(&viewer, name)).into();
        report.findings[0].message = format!("{named} jumps 30 cm for one frame (also {other})");
        viewer.set_report(0, report);
        viewer.resize(width, 600);
        let (list, leader) = (draw(&viewer), Palette::of(Theme::Dark).warning.faded(0.7));
        let start = list.shapes.iter().find(|shape| matches!(shape, Shape::Line { colour, .. } if *colour == leader));
        assert!(points_of(start.unwrap())[0].distance(place_of(&viewer, named)) < 15.0, "{named}");
        assert!(texts(&list).iter().all(|(_, area)| !overlap(*area, figure_area(&viewer))), "{named}");
    }
}

#[test]
fn the_inspectors_card_keeps_off_the_figure_in_a_narrow_picture() {
    let options = ViewOptions { inspect: Some("KneeLeft".into()), size: Some([560, 560]), ..Default::default() };
    let mut viewer = Viewer::new(vec![demo::recording()], options).unwrap();
    for frame in (0..360).step_by(9) {
        viewer.seek_frame(frame);
        assert!(figure_area(&viewer).min.x > viewer.side_column(), "{frame}");
    }
}

#[test]
fn a_repair_on_preview_shows_the_recorded_pose_and_marks_the_joint() {
    let knee = joint_named(&demo_viewer(), "KneeLeft");
    let mut viewer = viewer_of(vec![demo_with(|body| body.set(0, knee, body.point(0, knee).map(|at| at + 0.3)))]);
    let recorded = place_of(&viewer, "KneeLeft");
    viewer.preview_repair(0, Some(RepairPreview { recording: demo::recording(), points: [[0, 0, knee]].into() }));
    let (list, repaired) = (draw(&viewer), place_of(&viewer, "KneeLeft"));
    let is_beside_knee = |at: &Vec2| at.y == repaired.y && (25.0..120.0).contains(&(at.x - repaired.x));
    assert!(list.shapes.iter().flat_map(points_of).any(|at| is_beside_knee(&at)));
    let ghost = viewer.lens().point(viewer.takes[0].unrepaired().bodies[0].point(0, knee).unwrap()).unwrap().at;
    assert!(ghost.distance(recorded) < 5.0 && last_at(&list, ghost).is_some() && says(&viewer, "as recorded"));
}

#[test]
fn a_zoomed_timeline_leaves_out_what_lies_beyond_its_ends() {
    let mut viewer = showing(&[Layer::Timeline], demo::recording());
    viewer.seek_frame(150);
    viewer.act(Action::SetRange([10, 340]));
    viewer.act(Action::ZoomTimeline(6.0));
    let unmarked = draw(&viewer);
    viewer.set_report(0, spikes(5, [3, 350]));
    assert_eq!(draw(&viewer), unmarked);
    let is_bracket = |shape: &Shape| matches!(shape, Shape::Polygon { colour, .. } if brightness(*colour) > 700 && colour.0[3] == 255);
    let brackets = |list: &DrawList| list.shapes.iter().filter(|shape| is_bracket(shape)).count();
    viewer.act(Action::WholeTimeline);
    assert_eq!(brackets(&draw(&viewer)) - brackets(&unmarked), 2 * 3, "two brackets of three strokes");
}

#[test]
fn the_hud_tells_the_files_axes_from_those_on_the_screen() {
    let mut recording = demo::recording();
    assert!(!says(&viewer_of(vec![recording.clone()]), "file:"));
    (recording.reading.up, recording.reading.unit) = (Up::Z, Unit::Millimetres);
    assert!(says(&viewer_of(vec![recording]), "file: +z up, mm  ·  shown: +y up, m"));
}

#[test]
fn a_guessed_joint_is_fainter() {
    let with_confidence = |confidence: f32| {
        let recording = demo_with(|body| {
            let points: Vec<Vec3> = body.pose(0).present().map(|(_, point)| point).collect();
            body.set_pose(0, &points, &[confidence; 25]);
        });
        let Some(Shape::Disc { colour, .. }) = draw(&showing(&[], recording)).shapes.pop() else { panic!() };
        brightness(colour)
    };
    assert!(with_confidence(0.5) + 100 < with_confidence(1.0));
}

#[test]
fn a_trail_is_as_long_as_a_second_of_travel_at_any_rate() {
    for (fps, speed) in [(30.0, 0.5), (30.0, 1.0), (240.0, 1.0)] {
        let demo = demo::recording();
        let mut recording = demo.emptied();
        recording.reading.fps = fps;
        for time in (0..3 * fps as usize).map(|frame| frame as f64 / fps) {
            let frame = recording.push_frame(time);
            let pose = demo.bodies[0].pose(0).present();
            pose.for_each(|(joint, at)| {
                recording.bodies[0].set(frame, joint, Some(at + Vec3::X * speed * time as f32))
            });
        }
        let mut viewer = showing(&[Layer::Trails], recording);
        viewer.camera.parallel = true;
        viewer.camera.aim(0.0, 0.0);
        viewer.seek(2.0);
        let head = place_of(&viewer, "Head");
        let points: Vec<Vec2> = draw(&viewer).shapes.iter().flat_map(points_of).collect();
        let tail = points.iter().filter(|point| (point.y - head.y).abs() < 0.01).map(|point| point.x).reduce(f32::min);
        assert!(((head.x - tail.unwrap()) / viewer.lens().scale() / speed - 1.0).abs() < 0.05);
    }
}

#[test]
fn names_do_not_pile_on_each_other_from_any_side() {
    let mut viewer = showing(&[Layer::Names], demo::recording());
    for yaw in (0..360).step_by(30) {
        viewer.camera.aim(yaw as f32, 10.0);
        let list = draw(&viewer);
        let names = texts(&list);
        assert_eq!(names.len(), 25, "at {yaw}");
        assert!(names.iter().all(|a| names.iter().all(|b| a == b || !overlap(a.1, b.1))));
    }
}

#[test]
fn the_letters_of_the_axes_keep_off_the_arms_and_each_other_from_any_side() {
    let mut viewer = showing(&[Layer::Axes], demo::recording());
    for (yaw, pitch) in itertools::iproduct!((0..360).step_by(7), [-20.0, 0.0, 13.0, 50.0]) {
        viewer.camera.aim(yaw as f32, pitch);
        let list = draw(&viewer);
        let (letters, corner) = (texts(&list), Rect::new(Vec2::new(0.0, 600.0), Vec2::splat(120.0)));
        let arms = list.shapes[list.backdrop..].iter().map(points_of).filter(|points| points.len() == 3);
        let arms: Vec<_> = arms.filter(|points| corner.contains(points[0])).collect();
        assert_eq!(letters.len(), arms.iter().filter(|arm| arm[0].distance(arm[1]) > 4.0).count(), "{yaw} {pitch}");
        for (letter, area) in &letters {
            let is_crossed = arms.iter().any(|arm| super::clip::segment([arm[0], arm[1]], area.grown(1.5)).is_some());
            let is_covered = letters.iter().any(|other| other.0 != *letter && overlap(other.1, *area));
            assert!(!is_crossed && !is_covered, "{letter} at {yaw} {pitch}");
        }
    }
}

#[test]
fn no_text_overlaps_or_leaves_the_picture_at_any_size() {
    let mut long_named = demo::recording();
    long_named.name = "a very long name ".repeat(20);
    let mut viewer = with_everything(vec![long_named, demo::recording()]);
    viewer.set_report(1, spikes(3, [7]));
    viewer.act(Action::Toggle(Layer::Names));
    viewer.camera.parallel = true;
    for width in [60, 150, 240, 320, 480, 640, 1080] {
        for height in [40, 130, 200, 300, 400, 480, 720] {
            viewer.resize(width, height);
            let list = draw(&viewer);
            let (all, picture) = (texts(&list), Rect::new(Vec2::ZERO, list.size));
            for (index, (text, area)) in all.iter().enumerate() {
                let clash = all[..index].iter().find(|other| overlap(other.1, *area));
                assert_eq!(clash, None, "{text} at {width}x{height}");
                assert!(picture.contains(area.min) && picture.contains(area.max), "{text} at {width}x{height}");
            }
        }
    }
}

#[test]
fn a_finding_is_spelled_out_only_during_its_frames() {
    let mut viewer = demo_viewer();
    viewer.set_report(0, spikes(5, [41]));
    let shown = [40, 41, 42].map(|frame| {
        viewer.seek_frame(frame);
        says(&viewer, "spike at 41")
    });
    assert_eq!(shown, [false, true, false]);
    assert!(says(&viewer, "warn"));
}

#[test]
fn an_unsure_reading_gets_a_banner_with_the_flag_that_settles_it() {
    let mut recording = demo::recording();
    assert!(!says(&viewer_of(vec![recording.clone()]), "Unsure"));
    recording.reading.decisions.push(Decision::new(Topic::Up, "+z", Basis::Unsure, ""));
    assert!(says(&viewer_of(vec![recording]), "--up"));
}

#[test]
fn an_overlay_of_pixels_on_metres_suggests_aligning() {
    let mut unitless = demo::recording();
    assert!(!says(&viewer_of(vec![demo::recording(), unitless.clone()]), "--align"));
    unitless.reading.unit = Unit::None;
    assert!(says(&viewer_of(vec![demo::recording(), unitless]), "--align"));
}

#[test]
fn a_mere_note_is_spelled_out_only_in_a_pause() {
    let (mut viewer, mut report) = (demo_viewer(), spikes(5, [0]));
    report.findings[0].severity = Severity::Note;
    viewer.set_report(0, report);
    assert!(says(&viewer, "1 note") && !says(&viewer, "spike at 0"));
    viewer.act(Action::TogglePause);
    assert!(says(&viewer, "spike at 0"));
}

#[test]
fn among_several_takes_a_finding_names_its_own_and_is_hidden_with_it() {
    let mut second = demo::recording();
    second.name = "b.csv".into();
    let (mut viewer, mut report) = (viewer_of(vec![demo::recording(), second]), spikes(5, [0, 1]));
    report.findings[1].frames = None;
    viewer.set_report(0, spikes(5, []));
    viewer.set_report(1, report);
    assert!(says(&viewer, "b.csv: spike at 0") && says(&viewer, "b.csv: spike at 1") && says(&viewer, "2 warnings"));
    viewer.act(Action::ToggleHidden(1));
    assert!(says(&viewer, "hidden: b.csv") && !says(&viewer, "spike at") && !says(&viewer, "2 warnings"));
}

#[test]
fn a_small_picture_still_names_the_selected_joint() {
    let mut viewer = with_everything(vec![demo::recording()]);
    viewer.act(Action::Toggle(Layer::Names));
    for (width, height, has_all_numbers) in [(720, 480, true), (540, 360, false), (320, 240, false)] {
        viewer.resize(width, height);
        assert_eq!([says(&viewer, "Head"), says(&viewer, "confidence")], [true, has_all_numbers], "{width}");
    }
}

#[test]
fn no_wall_stands_between_the_orbit_camera_and_the_figure() {
    let options =
        ViewOptions { room: Some(closed_room()), layers: Layers::NONE.with(&[Layer::Room]), ..Default::default() };
    let mut viewer = Viewer::new(vec![demo::recording()], options).unwrap();
    viewer.camera.parallel = true;
    viewer.camera.aim(0.0, 45.0);
    // From here the near wall would cover the feet, and the far one is above them.
    let (feet, list) = (place_of(&viewer, "FootLeft"), draw(&viewer));
    let walls = list.shapes[..list.backdrop].iter().map(points_of).filter(|corners| corners[0].x != 0.0);
    let mut heights = walls.filter(|corners| corners.iter().all(|at| (at.x - feet.x).abs() < 200.0)).flatten();
    assert!(heights.clone().any(|corner| corner.y < feet.y));
    assert!(heights.all(|corner| (corner.y - feet.y).abs() > 150.0));
}

#[test]
fn a_long_take_has_no_more_shapes_than_its_plot_and_paths_allow() {
    let (mut long, short) = (demo::recording(), demo::recording());
    (0..99).for_each(|_| long.append(&short));
    let [short, long] = [short, long].map(|take| draw(&with_everything(vec![take])).shapes.len());
    assert!(long < short + 1200, "{short} {long}");
}

#[test]
fn takes_with_next_to_nothing_in_them_are_drawn() {
    let mut one_frame = demo::recording();
    one_frame.keep(0..1);
    let all_missing = demo_with(|body| body.map_points(|_| Vec3::NAN));
    let all_at_one_point = demo_with(|body| body.map_points(|_| Vec3::ONE));
    let huge = demo_with(|body| body.map_points(|point| point * 1e30));
    assert!(says(&viewer_of(vec![all_missing.clone()]), "No joints"));
    for recording in [one_frame, all_missing, all_at_one_point, huge] {
        assert_paintable(&draw(&showing(&[Layer::Solid], recording.clone())));
        assert_paintable(&draw(&with_everything(vec![recording])));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn any_camera_and_size_give_shapes_within_reach_of_the_picture(
        eye in proptest::option::of(point_within(3.0)),
        angles in point_within(200.0),
        fov in prop_oneof![Just(1.0_f32), Just(179.0), 1.0_f32..179.0],
        size in [prop_oneof![1..4_u32, 1..1500_u32], prop_oneof![1..4_u32, 1..1000_u32]],
        (parallel, help) in any::<(bool, bool)>(),
        frame in 0..360_usize,
    ) {
        let mut viewer = with_everything(vec![demo::recording()]);
        viewer.resize(size[0], size[1]);
        viewer.seek_frame(frame);
        viewer.camera.aim(angles.x, angles.y);
        viewer.camera.zoom_by((angles.z / 30.0).exp());
        let camera = &mut viewer.camera;
        (camera.flying, camera.fov, camera.parallel) = (eye, fov, parallel);
        if help {
            viewer.act(Action::ToggleHelp);
        }
        assert_paintable(&draw(&viewer));
    }
}
