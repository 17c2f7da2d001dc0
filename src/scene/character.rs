//! The character on each person, and its shadow.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::{Canvas, Colour, Finish, Mesh, MeshPoint, Scene};
use crate::body::Anatomy;
use crate::character::{Character, Material, Triangle};
use crate::model::{Joint, Side};
use crate::viewer::{Actor, BodyId, Viewer};

/// How far a character takes the colour of its person, where there are several to tell apart.
const TINT: f32 = 0.45;

/// A character's vertices on one person: each one's place in the world, and its normal.
pub struct Skin {
    pub body: BodyId,
    pub vertices: Vec<(Vec3, Vec3)>,
    /// From each of the person's joints to the same place on the character, whose proportions are its own.
    pub shifts: Vec<Vec3>,
}

/// One for each person on show that the character can be put on.
pub fn skins(viewer: &Viewer) -> Vec<Skin> {
    let Some(puppet) = viewer.puppet() else { return Vec::new() };
    let skin = |actor: Actor| {
        let (nodes, anatomy) = (viewer.character_pose(&actor)?.ok()?, Anatomy::of(&actor.body.skeleton));
        let of_part = |role, side| {
            Some(Vec3::from(nodes[puppet.node_of(role, side)?].translation) - actor.point(anatomy.joint(role, side)?)?)
        };
        // A part that one of them lacks goes with the part that carries it.
        let shift = |joint: &Joint| {
            let on_own_side = |role| of_part(role, joint.side).or_else(|| of_part(role, Side::Centre));
            std::iter::successors(joint.role, |role| role.part().parent).find_map(on_own_side).unwrap_or_default()
        };
        let shifts = actor.body.skeleton.joints.iter().map(shift).collect();
        Some(Skin { body: actor.id, vertices: puppet.character().mesh.posed(&nodes).collect(), shifts })
    };
    viewer.actors().filter_map(skin).collect()
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    canvas.mesh(project(scene, None, |point| point));
}

/// All skins as one mesh, so that people hide each other rightly. A shadow is `flat`, and `moved` to the floor.
pub fn project(scene: &Scene, flat: Option<Colour>, moved: impl Fn(Vec3) -> Vec3) -> Mesh {
    let (lens, mut mesh) = (&scene.lens, Mesh { flat, ..Mesh::default() });
    let Some(character) = scene.viewer.puppet().map(|puppet| puppet.character()) else { return mesh };
    let (view_from_world, mirror) = (lens.world_from_view.transpose(), Vec3::ONE.with_x(lens.stretch.signum()));
    for skin in &scene.skins {
        let [first_point, first_finish] = [mesh.points.len(), mesh.finishes.len()].map(|count| count as u32);
        mesh.points.extend(skin.vertices.iter().zip(&character.mesh.vertices).map(|(&(place, normal), vertex)| {
            let Some(spot) = lens.point(moved(place)) else { return MeshPoint::default() };
            let nearness = if lens.parallel { -spot.depth } else { spot.scale };
            let normal = if flat.is_some() { Vec3::Z } else { (view_from_world * normal * mirror).normalize_or_zero() };
            MeshPoint { at: spot.at, nearness, scale: spot.scale, normal, uv: vertex.uv, colour: vertex.colour }
        }));
        mesh.finishes.extend(character.mesh.materials.iter().map(|own| finish(scene, character, own, skin.body)));
        mesh.triangles.reserve(character.mesh.triangles.len());
        for &Triangle { corners: [a, b, c], material } in &character.mesh.triangles {
            let (b, c) = if lens.stretch < 0.0 { (c, b) } else { (b, c) };
            let corners = [first_point + a, first_point + b, first_point + c];
            let triangle = Triangle { corners, material: first_finish + material };
            let is_ahead = mesh.corners(&triangle).iter().all(|corner| corner.scale > 0.0);
            // The side towards the light casts the whole shadow.
            let has_back = flat.is_none() && character.mesh.materials[material as usize].is_double_sided;
            if is_ahead && (has_back || mesh.twice_area(&triangle) < 0.0) {
                mesh.triangles.push(triangle);
            }
        }
    }
    mesh
}

