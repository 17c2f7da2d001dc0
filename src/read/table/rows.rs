//! Reads one row of a table, with no regard to the rows around it, so that rows can be read in parallel.

use glam::{DVec3, Vec3};

use crate::container::excerpt;
use crate::container::table::{Cell, Row, Splitter, number_columns};
use crate::detect::{JointRows, Plan, PointColumns, names_axes};

pub struct RowReader {
    pub plan: Plan,
    /// The columns up to the last coordinate.
    pub least_cells: usize,
}

pub enum Parsed {
    /// A blank line, a comment or a repeated header.
    Ignored,
    /// Separators and nothing else.
    Empty,
    /// Text where numbers should be.
    Unreadable,
    /// The header of another table.
    NewTable,
    Data(Data),
}

pub struct Data {
    pub line: u64,
    /// The time, or the frame number in a table without times. NaN where there is none.
    pub stamp: f64,
    pub frame: f64,
    pub id: Option<Box<str>>,
    /// Its place in the pose, or its name if the first frames did not have it.
    pub joint: Result<usize, String>,
    pub cells: usize,
    /// What stands where the other rows start with a number or a time, as `Total` does. It may be empty.
    pub caption: Option<Box<str>>,
    pub fault: Option<String>,
}

impl RowReader {
    pub fn new(plan: Plan) -> Self {
        let last = plan.columns.points.iter().flat_map(PointColumns::coordinates).max();
        Self { least_cells: 1 + last.unwrap_or(0), plan }
    }

    /// Fills `points` and `confidences`. `unterminated` is the row inside which the recorder may have stopped.
    pub fn read_all(
        &self,
        rows: &[Row],
        unterminated: Option<u64>,
        points: &mut [Vec3],
        confidences: &mut [f32],
    ) -> Vec<Parsed> {
        let (plan, mut splitter) = (&self.plan, self.plan.dialect.splitter());
        // Stored columns of numbers go straight to the points.
        let stored = number_columns(rows).filter(|columns| plan.is_plain && columns.len() == plan.width);
        if let Some(columns) = &stored {
            self.fill(rows.len(), |row, column| Cell::number(columns[column][row]), points, confidences);
        }
        let in_row = plan.columns.points.len();
        let slots = points.chunks_mut(in_row).zip(confidences.chunks_mut(in_row));
        let mut parsed = Vec::with_capacity(rows.len());
        for ((index, &row), (points, confidences)) in rows.iter().enumerate().zip(slots) {
            let data = stored.as_ref().and_then(|own| self.plain_data(row, |column| own[column][index], points));
            // The quick way for a whole row of numbers with nothing amiss.
            let data = data.or_else(|| {
                let values = plan.is_plain.then(|| splitter.numbers(row))?.filter(|own| own.len() == plan.width)?;
                self.fill(1, |_, column| Cell::number(values[column]), points, confidences);
                self.plain_data(row, |column| values[column], points)
            });
            parsed.push(match data {
                Some(data) => Parsed::Data(data),
                None if row.is_blank_or_comment() => Parsed::Ignored,
                None => self.read(&mut splitter, row, unterminated == Some(row.number), points, confidences),
            });
        }
        parsed
    }

    fn read(
        &self,
        splitter: &mut Splitter,
        row: Row,
        is_unterminated: bool,
        points: &mut [Vec3],
        confidences: &mut [f32],
    ) -> Parsed {
        let mut cells = splitter.columns(row);
        if is_unterminated && cells.len() < self.least_cells {
            cells.pop();
        }
        self.fill(1, |_, column| *cell_at(&cells, column), points, confidences);
        let (columns, cell) = (&self.plan.columns, |column: usize| cell_at(&cells, column));
        let has_points = points.iter().any(|point| point.is_finite());
        // Hashing every row would be slow, and a header has either text or whole numbers.
        let could_be_header = !has_points || cell(self.least_cells - 1).value.fract() == 0.0;
        if could_be_header && self.plan.header_texts.contains(&*row.text()) {
            return Parsed::Ignored;
        }
        let [time, frame] = [columns.time, columns.frame].map(|column| cell(column?).time());
        if !has_points
            && time.or(frame).is_none()
            && let Some(parsed) = self.without_numbers(&cells)
        {
            return if is_unterminated && cells.is_empty() { Parsed::Unreadable } else { parsed };
        }
        let joint = self.joint(&cells);
        let unknown =
            |name: &String| format!("the joint {} is not in the first frames, and is left out", excerpt(name));
        let stamp = if columns.time.is_some() { time } else { frame };
        let is_caption = |first: &&Cell| match columns.time.or(columns.frame) {
            Some(_) if stamp.is_none() => !first.is_number(),
            _ => self.plan.starts_with_number && first.is_text() && first.text.starts_with(char::is_alphabetic),
        };
        // Trackers leave the id empty, or write NaN or -1, for a person whom they do not follow.
        let is_an_id = |cell: &&Cell| cell.is_text() || cell.value.is_finite() && cell.value != -1.0;
        Parsed::Data(Data {
            line: row.number,
            stamp: stamp.unwrap_or(f64::NAN),
            frame: frame.unwrap_or(f64::NAN),
            id: columns.body.map(cell).filter(is_an_id).map(|id| id.spelling().into()),
            cells: cells.len(),
            caption: cells.first().filter(is_caption).map(|first| if first.is_text() { first.text } else { "" }.into()),
            fault: self
                .length_fault(&cells)
                .or_else(|| self.cell_fault(&cells, points, time))
                .or_else(|| joint.as_ref().err().map(unknown)),
            joint,
        })
    }

