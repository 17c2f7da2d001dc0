//! Reads the text of a room file.

use glam::{Quat, Vec3, vec2, vec3};

use super::words::{self, Word};
use super::{Grid, Room};
use crate::error::{Error, Result};
use crate::limits::{MAX_ROOM_EDGES, MAX_ROOM_SIDE};
use crate::viewer::sides;

const DEFAULT_CELL_M: f32 = 0.5;
const DEFAULT_WALL_HEIGHT_M: f32 = 2.5;
const ROW_HINT: &str = "a row has W or 1 for wall, and . or 0 for floor; \
    other lines start with cell, height, origin, cuboid, polyhedron, vertex or edge";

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
    room: Room,
    /// Each with its line, and whether each of its cells is a wall.
    rows: Vec<(u64, Vec<bool>)>,
    /// A number that stands alone before the rows, after its line.
    count: Option<(u64, usize)>,
    /// The keywords so far that may be given only once.
    settings: Vec<String>,
    /// Those of the polyhedron that is being read.
    vertices: Vec<Vec3>,
}

impl Room {
    pub fn parse(text: &str) -> Result<Self> {
        let mut plan = Plan::default();
        (plan.room.cell_size, plan.room.wall_height, plan.room.scale) = (DEFAULT_CELL_M, DEFAULT_WALL_HEIGHT_M, 1.0);
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines) {
            plan.read_line(number, line).map_err(|error| error.at_line(number))?;
        }
        plan.finish()
    }
}

impl Plan {
    fn read_line(&mut self, line: u64, text: &str) -> Result<()> {
        let words = words::split(without_comment(text));
        let Some((&first, rest)) = words.split_first() else { return Ok(()) };
        let keyword = first.text.to_lowercase();
        if let Some(usage) = USAGES.iter().find(|usage| usage.split(' ').next() == Some(&keyword)) {
            return self.read_setting(keyword, first, rest).map_err(|error| error.hint(format!("write: {usage}")));
        }
        let may_be_count = rest.is_empty() && self.rows.is_empty() && self.count.is_none();
        let count = first.text.parse().ok().filter(|_| may_be_count).map(|rows| (line, rows));
        self.count = self.count.or(count);
        // A number of only ones and zeros may also be a row, which `settle_count` decides.
        match cells(&words) {
            Err(_) if count.is_some() => {}
            cells => self.rows.push((line, cells?)),
        }
        if self.rows.len() > MAX_ROOM_SIDE + 1 { Err(too_large()) } else { Ok(()) }
    }

    fn read_setting(&mut self, keyword: String, first: Word, words: &[Word]) -> Result<()> {
        let numbers = words.iter().map(|word| word.number()).collect::<Result<Vec<_>>>()?;
        match (keyword.as_str(), numbers.as_slice()) {
            ("cell", [_]) => self.room.cell_size = words[0].length()?,
            ("height", [_]) => self.room.wall_height = words[0].length()?,
            ("origin", &[x, z]) => self.room.origin = Some(vec2(x, z)),
            ("cuboid", &[x, y, z, width, height, depth, ref turn @ ..]) if turn.len() <= 1 => {
                if let Some(negative) = (3..6).find(|&index| numbers[index] < 0.0) {
                    return Err(words[negative].error("a size cannot be negative"));
                }
                self.add_cuboid(vec3(x, y, z), vec3(width, height, depth), turn.first().copied().unwrap_or(0.0));
            }
            ("polyhedron", []) => self.vertices.clear(),
            ("vertex", &[x, y, z]) => self.vertices.push(vec3(x, y, z)),
            ("edge", [_, _, ..]) => {
                let chain = words.iter().map(|&number| self.vertex(number)).collect::<Result<Vec<_>>>()?;
                self.room.edges.extend(chain.array_windows::<2>());
            }
            (_, [_]) => return Err(first.error(format!("{keyword} does not take 1 number"))),
            _ => return Err(first.error(format!("{keyword} does not take {} numbers", numbers.len()))),
        }
        if self.room.edges.len() > MAX_ROOM_EDGES {
            return Err(first.error(format!("the solids have more than {MAX_ROOM_EDGES} edges")));
        } else if self.settings.contains(&keyword) {
            return Err(first.error(format!("{} is given twice", first.text)));
        }
        self.settings.extend(["cell", "height", "origin"].contains(&keyword.as_str()).then_some(keyword));
        Ok(())
    }

    /// A box that stands on `base` and is turned about it.
    fn add_cuboid(&mut self, base: Vec3, size: Vec3, degrees: f32) {
        let (turn, up) = (Quat::from_rotation_y(degrees.to_radians()), Vec3::Y * size.y);
        let footprint = [vec3(-0.5, 0.0, -0.5), vec3(0.5, 0.0, -0.5), vec3(0.5, 0.0, 0.5), vec3(-0.5, 0.0, 0.5)];
        let bottom = footprint.map(|corner| base + turn * (corner * size));
        let edges = sides(&bottom).flat_map(|[from, to]| [[from, to], [from + up, to + up], [from, from + up]]);
        self.room.edges.extend(edges);
    }

