//! All of a character's triangles in one list, and the bones that move them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4};
use serde_json::Value;

use super::material::{Material, Materials, srgb};
use crate::container::gltf::accessor::Accessor;
use crate::container::gltf::{Document, damaged, index, items};
use crate::container::guard;
use crate::error::Result;
use crate::limits::{MAX_TRIANGLES, MAX_VERTICES};

/// glTF's codes for how indices form triangles. Lower ones are points and lines.
const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
    pub materials: Vec<Arc<Material>>,
    /// Each with its node, and what takes a vertex into that node's space.
    pub bones: Vec<(usize, Affine3A)>,
}

#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// sRGB and alpha, which multiply the material's.
    pub colour: Vec4,
    /// Indices into the mesh's bones with their weights, heaviest first. The weights add up to 1.
    pub weights: [(u32, f32); 4],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Triangle {
    /// Anticlockwise from the front.
    pub corners: [u32; 3],
    pub material: u32,
}

impl Vertex {
    /// One that a single bone moves.
    pub fn carried_by(bone: usize) -> Self {
        Self { weights: [(bone as u32, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)], ..Self::default() }
    }
}

impl Mesh {
    /// Reads what the skeleton moves: skinned meshes, and rigid ones that hang on a bone, such as a hat.
    pub(super) fn read(document: &Document, order: &[(usize, Option<usize>)], is_joint: &[bool]) -> Result<Self> {
        let (mut mesh, mut materials) = (Self::default(), Materials::default());
        // These extensions pack meshes in a way that skelplay does not unpack.
        if document.requires("draco") || document.requires("meshopt") {
            return Ok(mesh);
        }
        let mut is_carried = is_joint.to_vec();
        for &(node, parent) in order {
            is_carried[node] |= parent.is_some_and(|parent| is_carried[parent]);
            let json = &document.json["nodes"][node];
            if json.get("mesh").is_some() && (is_carried[node] || json.get("skin").is_some()) {
                mesh.add_node(document, node, &mut materials)?;
            }
        }
        Ok(Self { materials: materials.list, ..mesh })
    }

    /// Each vertex's position and normal, given where each node is in the world. Normals are not of unit length.
    pub fn posed(&self, world: &[Affine3A]) -> impl Iterator<Item = (Vec3, Vec3)> + use<'_> {
        let bones: Vec<Affine3A> = self.bones.iter().map(|&(node, unbind)| world[node] * unbind).collect();
        self.vertices.iter().map(move |vertex| {
            let (mut matrix, mut translation) = (Mat3A::ZERO, Vec3A::ZERO);
            for &(bone, weight) in vertex.weights.iter().take_while(|(_, weight)| *weight > 0.0) {
                matrix += bones[bone as usize].matrix3 * weight;
                translation += bones[bone as usize].translation * weight;
            }
            ((matrix * Vec3A::from(vertex.position) + translation).into(), matrix * vertex.normal)
        })
    }

    fn add_node(&mut self, document: &Document, node: usize, materials: &mut Materials) -> Result<()> {
        let (json, first_bone) = (&document.json["nodes"][node], self.bones.len());
        self.bones.push((node, Affine3A::IDENTITY));
        self.add_skin(document, document.part("skins", &json["skin"])?)?;
        // Many exporters give every primitive the whole mesh's vertices.
        let mut first_vertices = HashMap::new();
        for primitive in items(&document.part("meshes", &json["mesh"])?["primitives"]) {
            let attributes = &primitive["attributes"];
            let Some(count) = document.count(&attributes["POSITION"])? else { continue };
            let (material, uv_set) = materials.get(document, &primitive["material"])?;
            let next = self.vertices.len();
            let first = *first_vertices.entry((attributes.to_string(), uv_set)).or_insert(next);
            if first == next {
                self.add_vertices(document, attributes, uv_set, first_bone)?;
            }
            let triangles = self.triangles(document, primitive, count)?;
            if attributes.get("NORMAL").is_none() {
                add_normals(&triangles, &mut self.vertices[first..]);
            }
            let placed = |corners: [u32; 3]| Triangle { corners: corners.map(|at| at + first as u32), material };
            self.triangles.extend(triangles.into_iter().map(placed));
        }
        Ok(())
    }

    fn add_skin(&mut self, document: &Document, skin: &Value) -> Result<()> {
        let joints = items(&skin["joints"]);
        check_size(self.bones.len() + joints.len(), MAX_VERTICES, "bindings of a mesh to a bone")?;
        let matrices = match skin.get("inverseBindMatrices") {
            Some(accessor) => document.numbers(accessor, joints.len())?,
            None => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
        };
        let unbinds = matrices.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix)));
        self.bones.extend(joints.iter().filter_map(index).zip(unbinds));
        Ok(())
    }

    /// `own_bone` is the mesh's own node, and its skin's joints follow it.
    fn add_vertices(&mut self, document: &Document, attributes: &Value, uv_set: usize, own_bone: usize) -> Result<()> {
        let count = document.count(&attributes["POSITION"])?.unwrap_or(0);
        check_size(self.vertices.len().saturating_add(count), MAX_VERTICES, "vertices")?;
        let attribute = |name: &str| attributes.get(name).map(|at| document.numbers::<4>(at, count)).transpose();
        let joint_count = self.bones.len() - own_bone - 1;
        let mut influences = Vec::new();
        for set in 0..2 {
            influences.extend(attribute(&format!("JOINTS_{set}"))?.zip(attribute(&format!("WEIGHTS_{set}"))?));
        }
        let (positions, normals) = (attribute("POSITION")?, attribute("NORMAL")?);
        let (uvs, colours) = (attribute(&format!("TEXCOORD_{uv_set}"))?, attribute("COLOR_0")?);
        for at in 0..count {
            let row = |table: &Option<Vec<[f32; 4]>>| table.as_ref().map(|rows| Vec4::from(rows[at]));
            let pairs = influences.iter().flat_map(|(joints, weights)| joints[at].into_iter().zip(weights[at]));
            let bound = pairs.filter(|&(joint, _)| (joint as usize) < joint_count);
            let weights = heaviest(bound.map(|(joint, weight)| (own_bone as u32 + 1 + joint as u32, weight)));
            self.vertices.push(Vertex {
                position: row(&positions).unwrap_or_default().truncate(),
                normal: row(&normals).unwrap_or_default().truncate(),
                uv: row(&uvs).unwrap_or_default().truncate().truncate(),
                colour: row(&colours).map_or(Vec4::ONE, srgb),
                weights: weights.unwrap_or(Vertex::carried_by(own_bone).weights),
            });
        }
        Ok(())
    }

    fn triangles(&self, document: &Document, primitive: &Value, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        let mode = index(&primitive["mode"]).unwrap_or(TRIANGLES);
        let listed = document.count(&primitive["indices"])?;
        let count = listed.unwrap_or(vertex_count);
        let triangle_count = match mode {
            TRIANGLES => count / 3,
            TRIANGLE_STRIP | TRIANGLE_FAN => count.saturating_sub(2),
            _ => return Ok(Vec::new()),
        };
        check_size(self.triangles.len().saturating_add(triangle_count), MAX_TRIANGLES, "triangles")?;
        let indices: Vec<u32> = match listed {
            Some(_) => document.numbers(&primitive["indices"], count)?.into_iter().map(|[at]| at as u32).collect(),
            None => (0..count as u32).collect(),
        };
        if indices.iter().any(|&at| at as usize >= vertex_count) {
            return Err(damaged("a triangle names a vertex that does not exist"));
        }
        let corners = |at: usize| match mode {
            TRIANGLES => [3 * at, 3 * at + 1, 3 * at + 2],
            TRIANGLE_STRIP => [at, at + 1 + at % 2, at + 2 - at % 2],
            _ => [at + 1, at + 2, 0],
        };
        Ok((0..triangle_count).map(|at| corners(at).map(|corner| indices[corner])).collect())
    }
}

