//! Binary FBX 7.4: a skeleton and its animation, with +Y up and in centimetres.

use std::io::Write;

use glam::{Affine3A, Quat, Vec3, dvec3};
use itertools::chain;
use rayon::prelude::*;

use super::euler::EulerCurves;
use super::{require_size, safe_names, word};
use crate::analysis::rig::{Curves, NodeSpace, Rig};
use crate::character::Transform;
use crate::error::Result;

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
const DOCUMENT_ID: i64 = 1;
/// Kinds of property.
const INTEGER: [&str; 3] = ["int", "Integer", ""];
const NUMBER: [&str; 3] = ["double", "Number", ""];
const CHOICE: [&str; 3] = ["enum", "", ""];
/// A record with no name ends a list of records.
const END_OF_LIST: [u8; 13] = [0; 13];

/// As the file has it: the code of its type, its sizes if it has any, and its bytes.
type Value = Vec<u8>;

fn value(code: u8, sizes: &[usize], bytes: &[u8]) -> Value {
    chain!([code], sizes.iter().copied().flat_map(word), bytes.iter().copied()).collect()
}

fn int(number: i32) -> Value {
    value(b'I', &[], &number.to_le_bytes())
}

fn long(number: i64) -> Value {
    value(b'L', &[], &number.to_le_bytes())
}

fn real(number: impl Into<f64>) -> Value {
    value(b'D', &[], &number.into().to_le_bytes())
}

fn text(text: &str) -> Value {
    value(b'S', &[text.len()], text.as_bytes())
}

/// An array states its count, that it is not compressed, and its length.
fn array<const N: usize>(code: u8, items: impl IntoIterator<Item = [u8; N]>) -> Value {
    let items = Vec::from_iter(items);
    value(code, &[items.len(), 0, N * items.len()], items.as_flattened())
}

