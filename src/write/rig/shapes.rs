//! A plain shape for each bone, so that a viewer which draws no skeletons shows the motion.

use glam::{Vec3, vec3};

use super::tip;
use crate::analysis::rig::{Rig, rest_positions};
use crate::character::Vertex;
use crate::model::{Role, Side};

/// A bone is widest at this share of its length, and reaches this share of its length to each side there.
const WIDEST_AT: f32 = 0.2;
const WIDTH: f32 = 0.13;
/// Shares of the body's height between which that reach is kept.
const RADII: [f32; 2] = [0.004, 0.028];

/// The corners of the triangles of the bones on one side, in the rest pose. They run counterclockwise as seen from outside.
pub fn triangles(rig: &Rig, side: Side) -> Vec<Vertex> {
    let (rest, mut heads) = (rest_positions(&rig.skeleton), rig.skeleton.with_role(Role::Head));
    let (head, mut vertices) = (heads.next(), Vec::new());
    for joint in (0..rest.len()).filter(|&joint| rig.skeleton.joints[joint].side == side) {
        let parent = rig.parent(joint).filter(|_| rig.curves[joint].translations.is_empty());
        let to_joint = parent.map(|parent| (parent, rest[joint] - rest[parent]));
        let to_tip = rig.is_leaf(joint).then(|| (joint, tip(rig, joint)));
        for (carrier, bone) in to_joint.into_iter().chain(to_tip).filter(|(carrier, _)| Some(*carrier) != head) {
            let Some(along) = bone.try_normalize() else { continue };
            let radius = (WIDTH * bone.length()).clamp(RADII[0] * rig.size, RADII[1] * rig.size);
            let across = along.cross(if along.z.abs() < 0.7 { Vec3::Z } else { Vec3::Y }).normalize() * radius;
            let (ring, start) = ([across, along.cross(across), -across, -along.cross(across)], rest[carrier]);
            let ring = ring.map(|out| start + bone * WIDEST_AT + out);
            push_octahedron(&mut vertices, carrier, [start, start + bone], ring);
        }
        if Some(joint) == head {
            // A head joint with a crown above it is at the base of the skull, and any other is near the middle.
            let crown = heads.find(|&crown| rig.parent(crown) == head);
            let middle = rest[joint].midpoint(rest[crown.unwrap_or(joint)]);
            // It is longest at the front, so that it shows where the person looks.
            let at = |x, y, z| middle + vec3(x, y, z) * Role::Ear.rest_position(Side::Left).x * rig.size;
            let ring = [at(0.0, 0.0, 1.8), at(1.2, 0.0, 0.0), at(0.0, 0.0, -1.2), at(-1.2, 0.0, 0.0)];
            push_octahedron(&mut vertices, joint, [at(0.0, -1.6, 0.0), at(0.0, 1.6, 0.0)], ring);
        }
    }
    vertices
}

/// The ring runs counterclockwise as seen from the end.
fn push_octahedron(vertices: &mut Vec<Vertex>, joint: usize, [start, end]: [Vec3; 2], ring: [Vec3; 4]) {
    for (corner, next) in (0..4).map(|corner| (ring[corner], ring[(corner + 1) % 4])) {
        for [a, b, c] in [[corner, next, end], [next, corner, start]] {
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            vertices.extend([a, b, c].map(|position| Vertex { position, normal, ..Vertex::carried_by(joint) }));
        }
    }
}
