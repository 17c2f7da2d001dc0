//! The cells of a floor plan. Places are counted in cells from its top left corner.

use glam::{IVec2, Vec2, ivec2};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Grid {
    pub size: IVec2,
    /// Row by row.
    is_wall: Vec<bool>,
}

impl Grid {
    /// Short rows are filled up with floor.
    pub fn new(rows: &[&[bool]]) -> Self {
        let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        let is_wall = rows.iter().flat_map(|row| (0..width).map(|x| row.get(x) == Some(&true))).collect();
        Self { size: ivec2(width as i32, rows.len() as i32), is_wall }
    }

    pub fn is_wall(&self, cell: IVec2) -> bool {
        self.contains(cell) && self.is_wall[(cell.y * self.size.x + cell.x) as usize]
    }

    /// The middle of the plan or, if that is in a wall, of the nearest floor cell.
    pub fn open_middle(&self) -> Vec2 {
        let middle = self.size.as_vec2() / 2.0;
        if !self.is_wall(middle.as_ivec2()) {
            return middle;
        }
        let floor = self.cells().filter(|cell| !self.is_wall(*cell)).map(|cell| cell.as_vec2() + 0.5);
        floor.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
    }

    /// The distance along a unit direction to the first wall. It visits each cell on the way once.
    pub fn cast(&self, from: Vec2, direction: Vec2) -> Option<f32> {
        let mut distance = self.entry(from, direction)?;
        let mut cell = (from + direction * distance).as_ivec2().min(self.size - 1).max(IVec2::ZERO);
        while self.contains(cell) {
            if self.is_wall(cell) {
                return Some(distance);
            }
            let [across, down] = [0, 1].map(|axis| {
                let border = (cell[axis] + i32::from(direction[axis] > 0.0)) as f32;
                if direction[axis] == 0.0 { f32::INFINITY } else { (border - from[axis]) / direction[axis] }
            });
            let axis = usize::from(down < across);
            distance = across.min(down);
            cell[axis] += direction[axis].signum() as i32;
        }
        None
    }

    /// The distance at which a ray comes over the plan: 0 if it starts there.
    fn entry(&self, from: Vec2, direction: Vec2) -> Option<f32> {
        let (mut enters, mut leaves) = (0.0, f32::INFINITY);
        for axis in 0..2 {
            let side = self.size[axis] as f32;
            if direction[axis] != 0.0 {
                let [a, b] = [0.0, side].map(|border| (border - from[axis]) / direction[axis]);
                (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
            } else if !(0.0..side).contains(&from[axis]) {
                return None;
            }
        }
        (from.is_finite() && enters < leaves).then_some(enters)
    }

    fn contains(&self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all()
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| ivec2(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_ray_ends_where_small_steps_first_meet_a_wall() {
        let grid = Grid::new(&[&[true, true, false, true], &[true], &[false, false, true], &[true, false]]);
        for from in [vec2(1.3, 1.6), vec2(-2.1, 0.7), vec2(6.2, 7.4), vec2(0.5, 0.5)] {
            for direction in (0..63).map(|tenths| Vec2::from_angle(tenths as f32 / 10.0)) {
                let mut steps = (0..12_000).map(|step| step as f32 / 1000.0);
                let stepped = steps.find(|&distance| grid.is_wall((from + direction * distance).floor().as_ivec2()));
                let cast = grid.cast(from, direction);
                assert!((cast.unwrap_or(-1.0) - stepped.unwrap_or(-1.0)).abs() < 0.002, "{from} {direction}");
            }
        }
    }

    #[test]
    fn a_ray_from_nowhere_hits_nothing() {
        let grid = Grid::new(&[&[true]]);
        assert_eq!([Vec2::NAN, Vec2::INFINITY].map(|from| grid.cast(from, Vec2::from_angle(1.0))), [None; 2]);
    }
}
