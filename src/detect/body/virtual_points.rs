//! Points that a lab's software computed and stored among the markers.

use std::collections::HashSet;

use crate::detect::words;
use crate::model::without_prefix;

/// The last letters of the points that show one segment's axes: Vicon's origin, anterior, lateral and proximal
/// (`PELO`, `PELA`, ...), and the ends of a Y and a Z axis beside a point of the bare name (`PELV`, `PELVY`, `PELVZ`).
const AXIS_ENDINGS: [&[&str]; 3] = [&["O", "A", "L", "P"], &["", "X", "Y", "Z"], &["", "Y", "Z"]];
/// Parts of a name that mark a computed point.
const COMPUTED: [&str; 3] = ["centreofmass", "centerofmass", "virtual"];
/// How the name of a computed joint centre ends: `LKJC`, `V_R.Knee_JC`.
const JOINT_CENTRE: &str = "jc";
/// Cortex starts a virtual marker's name with this. The sacrum marker, `V.Sacral`, is real however it is spelt.
const CORTEX_PREFIX: &str = "V_";

/// For each name, whether it is that of a virtual point.
pub fn among(names: &[String]) -> Vec<bool> {
    let known: HashSet<&str> = names.iter().map(String::as_str).collect();
    let shows_an_axis = |name: &str, endings: &[&str]| {
        let mut stems =
            endings.iter().filter(|ending| !ending.is_empty()).filter_map(|ending| name.strip_suffix(ending));
        stems.any(|stem| endings.iter().all(|ending| known.contains(format!("{stem}{ending}").as_str())))
    };
    let is_virtual = |name: &String| {
        let letters = words::compact(without_prefix(name));
        AXIS_ENDINGS.iter().any(|endings| shows_an_axis(name, endings))
            || COMPUTED.iter().any(|word| letters.contains(word))
            || letters.ends_with(JOINT_CENTRE)
            || (without_prefix(name).starts_with(CORTEX_PREFIX) && !letters.contains("sacr"))
    };
    names.iter().map(is_virtual).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segment_axes_and_joint_centres_are_virtual_but_markers_that_end_alike_are_not() {
        let names = "S:PELO S:PELA S:PELL S:PELP LKJC V_Mid_Hip HEADY HEADZ HEAD LSHO LWRA V_Sacral"
            .split(' ')
            .map(String::from);
        assert_eq!(among(&names.collect::<Vec<_>>()), [[true; 8].as_slice(), &[false; 4]].concat());
    }
}
