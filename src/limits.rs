//! Sizes past which input is refused. `docs/limits.md` lists them for users.

/// Bytes in one line of text. A row of 10,000 joints at full precision takes 0.6 MiB.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// Bytes of titles and headers before a table's first pose. Seven rows for 1,000 of Motive's bones take 1 MiB.
pub const MAX_HEADER_BYTES: usize = 4 << 20;
/// Cells in one row of a table.
pub const MAX_COLUMNS: usize = 100_000;
/// Joints in one frame. A face mesh with both hands and a body has 543.
pub const MAX_JOINTS: usize = 10_000;
/// Bodies in one take. Trackers give a new id to everyone who re-enters.
pub const MAX_BODIES: usize = 10_000;
/// Levels of a BVH hierarchy. A rig with fingers has about 15.
pub const MAX_BVH_DEPTH: usize = 1_000;
/// Frames times joints in one take, at 12 bytes each: 24 hours of a Kinect at 30 frames a second are 65 million.
pub const MAX_SAMPLES: usize = 70_000_000;
/// Numbers in a C3D file, which is held whole: the longest take at four a point, and a quarter as much of analog data.
pub const MAX_C3D_VALUES: usize = 5 * MAX_SAMPLES;
/// Bytes in a skeleton file: a hundred for each joint at the limit.
pub const MAX_SKELETON_BYTES: usize = 1 << 20;
/// Vertices of a character. One for a game or a VRM has under 200,000.
pub const MAX_VERTICES: usize = 2_000_000;
/// Triangles of a character.
pub const MAX_TRIANGLES: usize = 4_000_000;
/// Pixels along each side of a character's texture, which is the most that graphics cards take. Most have 2,048.
pub const MAX_TEXTURE_SIDE: u32 = 16_384;
/// Pixels in all of a character's colour textures: 64 of 4,096 a side.
pub const MAX_TEXTURE_PIXELS: usize = 1 << 30;
/// Bytes in a room file.
pub const MAX_ROOM_BYTES: usize = 4 << 20;
/// Cells along each side of a floor plan: 128 m at the usual cell size.
pub const MAX_ROOM_SIDE: usize = 256;
/// Edges of all a room's solids together. A chair has about 24.
pub const MAX_ROOM_EDGES: usize = 20_000;
/// Pixels along each side of a window or a picture: 8K video has 7,680, and a picture this large takes 256 MiB.
pub const MAX_PICTURE_SIDE: u32 = 8_192;
/// Pictures in one GIF or MP4: a day at 60 a second.
pub const MAX_FILM_FRAMES: usize = 5_184_000;
/// Tiles on a contact sheet.
pub const MAX_SHEET_TILES: usize = 400;
/// Bytes of a pipe or a packed file that are held in memory for a format that cannot be read from front to back.
pub const MAX_HELD_BYTES: usize = 512 << 20;
/// Bytes that JSON or a folder of frames may take in memory, with its text. A joint written as an object takes 200.
pub const MAX_TREE_BYTES: usize = 800 << 20;
/// Bytes that an array, a MAT file, a workbook or the open pages of a Parquet file may take once they are unpacked.
pub const MAX_UNPACKED_BYTES: usize = 448 << 20;
/// Bytes that an HDF5 array of many short tracks may unpack to. It is read a part at a time, and its gaps are not kept.
pub const MAX_SCANNED_BYTES: usize = 4 << 30;
/// Bytes that a gzip file may unpack to.
pub const MAX_GZIP_BYTES: usize = 1 << 30;
/// How many times its own size a gzip file may unpack to, past the first 64 MiB.
pub const MAX_GZIP_RATIO: usize = 500;
/// Values in a glTF file's JSON, at about 160 bytes each once parsed. A channel of a clip takes 18.
pub const MAX_GLTF_VALUES: usize = 5_000_000;
/// Levels of keys, groups or cells inside a file.
pub const MAX_NESTING: usize = 64;
/// Files in a folder that is one take.
pub const MAX_FRAME_FILES: usize = 500_000;
/// Groups and arrays in an HDF5 file. Some recorders write a few for each frame.
pub const MAX_HDF5_OBJECTS: usize = 200_000;
/// Cells in a Parquet table. An hour of MediaPipe Holistic in the long form has 350 million.
pub const MAX_PARQUET_CELLS: usize = 400_000_000;
