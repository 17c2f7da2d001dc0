//! How firmly a foot rests on the floor: the one meaning of "planted".

/// With a greater weight, a foot rests beyond doubt: it moves at under a quarter of the speed of release.
pub const FIRM_CONTACT: f32 = 0.9;
/// Body sizes a second, or half a metre for an adult. A point that moves this fast is not planted at all.
const RELEASE_SPEED: f32 = 0.29;
/// Body sizes over a point's low level between which its contact fades out, or 8 to 16 cm for an adult.
const FADING_LIFT: [f32; 2] = [0.046, 0.092];
/// A noisy point passes for planted up to the speed of covering its uncertainty in this many seconds, but never at
/// over this many body sizes a second.
const RELEASE_S: f32 = 0.065;
const MAX_NOISY_SPEED: f32 = 0.4;

/// From 1 for a point of a foot that rests to 0 for one that moves or is lifted. `speed` is per second, and `lift` is
/// the height over the point's own low level; both are in the unit of `size`. NaN in either gives 0.
#[inline]
pub fn contact_weight(speed: f32, lift: f32, size: f32) -> f32 {
    fading(speed / (RELEASE_SPEED * size), lift / size)
}

/// The same for a point that may be off by `uncertainty`: how far its movement and its lift could be noise alone. So
/// a slow step or a glide in a precise take is no contact.
#[inline]
pub fn noisy_contact_weight(speed: f32, lift: f32, size: f32, uncertainty: f32) -> f32 {
    fading(speed / (uncertainty / RELEASE_S).min(MAX_NOISY_SPEED * size), (lift - 3.0 * uncertainty) / size)
}

/// The speed is a share of that of release, and the lift one of the body's size.
#[inline]
fn fading(speed: f32, lift: f32) -> f32 {
    let [from, to] = FADING_LIFT;
    ((1.0 - speed * speed).max(0.0).powi(2) * ((to - lift) / (to - from)).clamp(0.0, 1.0)).max(0.0)
}