struct Model {
    name: String,
    kind: &'static str,
    parent: Option<usize>,
    rest: Transform,
    /// The property that each moves, and its keys.
    curves: Vec<(&'static str, Vec<Vec3>)>,
}

/// The frames are `frame_time` apart, and `scale` takes lengths to the file's unit.
pub fn write(rig: &Rig, clip: &str, frame_time: f64, scale: f32, out: &mut dyn Write) -> Result<()> {
    let models = models(rig, scale);
    let tick = |frame: usize| (frame as f64 * frame_time * TICKS_PER_S as f64).round() as i64;
    let ticks: Vec<i64> = (0..rig.times.len()).map(tick).collect();
    let curves = models.iter().flat_map(|model| &model.curves);
    let (channels, keys) = (curves.clone().count(), curves.map(|(_, keys)| 3 * keys.len()).sum::<usize>());
    require_size(keys * (size_of::<i64>() + size_of::<f32>()))?;

    let mut file = File { bytes: b"Kaydara FBX Binary  \0\x1a\0".into(), last_id: DOCUMENT_ID, links: Vec::new() };
    file.bytes.extend(VERSION.to_le_bytes());
    file.head(frame_time.recip(), ticks[ticks.len() - 1]);
    file.definitions(models.len() as i32, channels as i32);
    file.record("Objects", &[], |file| file.objects(&models, clip, &ticks));
    let links = std::mem::take(&mut file.links);
    file.record("Connections", &[], |file| links.iter().for_each(|link| file.leaf("C", link)));
    file.record("Takes", &[], |file| file.leaf("Current", &[text(clip)]));
    Ok(out.write_all(&file.finish())?)
}

/// The joints, below one more node if the file that they came from had them in a turned one.
fn models(rig: &Rig, scale: f32) -> Vec<Model> {
    // That node's scale is the bones' unit of length, which FBX has no need to keep apart.
    let above = Transform::from(Affine3A::from_mat3(rig.skeleton.axes(0).parent));
    let (scale, rest) = (scale * above.scale.y, Transform { scale: above.scale / above.scale.y, ..above });
    let is_plain = rest.scale.abs_diff_eq(Vec3::ONE, 1e-4) && rest.rotation.is_near_identity();
    let armature = Model { name: "Armature".into(), kind: "Null", parent: None, rest, curves: Vec::new() };
    let mut models = if is_plain { Vec::new() } else { vec![armature] };
    let (first, names, spaces) = (models.len(), safe_names(rig, |_| false), NodeSpace::all(&rig.skeleton));
    models.par_extend(names.into_par_iter().zip(spaces).enumerate().map(|(joint, (name, space))| {
        let Curves { translations, rotations } = &rig.curves[joint];
        let moves = translations.iter().map(|&translation| space.translation(translation) * scale).collect();
        let turns = degrees(rotations.iter().map(|&rotation| space.rotation(rotation)));
        let mut curves = vec![("Lcl Translation", moves), ("Lcl Rotation", turns)];
        curves.retain(|(_, keys)| !keys.is_empty());
        let parent = rig.parent(joint).map(|parent| first + parent).or(first.checked_sub(1));
        let rest = Transform { translation: space.rest.translation * scale, ..space.rest };
        Model { name, kind: "LimbNode", parent, rest, curves }
    }));
    models
}

/// About X, Y and Z.
fn degrees(rotations: impl IntoIterator<Item = Quat>) -> Vec<Vec3> {
    let mut euler = EulerCurves::in_order(EulerCurves::XYZ);
    rotations.into_iter().map(|rotation| euler.next(rotation)).map(|[z, y, x]| dvec3(x, y, z).as_vec3()).collect()
}

/// `kind` is its type, its label and its flags.
fn property(name: &str, kind: [&str; 3], values: &[Value]) -> Vec<Value> {
    [&[text(name)], &kind.map(text)[..], values].concat()
}

/// The properties that hold the ends of a span of time.
fn span(name: &str, duration: i64) -> [Vec<Value>; 2] {
    let end = |end: &str, ticks| property(&format!("{name}{end}"), ["KTime", "Time", ""], &[long(ticks)]);
    [end("Start", 0), end("Stop", duration)]
}

struct File {
    bytes: Vec<u8>,
    last_id: i64,
    /// The kind of link, an object, the one that it belongs to, and the property of that one which it drives, if any.
    links: Vec<Vec<Value>>,
}

impl File {
    fn head(&mut self, fps: f64, duration: i64) {
        let creator = concat!("skelplay ", env!("CARGO_PKG_VERSION"));
        self.record("FBXHeaderExtension", &[], |file| {
            for (name, number) in [("FBXHeaderVersion", 1003), ("FBXVersion", VERSION), ("EncryptionType", 0)] {
                file.leaf(name, &[int(number)]);
            }
            file.leaf("Creator", &[text(creator)]);
        });
        self.leaf("FileId", &[value(b'R', &[size_of::<u128>()], &HEAD_CODE.to_be_bytes())]);
        self.leaf("CreationTime", &[text(CREATION_TIME)]);
        self.leaf("Creator", &[text(creator)]);
        let mode = TIME_MODES.iter().find(|(rate, _)| (rate - fps).abs() < 1e-6).map_or(CUSTOM_TIME_MODE, |own| own.1);
        let axes = [("UpAxis", 1), ("FrontAxis", 2), ("CoordAxis", 0)].into_iter().flat_map(|(name, axis)| {
            [property(name, INTEGER, &[int(axis)]), property(&format!("{name}Sign"), INTEGER, &[int(1)])]
        });
        let measures = [
            property("UnitScaleFactor", NUMBER, &[real(1.0)]),
            property("TimeMode", CHOICE, &[int(mode)]),
            property("CustomFrameRate", NUMBER, &[real(fps)]),
        ];
        self.record("GlobalSettings", &[], |file| {
            file.leaf("Version", &[int(1000)]);
            file.properties(chain!(axes, measures, span("TimeSpan", duration)));
        });
        self.record("Documents", &[], |file| {
            file.leaf("Count", &[int(1)]);
            let scene = [long(DOCUMENT_ID), text("Scene"), text("Scene")];
            file.record("Document", &scene, |file| file.leaf("RootNode", &[long(0)]));
        });
        self.record("References", &[], |_| ());
    }

    fn definitions(&mut self, models: i32, channels: i32) {
        let counts = [
            ("GlobalSettings", 1),
            ("Model", models),
            ("NodeAttribute", models),
            ("AnimationStack", 1),
            ("AnimationLayer", 1),
            ("AnimationCurveNode", channels),
            ("AnimationCurve", 3 * channels),
        ];
        self.record("Definitions", &[], |file| {
            file.leaf("Version", &[int(100)]);
            file.leaf("Count", &[int(counts.iter().map(|(_, count)| count).sum())]);
            for (kind, count) in counts {
                file.record("ObjectType", &[text(kind)], |file| file.leaf("Count", &[int(count)]));
            }
        });
    }