/// The mannequin's joints have the colours that the person's bones would have.
fn finish(scene: &Scene, character: &Character, material: &Arc<Material>, body: BodyId) -> Finish {
    let of_side = |side| Vec4::from(scene.colour(body, side).0.map(f32::from)) / 255.0;
    let is_one_of_several = scene.viewer.takes.len() > 1 || body.body > 0;
    let colour = match character.side_shown_by(material) {
        Some(side) => of_side(side),
        None if is_one_of_several => material.colour * Vec4::ONE.lerp(of_side(Side::Centre), TINT),
        None => material.colour,
    };
    // Bones are hard to make out against a bright character.
    let brightness = if scene.shows_skeletons() { 0.5 } else { 1.0 };
    Finish { material: Arc::clone(material), colour: colour * Vec3::splat(brightness).extend(1.0) }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::character::{Humanoid, Puppet};
    use crate::demo;
    use crate::model::{Recording, Space};
    use crate::scene::{Shape, draw};
    use crate::viewer::testing::{joint_named, place_of, spikes, viewer_of};
    use crate::viewer::{Action, Layer, Rect};

    fn dressed(take: Recording) -> Viewer {
        let mut viewer = viewer_of(vec![take]);
        viewer.set_character(Some(Arc::new(Puppet::open(Character::MANNEQUIN.as_ref()).unwrap())));
        viewer
    }

    fn in_altered_mannequin(bone: &str, key: &str, value: [f32; 3]) -> Viewer {
        let (mut document, mut viewer) = (Character::mannequin().document, viewer_of(vec![demo::recording()]));
        let mut nodes = document.json["nodes"].as_array_mut().unwrap().iter_mut();
        nodes.find(|node| node["name"] == bone).unwrap()[key] = value.as_slice().into();
        let humanoid = Humanoid::new(Character::new("altered", document).unwrap()).unwrap();
        viewer.set_character(Some(Arc::new(Puppet::new(humanoid).unwrap())));
        viewer
    }

    fn meshes(viewer: &Viewer) -> Vec<Mesh> {
        let mesh = |shape| if let Shape::Mesh(mesh) = shape { Some(mesh) } else { None };
        draw(viewer).shapes.into_iter().filter_map(mesh).collect()
    }

    /// The corners of the triangles in one of the mannequin's materials that face the eye.
    fn seen(viewer: &Viewer, name: &str) -> Vec<MeshPoint> {
        let mesh = meshes(viewer).pop().unwrap();
        let own =
            mesh.triangles.iter().filter(|triangle| mesh.finishes[triangle.material as usize].material.name == name);
        own.flat_map(|triangle| mesh.corners(triangle).map(|point| *point)).collect()
    }

    #[test]
    fn the_mannequin_is_where_the_person_is_and_in_view_also_in_a_mirror() {
        let mut viewer = dressed(demo::recording());
        for (frame, is_mirrored) in [(0, false), (130, false), (250, true), (359, false)] {
            viewer.seek_frame(frame);
            viewer.camera.mirrored = is_mirrored;
            for (side, joint) in [("Left", "KneeLeft"), ("Right", "KneeRight"), ("Right", "ElbowRight")] {
                let gaps = seen(&viewer, side).into_iter().map(|point| point.at.distance(place_of(&viewer, joint)));
                assert!(gaps.fold(f32::MAX, f32::min) < 0.06 * viewer.lens().scale(), "{joint} at {frame}");
            }
            let (shell, stage) = (seen(&viewer, "Shell"), Rect::new(Vec2::ZERO, viewer.stage()));
            assert!(shell.iter().all(|point| stage.contains(point.at)), "{frame}");
            assert!(shell.iter().map(|point| point.normal.z).sum::<f32>() > 0.3 * shell.len() as f32, "{frame}");
        }
    }

    #[test]
    fn the_camera_makes_room_for_a_character_with_a_large_head() {
        let mut viewer = in_altered_mannequin("Head", "scale", [5.0; 3]);
        for frame in [0, 150, 280] {
            viewer.seek_frame(frame);
            let shell = Rect::around(seen(&viewer, "Shell").iter().map(|point| point.at)).unwrap();
            assert!(shell.min.y > 0.0 && shell.max.y < viewer.stage().y && shell.size().y > 0.6 * viewer.stage().y);
        }
    }

    #[test]
    fn a_finding_is_ringed_on_the_character_where_its_proportions_differ() {
        let mut viewer = in_altered_mannequin("RightForeArm", "translation", [-0.4, 0.0, 0.0]);
        viewer.set_report(0, spikes(joint_named(&viewer, "ElbowRight"), [0]));
        let ring = |shape| {
            if let Shape::Disc { centre, colour: Colour([.., ..100]), .. } = shape { Some(centre) } else { None }
        };
        let ring = draw(&viewer).shapes.into_iter().find_map(ring).unwrap();
        let to_ball = seen(&viewer, "Right").into_iter().map(|point| point.at.distance(ring)).fold(f32::MAX, f32::min);
        assert!(to_ball < 4.0 && ring.distance(place_of(&viewer, "ElbowRight")) > 15.0);
    }

    #[test]
    fn a_character_has_a_shadow_and_hides_the_bones_until_they_are_asked_for() {
        let mut viewer = dressed(demo::recording());
        assert_eq!(meshes(&viewer).iter().map(|mesh| mesh.flat.is_some()).collect::<Vec<_>>(), [true, false]);
        let has_knee = |viewer: &Viewer| {
            let knee = place_of(viewer, "KneeLeft");
            draw(viewer).shapes.iter().any(|shape| matches!(shape, Shape::Disc { centre, .. } if *centre == knee))
        };
        assert!(!has_knee(&viewer));
        viewer.act(Action::Toggle(Layer::Skeleton));
        assert!(has_knee(&viewer));
    }

    #[test]
    fn a_take_that_no_character_fits_keeps_its_bones_and_says_why() {
        let mut flat = demo::recording();
        flat.reading.space = Space::Flat;
        let viewer = dressed(flat);
        assert!(meshes(&viewer).is_empty() && viewer.character_misfit().unwrap().to_string().contains("2D"));
    }
}
