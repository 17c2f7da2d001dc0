//! Reads the text of a room file.

use std::ops::RangeInclusive;

use glam::{BVec3, Quat, Vec2, Vec3, vec2, vec3};

use super::{Grid, Room};
use crate::error::{Error, Result};
use crate::limits::{MAX_ROOM_EDGES, MAX_ROOM_SIDE};

const DEFAULT_CELL_M: f32 = 0.5;
const DEFAULT_WALL_HEIGHT_M: f32 = 2.5;
/// Metres that a cell or a wall may measure. More is a length typed in millimetres or centimetres.
const LENGTHS_M: RangeInclusive<f32> = 0.001..=30.0;
/// No coordinate, angle or vertex number in a real room is larger.
const MAX_NUMBER: f32 = 1e5;

/// Each keyword and the numbers that follow it.
const USAGES: [&str; 7] = [
    "cell METRES",
    "height METRES",
    "origin X Z",
    "cuboid X Y Z WIDTH HEIGHT DEPTH [DEGREES]",
    "polyhedron",
    "vertex X Y Z",
    "edge VERTEX VERTEX...",
];

#[derive(Default)]
struct Plan {
    /// Each row's line and its cells, true for wall.
    rows: Vec<(u64, Vec<bool>)>,
    /// The number that is alone on the first line, with that line.
    count: Option<(u64, usize)>,
    cell_size: Option<f32>,
    wall_height: Option<f32>,
    origin: Option<Vec2>,
    /// Those of the polyhedron being read.
    vertices: Vec<Vec3>,
    edges: Vec<[Vec3; 2]>,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    /// The text of the line before it.
    before: &'a str,
}

pub fn room(text: &str) -> Result<Room> {
    let mut plan = Plan::default();
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    for (number, line) in (1..).zip(lines) {
        plan.read_line(number, line).map_err(|error| error.at_line(number))?;
    }
    plan.finish()
}

impl Plan {
    fn read_line(&mut self, number: u64, line: &str) -> Result<()> {
        // Many tools draw walls with #, and such a row must not vanish as a comment.
        let is_hash_row = line.contains('.') && line.trim().chars().all(|c| "#.".contains(c));
        let words = words(if is_hash_row { line } else { line.split('#').next().unwrap_or_default() });
        let Some((first, rest)) = words.split_first() else { return Ok(()) };
        let keyword = first.text.to_lowercase();
        if let Some(usage) = USAGES.iter().find(|usage| usage.split(' ').next() == Some(&keyword)) {
            return self.read_setting(&keyword, *first, rest).map_err(|error| error.hint(format!("write: {usage}")));
        }
        let count = first.text.parse().ok().filter(|_| rest.is_empty() && self.rows.is_empty() && self.count.is_none());
        self.count = self.count.or(count.map(|count| (number, count)));
        match row(&words) {
            // A number of only ones and zeros may also be a row, which `settle_count` decides.
            Err(_) if count.is_some() => {}
            cells => self.rows.push((number, cells?)),
        }
        if self.rows.len() > MAX_ROOM_SIDE + 1 { Err(too_large()) } else { Ok(()) }
    }

    fn read_setting(&mut self, keyword: &str, first: Word, words: &[Word]) -> Result<()> {
        let numbers = words.iter().map(|word| word.number()).collect::<Result<Vec<_>>>()?;
        match (keyword, numbers.as_slice()) {
            ("cell", [_]) => set_once(&mut self.cell_size, words[0].length()?, first)?,
            ("height", [_]) => set_once(&mut self.wall_height, words[0].length()?, first)?,
            ("origin", &[x, z]) => set_once(&mut self.origin, vec2(x, z), first)?,
            ("cuboid", &[x, y, z, _, _, _] | &[x, y, z, _, _, _, _]) => {
                if let Some(negative) = (3..6).find(|&index| numbers[index] < 0.0) {
                    return Err(words[negative].error("a size cannot be negative"));
                }
                let degrees = numbers.get(6).copied().unwrap_or(0.0);
                self.edges.extend(cuboid(vec3(x, y, z), Vec3::from_slice(&numbers[3..]), degrees));
            }
            ("polyhedron", []) => self.vertices.clear(),
            ("vertex", &[x, y, z]) => self.vertices.push(vec3(x, y, z)),
            ("edge", [_, _, ..]) => {
                let chain = words.iter().map(|word| self.vertex(*word)).collect::<Result<Vec<_>>>()?;
                self.edges.extend(chain.array_windows::<2>());
            }
            _ => {
                let plural = if numbers.len() == 1 { "" } else { "s" };
                return Err(first.error(format!("{keyword} does not take {} number{plural}", numbers.len())));
            }
        }
        if self.edges.len() > MAX_ROOM_EDGES {
            return Err(first.error(format!("the solids have more than {MAX_ROOM_EDGES} edges")));
        }
        Ok(())
    }

