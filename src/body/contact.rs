//! How firmly a foot rests on the floor: the one meaning of "planted".

/// Body sizes a second, or half a metre for an adult. A point that moves this fast is not planted at all.
const RELEASE_SPEED: f32 = 0.29;
/// Body sizes over a point's low level between which its contact fades out, or 8 to 16 cm for an adult.
const FADING_LIFT: [f32; 2] = [0.046, 0.092];

/// From 1 for a point of a foot that rests to 0 for one that moves or is lifted. `speed` is per second, and `lift` is
/// the height over the point's own low level; both are in the unit of `size`. NaN in either gives 0.
#[inline]
pub fn contact_weight(speed: f32, lift: f32, size: f32) -> f32 {
    let [from, to] = FADING_LIFT;
    let stillness = (1.0 - (speed / (RELEASE_SPEED * size)).powi(2)).max(0.0).powi(2);
    (stillness * ((to - lift / size) / (to - from)).clamp(0.0, 1.0)).max(0.0)
}
