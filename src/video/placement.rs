//! Where a clip's picture lies among a take's keypoints.

use glam::{UVec2, Vec2, Vec3};

use crate::model::stats::{median, spread};
use crate::model::{Reading, Recording, Up};

/// The poses that are looked at.
const SAMPLED_FRAMES: usize = 200;
/// Coordinates that are mostly below this are shares of the picture. Trackers guess at legs far under its edge.
const LARGEST_SHARE: f32 = 4.0;
/// More than this share of the keypoints outside the picture means that it is not their picture.
const MOST_OUTSIDE: f32 = 0.1;
/// Ratios of width to height within this share of each other are one shape, rounded to even pixels.
const SHAPE_TOLERANCE: f32 = 0.02;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    /// The picture's width and height in the file's own numbers.
    extent: Vec2,
    /// Whether y is minus the row, as in a file that `convert` has turned upright.
    has_negative_rows: bool,
    /// Whether the tracker saw a phone's clip as it is stored, on its side.
    pub as_stored: bool,
}

/// A picture in the world.
#[derive(Debug, Clone, Copy)]
pub struct Plane {
    pub top_left: Vec3,
    /// Along its top edge, and down its left edge.
    pub across: Vec3,
    pub down: Vec3,
}

impl Placement {
    /// `tracked` is the size that the tracker saw, if the user has said so. A doubt comes with the placement.
    pub fn new(take: &Recording, upright: UVec2, stored: UVec2, tracked: Option<UVec2>) -> (Self, Option<String>) {
        let points = keypoints(take);
        let middle = |part: fn(&Vec2) -> f32| median(points.iter().map(part)).unwrap_or_default();
        let is_normalised = middle(|point| point.abs().max_element()) < LARGEST_SHARE;
        let has_negative_rows = middle(|point| point.y) < 0.0;
        let outside = |extent: Vec2| {
            let rows_down =
                points.iter().map(|&point| if has_negative_rows { point * Vec2::new(1.0, -1.0) } else { point });
            let outside = rows_down.filter(|point| point.cmplt(Vec2::ZERO).any() || point.cmpgt(extent).any());
            outside.count() as f32 / points.len().max(1) as f32
        };
        let stated = tracked.or(take.reading.picture_size.map(UVec2::from)).filter(|size| size.min_element() > 0);
        let as_stored = match stated {
            Some(size) => !is_same_shape(size, upright) && is_same_shape(size, stored),
            None => outside(upright.as_vec2()) > outside(stored.as_vec2()) + MOST_OUTSIDE,
        };
        let shown = if as_stored { stored } else { upright };
        let extent = if is_normalised { Vec2::ONE } else { stated.unwrap_or(shown).as_vec2() };
        let doubt = match stated {
            Some(size) if !is_same_shape(size, shown) => Some(format!(
                "The keypoints were measured in {}x{} pictures, but the video is {}x{}. If it was cropped, they do not fit",
                size.x, size.y, shown.x, shown.y
            )),
            // Trackers that give shares also give places for what is out of sight.
            _ if !is_normalised && outside(extent) > MOST_OUTSIDE => Some(format!(
                "{:.0}% of the keypoints lie outside the {}x{} picture. If the video has been resized, give its original \
                size with --video-size",
                100.0 * outside(extent),
                extent.x,
                extent.y
            )),
            _ => None,
        };
        (Self { extent, has_negative_rows, as_stored }, doubt)
    }

    /// Rows count from the top, unless the take's y points up.
    pub fn plane(&self, reading: &Reading) -> Plane {
        let (top, height) = match (self.has_negative_rows, reading.up == Up::Y) {
            (true, _) => (0.0, -self.extent.y),
            (false, true) => (self.extent.y, -self.extent.y),
            (false, false) => (0.0, self.extent.y),
        };
        let [top_left, across, down] =
            [Vec3::Y * top, Vec3::X * self.extent.x, Vec3::Y * height].map(|own| reading.world_from_source * own);
        Plane { top_left: top_left - reading.origin.as_vec3(), across, down }
    }
}