    fn vertex(&self, word: Word) -> Result<Vec3> {
        let found = word.text.parse().ok().and_then(|number: usize| self.vertices.get(number.checked_sub(1)?));
        let count = self.vertices.len();
        let missing = || format!("there is no vertex {}; this polyhedron has {count}, counted from 1", word.text);
        found.copied().ok_or_else(|| word.error(missing()))
    }

    /// A first line such as `10` is the row count if it is right, or if it is too narrow to be a row of this plan.
    fn settle_count(&mut self) {
        let (Some((line, count)), [(first_line, first), rest @ ..]) = (self.count, self.rows.as_slice()) else {
            return;
        };
        if line == *first_line {
            let narrower = rest.first().is_some_and(|(_, next)| first.len() < next.len());
            if count == rest.len() || (narrower && count <= MAX_ROOM_SIDE) {
                self.rows.remove(0);
            } else {
                self.count = None;
            }
        }
    }

    fn warnings(&self, width: usize) -> Vec<String> {
        let rows = self.rows.len();
        let wrong_count = self.count.filter(|(_, count)| *count != rows);
        let wrong_count = wrong_count
            .map(|(line, count)| format!("line {line}: the row count is {count}, but {rows} rows were read"));
        let short_row = self.rows.iter().find(|(_, cells)| cells.len() < width).map(|(line, cells)| {
            format!("line {line}: the row has {} of {width} cells; short rows end in floor", cells.len())
        });
        wrong_count.into_iter().chain(short_row).collect()
    }

    fn finish(mut self) -> Result<Room> {
        self.settle_count();
        if let Some((line, _)) = self.rows.get(MAX_ROOM_SIDE) {
            return Err(too_large().at_line(*line));
        }
        if self.rows.is_empty() && self.edges.is_empty() {
            return Err(Error::new("there is no floor plan and no solid").hint(ROW_HINT));
        }
        let grid = Grid::new(&self.rows.iter().map(|(_, cells)| cells.as_slice()).collect::<Vec<_>>());
        Ok(Room {
            warnings: self.warnings(grid.size().x as usize),
            grid,
            cell_size: self.cell_size.unwrap_or(DEFAULT_CELL_M),
            wall_height: self.wall_height.unwrap_or(DEFAULT_WALL_HEIGHT_M),
            origin: self.origin,
            edges: self.edges,
            corner: Vec3::ZERO,
            scale: 1.0,
        })
    }
}

const ROW_HINT: &str = "a row has W or 1 for wall, and . or 0 for floor; \
    other lines start with cell, height, origin, cuboid, polyhedron, vertex or edge";

fn row(words: &[Word]) -> Result<Vec<bool>> {
    let mut cells = Vec::new();
    for word in words {
        for (index, character) in word.text.chars().enumerate() {
            let fault = |error: Error| Err(error.at_column(word.column() + index));
            match character {
                _ if cells.len() == MAX_ROOM_SIDE => return fault(too_large()),
                'W' | 'w' | '1' => cells.push(true),
                '.' | '0' => cells.push(false),
                ',' => {}
                _ => return fault(Error::new(format!("{character:?} is neither wall nor floor")).hint(ROW_HINT)),
            }
        }
    }
    Ok(cells)
}

/// Commas part words only where nothing else does, since they may also be decimal commas.
fn words(line: &str) -> Vec<Word<'_>> {
    let parts = |c: char| c.is_whitespace() || c == ';';
    let by_comma = !line.trim().contains(parts);
    let pieces = line.split(|c| parts(c) || c == '=' || c == ':' || (by_comma && c == ','));
    let texts = pieces.map(|piece| piece.trim_matches(',')).filter(|text| !text.is_empty());
    texts.map(|text| Word { text, before: &line[..text.as_ptr().addr() - line.as_ptr().addr()] }).collect()
}

impl Word<'_> {
    fn column(self) -> usize {
        self.before.chars().count() + 1
    }

    fn error(self, cause: impl Into<String>) -> Error {
        Error::new(cause).at_column(self.column())
    }

    fn number(self) -> Result<f32> {
        let number = self.text.replace(',', ".").parse().ok().filter(|number: &f32| number.abs() <= MAX_NUMBER);
        number.ok_or_else(|| self.error(format!("\"{:.40}\" is not a number within ±{MAX_NUMBER}", self.text)))
    }

    fn length(self) -> Result<f32> {
        let outside = || format!("{} is not from {} to {} metres", self.text, LENGTHS_M.start(), LENGTHS_M.end());
        Some(self.number()?).filter(|length| LENGTHS_M.contains(length)).ok_or_else(|| self.error(outside()))
    }
}

