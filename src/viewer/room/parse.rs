//! Reads the text of a room file.

use glam::{Vec2, Vec3, vec2, vec3};

use super::solids::Solids;
use super::words::{self, Word};
use super::{Grid, Room};
use crate::error::{Error, Result};
use crate::limits::{MAX_ROOM_EDGES, MAX_ROOM_SIDE};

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
    rows: Vec<Row>,
    count: Option<Count>,
    cell_size: Option<f32>,
    wall_height: Option<f32>,
    origin: Option<Vec2>,
    solids: Solids,
}

struct Row {
    line: u64,
    is_wall: Vec<bool>,
}

/// A number that stands alone before the rows.
#[derive(Clone, Copy)]
struct Count {
    line: u64,
    rows: usize,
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
    fn read_line(&mut self, line: u64, text: &str) -> Result<()> {
        let words = words::split(without_comment(text));
        let Some((&first, rest)) = words.split_first() else { return Ok(()) };
        let keyword = first.text.to_lowercase();
        if let Some(usage) = USAGES.iter().find(|usage| usage.split(' ').next() == Some(&keyword)) {
            return self.read_setting(&keyword, first, rest).map_err(|error| error.hint(format!("write: {usage}")));
        }
        let cells = cells(&words);
        let may_be_count = rest.is_empty() && self.rows.is_empty() && self.count.is_none();
        if may_be_count && let Ok(rows) = first.text.parse() {
            self.count = Some(Count { line, rows });
            // A number of only ones and zeros may also be a row, which `settle_count` decides.
            if cells.is_err() {
                return Ok(());
            }
        }
        self.rows.push(Row { line, is_wall: cells? });
        if self.rows.len() > MAX_ROOM_SIDE + 1 { Err(too_large()) } else { Ok(()) }
    }

    fn read_setting(&mut self, keyword: &str, first: Word, words: &[Word]) -> Result<()> {
        let numbers = words.iter().map(|word| word.number()).collect::<Result<Vec<_>>>()?;
        match (keyword, numbers.as_slice()) {
            ("cell", [_]) => set_once(&mut self.cell_size, words[0].length()?, first)?,
            ("height", [_]) => set_once(&mut self.wall_height, words[0].length()?, first)?,
            ("origin", &[x, z]) => set_once(&mut self.origin, vec2(x, z), first)?,
            ("cuboid", &[x, y, z, width, height, depth, ref turn @ ..]) if turn.len() <= 1 => {
                if let Some(negative) = (3..6).find(|&index| numbers[index] < 0.0) {
                    return Err(words[negative].error("a size cannot be negative"));
                }
                let degrees = turn.first().copied().unwrap_or(0.0);
                self.solids.add_cuboid(vec3(x, y, z), vec3(width, height, depth), degrees);
            }
            ("polyhedron", []) => self.solids.start_polyhedron(),
            ("vertex", &[x, y, z]) => self.solids.add_vertex(vec3(x, y, z)),
            ("edge", [_, _, ..]) => self.solids.add_chain(words)?,
            _ => {
                let plural = if numbers.len() == 1 { "" } else { "s" };
                return Err(first.error(format!("{keyword} does not take {} number{plural}", numbers.len())));
            }
        }
        if self.solids.edges.len() > MAX_ROOM_EDGES {
            return Err(first.error(format!("the solids have more than {MAX_ROOM_EDGES} edges")));
        }
        Ok(())
    }

    /// A first line such as `10` is the row count if it is right, or if it is too narrow to be a row of this plan.
    fn settle_count(&mut self) {
        let Some((first, rest)) = self.rows.split_first() else { return };
        let Some(count) = self.count.filter(|count| count.line == first.line) else { return };
        let is_narrower = rest.first().is_some_and(|next| first.is_wall.len() < next.is_wall.len());
        if count.rows == rest.len() || (is_narrower && count.rows <= MAX_ROOM_SIDE) {
            self.rows.remove(0);
        } else {
            self.count = None;
        }
    }

    fn warnings(&self, width: usize) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(Count { line, rows }) = self.count.filter(|count| count.rows != self.rows.len()) {
            warnings.push(format!("line {line}: the row count is {rows}, but {} rows were read", self.rows.len()));
        }
        if let Some(Row { line, is_wall }) = self.rows.iter().find(|row| row.is_wall.len() < width) {
            let cells = is_wall.len();
            warnings.push(format!("line {line}: the row has {cells} of {width} cells; short rows end in floor"));
        }
        warnings
    }

    fn finish(mut self) -> Result<Room> {
        self.settle_count();
        if let Some(row) = self.rows.get(MAX_ROOM_SIDE) {
            return Err(too_large().at_line(row.line));
        }
        if self.rows.is_empty() && self.solids.edges.is_empty() {
            return Err(Error::new("there is no floor plan and no solid").hint(ROW_HINT));
        }
        let grid = Grid::new(&self.rows.iter().map(|row| row.is_wall.as_slice()).collect::<Vec<_>>());
        Ok(Room {
            warnings: self.warnings(grid.size().x as usize),
            grid,
            cell_size: self.cell_size.unwrap_or(DEFAULT_CELL_M),
            wall_height: self.wall_height.unwrap_or(DEFAULT_WALL_HEIGHT_M),
            origin: self.origin,
            edges: self.solids.edges,
            corner: Vec3::ZERO,
            scale: 1.0,
        })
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

fn set_once<T>(setting: &mut Option<T>, value: T, keyword: Word) -> Result<()> {
    if setting.is_some() {
        return Err(keyword.error(format!("{} is given twice", keyword.text)));
    }
    *setting = Some(value);
    Ok(())
}

fn too_large() -> Error {
    Error::new(format!("a floor plan may have at most {MAX_ROOM_SIDE} cells each way")).hint("use larger cells")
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
