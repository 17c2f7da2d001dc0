//! Force plates of the C3D types 1 to 4, and the load that their channels show.

use glam::{Affine3A, Mat3, Vec3};

use super::{Channel, Lab, LabFile};
use crate::model::{Axis, Up};

/// Newtons. Below this a plate shows noise, and its centre of pressure means nothing.
const MIN_LOAD_N: f32 = 20.0;
const GROUP: &str = "FORCE_PLATFORM";

#[derive(Debug, Clone)]
pub struct Plate {
    /// As the lab counts them, from 1.
    pub number: usize,
    /// In the world.
    pub corners: [Vec3; 4],
    /// Or why its channels cannot be read.
    sensor: Result<Sensor, String>,
}

/// What the ground does to a body, in the world's axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Load {
    /// Newtons.
    pub force: Vec3,
    /// The centre of pressure.
    pub centre: Vec3,
    /// The free moment about the plate's normal, in newton metres.
    pub torque: Vec3,
}

#[derive(Debug, Clone)]
struct Sensor {
    kind: Kind,
    channels: Vec<Channel>,
    /// `ORIGIN`, whose meaning depends on the kind.
    origin: Vec3,
    /// From the plate's axes, with their origin in the middle of its surface.
    world_from_plate: Affine3A,
    /// -1 where the channels give the foot's force on the plate, and not the plate's on the foot.
    sign: f32,
    /// The factor that brings the moments to the unit of the points.
    moment_scale: f32,
}

#[derive(Debug, Clone)]
enum Kind {
    /// Type 1: three forces, the centre of pressure and the free moment.
    CentreOfPressure,
    /// Type 2: three forces and three moments.
    Moments,
    /// Type 3: Kistler's eight forces.
    Kistler,
    /// Type 4: as type 2, after a matrix that is stored column by column.
    Calibrated(Vec<f32>),
}

impl LabFile {
    /// Of each plate in use, in the lab's axes.
    pub fn plate_corners(&self) -> Vec<[Vec3; 4]> {
        let used = self.parameters.number(GROUP, "USED").unwrap_or(0.0) as usize;
        let numbers = self.parameters.floats(GROUP, "CORNERS");
        numbers.chunks_exact(12).take(used).map(|own| [0, 3, 6, 9].map(|at| Vec3::from_slice(&own[at..]))).collect()
    }

    /// The plates lie in the floor, and the markers are above it. Labs list the corners in either direction.
    pub fn up(&self) -> Option<Up> {
        let corners = self.plate_corners();
        let area = |[a, b, _, d]: &[Vec3; 4]| (*a - *b).cross(*a - *d).abs();
        let normal = corners.iter().map(area).sum::<Vec3>().try_normalize()?;
        let axis = Axis::ALL.into_iter().find(|axis| normal[*axis as usize] == normal.max_element())?;
        let floor = corners.iter().map(|own| own[0][axis as usize]).sum::<f32>() / corners.len() as f32;
        let frames = crate::model::stats::spread(0..self.frame_count(), 20);
        let points = frames.flat_map(|frame| self.markers.iter().filter_map(move |&marker| self.point(frame, marker)));
        let heights = points.filter(|point| *point != Vec3::ZERO).map(|point| point[axis as usize] - floor);
        Some(Up { axis, negative: crate::model::stats::median(heights)? < 0.0 })
    }
}

impl Lab {
    pub fn plates(&self) -> Vec<Plate> {
        let (file, channels) = (&*self.file, self.file.channels());
        let plate = |(index, corners): (usize, [Vec3; 4])| Plate {
            number: index + 1,
            corners: corners.map(|corner| self.world_from_lab.transform_point3(corner)),
            sensor: Sensor::of(self, index, corners, &channels),
        };
        let mut plates: Vec<Plate> = file.plate_corners().into_iter().enumerate().map(plate).collect();
        let hardest_push = |plate: &Plate| {
            let sensor = plate.sensor.as_ref().ok()?;
            let samples = (0..file.frame_count()).map(|frame| frame * file.analog_shape[0]);
            samples.map(|sample| sensor.wrench(file, sample)).max_by(|a, b| a.0.z.abs().total_cmp(&b.0.z.abs()))
        };
        let pushes = file.hardest_pushes.get_or_init(|| plates.iter().map(hardest_push).collect());
        for (plate, push) in plates.iter_mut().zip(pushes) {
            if let (Ok(sensor), Some(push)) = (&mut plate.sensor, push) {
                sensor.learn_conventions(*push, plate.corners[0].distance(plate.corners[2]));
            }
        }
        plates
    }
}

impl Plate {
    /// Why the plate gives no load, if it never does.
    pub fn fault(&self) -> Option<String> {
        self.sensor.as_ref().err().map(|cause| format!("force plate {} {cause}", self.number))
    }

    /// At an analog sample; `None` while nobody is on the plate.
    pub fn load(&self, lab: &Lab, sample: usize) -> Option<Load> {
        let sensor = self.sensor.as_ref().ok()?;
        let (force, moment) = sensor.wrench(&lab.file, sample);
        let turn = Mat3::from(sensor.world_from_plate.matrix3);
        let scale = turn.x_axis.length();
        let centre = Vec3::new(-moment.y, moment.x, 0.0) / force.z;
        let load = Load {
            force: sensor.sign / scale * (turn * force),
            centre: sensor.world_from_plate.transform_point3(centre),
            torque: sensor.sign * turn.determinant().signum() * (turn * (moment - centre.cross(force))),
        };
        (load.force.y >= MIN_LOAD_N && load.centre.is_finite()).then_some(load)
    }

