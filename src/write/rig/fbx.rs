//! Binary FBX 7.4: a skeleton and its animation, with +Y up and in centimetres.

use std::io::Write;

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use super::euler::EulerCurves;
use super::{require_size, safe_names};
use crate::analysis::rig::{Curves, NodeSpace, Rig};
use crate::character::Transform;
use crate::error::Result;
use Value::{Bool, Floats, Int, Ints, Long, Longs, Raw, Real, Text};

const VERSION: i32 = 7400;
const TICKS_PER_S: i64 = 46_186_158_000;
/// The codes of the frame rates that have one, and that of any other.
const TIME_MODES: [(f64, i32); 8] =
    [(120.0, 1), (100.0, 2), (60.0, 3), (50.0, 4), (48.0, 5), (30.0, 6), (25.0, 10), (24.0, 11)];
const CUSTOM_TIME_MODE: i32 = 14;
const LINEAR_KEYS: i32 = 0x104;
/// Autodesk's reader checks a file's time of creation against a code in its head and one in its foot. These three agree.
const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
const HEAD_CODE: u128 = 0x28b3_2aeb_b624_ccc2_bfc8_b02a_a92b_fcf1;
const FOOT_CODE: u128 = 0xfabc_ab09_d0c8_d466_b176_fb83_1cf7_267e;
const END_CODE: u128 = 0xf85a_8c6a_def5_d97e_ece9_0ce3_758f_290b;
/// A record with no name ends a list of records.
const END_OF_LIST: [u8; 13] = [0; 13];

