//! A synthetic gait trial as a Vicon lab would store it, made without any of skelplay's code so that it can judge it.
//!
//! The lab has z up and millimetres. The person walks along +y, so their left is -x.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

pub const FPS: f32 = 100.0;
pub const START_S: f32 = 1.0;
pub const STRIDE_S: f32 = 1.1;
pub const STRIDE_MM: f32 = 1300.0;
pub const LEFT_STEP_MM: f32 = 670.0;
/// From the middle to each hip, and so to each foot, as Davis's regression puts it for this person.
pub const HALF_WIDTH_MM: f32 = 77.715;
pub const STANCE: f32 = 0.6;
pub const PELVIC_TILT: f32 = 10.0;
pub const MASS_KG: f32 = 70.0;
/// The left foot strikes first. The three plates bear footfalls 1, 2 and 3.
const FIRST_STRIKE_S: f32 = 1.3;
const FRAMES: usize = 330;
const SAMPLES_A_FRAME: usize = 5;
const BONE_MM: f32 = 425.0;
/// A plate's surface is this far above its transducers. A Kistler's are this far from its middle.
const PLATE_DEPTH_MM: f32 = 40.0;
const KISTLER_MM: [f32; 2] = [120.0, 200.0];
const LEG_MARKERS: [&str; 8] = ["ASI", "PSI", "THI", "KNE", "TIB", "ANK", "HEE", "TOE"];

#[derive(Clone, Copy)]
pub struct Trial {
    /// 0 for no plates.
    pub plate_type: u16,
    /// How far the last plate lies beyond its foot.
    pub plate_miss_mm: f32,
    /// The last two plates each bear half of footfall 2.
    pub shares_last_step: bool,
    /// The first plate bears footfall 0 too.
    pub first_plate_bears_two: bool,
    /// How many of the strikes and foot offs the lab has marked.
    pub events: usize,
    pub has_measurements: bool,
    pub is_on_treadmill: bool,
    /// The left heel's marker is hidden between these times.
    pub gap_s: [f32; 2],
}

impl Default for Trial {
    fn default() -> Self {
        Self {
            plate_type: 2,
            plate_miss_mm: 0.0,
            shares_last_step: false,
            first_plate_bears_two: false,
            events: 0,
            has_measurements: true,
            is_on_treadmill: false,
            gap_s: [0.0; 2],
        }
    }
}

/// Even footfalls are the left foot's.
pub fn strike_s(footfall: usize) -> f32 {
    FIRST_STRIKE_S + footfall as f32 * STRIDE_S / 2.0
}

fn heel_print(footfall: usize) -> Vec3 {
    let (x, y) = [(-HALF_WIDTH_MM, 0.0), (HALF_WIDTH_MM, STRIDE_MM - LEFT_STEP_MM)][footfall % 2];
    vec3(x, y + (footfall / 2) as f32 * STRIDE_MM, 0.0)
}

/// The force in newtons, the centre of pressure, and the free moment in Nmm.
pub fn ground_load(footfall: usize, time: f32) -> (Vec3, Vec3, f32) {
    let share = ((time - strike_s(footfall)) / (STANCE * STRIDE_S)).clamp(0.0, 1.0);
    let wave = |halves: f32| (halves * PI * share).sin();
    let inwards = -heel_print(footfall).x.signum();
    let force = vec3(0.05 * inwards * wave(1.0), -0.18 * wave(2.0), 1.2 * wave(1.0) + 0.4 * wave(3.0));
    (force * MASS_KG * 9.81, heel_print(footfall) + Vec3::Y * (20.0 + 200.0 * share), 3000.0 * wave(1.0))
}