    /// How far a point is from the plate when seen from above; negative over it.
    pub fn distance_outside(&self, point: Vec3) -> f32 {
        let middle = self.corners.iter().sum::<Vec3>() / 4.0;
        let beyond = |edge: usize| {
            let [from, to] = [edge, (edge + 1) % 4].map(|corner| self.corners[corner]);
            let across = (to - from).cross(Vec3::Y).normalize_or_zero();
            (point - from).dot(across) * (from - middle).dot(across).signum()
        };
        (0..4).map(beyond).fold(f32::MIN, f32::max)
    }
}

impl Sensor {
    fn of(lab: &Lab, plate: usize, corners: [Vec3; 4], channels: &[Channel]) -> Result<Self, String> {
        let parameters = &lab.file.parameters;
        let own = |name, length: usize| {
            let (numbers, dimensions) = (parameters.floats(GROUP, name), &parameters.get(GROUP, name)?.dimensions);
            let rows = dimensions.first().map_or(0, |rows| usize::from(*rows));
            let stride = dimensions.iter().rev().skip(1).map(|size| usize::from(*size)).product::<usize>().max(rows);
            // Plates of other types may make a table's rows longer than this one needs.
            let place = |index: usize| if length == 36 { index / 6 * rows + index % 6 } else { index };
            (0..length).map(|index| numbers.get(plate * stride + place(index)).copied()).collect::<Option<Vec<f32>>>()
        };
        let (kind, count) = match parameters.floats(GROUP, "TYPE").get(plate).map(|kind| *kind as i32) {
            Some(1) => (Kind::CentreOfPressure, 6),
            Some(2) => (Kind::Moments, 6),
            Some(3) => (Kind::Kistler, 8),
            Some(4) => (Kind::Calibrated(own("CAL_MATRIX", 36).ok_or("has no calibration matrix")?), 6),
            Some(other) => return Err(format!("is of type {other}, and skelplay reads only types 1 to 4")),
            None => return Err("has no type".into()),
        };
        let channel = |number: f32| channels.get((number as usize).checked_sub(1)?).cloned();
        let channels = own("CHANNEL", count).and_then(|numbers| numbers.into_iter().map(channel).collect());
        let channels: Vec<Channel> = channels.ok_or("names an analog channel that the file does not have")?;
        let x = (corners[0] - corners[1]).normalize();
        let z = x.cross(corners[0] - corners[3]).try_normalize().ok_or("has no corners")?;
        let middle = corners.iter().sum::<Vec3>() / 4.0;
        let lab_from_plate = Affine3A::from_mat3_translation(Mat3::from_cols(x, z.cross(x), z), middle);
        let origin = own("ORIGIN", 3).map_or(Vec3::ZERO, |origin| Vec3::from_slice(&origin));
        let world_from_plate = lab.world_from_lab * lab_from_plate;
        Ok(Self { kind, channels, origin, world_from_plate, sign: 1.0, moment_scale: 1.0 })
    }

    /// A plate can only push, and only within its edges, so its hardest push shows the lab's signs and units.
    fn learn_conventions(&mut self, (force, moment): (Vec3, Vec3), diagonal: f32) {
        self.sign = (force.z * self.world_from_plate.z_axis.y).signum();
        // Some labs give moments in Nm beside points in mm, and others only label them so.
        let says_metres = self.channels[3].unit.replace(['.', '*', '-', ' '], "").eq_ignore_ascii_case("Nm");
        let arm = (moment - force.cross(self.surface())).truncate().length() / force.z.abs();
        if says_metres && arm < diagonal {
            self.moment_scale = self.world_from_plate.x_axis.length().recip();
        }
    }

    /// The middle of the surface, seen from the transducer. Labs store this vector or its opposite.
    fn surface(&self) -> Vec3 {
        match self.kind {
            Kind::CentreOfPressure => Vec3::ZERO,
            Kind::Kistler => Vec3::NEG_Z * self.origin.z.abs(),
            _ if self.origin.z > 0.0 => -self.origin,
            _ => self.origin,
        }
    }

    /// The force, and its moment about the middle of the surface, in the plate's axes.
    fn wrench(&self, file: &LabFile, sample: usize) -> (Vec3, Vec3) {
        let (mut v, stored) = ([0.0; 8], file.stored_sample(sample));
        for (value, channel) in v.iter_mut().zip(&self.channels) {
            *value = (stored[channel.index] - channel.offset) * channel.scale;
        }
        let (force, moment) = match &self.kind {
            Kind::CentreOfPressure => {
                let force = Vec3::from_slice(&v);
                (force, Vec3::new(v[3], v[4], 0.0).cross(force) + Vec3::Z * v[5])
            }
            Kind::Moments => (Vec3::from_slice(&v), Vec3::from_slice(&v[3..]) * self.moment_scale),
            Kind::Kistler => {
                let ([x12, x34, y14, y23, z1, z2, z3, z4], [a, b, _]) = (v, self.origin.abs().to_array());
                let moment = [b * (z1 + z2 - z3 - z4), a * (z2 + z3 - z1 - z4), b * (x34 - x12) + a * (y14 - y23)];
                (Vec3::new(x12 + x34, y14 + y23, z1 + z2 + z3 + z4), moment.into())
            }
            Kind::Calibrated(matrix) => {
                let rows = |first: usize| (0..6).map(|at| Vec3::from_slice(&matrix[6 * at + first..]) * v[at]).sum();
                (rows(0), rows(3))
            }
        };
        (force, moment + force.cross(self.surface()))
    }
}
