//! Means and shares of many values.

use glam::{DVec3, Vec3};

/// A part of a whole, from 0 to 1. Of nothing, it is 0.
pub fn share(part: usize, whole: usize) -> f32 {
    (part as f64 / whole.max(1) as f64) as f32
}

/// A mean that is taken one value at a time. It sums in double precision, since a long take has millions of values.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    #[inline]
    pub fn add(&mut self, value: f32) {
        self.sum += f64::from(value);
        self.count += 1;
    }

    /// None until a value has been added.
    pub fn value(self) -> Option<f32> {
        (self.count > 0).then(|| (self.sum / self.count as f64) as f32)
    }

    /// The mean of everything that was added to any of these.
    pub fn pooled(parts: impl IntoIterator<Item = Self>) -> Option<f32> {
        parts.into_iter().reduce(Self::merged)?.value()
    }

    pub fn merged(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count }
    }
}

/// Of the known values within `reach` places.
pub fn moving_mean(values: impl Iterator<Item = Option<Vec3>>, reach: usize) -> impl Iterator<Item = Vec3> {
    let mut sums = vec![DVec3::ZERO.extend(0.0)];
    for value in values {
        let known = value.filter(|value| value.is_finite()).map(|value| value.as_dvec3().extend(1.0));
        sums.push(sums[sums.len() - 1] + known.unwrap_or_default());
    }
    (1..sums.len()).map(move |end| {
        let sum = sums[end.saturating_add(reach).min(sums.len() - 1)] - sums[(end - 1).saturating_sub(reach)];
        (sum.truncate() / sum.w).as_vec3()
    })
}
