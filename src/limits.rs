//! Sizes past which input is refused. `docs/limits.md` lists them for users.

/// Bytes in one line of text. A row of 10,000 joints at full precision takes 0.6 MiB.
pub const MAX_LINE_BYTES: usize = 4 << 20;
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
/// Bytes in a skeleton file: a hundred for each joint at the limit.
pub const MAX_SKELETON_BYTES: usize = 1 << 20;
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
