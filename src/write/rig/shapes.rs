//! A plain shape for each bone, so that a viewer which draws no skeletons shows the motion.

use glam::{Vec3, vec3};

use crate::analysis::rig::Rig;
use crate::model::{Role, Side};

/// A bone is widest at this share of its length, and reaches this share of its length to each side there.
const WIDEST_AT: f32 = 0.2;
const WIDTH: f32 = 0.13;
/// Shares of the body's height.
const THINNEST: f32 = 0.004;
const THICKEST: f32 = 0.028;
const HEAD_RADIUS: f32 = 0.055;
/// The front of the head reaches this many radii, so that it shows where the person looks.
const NOSE: f32 = 1.5;

/// A triangle's corner, in the rest pose with the root at the origin.
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The joint that carries it.
    pub joint: usize,
}

/// The triangles of the bones on one side, counterclockwise from outside.
pub fn triangles(rig: &Rig, side: Side) -> Vec<Vertex> {
    let rest = rig.rest_positions();
    let head = rig.joints.iter().position(|joint| joint.role == Some(Role::Head));
    let mut vertices = Vec::new();
    for (index, joint) in rig.joints.iter().enumerate().filter(|(_, joint)| joint.side == side) {
        let to_joint = joint.parent.filter(|_| joint.translations.is_empty()).map(|parent| (parent, joint.offset));
        let to_tip = rig.is_leaf(index).then_some((index, joint.tip));
        for (carrier, bone) in to_joint.into_iter().chain(to_tip).filter(|(carrier, _)| Some(*carrier) != head) {
            let Some(along) = bone.try_normalize() else { continue };
            let radius = (WIDTH * bone.length()).clamp(THINNEST * rig.size, THICKEST * rig.size);
            let across = along.cross(if along.z.abs() < 0.7 { Vec3::Z } else { Vec3::Y }).normalize() * radius;
            let ring = [across, along.cross(across), -across, -along.cross(across)];
            let start = rest[carrier];
            push_octahedron(
                &mut vertices,
                carrier,
                [start, start + bone],
                ring.map(|out| start + bone * WIDEST_AT + out),
            );
        }
        if Some(index) == head {
            // A head joint with a crown above it is at the base of the skull, and any other is near the middle.
            let crown = rig.joints.iter().find(|crown| crown.parent == head && crown.role == Some(Role::Head));
            let middle = rest[index] + crown.map_or(Vec3::ZERO, |crown| crown.offset / 2.0);
            let at = |x, y, z| middle + vec3(x, y, z) * HEAD_RADIUS * rig.size;
            let ring = [at(0.0, 0.0, NOSE), at(1.0, 0.0, 0.0), at(0.0, 0.0, -1.0), at(-1.0, 0.0, 0.0)];
            push_octahedron(&mut vertices, index, [at(0.0, -1.3, 0.0), at(0.0, 1.3, 0.0)], ring);
        }
    }
    vertices
}

/// The ring runs counterclockwise as seen from the end.
fn push_octahedron(vertices: &mut Vec<Vertex>, joint: usize, [start, end]: [Vec3; 2], ring: [Vec3; 4]) {
    for (corner, next) in (0..4).map(|corner| (ring[corner], ring[(corner + 1) % 4])) {
        for [a, b, c] in [[corner, next, end], [next, corner, start]] {
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            vertices.extend([a, b, c].map(|position| Vertex { position, normal, joint }));
        }
    }
}