fn ease(at: f32, from: f32, to: f32) -> f32 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A leg's markers, and the flexion of its hip, knee and ankle in degrees. Side 0 is the left.
pub fn leg(side: usize, time: f32) -> ([Vec3; 8], [f32; 3]) {
    let (strides, out) = ((time - FIRST_STRIKE_S) / STRIDE_S, Vec3::X * heel_print(side).x.signum());
    let hips = vec3(0.0, STRIDE_MM * strides - 270.0, 880.0 - 26.0 * (2.0 * TAU * (strides - 0.02)).cos());
    let (hip, tilt) = (hips + out * HALF_WIDTH_MM, Quat::from_rotation_x(-PELVIC_TILT.to_radians()));
    let between_asis = hips + tilt * vec3(0.0, 46.816, 96.585);

    let own = strides - side as f32 / 2.0;
    let (phase, swing) = (own - own.floor(), ease(own - own.floor(), STANCE, 1.0));
    let pitch = 0.3 * (1.0 - ease(phase, -0.02, 0.12)) - 0.9 * ease(phase, 0.3, 0.68) + 1.18 * ease(phase, 0.68, 1.0);
    let heel = heel_print(side) + vec3(0.0, STRIDE_MM * (own.floor() + swing), 160.0 * swing * (1.0 - swing));
    let pivot = if pitch > 0.0 { Vec3::ZERO } else { Vec3::Y * 190.0 };
    let on_foot = |y: f32, z: f32| heel + pivot + Quat::from_rotation_x(pitch) * (vec3(0.0, y, z) - pivot);
    let ankle = on_foot(60.0, 70.0);

    let bend = (hip.distance(ankle) / (2.0 * BONE_MM)).acos();
    let slope = (ankle.y - hip.y).atan2(hip.z - ankle.z);
    let knee = hip + Quat::from_rotation_x(slope + bend) * Vec3::NEG_Z * BONE_MM;
    let markers = [
        between_asis + out * 120.0,
        between_asis + out * 45.0 - tilt * Vec3::Y * 170.0,
        hip.lerp(knee, 0.6) + out * 110.0,
        knee + out * 57.0,
        knee.lerp(ankle, 0.6) + out * 80.0,
        ankle + out * 42.0,
        on_foot(0.0, 35.0),
        on_foot(190.0, 35.0),
    ];
    (markers, [slope + bend + PELVIC_TILT.to_radians(), 2.0 * bend, pitch - slope + bend].map(f32::to_degrees))
}

impl Trial {
    pub fn c3d(self) -> Vec<u8> {
        let (plates, parameters) = (self.plates(), self.parameters());
        let channels = plates * self.channels();
        let first = (START_S * FPS) as usize + 1;
        let mut bytes =
            [&[2, 0x50], &words([18, channels * SAMPLES_A_FRAME, first, first + FRAMES - 1, 0])[..]].concat();
        bytes.extend([floats([-0.1]), words([2 + parameters.len() / 512, SAMPLES_A_FRAME]), floats([FPS])].concat());
        bytes.resize(512, 0);
        bytes.extend(parameters);
        for frame in 0..FRAMES {
            let time = |sample: usize| START_S + (frame as f32 + sample as f32 / SAMPLES_A_FRAME as f32) / FPS;
            let belt = Vec3::Y * if self.is_on_treadmill { STRIDE_MM / STRIDE_S * time(0) } else { 0.0 };
            for side in 0..2 {
                let (markers, [_, knee, _]) = leg(side, time(0));
                for (marker, name) in markers.into_iter().zip(LEG_MARKERS) {
                    let is_hidden = (side, name) == (0, "HEE") && (self.gap_s[0]..self.gap_s[1]).contains(&time(0));
                    // The word holds the cameras that saw the marker, and its residual.
                    bytes.extend(floats(if is_hidden {
                        [0.0, 0.0, 0.0, -1.0]
                    } else {
                        (marker - belt).extend(775.0).into()
                    }));
                }
                bytes.extend(floats([knee, 0.0, 0.0, 0.0]));
            }
            let samples = (0..SAMPLES_A_FRAME).flat_map(|sample| (0..plates).map(move |plate| (plate, sample)));
            bytes.extend(floats(samples.flat_map(|(plate, sample)| self.signals(plate, time(sample)))));
        }
        bytes.resize(bytes.len().next_multiple_of(512), 0);
        bytes
    }