    fn objects(&mut self, models: &[Model], clip: &str, ticks: &[i64]) {
        let spans = ["Local", "Reference"].into_iter().flat_map(|name| span(name, ticks[ticks.len() - 1]));
        let stack = self.object("AnimationStack", [clip, "AnimStack", ""], |file| file.properties(spans));
        let layer = self.object("AnimationLayer", [clip, "AnimLayer", ""], |_| ());
        self.link(layer, stack, None);
        let mut ids = Vec::new();
        for Model { name, kind, parent, rest, curves } in models {
            // A child inherits its parent's scale as it does in glTF.
            let manner =
                [property("InheritType", CHOICE, &[int(1)]), property("DefaultAttributeIndex", INTEGER, &[int(0)])];
            let turn = degrees([rest.rotation])[0];
            let place = [("Lcl Translation", rest.translation), ("Lcl Rotation", turn), ("Lcl Scaling", rest.scale)]
                .map(|(name, value)| property(name, [name, "", "A+"], &value.to_array().map(real)));
            let model = self.object("Model", [name, "Model", kind], |file| {
                file.leaf("Version", &[int(232)]);
                file.properties(chain!(manner, place));
                file.leaf("Shading", &[value(b'C', &[], &[1])]);
            });
            self.link(model, parent.map_or(0, |parent| ids[parent]), None);
            ids.push(model);
            let flags = [text(if *kind == "Null" { kind } else { "Skeleton" })];
            let attribute =
                self.object("NodeAttribute", [name, "NodeAttribute", kind], |file| file.leaf("TypeFlags", &flags));
            self.link(attribute, model, None);
            curves.iter().for_each(|(moved, keys)| self.animate([layer, model], moved, ticks, keys));
        }
    }

    fn animate(&mut self, [layer, model]: [i64; 2], moved: &str, ticks: &[i64], keys: &[Vec3]) {
        let (axes, initial) = (["d|X", "d|Y", "d|Z"], &moved["Lcl ".len()..][..1]);
        let firsts = (0..3).map(|axis| property(axes[axis], ["Number", "", "A"], &[real(keys[0][axis])]));
        let node = self.object("AnimationCurveNode", [initial, "AnimCurveNode", ""], |file| file.properties(firsts));
        self.link(node, layer, None);
        self.link(node, model, Some(moved));
        for (axis, name) in axes.into_iter().enumerate() {
            let curve = self.object("AnimationCurve", ["", "AnimCurve", ""], |file| {
                file.leaf("Default", &[real(keys[0][axis])]);
                file.leaf("KeyVer", &[int(4008)]);
                file.leaf("KeyTime", &[array(b'l', ticks[..keys.len()].iter().map(|tick| tick.to_le_bytes()))]);
                file.leaf("KeyValueFloat", &[array(b'f', keys.iter().map(|key| key[axis].to_le_bytes()))]);
                file.leaf("KeyAttrFlags", &[array(b'i', [LINEAR_KEYS.to_le_bytes()])]);
                file.leaf("KeyAttrDataFloat", &[array(b'f', [0_f32.to_le_bytes(); 4])]);
                file.leaf("KeyAttrRefCount", &[array(b'i', [word(keys.len())])]);
            });
            self.link(curve, node, Some(name));
        }
    }

    /// Returns its id.
    fn object(&mut self, record: &str, [name, class, kind]: [&str; 3], fill: impl FnOnce(&mut Self)) -> i64 {
        self.last_id += 1;
        self.record(record, &[long(self.last_id), text(&format!("{name}\0\x01{class}")), text(kind)], fill);
        self.last_id
    }

    fn link(&mut self, object: i64, owner: i64, driven: Option<&str>) {
        let kind = text(if driven.is_some() { "OP" } else { "OO" });
        self.links.push(chain!([kind, long(object), long(owner)], driven.map(text)).collect());
    }

    fn properties(&mut self, properties: impl Iterator<Item = Vec<Value>>) {
        self.record("Properties70", &[], |file| properties.for_each(|values| file.leaf("P", &values)));
    }

    fn record(&mut self, name: &str, values: &[Value], fill: impl FnOnce(&mut Self)) {
        let start = self.bytes.len();
        self.leaf(name, values);
        fill(self);
        self.bytes.extend(END_OF_LIST);
        let end = word(self.bytes.len());
        self.bytes[start..start + 4].copy_from_slice(&end);
    }

    /// A record starts with the place where it ends, the number of its values and their length in bytes.
    fn leaf(&mut self, name: &str, values: &[Value]) {
        let body = values.concat();
        let end = self.bytes.len() + END_OF_LIST.len() + name.len() + body.len();
        let head = [end, values.len(), body.len()].map(word);
        self.bytes.extend([head.as_flattened(), &[name.len() as u8], name.as_bytes(), &body].concat());
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(END_OF_LIST.into_iter().chain(FOOT_CODE.to_be_bytes()).chain([0; 4]));
        self.bytes.resize((self.bytes.len() + 1).next_multiple_of(16), 0);
        self.bytes.extend(VERSION.to_le_bytes().into_iter().chain([0; 120]).chain(END_CODE.to_be_bytes()));
        self.bytes
    }
}
