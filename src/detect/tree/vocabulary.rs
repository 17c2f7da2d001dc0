//! What the words of a key suggest. A new tracker should need no more than a word here.

use crate::detect::words;

/// Each stands for its plural too.
pub type Words = &'static [&'static str];

#[rustfmt::skip]
pub const POSITIONS: Words = &[
    "keypoint", "kp", "kpt", "joint", "j", "landmark", "lm", "pose", "position", "pos", "point", "pt", "marker",
    "skeleton", "skel", "xy", "xyz", "coord", "coordinate", "track", "trajectory", "trajectories", "location", "loc",
    "translation", "body", "hand", "face",
];
pub const ROTATIONS: Words =
    &["rotation", "rot", "rotmat", "orientation", "orient", "quaternion", "quat", "euler", "angle", "theta"];
/// Numbers that come in the shape of points, besides rotations and confidences.
#[rustfmt::skip]
pub const DECOYS: Words = &[
    "box", "boxes", "bbox", "bboxes", "bounding", "rect", "roi", "color", "colour", "intrinsic", "extrinsic", "matrix",
    "distortion", "velocity", "velocities", "vel", "acceleration", "accel", "force", "moment", "beta", "expression",
    "vertex", "vertices", "vert", "normal", "edge", "link", "connection", "pair", "flip", "segmentation", "mask",
    "heatmap", "embedding", "sigma", "weight", "error", "residual", "occupancy", "scale", "size", "std", "analog",
    "candidate", "covariance",
];
#[rustfmt::skip]
pub const CONFIDENCES: Words = &[
    "confidence", "conf", "score", "likelihood", "probability", "prob", "visibility", "visible", "vis", "c", "v",
];
/// What is tracked apart and belongs to one person.
pub const PARTS: Words = &["pose", "body", "face", "hand", "foot", "feet", "left", "right", "l", "r"];
#[rustfmt::skip]
pub const PERSON: Words = &[
    "person", "body", "human", "instance", "track", "tracking", "individual", "animal", "subject", "actor", "player",
    "user", "skeleton", "detection", "hand", "object",
];
pub const FRAME: Words = &["frame", "image", "img", "sample"];
pub const JOINT: Words = &["joint", "keypoint", "kp", "landmark", "marker", "node", "bodypart", "part", "point"];
pub const NAME: Words = &["name", "label", "column", "type"];
pub const NUMBERING: Words = &["id", "idx", "index", "indices", "ind", "no", "nr", "num", "number"];
pub const BONES: Words = &["bone", "edge", "link", "connection", "limb", "skeleton"];

pub fn says(key: &str, list: Words) -> bool {
    words::split(key).iter().any(|word| is_in(&word.text, list))
}

/// Whether the key has words, and each is in one of the lists.
pub fn says_only(key: &str, lists: &[Words]) -> bool {
    let words = words::split(key);
    !words.is_empty() && words.iter().all(|word| lists.iter().any(|list| is_in(&word.text, list)))
}

pub fn is_in(word: &str, list: Words) -> bool {
    list.contains(&word) || word.strip_suffix('s').is_some_and(|singular| list.contains(&singular))
}

pub fn is_decoy(key: &str) -> bool {
    // One letter is a confidence beside x and y, and anything elsewhere.
    let is_decoy = |word: &str| word.len() > 2 && [ROTATIONS, DECOYS, CONFIDENCES].iter().any(|list| is_in(word, list));
    words::split(key).iter().any(|word| is_decoy(&word.text))
}

/// Whether a name suggests something that is kept beside the positions, and worked out from them or left over.
pub fn is_secondary(name: &str) -> bool {
    is_decoy(name) || says(name, &["local", "relative", "offset", "unidentified", "unlabeled"])
}

/// Whether the key names several people, as `people` and `tracked_bodies` do.
pub fn names_people(key: &str) -> bool {
    let is_plural = |word: &str| {
        ["people", "bodies"].contains(&word) || word.strip_suffix('s').is_some_and(|one| PERSON.contains(&one))
    };
    words::split(key).last().is_some_and(|word| is_plural(&word.text))
}

/// The words of a key that name a part of a person, and its other words.
pub fn split_part(key: &str) -> (Vec<String>, Vec<String>) {
    words::split(key).into_iter().map(|word| word.text).partition(|word| PARTS.contains(&word.as_str()))
}
