use glam::{Vec2, Vec3};

use super::User;
use crate::analysis::angles::{Angle, Goniometer};
use crate::demo;
use crate::model::Recording;
use crate::viewer::testing::{demo_viewer, demo_with, joint_named, place_of};
use crate::viewer::{Button, Quantity, ViewOptions, Viewer};

fn inspecting(joint: &str, recordings: Vec<Recording>) -> Viewer {
    Viewer::new(recordings, ViewOptions { inspect: Some(joint.into()), ..ViewOptions::default() }).unwrap()
}

#[test]
fn a_right_click_selects_the_nearest_joint_and_one_on_nothing_clears_it() {
    let mut user = User::new();
    user.drag(Button::Right, &[place_of(&user.viewer, "ElbowRight") + 5.0]);
    assert_eq!(user.viewer.inspector.as_ref().unwrap().selected.joint, joint_named(&user.viewer, "ElbowRight"));
    user.drag(Button::Right, &[Vec2::splat(50.0)]);
    assert!(user.viewer.inspector.is_none());
}

#[test]
fn a_knee_has_its_angle_its_thigh_and_its_speed() {
    let [hip, knee, ankle] = ["HipLeft", "KneeLeft", "AnkleLeft"].map(|name| joint_named(&demo_viewer(), name));
    let recording = demo_with(|body| {
        body.set(8, hip, Some(Vec3::Y * 0.4));
        body.set(8, knee, Some(Vec3::ZERO));
        body.set(8, ankle, Some(Vec3::Z));
        body.set(7, knee, Some(Vec3::X * 0.1));
    });
    let mut viewer = inspecting("kneeleft", vec![recording]);
    viewer.seek_frame(8);
    let meter = viewer.inspector.as_ref().unwrap().meter();
    let read = |quantity| meter.read(quantity, &viewer.actors().next().unwrap()).unwrap();
    let numbers = Vec3::from([Quantity::Angle, Quantity::Bone, Quantity::Speed].map(read));
    assert!(numbers.abs_diff_eq(Vec3::new(90.0, 0.4, 3.0), 1e-3), "{numbers}");
}

#[test]
fn a_one_frame_peak_survives_the_thinning_of_a_long_take() {
    let (mut recording, demo) = (demo::recording(), demo::recording());
    (0..99).for_each(|_| recording.append(&demo));
    let spike = recording.bodies[0].point(20_000, 3).map(|point| point + Vec3::X * 10.0);
    recording.bodies[0].set(20_001, 3, spike);
    let inspector = inspecting("Head", vec![recording]).inspector.unwrap();
    assert!(inspector.curves[0].buckets.len() <= 600);
    assert!((inspector.values(inspector.quantity).unwrap().end - 300.0).abs() < 3.0);
}

#[test]
fn every_take_is_plotted_matching_joints_by_role_where_names_differ() {
    let renamed = demo_with(|body| {
        let joints = &mut std::sync::Arc::make_mut(&mut body.skeleton).joints;
        joints.iter_mut().for_each(|joint| joint.name.insert(0, '_'));
    });
    let viewer = inspecting("KneeRight", vec![demo::recording(), renamed]);
    let plotted: Vec<_> =
        viewer.inspector.iter().flat_map(|i| &i.curves).map(|c| (c.of.body.take, c.of.joint)).collect();
    assert_eq!(plotted, [0, 1].map(|take| (take, joint_named(&viewer, "KneeRight"))));
}

#[test]
fn the_plot_skips_quantities_that_the_joint_lacks() {
    let mut user = User::of(inspecting("HandTipLeft", vec![demo::recording()]));
    user.type_keys(".");
    assert_eq!(user.viewer.inspector.unwrap().quantity, Quantity::Bone);
}

#[test]
fn an_unknown_joint_is_refused_with_the_known_ones() {
    let options = ViewOptions { inspect: Some("Tail".into()), ..ViewOptions::default() };
    assert!(Viewer::new(vec![demo::recording()], options).unwrap_err().to_string().contains("SpineBase, SpineMid"));
}

#[test]
fn the_inspector_shows_the_angles_that_the_angles_command_writes() {
    let take = demo::recording();
    let curves = Goniometer::of(&take.bodies[0]).curves(&take.bodies[0], take.frame_count());
    let mut shown = 0;
    for name in ["HipLeft", "KneeRight", "AnkleLeft", "ShoulderRight", "ElbowLeft", "SpineMid"] {
        let mut viewer = inspecting(name, vec![demo::recording()]);
        viewer.seek_frame(150);
        let (meter, actor) = (viewer.inspector.as_ref().unwrap().meter(), viewer.actors().next().unwrap());
        let angles: Vec<_> = Angle::at(actor.joint(joint_named(&viewer, name))).collect();
        for curve in curves.iter().filter(|curve| angles.contains(&curve.angle)) {
            assert_eq!(meter.read(Quantity::Anatomical(curve.angle.movement), &actor), Some(curve.degrees[150]));
            shown += 1;
        }
    }
    assert_eq!(shown, 9, "each movement of the geometric model is shown once");
}