    fn plain_data(&self, row: Row, value: impl Fn(usize) -> f64, points: &[Vec3]) -> Option<Data> {
        let Plan { columns, width, .. } = &self.plan;
        let [time, frame] = [columns.time, columns.frame].map(|column| column.map(&value));
        let is_sound = [time, frame].into_iter().flatten().all(f64::is_finite)
            && points.iter().any(|point| point.is_finite())
            && !(value(self.least_cells - 1).fract() == 0.0 && self.plan.header_texts.contains(&*row.text()));
        is_sound.then(|| Data {
            line: row.number,
            stamp: time.or(frame).unwrap_or(f64::NAN),
            frame: frame.unwrap_or(f64::NAN),
            id: None,
            joint: Ok(0),
            cells: *width,
            caption: None,
            fault: None,
        })
    }

    /// `cell` is given a row and a column.
    #[inline(always)]
    fn fill<'a>(
        &self,
        rows: usize,
        cell: impl Fn(usize, usize) -> Cell<'a>,
        points: &mut [Vec3],
        confidences: &mut [f32],
    ) {
        let (all, origin) = (&self.plan.columns.points, self.plan.metadata.origin);
        let is_on_a_map = origin != DVec3::ZERO;
        for (point, columns) in all.iter().enumerate() {
            for row in 0..rows {
                let place = columns.read(|column| cell(row, column).value);
                // On a map, 0,0,0 can only be a tracker's mark for a lost joint.
                let is_lost = is_on_a_map && place == DVec3::ZERO;
                points[row * all.len() + point] = if is_lost { Vec3::NAN } else { (place - origin).as_vec3() };
            }
        }
        let Some(confidence) = self.plan.confidence else { return };
        for (point, columns) in all.iter().enumerate() {
            for row in 0..rows {
                let level = columns.confidence.map_or(f32::NAN, |column| confidence.read(&cell(row, column)));
                confidences[row * all.len() + point] = level;
            }
        }
    }

    /// What a row is that has no point and no stamp; `None` if it is a frame all the same.
    fn without_numbers(&self, cells: &[Cell]) -> Option<Parsed> {
        let has_stamps = self.plan.columns.time.or(self.plan.columns.frame).is_some();
        if names_axes(cells) {
            Some(Parsed::NewTable)
        } else if cells.iter().any(Cell::is_number) {
            None
        } else if cells.iter().any(Cell::is_text) {
            Some(Parsed::Unreadable)
        } else {
            (has_stamps || cells.iter().all(Cell::is_empty)).then_some(Parsed::Empty)
        }
    }

    fn joint(&self, cells: &[Cell]) -> Result<usize, String> {
        let Some(JointRows::Keyed(column)) = self.plan.columns.joint_rows else { return Ok(0) };
        let mut name = cell_at(cells, column).spelling();
        if let Some(group) = self.plan.columns.joint_group {
            name = format!("{}_{name}", cell_at(cells, group).text).into();
        }
        self.plan.joints.get(&name.to_lowercase()).copied().ok_or_else(|| name.into())
    }

    fn cell_fault(&self, cells: &[Cell], points: &[Vec3], time: Option<f64>) -> Option<String> {
        let columns = &self.plan.columns;
        let missing = columns.points.iter().zip(points).filter(|(_, point)| point.is_nan());
        let numbers = missing.flat_map(|(columns, _)| columns.coordinates()).map(|column| (column, "number"));
        let times = columns.time.filter(|_| time.is_none()).map(|column| (column, "time"));
        let (column, wanted) = numbers.chain(times).find(|(column, _)| cell_at(cells, *column).is_text())?;
        Some(format!("{} in column {} is not a {wanted}", excerpt(cells[column].text), column + 1))
    }

    /// The rows of a TRC file may be ragged, so there only one that stops inside a point has a fault.
    fn length_fault(&self, cells: &[Cell]) -> Option<String> {
        let (length, Plan { width, is_trc, columns, .. }) = (cells.len(), &self.plan);
        if !is_trc && cells.iter().skip(*width).any(|cell| !cell.is_empty()) {
            return Some(format!("the row has {length} cells, and others have {width}"));
        }
        let is_cut = |point: &PointColumns| {
            cell_at(cells, point.x).is_number() && point.coordinates().any(|column| column >= length)
        };
        let is_short = length < self.least_cells && (!is_trc || columns.points.iter().any(is_cut));
        is_short.then(|| format!("the row ends after {length} of {} cells", self.least_cells))
    }
}

#[inline]
fn cell_at<'a>(cells: &'a [Cell], column: usize) -> &'a Cell<'a> {
    cells.get(column).unwrap_or(&Cell::EMPTY)
}