fn set_once<T>(setting: &mut Option<T>, value: T, keyword: Word) -> Result<()> {
    setting.replace(value).map_or(Ok(()), |_| Err(keyword.error(format!("{} is given twice", keyword.text))))
}

fn too_large() -> Error {
    Error::new(format!("a floor plan may have at most {MAX_ROOM_SIDE} cells each way")).hint("use larger cells")
}

/// The twelve edges of a box that stands on `base` and is turned about it.
fn cuboid(base: Vec3, size: Vec3, degrees: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let corner = move |bits: u8| {
        let far = Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), size, Vec3::ZERO);
        base + Quat::from_rotation_y(degrees.to_radians()) * (far - size.with_y(0.0) / 2.0)
    };
    let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
    pairs.filter(|[from, to]| from != to).map(move |pair| pair.map(corner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_reads_the_same_however_it_is_typed() {
        let clean = room("cell 0.25\nWWW\nW..\nW.W").unwrap();
        for text in [
            "3\n111\n100\n101\ncell 0.25\n",
            "\u{feff}Cell = 0,25 # metres\r\n\r\n3\r\nw w w\r\nw . .\r\nw . w\r\n",
            "cell,0.25,\r1,1,1\r1,0,0\r1,0,1\r,,",
            "########\ncell: 0.25\n111\n100\n101",
            "cell;0,25\n1, 1, 1\n1, 0, 0\n1, 0, 1",
        ] {
            let typed = room(text).unwrap();
            assert_eq!((&typed.grid, typed.cell_size, typed.warnings.len()), (&clean.grid, 0.25, 0), "{text:?}");
        }
    }

    #[test]
    fn a_wrong_row_count_warns_and_every_row_is_read() {
        for count in [2, 10] {
            let room = room(&format!("{count}\n1111\n1001\n1111")).unwrap();
            assert_eq!(room.grid.size().y, 3);
            assert_eq!(room.warnings, [format!("line 1: the row count is {count}, but 3 rows were read")]);
        }
    }

    #[test]
    fn a_count_of_ones_and_zeros_is_told_from_a_row() {
        let rows = |text: &str| room(text).unwrap().grid.size().y;
        assert_eq!([rows(&format!("10\n{}", "11\n".repeat(10))), rows("10\n11\n"), rows("1111\n100001")], [10, 2, 2]);
    }

    #[test]
    fn a_short_row_warns() {
        assert_eq!(room("WWWW\nW  W").unwrap().warnings, ["line 2: the row has 2 of 4 cells; short rows end in floor"]);
    }

    #[test]
    fn a_cuboid_stands_on_its_base_and_turns_about_it() {
        let edges = room("cuboid 5 1 5 4 3 2 90").unwrap().edges;
        let [least, most] = [Vec3::min, Vec3::max].map(|pick| edges.concat().into_iter().reduce(pick).unwrap().round());
        assert_eq!((edges.len(), least, most), (12, vec3(4.0, 1.0, 3.0), vec3(6.0, 4.0, 7.0)));
    }

    #[test]
    fn each_polyhedron_counts_its_own_vertices() {
        let text = "polyhedron\nvertex 9 9 9\npolyhedron\nvertex 1 0 0\nvertex 0 1 0\nvertex 0 0 1\nedge 1 2 3";
        assert_eq!(room(text).unwrap().edges, [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z]]);
    }

    #[test]
    fn an_error_names_the_line_the_column_and_the_cause() {
        for (text, start) in [
            ("WWW\r\n\r\n W?W", "line 3, column 3: '?' is neither wall nor floor"),
            ("####\n#..#", "line 2, column 1: '#' is neither"),
            ("cell  nan", "line 1, column 7: \"nan\" is not a number"),
            ("height 2500", "line 1, column 8: 2500 is not from 0.001 to 30 metres"),
            ("cell 1\ncell 2", "line 2, column 1: cell is given twice"),
            ("origin 1", "line 1, column 1: origin does not take 1 number\n  write: origin X Z"),
            ("cuboid 0 0 0 1 -1 1", "line 1, column 16: a size cannot be negative"),
            ("vertex 0 0 0\nedge 1 0", "line 2, column 8: there is no vertex 0"),
            (&"W".repeat(MAX_ROOM_SIDE + 1), "line 1, column 257: a floor plan may have at most 256"),
            (&"W\n".repeat(MAX_ROOM_SIDE + 1), "line 257: a floor plan may have at most 256"),
            ("# nothing", "there is no floor plan"),
        ] {
            let error = room(text).unwrap_err().to_string();
            assert!(error.starts_with(start), "{error}");
        }
    }
}