impl Document {
    /// As `item`, but a mesh may not refer to what is not there.
    fn part(&self, list: &str, reference: &Value) -> Result<&Value> {
        let part = Some(self.item(list, reference)).filter(|part| part.is_object() || index(reference).is_none());
        part.ok_or_else(|| damaged(format!("it refers to item {reference} of its {list}, which does not exist")))
    }

    /// The number of items in an accessor.
    fn count(&self, reference: &Value) -> Result<Option<usize>> {
        Ok(index(&self.part("accessors", reference)?["count"]))
    }

    /// The first `count` items of an accessor.
    pub(super) fn numbers<const N: usize>(&self, reference: &Value, count: usize) -> Result<Vec<[f32; N]>> {
        match Accessor::of(self, self.item("accessors", reference), count) {
            Some(accessor) if accessor.count == count => Ok((0..count).map(|item| accessor.get(self, item)).collect()),
            _ => Err(damaged(format!("accessor {reference} does not hold the numbers that a mesh needs"))),
        }
    }
}

/// The four heaviest of a vertex's bones, with weights that add up to 1. `None` if no bone has any weight.
pub(super) fn heaviest(bones: impl Iterator<Item = (u32, f32)>) -> Option<[(u32, f32); 4]> {
    let mut kept = [(0, 0.0); 4];
    for (bone, weight) in bones {
        if let Some(place) = kept.iter().position(|&(_, other)| weight > other) {
            kept[place..].rotate_right(1);
            kept[place] = (bone, weight);
        }
    }
    let sum: f32 = kept.iter().map(|(_, weight)| weight).sum();
    (sum > 0.0).then(|| kept.map(|(bone, weight)| (bone, weight / sum)))
}

/// Adds each triangle's normal to its corners', in proportion to its area.
pub(super) fn add_normals(triangles: &[[u32; 3]], vertices: &mut [Vertex]) {
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| vertices[corner as usize].position);
        corners.iter().for_each(|&corner| vertices[corner as usize].normal += (b - a).cross(c - a));
    }
}

pub(super) fn check_size(count: usize, limit: usize, what: &str) -> Result<()> {
    guard::check_limit(count, limit, format_args!("the character has more {what} than"), "")
        .map_err(|error| error.hint("export a lighter version of the model"))
}