    fn plates(self) -> usize {
        if self.plate_type == 0 { 0 } else { 3 }
    }

    fn channels(self) -> usize {
        if self.plate_type == 3 { 8 } else { 6 }
    }

    fn plate_middle(self, plate: usize) -> Vec3 {
        if self.shares_last_step && plate > 0 {
            return Vec3::Y * (heel_print(2).y + 120.0 + [-300.0, 300.0][plate - 1]);
        }
        Vec3::Y * (heel_print(plate + 1).y + 120.0 + if plate == 2 { self.plate_miss_mm } else { 0.0 })
    }

    fn signals(self, plate: usize, time: f32) -> Vec<f32> {
        let own = self.signals_of(plate, plate + 1, time);
        match plate {
            0 if self.first_plate_bears_two => {
                own.iter().zip(self.signals_of(0, 0, time)).map(|(a, b)| a + b).collect()
            }
            1.. if self.shares_last_step => self.signals_of(plate, 2, time).iter().map(|value| value / 2.0).collect(),
            _ => own,
        }
    }

    /// A plate's z points down, and its y along the walk. Every channel is stored at half its value.
    fn signals_of(self, plate: usize, footfall: usize, time: f32) -> Vec<f32> {
        let own = |lab: Vec3| lab * vec3(-1.0, 1.0, -1.0);
        let (force, centre, torque) = ground_load(footfall, time);
        let (f, centre) = (own(force), own(centre - self.plate_middle(plate)));
        let m = (centre - Vec3::Z * PLATE_DEPTH_MM).cross(f) - Vec3::Z * torque;
        let signals = match self.plate_type {
            1 => vec![f.x, f.y, f.z, centre.x, centre.y, -torque],
            3 => {
                let [a, b] = KISTLER_MM;
                let corner = |x: f32, y: f32| (f.z + y * m.x / b - x * m.y / a) / 4.0;
                let shear = [f.x / 2.0, f.x / 2.0, (f.y + m.z / a) / 2.0, (f.y - m.z / a) / 2.0];
                [shear, [corner(1.0, 1.0), corner(-1.0, 1.0), corner(-1.0, -1.0), corner(1.0, -1.0)]].concat()
            }
            // The calibration matrix takes this crosstalk out again.
            4 => vec![f.x - 0.1 * f.z, f.y, f.z, m.x, m.y, m.z],
            _ => vec![f.x, f.y, f.z, m.x, m.y, m.z],
        };
        signals.into_iter().map(|value| value / 2.0).collect()
    }