impl Plane {
    pub fn middle(&self) -> Vec3 {
        self.top_left + (self.across + self.down) / 2.0
    }
}

/// Some of the take's points that the tracker was sure of, in the file's own numbers.
fn keypoints(take: &Recording) -> Vec<Vec2> {
    let (source_from_world, origin) = (take.reading.world_from_source.inverse(), take.reading.origin.as_vec3());
    let of_body = take.bodies.iter().flat_map(|body| {
        spread(body.frames(), SAMPLED_FRAMES).flat_map(move |frame| {
            body.pose(frame).present().map(move |(joint, point)| (body.is_guessed(frame, joint), point))
        })
    });
    let any_is_sure = of_body.clone().any(|(is_guessed, _)| !is_guessed);
    let kept = of_body.filter(|&(is_guessed, _)| !(is_guessed && any_is_sure));
    kept.map(|(_, point)| (source_from_world * (point + origin)).truncate()).collect()
}

fn is_same_shape(a: UVec2, b: UVec2) -> bool {
    let shape = |size: UVec2| size.x as f32 / size.y as f32;
    (shape(a) / shape(b) - 1.0).abs() < SHAPE_TOLERANCE
}

#[cfg(test)]
mod tests {
    use glam::{uvec2, vec2};

    use super::*;

    const WIDE: UVec2 = uvec2(640, 360);
    const TALL: UVec2 = uvec2(360, 640);

    /// A take whose every point has these numbers in its file.
    fn take_at(place: Vec2, up: Up) -> Recording {
        let mut take = crate::demo::recording();
        (take.reading.up, take.reading.world_from_source) = (up, up.world_from_source());
        take.bodies[0].map_points(|_| up.world_from_source() * place.extend(0.0));
        take
    }

    /// Where the take's points are in the picture, in shares from its top left corner.
    fn share(take: &Recording, placement: Placement) -> Vec2 {
        let Plane { top_left, across, down } = placement.plane(&take.reading);
        let offset = take.bodies[0].point(0, 0).unwrap() - top_left;
        Vec2::from([across, down].map(|edge| offset.dot(edge) / edge.length_squared()))
    }

    #[test]
    fn pixels_shares_and_rows_counted_upwards_find_the_same_place() {
        for (place, up, tracked) in [
            (vec2(160.0, 90.0), Up::IMAGE, None),
            (vec2(0.25, 0.25), Up::IMAGE, None),
            (vec2(160.0, -90.0), Up::Y, None),
            (vec2(160.0, 270.0), Up::Y, None),
            (vec2(480.0, 270.0), Up::IMAGE, Some(3 * WIDE)),
        ] {
            let take = take_at(place, up);
            let (placement, doubt) = Placement::new(&take, WIDE, WIDE, tracked);
            assert_eq!((share(&take, placement), doubt), (Vec2::splat(0.25), None), "{place}");
        }
    }

    #[test]
    fn a_phone_clip_stays_on_its_side_only_if_the_tracker_saw_it_so() {
        let as_stored = |place, tracked| Placement::new(&take_at(place, Up::IMAGE), TALL, WIDE, tracked).0.as_stored;
        assert!(!as_stored(vec2(100.0, 500.0), None) && !as_stored(vec2(100.0, 100.0), None));
        assert!(as_stored(vec2(500.0, 100.0), None) && as_stored(vec2(0.5, 0.5), Some(WIDE)));
    }

    #[test]
    fn keypoints_of_another_picture_raise_a_doubt() {
        let doubt = |place, tracked| Placement::new(&take_at(place, Up::IMAGE), WIDE, WIDE, tracked).1.unwrap();
        assert!(doubt(vec2(900.0, 500.0), None).contains("--video-size"));
        assert!(doubt(vec2(100.0, 100.0), Some(uvec2(640, 480))).contains("cropped"));
    }
}
