//! Where a take's frames and joints go in a C3D file, and the numbers of each frame.

use glam::{Affine3A, Vec3, Vec4};

use crate::model::{Body, Lab, Recording, Unit, Up};
use crate::write::columns;

/// The fourth number is the residual, and a negative one marks a missing point.
const MISSING: Vec4 = Vec4::new(0.0, 0.0, 0.0, -1.0);
/// A point that is off by less than this share of its distance from the origin was only rounded.
const ROUNDING: f32 = 1e-5;

pub struct Layout<'a> {
    pub take: &'a Recording,
    /// The number of the file's first frame, counted from 1, and its time on the take's clock.
    pub first: usize,
    pub start: f64,
    /// For each of the take's frames, its place in the file. A dropped frame leaves a place empty.
    places: Vec<usize>,
    pub count: usize,
    pub columns: Vec<Column<'a>>,
    /// The samples of each channel in a frame, and the channels.
    pub analog_shape: [usize; 2],
    pub up: Up,
    pub unit: Unit,
    file_from_world: Affine3A,
    /// What was done to the lab's space, as by `--face`.
    pub moved: Option<Affine3A>,
}

/// One point of the file.
#[derive(Default)]
pub struct Column<'a> {
    /// `None` for a model output.
    joint: Option<(&'a Body, usize)>,
    /// Its place in the lab's file.
    pub stored: Option<usize>,
    /// `None` where the lab's label stands.
    pub label: Option<String>,
}

impl<'a> Layout<'a> {
    pub fn of(take: &'a Recording, notes: &mut Vec<String>) -> Self {
        let (reading, lab) = (&take.reading, take.lab.as_ref());
        let (up, unit) = match lab {
            Some(_) => (reading.up, reading.unit),
            None => (Up::Y, if reading.in_metres() { Unit::Millimetres } else { Unit::None }),
        };
        let file_from_world = Affine3A::from_mat3(up.world_from_source().transpose() * unit.scale().recip());
        let moved = lab.map(|lab| file_from_world * lab.world_from_lab);
        let [samples, channels] = lab.map_or([0, 0], |lab| lab.file.analog_shape);
        // A frame holds a whole number of samples, so another frame rate may need a higher analog rate.
        let ratio = lab.map_or(0.0, |lab| samples as f64 * lab.fps / reading.fps);
        let samples = (ratio - 1e-6).ceil() as usize;
        if (samples as f64 - ratio).abs() > 1e-6 {
            let rate = samples as f64 * reading.fps;
            notes.push(format!("the analog channels were resampled to {rate} Hz, a multiple of the frame rate"));
        }
        let (places, start) = (places(take, notes), take.times().first().copied().unwrap_or_default());
        let count = places[places.len() - 1].saturating_add(1);
        // Few programs read a frame number past the header's 16 bits, so only a lab's own file gets one.
        let last_number = if lab.is_some() { i32::MAX as usize } else { u16::MAX.into() };
        let mut skipped = (start * reading.fps).round();
        if !(0.0..=last_number.saturating_sub(count) as f64).contains(&skipped) {
            notes.push(format!("a C3D file cannot start at {start} s, so it starts at 0"));
            skipped = 0.0;
        }
        let moved = moved.filter(|moved| !moved.abs_diff_eq(Affine3A::IDENTITY, ROUNDING));
        let (first, columns, analog_shape) = (skipped as usize + 1, columns_of(take), [samples, channels]);
        Self { take, first, start, places, count, columns, analog_shape, up, unit, file_from_world, moved }
    }

    pub fn last(&self) -> usize {
        self.first + self.count - 1
    }