    fn parameters(self) -> Vec<u8> {
        let (plates, channels) = (self.plates(), self.plates() * self.channels());
        let mut all = Section(vec![1, 0x50, 0, 84], 0);
        let sided = |names: &[&str]| {
            ["L", "R"].iter().flat_map(|side| names.iter().map(move |name| format!("{side}{name}"))).collect()
        };
        all.group("POINT").word("USED", 18).word("FRAMES", FRAMES).float("SCALE", -0.1).float("RATE", FPS);
        all.texts("LABELS", sided(&[&LEG_MARKERS[..], &["KneeAngles"]].concat()))
            .texts("ANGLES", sided(&["KneeAngles"]));
        all.array("UNITS", -1, &[2], b"mm".into());
        all.group("ANALOG").word("USED", channels).float("GEN_SCALE", 1.0).float("RATE", FPS * SAMPLES_A_FRAME as f32);
        all.texts(
            "LABELS",
            (0..channels).map(|at| format!("Plate{}.{}", at / self.channels() + 1, at % self.channels() + 1)).collect(),
        );
        all.array("SCALE", 4, &[channels], floats(vec![2.0; channels])).array(
            "OFFSET",
            2,
            &[channels],
            words(vec![0; channels]),
        );
        let corners = |plate| {
            [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
                .map(|(x, y)| self.plate_middle(plate) + vec3(200.0 * x, 300.0 * y, 0.0))
        };
        let origin = if self.plate_type == 3 {
            [KISTLER_MM[0], KISTLER_MM[1], -PLATE_DEPTH_MM]
        } else {
            [0.0, 0.0, PLATE_DEPTH_MM]
        };
        let matrix = (0..36).map(|at| {
            if at % 7 == 0 {
                1.0
            } else if at == 12 {
                0.1
            } else {
                0.0
            }
        });
        all.group("FORCE_PLATFORM").word("USED", plates).array(
            "TYPE",
            2,
            &[plates],
            words(vec![self.plate_type.into(); plates]),
        );
        all.array(
            "CORNERS",
            4,
            &[3, 4, plates],
            floats((0..plates).flat_map(corners).flat_map(|corner| corner.to_array())),
        );
        all.array("ORIGIN", 4, &[3, plates], floats(origin.repeat(plates))).array(
            "CAL_MATRIX",
            4,
            &[6, 6, plates],
            floats(matrix).repeat(plates),
        );
        all.array("CHANNEL", 2, &[self.channels(), plates], words(1..=channels));
        all.group("EVENT").word("USED", self.events);
        // A list of more than 255 goes on in a second parameter. Events past the walk's own repeat its first.
        for (part, events) in ["", "2"].into_iter().zip(Vec::from_iter(0..self.events).chunks(255)) {
            let events = events.iter().map(|&event| if event < 10 { event } else { 0 });
            all.texts(
                &format!("LABELS{part}"),
                events.clone().map(|event| ["Foot Strike", "Foot Off"][event % 2].into()).collect(),
            );
            all.texts(
                &format!("CONTEXTS{part}"),
                events.clone().map(|event| ["Left", "Right"][event / 2 % 2].into()).collect(),
            );
            let times =
                events.clone().flat_map(|event| [0.0, strike_s(event / 2) + (event % 2) as f32 * STANCE * STRIDE_S]);
            all.array(&format!("TIMES{part}"), 4, &[2, events.len()], floats(times));
        }
        if self.has_measurements {
            all.group("PROCESSING").float("Bodymass", MASS_KG);
            let toe_dip = 35_f32.atan2(130.0);
            for (name, value) in
                [("LegLength", 900.0), ("KneeWidth", 100.0), ("AnkleWidth", 70.0), ("StaticPlantFlex", toe_dip)]
            {
                all.float(&format!("L{name}"), value).float(&format!("R{name}"), value);
            }
        }
        let blocks = (all.0.len() + 2).div_ceil(512);
        all.0.resize(512 * blocks, 0);
        all.0[2] = blocks as u8;
        all.0
    }
}

fn floats(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_le_bytes).collect()
}

fn words(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u16).to_le_bytes()).collect()
}

/// The bytes so far, and the number of the latest group.
struct Section(Vec<u8>, i8);

impl Section {
    fn record(&mut self, group: i8, name: &str, value: &[u8]) -> &mut Self {
        self.0.extend(
            [&[name.len() as u8, group as u8], name.as_bytes(), &words([value.len() + 3]), value, &[0]].concat(),
        );
        self
    }

    fn group(&mut self, name: &str) -> &mut Self {
        self.1 += 1;
        self.record(-self.1, name, &[])
    }

    fn array(&mut self, name: &str, kind: i8, dimensions: &[usize], data: Vec<u8>) -> &mut Self {
        let sizes = dimensions.iter().map(|size| *size as u8).collect();
        self.record(self.1, name, &[vec![kind as u8, dimensions.len() as u8], sizes, data].concat())
    }

    fn word(&mut self, name: &str, value: usize) -> &mut Self {
        self.array(name, 2, &[], words([value]))
    }

    fn float(&mut self, name: &str, value: f32) -> &mut Self {
        self.array(name, 4, &[], floats([value]))
    }

    fn texts(&mut self, name: &str, texts: Vec<String>) -> &mut Self {
        self.array(
            name,
            -1,
            &[12, texts.len()],
            texts.iter().flat_map(|text| format!("{text:12}").into_bytes()).collect(),
        )
    }
}
