//! Which time of the reference goes with which time of the other take. Both count from their own first frame.

#[derive(Debug, Clone, PartialEq)]
pub struct TimeMap {
    /// With `clock_ratio`, the line through the map's ends: reference time = ratio x the take's time + offset.
    pub offset_s: f64,
    pub clock_ratio: f64,
    /// A warp's pairs of times, the reference's first. Both increase. Empty where the map is a line.
    knots: Vec<[f64; 2]>,
}

impl TimeMap {
    pub fn offset(offset_s: f64) -> Self {
        Self::line(1.0, offset_s)
    }

    pub fn line(clock_ratio: f64, offset_s: f64) -> Self {
        Self { offset_s, clock_ratio, knots: Vec::new() }
    }

    /// None unless the knots span some time.
    pub fn warp(knots: Vec<[f64; 2]>) -> Option<Self> {
        let (first, last) = (*knots.first()?, *knots.last()?);
        let clock_ratio = (last[0] - first[0]) / (last[1] - first[1]);
        clock_ratio.is_normal().then(|| Self { offset_s: first[0] - clock_ratio * first[1], clock_ratio, knots })
    }

    pub fn is_warp(&self) -> bool {
        !self.knots.is_empty()
    }

    pub fn reference_time(&self, take_time: f64) -> f64 {
        self.between_knots(1, take_time).unwrap_or(self.clock_ratio * take_time + self.offset_s)
    }

    pub fn take_time(&self, reference_time: f64) -> f64 {
        self.between_knots(0, reference_time).unwrap_or((reference_time - self.offset_s) / self.clock_ratio)
    }

    fn between_knots(&self, side: usize, time: f64) -> Option<f64> {
        let next = self.knots.partition_point(|knot| knot[side] <= time);
        let (before, after) = (self.knots[next.checked_sub(1)?], self.knots.get(next)?);
        let share = (time - before[side]) / (after[side] - before[side]);
        Some(before[1 - side] + share * (after[1 - side] - before[1 - side]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warp_passes_through_its_knots_and_goes_on_at_its_mean_pace() {
        let map = TimeMap::warp(vec![[1.0, 0.0], [2.0, 3.0], [9.0, 4.0]]).unwrap();
        for (reference, take) in [(-1.0, -1.0), (1.5, 1.5), (2.0, 3.0), (5.5, 3.5), (9.0, 4.0), (11.0, 5.0)] {
            assert_eq!((map.take_time(reference), map.reference_time(take)), (take, reference));
        }
    }
}
