//! Names the files that people bring and skelplay does not read, with the nearest way forward.

use super::Head;
use crate::error::Error;

const READABLE: &str = "skelplay reads CSV and other text tables, spreadsheets, TRC, BVH, C3D, FBX, glTF, JSON, NPY, \
    NPZ, MAT (version 5 or later), HDF5, Parquet and NTU .skeleton files";
/// A pickle's second byte is its protocol. Those before 2 have no mark, and are known by how they open a list or dict.
const PICKLE_STARTS: &[&[u8]] =
    &[b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"(dp0\n", b"(dp1\n", b"(lp0\n", b"(lp1\n", b"cnumpy."];

/// The bytes that a format may have at an offset, that offset, what such a file is, and the remedy.
type Refusal = (&'static [&'static [u8]], usize, &'static str, &'static str);

const VIDEO: &str = "a video, and holds no joint positions";
const TRACK_IT: &str = "run a pose tracker such as MediaPipe, OpenPose or DeepLabCut on it, and open what that saves";
const UNPACK_IT: &str = "unpack it first; of the compressed formats, only gzip is read directly";
const REFUSALS: &[Refusal] = &[
    (
        PICKLE_STARTS,
        0,
        "a Python pickle, which could run code when loaded",
        "if you trust it, load it in Python and save the joint positions with numpy.savez",
    ),
    (&[b"BLENDER"], 0, "a Blender project", "export the armature's animation as FBX, GLB or BVH"),
    (
        &[b"#!OML:ASF", b":FULLY-SPECIFIED", b"# AST/ASF"],
        0,
        "an Acclaim ASF or AMC file, which holds either a skeleton or rotations only",
        "use the take's C3D or BVH version",
    ),
    (&[b"ftyp", b"moov"], 4, VIDEO, TRACK_IT),
    (&[b"AVI LIST"], 8, VIDEO, TRACK_IT),
    (&[b"\x1a\x45\xdf\xa3", b"\x30\x26\xb2\x75"], 0, VIDEO, TRACK_IT),
    (&[b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"], 0, "a picture, and holds no joint positions", TRACK_IT),
    (&[b"ARROW1\0", b"FEA1\0"], 0, "an Arrow or Feather table", "save it as Parquet or CSV"),
    (&[b"SQLite format 3\0"], 0, "an SQLite database", "export the table of positions as CSV"),
    (&[b"#ROSBAG", b"\x89MCAP"], 0, "a ROS recording", "export the topic with the joint positions as CSV"),
    (&[b"CDF\x01", b"CDF\x02", b"\xcd\xf3\0\x01"], 0, "a CDF or classic NetCDF file", "save its array as NPY or MAT"),
    (&[b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"], 0, "compressed with bzip2, xz or Zstandard", UNPACK_IT),
    (&[b"7z\xbc\xaf", b"Rar!\x1a"], 0, "a 7z or RAR archive", "unpack it first"),
    (&[b"ustar\0", b"ustar  \0"], 257, "a tar archive", "unpack it first"),
];

pub fn refusal(head: &Head) -> Option<Error> {
    let has = |offset: usize, mark: &[u8]| head.bytes.get(offset..).is_some_and(|bytes| bytes.starts_with(mark));
    let marked = REFUSALS.iter().find(|(marks, offset, ..)| marks.iter().any(|mark| has(*offset, mark)));
    // A row may also start with a tuple in braces or angle brackets.
    let opens_with = |bracket: char| {
        let rest = head.text.strip_prefix(bracket);
        rest.is_some_and(|rest| !rest.trim_start().starts_with(|next: char| next.is_numeric() || next == '-'))
    };
    // A recorder that lost power leaves zeros at the end of good text, so only the very start counts.
    let is_binary = head.text.chars().take(64).any(|letter| letter == '\0');
    if let Some((.., name, remedy)) = marked {
        Some(Error::new(format!("this is {name}")).hint(*remedy))
    } else if is_binary {
        Some(Error::new("this is neither text nor a known recording format").hint(READABLE))
    } else if opens_with('{') {
        let hint = "in Python, write the data with json.dump, and not with print or str";
        Some(Error::new("this is not valid JSON: its keys are not in double quotes").hint(hint))
    } else {
        opens_with('<').then(|| Error::new("this is XML or HTML, which cannot be read").hint(READABLE))
    }
}
