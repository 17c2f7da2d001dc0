//! The wireframe props of a room, as they are read.

use glam::{Quat, Vec3, vec3};

use super::words::Word;
use crate::error::Result;

#[derive(Default)]
pub struct Solids {
    pub edges: Vec<[Vec3; 2]>,
    /// Those of the polyhedron that is being read.
    vertices: Vec<Vec3>,
}

impl Solids {
    /// A box that stands on `base` and is turned about it.
    pub fn add_cuboid(&mut self, base: Vec3, size: Vec3, degrees: f32) {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let footprint = [vec3(-0.5, 0.0, -0.5), vec3(0.5, 0.0, -0.5), vec3(0.5, 0.0, 0.5), vec3(-0.5, 0.0, 0.5)];
        let bottom = footprint.map(|corner| base + turn * (corner * size));
        let top = bottom.map(|corner| corner + Vec3::Y * size.y);
        for this in 0..4 {
            let next = (this + 1) % 4;
            self.edges.extend([[bottom[this], bottom[next]], [top[this], top[next]], [bottom[this], top[this]]]);
        }
    }

    pub fn start_polyhedron(&mut self) {
        self.vertices.clear();
    }

    pub fn add_vertex(&mut self, vertex: Vec3) {
        self.vertices.push(vertex);
    }

    /// Joins each of the numbered vertices to the next.
    pub fn add_chain(&mut self, numbers: &[Word]) -> Result<()> {
        let chain = numbers.iter().map(|number| self.vertex(*number)).collect::<Result<Vec<_>>>()?;
        self.edges.extend(chain.array_windows::<2>());
        Ok(())
    }

    fn vertex(&self, word: Word) -> Result<Vec3> {
        let count = self.vertices.len();
        match word.text.parse() {
            Ok(number) if (1..=count).contains(&number) => Ok(self.vertices[number - 1]),
            _ => Err(word.error(format!("there is no vertex {}; this polyhedron has {count}, from 1", word.text))),
        }
    }
}
