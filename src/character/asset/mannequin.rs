//! The built-in character. Every part of it is a tube with rounded ends, as `data/mannequin.toml` describes them.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3};
use serde::Deserialize;
use serde_json::json;

use super::Document;
use super::mesh::{Vertex, add_normals, heaviest};

/// About how long a triangle's side is on a limb, in metres.
const EDGE_M: f32 = 0.012;
/// Names and colours in linear light. Joints have the colour of their side.
const MATERIALS: [(&str, [f32; 4]); 5] = [
    ("Shell", [0.78, 0.78, 0.76, 1.0]),
    ("Visor", [0.012, 0.014, 0.02, 1.0]),
    ("Centre", [0.06, 0.58, 0.23, 1.0]),
    ("Left", [0.07, 0.39, 0.91, 1.0]),
    ("Right", [0.93, 0.33, 0.045, 1.0]),
];

#[derive(Deserialize)]
struct Plan {
    bones: Vec<Bone>,
    tubes: Vec<Tube>,
}

#[derive(Clone, Deserialize)]
struct Bone {
    name: String,
    parent: Option<String>,
    at: Vec3,
    ball: Option<f32>,
    rod: Option<f32>,
}

#[derive(Clone, Deserialize)]
struct Tube {
    material: String,
    /// Each with its bone, its centre and its two radii.
    rings: Vec<(String, Vec3, Vec2)>,
    caps: [f32; 2],
    #[serde(default)]
    squareness: f32,
}

pub fn document() -> Document {
    let Plan { mut bones, mut tubes } =
        toml::from_str(include_str!("../../../data/mannequin.toml")).expect("a test loads the mannequin");
    tubes.extend(bones.iter().flat_map(|bone| bone.tubes(&bones)));
    bones.extend(bones.iter().filter_map(Bone::mirrored).collect::<Vec<_>>());
    tubes.extend(tubes.iter().filter_map(Tube::mirrored).collect::<Vec<_>>());

    let mut document = Document::new();
    for bone in &bones {
        let parent = bone.parent.as_ref().map(|name| find(&bones, name));
        let offset = bone.at - parent.map_or(Vec3::ZERO, |parent| bones[parent].at);
        document.push_node(&bone.name, parent, Affine3A::from_translation(offset).into());
    }
    let mut primitives = Vec::new();
    for (name, colour) in MATERIALS {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        let own = tubes.iter().filter(|tube| tube.material == name);
        own.for_each(|tube| tube.build(&bones, &mut vertices, &mut triangles));
        add_normals(&triangles, &mut vertices);
        primitives.push(json!({
            "attributes": document.push_vertices(&vertices),
            "indices": document.push_triangles(&triangles),
            "material": document.push_colour(name, colour, 0.5),
        }));
    }
    let skin =
        document.push_skin("Armature", bones.iter().map(|bone| Affine3A::from_translation(-bone.at)).enumerate());
    let mesh = document.push("meshes", json!({"name": "Mannequin", "primitives": primitives}));
    let node = document.push("nodes", json!({"name": "Mannequin", "mesh": mesh, "skin": skin}));
    document.json["scenes"][0]["nodes"] = json!([0, node]);
    document
}

fn find(bones: &[Bone], name: &str) -> usize {
    bones.iter().position(|bone| bone.name == name).expect("a test loads the mannequin")
}

fn on_the_right(name: &str) -> String {
    name.replace("Left", "Right")
}

impl Bone {
    fn mirrored(&self) -> Option<Self> {
        let (name, parent) = (on_the_right(&self.name), self.parent.as_deref().map(on_the_right));
        (name != self.name).then_some(Self { name, parent, at: self.at.with_x(-self.at.x), ..*self })
    }

    /// The ball on it, and the rod from its parent.
    fn tubes(&self, bones: &[Self]) -> impl Iterator<Item = Tube> + use<> {
        let capsule = |material: &str, bone: &Self, radius: f32| {
            let reach = (self.at - bone.at).normalize_or(Vec3::Y) * radius;
            let rings = [bone.at - reach, self.at + reach].map(|end| (bone.name.clone(), end, Vec2::splat(radius)));
            Tube { material: material.to_owned(), rings: rings.into(), caps: [radius; 2], squareness: 0.0 }
        };
        let side = if self.name.starts_with("Left") { "Left" } else { "Centre" };
        let ball = self.ball.map(|radius| capsule(side, self, radius));
        let rod = self.rod.zip(self.parent.as_ref());
        ball.into_iter().chain(rod.map(|(radius, parent)| capsule("Shell", &bones[find(bones, parent)], radius)))
    }
}

