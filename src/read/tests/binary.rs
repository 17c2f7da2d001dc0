//! C3D and NPY files, built byte by byte.

use super::*;

const INTEL: u8 = 84;
const DEC: u8 = 85;
const MIPS: u8 = 86;
const ANALOG_VALUES: u16 = 3;

struct C3d {
    processor: u8,
    /// Negative for floats.
    scale: f32,
}

impl C3d {
    fn word(&self, value: u16) -> [u8; 2] {
        if self.processor == MIPS { value.to_be_bytes() } else { value.to_le_bytes() }
    }

    fn float(&self, value: f32) -> [u8; 4] {
        let [a, b, c, d] = (4.0 * value).to_le_bytes();
        match self.processor {
            DEC => [c, d, a, b],
            MIPS => value.to_be_bytes(),
            _ => value.to_le_bytes(),
        }
    }

    fn value(&self, value: f32) -> Vec<u8> {
        if self.scale < 0.0 {
            self.float(value).into()
        } else {
            self.word(((value / self.scale).round() as i16).cast_unsigned()).into()
        }
    }

    fn entry(&self, group: i8, name: &str, rest: &[u8]) -> Vec<u8> {
        [&[name.len() as u8, group.cast_unsigned()], name.as_bytes(), &self.word(rest.len() as u16 + 3), rest, &[0]]
            .concat()
    }

    fn strings(&self, group: i8, name: &str, strings: &[String]) -> Vec<u8> {
        let text: String = strings.iter().map(|string| format!("{string:16}")).collect();
        self.entry(group, name, &[&[255, 2, 16, strings.len() as u8], text.as_bytes()].concat())
    }

    /// The walk in millimetres with z up, and an angle stored as a point. The head is not seen in `hidden`.
    fn file(&self, hidden: Option<usize>) -> Vec<u8> {
        let words = [26, ANALOG_VALUES, 11, 10 + FRAMES as u16, 0].map(|word| self.word(word)).concat();
        let mut bytes =
            [&[2, 0x50], &words[..], &self.float(self.scale), &self.word(5), &self.word(1), &self.float(50.0)].concat();
        bytes.resize(512, 0);
        bytes.extend([&[1, 0x50, 3, self.processor, 5, 255], &b"POINT"[..], &self.word(3), &[0]].concat());
        let angle = ["KneeAngles".to_owned()];
        bytes.extend(self.strings(1, "LABELS", &names()[..20]));
        bytes.extend(self.strings(1, "LABELS2", &[&names()[20..], &angle].concat()));
        bytes.extend(self.strings(1, "ANGLES", &angle));
        bytes.extend(self.strings(1, "UNITS", &["mill".into()]));
        bytes.extend(self.entry(-2, "EVENT", &[]));
        bytes.extend(self.strings(2, "LABELS", &["Foot Strike".into()]));
        bytes.extend(self.strings(2, "CONTEXTS", &["Left".into()]));
        bytes.extend(self.entry(2, "TIMES", &[[4, 2, 2, 1], self.float(0.0), self.float(0.5)].concat()));
        bytes.resize(4 * 512, 0);
        for (frame, pose) in poses().into_iter().enumerate() {
            for (joint, point) in pose.into_iter().chain([Vec3::ONE]).enumerate() {
                let residual = if (Some(frame), joint) == (hidden, HEAD) { -1.0 } else { 0.0 };
                bytes
                    .extend([point.x, -point.z, point.y, residual].iter().flat_map(|value| self.value(1000.0 * value)));
            }
            bytes.extend((0..ANALOG_VALUES).flat_map(|_| self.value(7.0)));
        }
        // Padding, which is no frame.
        bytes.extend([0; 512]);
        bytes
    }
}

#[test]
fn c3d_is_read_in_every_kind_of_number() {
    for (processor, scale) in
        [INTEL, DEC, MIPS].into_iter().flat_map(|processor| [(processor, -1.0), (processor, 0.25)])
    {
        let take = read(C3d { processor, scale }.file(None));
        assert_is_the_walk(&take);
        assert_eq!((take.reading.fps, basis(&take, Topic::Skeleton)), (50.0, Basis::Declared));
    }
}

#[test]
fn c3d_gives_its_start_unit_and_events_and_lists_what_is_no_marker() {
    let take = read(C3d { processor: MIPS, scale: -1.0 }.file(None));
    assert_eq!((take.times()[0], basis(&take, Topic::Unit)), (0.2, Basis::Declared));
    assert_eq!(take.events, [crate::model::Event { name: "Foot Strike".into(), context: "Left".into(), time: 0.5 }]);
    assert_eq!(take.reading.left_out[0].name, "KneeAngles");
}

#[test]
fn a_negative_residual_is_a_missing_point() {
    let take = read(C3d { processor: INTEL, scale: 0.25 }.file(Some(4)));
    assert_eq!([3, 4].map(|frame| take.bodies[0].point(frame, HEAD).is_some()), [true, false]);
}

#[test]
fn a_cut_c3d_gives_the_frames_that_it_has() {
    let file = C3d { processor: INTEL, scale: -1.0 }.file(None);
    assert_eq!(read(&file[..2048 + 428 * 10 + 5]).warnings, ["the file declares 40 frames, but has 10"]);
    assert!(refusal(&file[..700]).contains("ends inside"));
}

fn npy(kind: &str, is_fortran: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{:117}\n", format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}"));
    b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(header.bytes()).chain(data).collect()
}

fn values() -> impl Iterator<Item = f32> {
    poses().into_iter().flatten().flat_map(|point| point.to_array())
}

#[test]
fn npy_is_read_in_every_shape_type_and_order() {
    for shape in ["40L, 25L, 3L", "40, 25, 3", "40, 75", "1, 40, 25, 3"] {
        assert_is_the_walk(&read(npy("<f4", false, shape, values().flat_map(f32::to_le_bytes))));
    }
    assert_is_the_walk(&read(npy(">f8", false, "40, 25, 3", values().map(f64::from).flat_map(f64::to_be_bytes))));
    let poses = poses();
    let by_column = (0..3 * 25 * FRAMES).map(|index| poses[index % FRAMES][index / FRAMES % 25][index / FRAMES / 25]);
    assert_is_the_walk(&read(npy("<f4", true, "40, 25, 3", by_column.flat_map(f32::to_le_bytes))));
}

#[test]
fn a_cut_npy_gives_the_frames_that_it_has() {
    let take = read(npy("<f4", false, "40, 25, 3", values().take(800).flat_map(f32::to_le_bytes)));
    assert_eq!(take.warnings, ["the file declares 40 frames, but has 10"]);
}

#[test]
fn an_npy_header_is_not_believed() {
    assert!(refusal(npy("|O", false, "40, 25, 3", [])).contains("pickled"));
    for shape in ["3400000000, 25, 3", "4294967296, 4294967296, 0", "0x7fffffffffffffff, 25, 3"] {
        assert!(refusal(npy("<f4", false, shape, [0; 300])).contains("limit"), "{shape}");
    }
    assert!(refusal(npy("<f4", false, "0, 25, 3", [])).contains("no frames"));
    assert!(refusal(npy("<f4", false, "40,", [0; 160])).contains("shape (40)"));
}