    /// The points and the analog samples of one of the file's frames.
    pub fn values(&self, place: usize) -> Vec<f32> {
        let frame = self.places.binary_search(&place).unwrap_or(self.take.frame_count());
        let time = |share: f64| self.start + (place as f64 + share) / self.take.reading.fps;
        let mut values =
            Vec::from_iter(self.columns.iter().flat_map(|own| self.point(own, frame, time(0.0)).to_array()));
        let (Some(lab), [samples, _]) = (&self.take.lab, self.analog_shape) else { return values };
        for sample in 0..samples {
            let last = lab.file.sample_count() - 1;
            let (before, onward) = lab.sample_at(time(sample as f64 / samples as f64)).unwrap_or((last, 0.0));
            let pairs = lab.file.stored_sample(before).iter().zip(lab.file.stored_sample(last.min(before + 1)));
            values.extend(pairs.map(|(a, b)| if onward == 0.0 { *a } else { a + (b - a) * onward }));
        }
        values
    }

    /// A point that nothing changed keeps its very numbers. Any other gets the residual 0, which marks it as computed.
    fn point(&self, column: &Column, frame: usize, time: f64) -> Vec4 {
        let lab = self.take.lab.as_ref();
        let stored = lab.zip(column.stored).and_then(|(lab, point)| lab.stored_point_at(time, point));
        let Some((body, joint)) = column.joint else { return stored.unwrap_or(MISSING) };
        let was_seen = |stored: &Vec4| stored.w >= 0.0 && stored.is_finite();
        let Some(point) = body.point(frame, joint) else {
            return stored.filter(|stored| !was_seen(stored)).unwrap_or(MISSING);
        };
        let point = self.file_from_world.transform_point3(point);
        let move_it = |point: Vec3| self.moved.map_or(point, |moved| moved.transform_point3(point));
        let stored = stored.filter(was_seen).map(|stored| move_it(stored.truncate()).extend(stored.w));
        stored.filter(|own| own.truncate().distance(point) <= ROUNDING * point.length()).unwrap_or(point.extend(0.0))
    }
}

/// The lab's points in the lab's order, without the markers that were dropped, and then any other joints.
fn columns_of(take: &Recording) -> Vec<Column<'_>> {
    let joints = take.bodies.iter().flat_map(|body| (0..body.joint_count()).map(move |joint| (body, joint)));
    let stored = |(body, joint): (&Body, usize)| take.lab.as_ref()?.file.markers.get(*body.source_points.get(joint)?);
    let column = |(joint, name)| Column { joint: Some(joint), stored: stored(joint).copied(), label: Some(name) };
    let mut columns: Vec<Column> = joints.zip(columns::names(take)).map(column).collect();
    let Some(Lab { file, .. }) = &take.lab else { return columns };
    let names = ["LABELS", "DESCRIPTIONS"].map(|list| file.parameters.strings("POINT", list));
    for Column { stored, label, .. } in &mut columns {
        // A body's name may have been parted from its joint's by an underscore.
        let is_own = |name: &String| Some(name.replace(':', "_")) == label.as_ref().map(|new| new.replace(':', "_"));
        if names.iter().any(|list| stored.and_then(|point| list.get(point)).is_some_and(is_own)) {
            *label = None;
        }
    }
    let outputs = (0..file.points).filter(|point| file.markers.binary_search(point).is_err());
    columns.extend(outputs.map(|point| Column { stored: Some(point), ..Column::default() }));
    columns.sort_by_key(|column| column.stored.unwrap_or(usize::MAX));
    columns
}

fn places(take: &Recording, notes: &mut Vec<String>) -> Vec<usize> {
    let fps = take.reading.fps;
    let mut places = vec![0_usize];
    for pair in take.elapsed().windows(2) {
        let step = ((pair[1] - pair[0]) * fps).round().max(1.0) as usize;
        places.push(places[places.len() - 1].saturating_add(step));
    }
    let dropped = places[places.len() - 1] - (places.len() - 1);
    if dropped > 0 {
        notes.push(format!("C3D frames are evenly spaced, so {dropped} dropped frames are written as empty ones"));
    }
    let shifts = places.iter().zip(take.elapsed()).map(|(&place, elapsed)| (place as f64 / fps - elapsed).abs());
    let shift = shifts.fold(0.0, f64::max);
    if shift > take.period() / 2.0 {
        let ms = 1000.0 * shift;
        notes.push(format!("C3D frames are evenly spaced, which shifts some by {ms:.0} ms; --resample avoids that"));
    }
    places
}
