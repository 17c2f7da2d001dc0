//! The unit of length, from how tall the bones make the body.

use std::ops::Range;

use crate::detect::verdict::Verdict;
use crate::model::{Basis, Space, Unit};

const METRIC: [Unit; 3] = [Unit::Metres, Unit::Centimetres, Unit::Millimetres];
/// From a child, or a tracker's shrunken adult, to a giant.
const HUMAN_HEIGHT_M: Range<f32> = 0.8..2.7;
/// A baby is as tall in centimetres as an adult is in inches, and in metres as a normalised figure.
const BABY_HEIGHT_M: Range<f32> = 0.45..0.8;
/// Inches are close to a rig's own units, so they are inferred only for an adult.
const ADULT_HEIGHT_M: Range<f32> = 1.4..2.0;
/// About how many times a person is as tall as a hand's points span.
const HANDS_IN_A_BODY: u8 = 8;
/// Outside this a declared unit is ruled out.
const POSSIBLE_HEIGHT_M: Range<f32> = 0.3..6.0;

/// A body's measurements in the file's own numbers.
pub struct Measures {
    pub stature: Option<f32>,
    pub extent: f32,
    pub space: Space,
    pub is_a_hand: bool,
    /// Animation tools are all that still work in inches.
    pub is_a_rig: bool,
    pub stands_on_floor: bool,
}

/// A declaration is overruled only by a body that it makes impossible.
pub fn decide(measures: &Measures, declared: Option<Unit>, usual: Option<Unit>) -> Verdict<Unit> {
    let Some(unit) = declared else { return infer(measures, usual) };
    let is_impossible = |height: &f32| unit != Unit::None && !POSSIBLE_HEIGHT_M.contains(&(height * unit.scale()));
    let Some(height) = measures.stature.filter(is_impossible) else {
        return Verdict::new(unit, Basis::Declared, "the file states its unit");
    };
    let read = infer(measures, usual);
    let warning = format!(
        "the file says {unit}, but the body would then be {height:.1} {unit} tall; the unit is read as {}",
        read.value
    );
    Verdict { warning: Some(warning), ..read }
}

fn infer(measures: &Measures, usual: Option<Unit>) -> Verdict<Unit> {
    if measures.space != Space::Solid {
        return Verdict::new(Unit::None, Basis::Inferred, "these are image coordinates, such as pixels");
    }
    let metric =
        |size: f32, heights: Range<f32>| METRIC.into_iter().find(|unit| heights.contains(&(size * unit.scale())));
    let Some(height) = measures.stature else {
        let size = measures.extent * if measures.is_a_hand { HANDS_IN_A_BODY.into() } else { 1.0 };
        let evidence = format!("there are no limbs to measure, and the points span {}", rounded(measures.extent));
        return Verdict::new(usual.or(metric(size, HUMAN_HEIGHT_M)).unwrap_or(Unit::None), Basis::Assumed, evidence);
    };
    let inches =
        (measures.is_a_rig && ADULT_HEIGHT_M.contains(&(height * Unit::Inches.scale()))).then_some(Unit::Inches);
    let baby = metric(height, BABY_HEIGHT_M)
        .filter(|unit| !measures.is_a_rig && (*unit != Unit::Metres || measures.stands_on_floor));
    let evidence = format!("the bone lengths give a body height of about {}", rounded(height));
    match (metric(height, HUMAN_HEIGHT_M).or(inches), baby) {
        (Some(unit), _) => Verdict::new(unit, Basis::Inferred, evidence),
        (_, Some(unit)) => Verdict::new(unit, Basis::Assumed, evidence + ", which is that of a very small child"),
        _ => Verdict::new(Unit::None, Basis::Inferred, evidence + ", which fits no usual unit"),
    }
}

fn rounded(size: f32) -> String {
    format!("{size:.*}", if size < 10.0 { 2 } else { 0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_height(height: f32) -> Measures {
        Measures {
            stature: Some(height),
            extent: 1.0,
            space: Space::Solid,
            is_a_hand: false,
            is_a_rig: true,
            stands_on_floor: false,
        }
    }

    #[test]
    fn the_height_tells_the_unit() {
        let units = [1.7, 170.0, 1700.0, 67.0, 25.0].map(|height| decide(&of_height(height), None, None).value);
        assert_eq!(units, [Unit::Metres, Unit::Centimetres, Unit::Millimetres, Unit::Inches, Unit::None]);
    }

    #[test]
    fn a_toddler_in_centimetres_is_no_adult_in_inches() {
        assert_eq!(decide(&Measures { is_a_rig: false, ..of_height(71.0) }, None, None).value, Unit::Centimetres);
    }

    #[test]
    fn an_impossible_declaration_is_overruled_with_a_warning() {
        let Verdict { value, basis, warning, .. } = decide(&of_height(1700.0), Some(Unit::Metres), None);
        assert_eq!((value, basis), (Unit::Millimetres, Basis::Inferred));
        assert!(warning.unwrap().contains("says m"));
    }
}