enum Value<'a> {
    Bool(bool),
    Int(i32),
    Long(i64),
    Real(f64),
    Text(&'a str),
    Raw(&'a [u8]),
    Ints(&'a [i32]),
    Longs(&'a [i64]),
    Floats(&'a [f32]),
}

struct Model {
    name: String,
    kind: &'static str,
    parent: Option<usize>,
    rest: Transform,
    /// The property that each moves, and its keys along X, Y and Z.
    curves: Vec<(&'static str, [Vec<f32>; 3])>,
}

/// The frames are `frame_time` apart, and `scale` takes lengths to the file's unit.
pub fn write(rig: &Rig, clip: &str, frame_time: f64, scale: f32, out: &mut dyn Write) -> Result<()> {
    let models = models(rig, scale);
    let ticks: Vec<i64> =
        (0..rig.times.len()).map(|frame| (frame as f64 * frame_time * TICKS_PER_S as f64).round() as i64).collect();
    let curves = models.iter().flat_map(|model| &model.curves);
    let (channels, keys) = (curves.clone().count(), curves.map(|(_, keys)| 3 * keys[0].len()).sum::<usize>());
    require_size(keys * (size_of::<i64>() + size_of::<f32>()))?;

    let mut file = File { bytes: b"Kaydara FBX Binary  \0\x1a\0".into(), last_id: 0, links: Vec::new() };
    file.bytes.extend(VERSION.to_le_bytes());
    file.head(frame_time.recip(), ticks[ticks.len() - 1]);
    file.record("Definitions", &[], |file| {
        let counts = [
            ("GlobalSettings", 1),
            ("Model", models.len()),
            ("NodeAttribute", models.len()),
            ("AnimationStack", 1),
            ("AnimationLayer", 1),
            ("AnimationCurveNode", channels),
            ("AnimationCurve", 3 * channels),
        ];
        file.leaf("Version", &[Int(100)]);
        file.leaf("Count", &[Int(counts.iter().map(|(_, count)| *count as i32).sum())]);
        for (kind, count) in counts {
            file.record("ObjectType", &[Text(kind)], |file| file.leaf("Count", &[Int(count as i32)]));
        }
    });
    file.record("Objects", &[], |file| file.objects(&models, clip, &ticks));
    file.record("Connections", &[], |file| {
        for (child, parent, property) in std::mem::take(&mut file.links) {
            let values =
                [Text(if property.is_empty() { "OO" } else { "OP" }), Long(child), Long(parent), Text(property)];
            file.leaf("C", &values[..values.len() - usize::from(property.is_empty())]);
        }
    });
    file.record("Takes", &[], |file| file.leaf("Current", &[Text(clip)]));
    Ok(out.write_all(&file.finish())?)
}

/// The joints, below one more node if the file that they came from had them in a turned one.
fn models(rig: &Rig, scale: f32) -> Vec<Model> {
    // That node's scale is the bones' unit of length, which FBX has no need to keep apart.
    let (unit, rotation, translation) =
        Affine3A::from_mat3(rig.skeleton.axes(0).parent).to_scale_rotation_translation();
    let (scale, rest) = (scale * unit.y, Transform { scale: unit / unit.y, rotation, translation });
    let is_plain = rest.scale.abs_diff_eq(Vec3::ONE, 1e-4) && rotation.is_near_identity();
    let armature =
        (!is_plain).then(|| Model { name: "Armature".into(), kind: "Null", parent: None, rest, curves: Vec::new() });
    let first = usize::from(armature.is_some());
    let (names, spaces) = (safe_names(rig, |_| false), NodeSpace::all(&rig.skeleton));
    let joints = names.into_par_iter().zip(spaces).enumerate().map(|(joint, (name, space))| {
        let Curves { translations, rotations } = &rig.curves[joint];
        let mut euler = EulerCurves::in_order(EulerCurves::XYZ);
        let moves: Vec<Vec3> = translations.iter().map(|&translation| space.translation(translation) * scale).collect();
        let turns: Vec<Vec3> =
            rotations.iter().map(|&rotation| degrees(&mut euler, space.rotation(rotation))).collect();
        let curves =
            [("Lcl Translation", moves), ("Lcl Rotation", turns)].into_iter().filter(|(_, keys)| !keys.is_empty());
        let curves =
            curves.map(|(property, keys)| (property, [0, 1, 2].map(|axis| keys.iter().map(|key| key[axis]).collect())));
        let parent = rig.parent(joint).map(|parent| first + parent).or(first.checked_sub(1));
        let rest = Transform { translation: space.rest.translation * scale, ..space.rest };
        Model { name, kind: "LimbNode", parent, rest, curves: curves.collect() }
    });
    armature.into_iter().chain(joints.collect::<Vec<_>>()).collect()
}

/// About X, Y and Z.
fn degrees(euler: &mut EulerCurves, rotation: Quat) -> Vec3 {
    let [z, y, x] = euler.next(rotation);
    Vec3::new(x as f32, y as f32, z as f32)
}

struct File {
    bytes: Vec<u8>,
    last_id: i64,
    /// An object, the one that it belongs to, and the property of that one which it drives, if any.
    links: Vec<(i64, i64, &'static str)>,
}

impl File {
    fn head(&mut self, fps: f64, duration: i64) {
        let creator = concat!("skelplay ", env!("CARGO_PKG_VERSION"));
        self.record("FBXHeaderExtension", &[], |file| {
            for (name, value) in [("FBXHeaderVersion", 1003), ("FBXVersion", VERSION), ("EncryptionType", 0)] {
                file.leaf(name, &[Int(value)]);
            }
            file.leaf("Creator", &[Text(creator)]);
        });
        self.leaf("FileId", &[Raw(&HEAD_CODE.to_be_bytes())]);
        self.leaf("CreationTime", &[Text(CREATION_TIME)]);
        self.leaf("Creator", &[Text(creator)]);
        self.record("GlobalSettings", &[], |file| {
            file.leaf("Version", &[Int(1000)]);
            file.record("Properties70", &[], |file| {
                for (name, axis) in [("UpAxis", 1), ("FrontAxis", 2), ("CoordAxis", 0)] {
                    file.property(name, ["int", "Integer", ""], [Int(axis)]);
                    file.property(&format!("{name}Sign"), ["int", "Integer", ""], [Int(1)]);
                }
                let mode = TIME_MODES
                    .iter()
                    .find(|(rate, _)| (rate - fps).abs() < 1e-6)
                    .map_or(CUSTOM_TIME_MODE, |mode| mode.1);
                file.property("UnitScaleFactor", ["double", "Number", ""], [Real(1.0)]);
                file.property("TimeMode", ["enum", "", ""], [Int(mode)]);
                file.property("CustomFrameRate", ["double", "Number", ""], [Real(fps)]);
                file.span("TimeSpan", duration);
            });
        });
        self.record("Documents", &[], |file| {
            file.leaf("Count", &[Int(1)]);
            file.last_id += 1;
            file.record("Document", &[Long(file.last_id), Text("Scene"), Text("Scene")], |file| {
                file.leaf("RootNode", &[Long(0)])
            });
        });
        self.record("References", &[], |_| ());
    }

    fn objects(&mut self, models: &[Model], clip: &str, ticks: &[i64]) {
        let stack = self.object("AnimationStack", [clip, "AnimStack", ""], None, |file| {
            file.record("Properties70", &[], |file| {
                ["Local", "Reference"].into_iter().for_each(|span| file.span(span, ticks[ticks.len() - 1]))
            });
        });
        let layer = self.object("AnimationLayer", [clip, "AnimLayer", ""], Some((stack, "")), |_| ());
        let mut ids = Vec::new();
        for Model { name, kind, parent, rest, curves } in models {
            let id = self.object(
                "Model",
                [name, "Model", kind],
                Some((parent.map_or(0, |parent| ids[parent]), "")),
                |file| {
                    file.leaf("Version", &[Int(232)]);
                    file.record("Properties70", &[], |file| {
                        // A child inherits its parent's scale as it does in glTF.
                        file.property("InheritType", ["enum", "", ""], [Int(1)]);
                        file.property("DefaultAttributeIndex", ["int", "Integer", ""], [Int(0)]);
                        let turn = degrees(&mut EulerCurves::in_order(EulerCurves::XYZ), rest.rotation);
                        for (name, value) in
                            [("Lcl Translation", rest.translation), ("Lcl Rotation", turn), ("Lcl Scaling", rest.scale)]
                        {
                            file.property(name, [name, "", "A+"], value.to_array().map(|number| Real(number.into())));
                        }
                    });
                    file.leaf("Shading", &[Bool(true)]);
                },
            );
            ids.push(id);
            self.object("NodeAttribute", [name, "NodeAttribute", kind], Some((id, "")), |file| {
                file.leaf("TypeFlags", &[Text(if *kind == "Null" { kind } else { "Skeleton" })]);
            });
            curves.iter().for_each(|(property, keys)| self.animate([layer, id], property, ticks, keys));
        }
    }

    fn animate(&mut self, [layer, model]: [i64; 2], property: &'static str, ticks: &[i64], keys: &[Vec<f32>; 3]) {
        let axes = ["d|X", "d|Y", "d|Z"].into_iter().zip(keys);
        let initial = &property["Lcl ".len()..][..1];
        let node = self.object("AnimationCurveNode", [initial, "AnimCurveNode", ""], Some((layer, "")), |file| {
            file.record("Properties70", &[], |file| {
                axes.clone().for_each(|(axis, keys)| file.property(axis, ["Number", "", "A"], [Real(keys[0].into())]))
            });
        });
        self.links.push((node, model, property));
        for (axis, keys) in axes {
            self.object("AnimationCurve", ["", "AnimCurve", ""], Some((node, axis)), |file| {
                file.leaf("Default", &[Real(keys[0].into())]);
                file.leaf("KeyVer", &[Int(4008)]);
                file.leaf("KeyTime", &[Longs(&ticks[..keys.len()])]);
                file.leaf("KeyValueFloat", &[Floats(keys)]);
                file.leaf("KeyAttrFlags", &[Ints(&[LINEAR_KEYS])]);
                file.leaf("KeyAttrDataFloat", &[Floats(&[0.0; 4])]);
                file.leaf("KeyAttrRefCount", &[Ints(&[keys.len() as i32])]);
            });
        }
    }

    /// Returns its id.
    fn object(
        &mut self,
        record: &str,
        [name, class, kind]: [&str; 3],
        owner: Option<(i64, &'static str)>,
        fill: impl FnOnce(&mut Self),
    ) -> i64 {
        self.last_id += 1;
        let id = self.last_id;
        self.links.extend(owner.map(|(owner, property)| (id, owner, property)));
        self.record(record, &[Long(id), Text(&format!("{name}\0\x01{class}")), Text(kind)], fill);
        id
    }

    fn span(&mut self, name: &str, duration: i64) {
        for (end, ticks) in [("Start", 0), ("Stop", duration)] {
            self.property(&format!("{name}{end}"), ["KTime", "Time", ""], [Long(ticks)]);
        }
    }

    /// `kind` is its type, its label and its flags.
    fn property<'a, const N: usize>(&mut self, name: &'a str, kind: [&'a str; 3], values: [Value<'a>; N]) {
        self.leaf("P", &[name].into_iter().chain(kind).map(Text).chain(values).collect::<Vec<_>>());
    }

    fn record(&mut self, name: &str, values: &[Value], fill: impl FnOnce(&mut Self)) {
        let start = self.bytes.len();
        self.leaf(name, values);
        fill(self);
        self.bytes.extend(END_OF_LIST);
        self.set_word(start, self.bytes.len());
    }

    /// A record starts with the place where it ends, the number of its values and their length in bytes.
    fn leaf(&mut self, name: &str, values: &[Value]) {
        let start = self.bytes.len();
        self.bytes.extend([0; 12].into_iter().chain([name.len() as u8]).chain(name.bytes()));
        let first_value = self.bytes.len();
        values.iter().for_each(|value| self.value(value));
        for (at, word) in [self.bytes.len(), values.len(), self.bytes.len() - first_value].into_iter().enumerate() {
            self.set_word(start + 4 * at, word);
        }
    }

    fn value(&mut self, value: &Value) {
        // An array states its count, that it is not compressed, and its length.
        fn array<T: Copy, const N: usize>(code: u8, items: &[T], bytes: fn(T) -> [u8; N]) -> (u8, Vec<usize>, Vec<u8>) {
            (
                code,
                vec![items.len(), 0, N * items.len()],
                items.iter().map(|&item| bytes(item)).collect::<Vec<_>>().into_flattened(),
            )
        }
        let (code, words, bytes) = match *value {
            Bool(flag) => (b'C', Vec::new(), vec![u8::from(flag)]),
            Int(number) => (b'I', Vec::new(), number.to_le_bytes().into()),
            Long(number) => (b'L', Vec::new(), number.to_le_bytes().into()),
            Real(number) => (b'D', Vec::new(), number.to_le_bytes().into()),
            Text(text) => (b'S', vec![text.len()], text.into()),
            Raw(bytes) => (b'R', vec![bytes.len()], bytes.into()),
            Ints(items) => array(b'i', items, i32::to_le_bytes),
            Longs(items) => array(b'l', items, i64::to_le_bytes),
            Floats(items) => array(b'f', items, f32::to_le_bytes),
        };
        self.bytes.push(code);
        self.bytes.extend(words.into_iter().flat_map(|word| (word as u32).to_le_bytes()));
        self.bytes.extend(bytes);
    }

    fn set_word(&mut self, at: usize, word: usize) {
        self.bytes[at..at + 4].copy_from_slice(&(word as u32).to_le_bytes());
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(END_OF_LIST.into_iter().chain(FOOT_CODE.to_be_bytes()).chain([0; 4]));
        self.bytes.resize((self.bytes.len() + 1).next_multiple_of(16), 0);
        self.bytes.extend(VERSION.to_le_bytes().into_iter().chain([0; 120]).chain(END_CODE.to_be_bytes()));
        self.bytes
    }
}