    fn vertex(&self, word: Word) -> Result<Vec3> {
        let count = self.vertices.len();
        match word.text.parse() {
            Ok(number) if (1..=count).contains(&number) => Ok(self.vertices[number - 1]),
            _ => Err(word.error(format!("there is no vertex {}; this polyhedron has {count}, from 1", word.text))),
        }
    }

    /// A first line such as `10` is the row count if it is right, or if it is too narrow to be a row of this plan.
    fn settle_count(&mut self) {
        let Some(((line, first), rest)) = self.rows.split_first() else { return };
        let Some((_, count)) = self.count.filter(|count| count.0 == *line) else { return };
        let is_narrower = rest.first().is_some_and(|(_, next)| first.len() < next.len());
        if count == rest.len() || (is_narrower && count <= MAX_ROOM_SIDE) {
            self.rows.remove(0);
        } else {
            self.count = None;
        }
    }

    fn finish(mut self) -> Result<Room> {
        self.settle_count();
        let Self { mut room, rows, count, .. } = self;
        if let Some(&(line, _)) = rows.get(MAX_ROOM_SIDE) {
            return Err(too_large().at_line(line));
        } else if rows.is_empty() && room.edges.is_empty() {
            return Err(Error::new("there is no floor plan and no solid").hint(ROW_HINT));
        }
        room.grid = Grid::new(&rows.iter().map(|(_, cells)| cells.as_slice()).collect::<Vec<_>>());
        if let Some((line, count)) = count.filter(|&(_, count)| count != rows.len()) {
            room.warnings.push(format!("line {line}: the row count is {count}, but {} rows were read", rows.len()));
        }
        let (width, mut lengths) = (room.grid.size.x as usize, rows.iter().map(|(line, cells)| (line, cells.len())));
        if let Some((line, cells)) = lengths.find(|&(_, cells)| cells < width) {
            room.warnings.push(format!("line {line}: the row has {cells} of {width} cells; short rows end in floor"));
        }
        Ok(room)
    }
}

fn without_comment(line: &str) -> &str {
    // Many tools draw walls with #, and such a row must not vanish as a comment.
    let is_hash_row = line.contains('.') && line.trim().chars().all(|character| "#.".contains(character));
    if is_hash_row { line } else { line.split('#').next().unwrap_or_default() }
}

/// Whether each cell of a row is a wall.
fn cells(words: &[Word]) -> Result<Vec<bool>> {
    let mut cells = Vec::new();
    for &word in words {
        match decimal_cell(word).filter(|_| words.len() > 1) {
            Some(is_wall) => cells.push(is_wall),
            None => cells.extend(letter_cells(word)?),
        }
        if let Some(beyond) = cells.len().checked_sub(MAX_ROOM_SIDE + 1) {
            let end = word.column + word.text.chars().count() - 1;
            return Err(too_large().at_column(end - beyond));
        }
    }
    Ok(cells)
}

/// A matrix that a program has saved has `1.0` or `0.000e+00` for one cell.
fn decimal_cell(word: Word) -> Option<bool> {
    let is_decimal = word.text.starts_with("0.0") || word.text.starts_with("1.0");
    let number = word.number().ok().filter(|_| is_decimal)?;
    (number == 0.0 || number == 1.0).then_some(number == 1.0)
}

fn letter_cells(word: Word) -> Result<Vec<bool>> {
    let letters = (word.column..).zip(word.text.chars()).filter(|(_, letter)| *letter != ',');
    let is_wall = |(column, letter)| match letter {
        'W' | 'w' | '1' => Ok(true),
        '.' | '0' => Ok(false),
        _ => Err(Error::new(format!("{letter:?} is neither wall nor floor")).at_column(column).hint(ROW_HINT)),
    };
    letters.map(is_wall).collect()
}

fn too_large() -> Error {
    Error::new(format!("a floor plan may have at most {MAX_ROOM_SIDE} cells each way")).hint("use larger cells")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(text: &str) -> Result<Room> {
        Room::parse(text)
    }

    #[test]
    fn a_plan_reads_the_same_however_it_is_typed() {
        let clean = room("cell 0.25\nWWW\nW..\nW.W").unwrap();
        for text in [
            "3\n111\n100\n101\ncell 0.25\n",
            "\u{feff}Cell = 0,25 # metres\r\n\r\n3\r\nw w w\r\nw . .\r\nw . w\r\n",
            "cell,0.25,\r1,1,1\r1,0,0\r1,0,1\r,,",
            "########\ncell: 0.25\n111\n100\n101",
            "cell 0.25\n1.0,1.0,1.0\n1.000e+00 0.000e+00 0.000e+00\n\"1\",\"0\",\"1\"",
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
            assert_eq!(room.grid.size.y, 3);
            assert_eq!(room.warnings, [format!("line 1: the row count is {count}, but 3 rows were read")]);
        }
    }

    #[test]
    fn a_count_of_ones_and_zeros_is_told_from_a_row() {
        let rows = |text: &str| room(text).unwrap().grid.size.y;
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