impl Tube {
    fn mirrored(&self) -> Option<Self> {
        let ring = |(bone, at, radii): &(String, Vec3, Vec2)| (on_the_right(bone), at.with_x(-at.x), *radii);
        let rings: Vec<_> = self.rings.iter().map(ring).collect();
        (rings[0].0 != self.rings[0].0).then(|| Self { material: on_the_right(&self.material), rings, ..*self })
    }

    fn build(&self, bones: &[Bone], vertices: &mut Vec<Vertex>, triangles: &mut Vec<[u32; 3]>) {
        let last = self.rings.len() - 1;
        let ends = [self.rings[0].1, self.rings[last].1];
        let axis = (ends[1] - ends[0]).normalize();
        let first_way = if axis.x.abs() < axis.y.abs().max(axis.z.abs()) { Vec3::X } else { Vec3::Y };
        let first_way = first_way.reject_from(axis).normalize();
        let widest = self.rings.iter().map(|(.., radii)| radii.element_sum()).fold(0.0, f32::max);
        let sides = ((PI * widest / EDGE_M) as u32).clamp(8, 36);
        let steps = sides / 2 + 3 * (last as u32 - 1) + 2;
        let first = vertices.len() as u32;
        // An end's ring has shrunk to a point.
        let sides_of = |step: u32| if step.is_multiple_of(steps) { 1 } else { sides };
        for step in 0..=steps {
            // The rings crowd towards the ends, where the surface curves most.
            let along = last as f32 * (1.0 - (PI * step as f32 / steps as f32).cos()) / 2.0;
            let centre = self.spline(along, |(_, at, _)| *at);
            let rounding = |end: usize| {
                let into_cap = (1.0 - (centre - ends[end]).dot(axis).abs() / self.caps[end]).max(0.0);
                (1.0 - into_cap * into_cap).sqrt()
            };
            let radii = self.spline(along, |(.., radii)| radii.extend(0.0)).truncate() * rounding(0) * rounding(1);
            let [before, after] = [along.floor(), along.ceil()].map(|ring| find(bones, &self.rings[ring as usize].0));
            let share = if before == after { 0.0 } else { along.fract() };
            let weights = heaviest([(before as u32, 1.0 - share), (after as u32, share)].into_iter());
            for side in 0..sides_of(step) {
                let way = Vec2::from_angle(TAU * side as f32 / sides as f32);
                let power = 2.0 + self.squareness;
                let out = way / way.abs().powf(power).element_sum().powf(power.recip()) * radii;
                let position = centre + first_way * out.x + axis.cross(first_way) * out.y;
                vertices.push(Vertex { position, weights: weights.unwrap_or_default(), ..Vertex::default() });
            }
        }
        let at = |step: u32, side: u32| first + (step * sides).saturating_sub(sides - 1) + side % sides_of(step);
        for (step, side) in (0..steps).flat_map(|step| (0..sides).map(move |side| (step, side))) {
            let [a, b, c, d] = [at(step, side), at(step, side + 1), at(step + 1, side + 1), at(step + 1, side)];
            triangles.extend([[a, b, c], [c, d, a]].into_iter().filter(|corners| corners[0] != corners[1]));
        }
    }

    /// A Catmull-Rom curve through a value of each ring. `along` counts rings.
    fn spline(&self, along: f32, value: fn(&(String, Vec3, Vec2)) -> Vec3) -> Vec3 {
        let last = self.rings.len() - 1;
        let ring = (along as usize).min(last - 1);
        let at = |ring: usize| value(&self.rings[ring]);
        let slope = |ring: usize| {
            let (before, after) = (ring.saturating_sub(1), (ring + 1).min(last));
            (at(after) - at(before)) / (after - before) as f32
        };
        let (share, chord) = (along - ring as f32, at(ring + 1) - at(ring));
        let bulge = (slope(ring) - chord).lerp(chord - slope(ring + 1), share);
        at(ring) + (chord + bulge * (1.0 - share)) * share
    }
}
