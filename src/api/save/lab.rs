//! What a lab's trial needs on its way to OpenSim: a turn to face the right way, and files for its forces.

use std::path::Path;

use glam::{Affine3A, Mat3, Vec3};

use super::{Claim, Format};
use crate::analysis::course::Course;
use crate::analysis::forces::GroundForces;
use crate::body::Measurements;
use crate::error::{Error, Result};
use crate::model::{Recording, Up};
use crate::write::forces;

/// Turns the take about the vertical through its origin. `way` is in the axes of the file to be written.
pub fn turn_to_face(take: &mut Recording, way: Up, format: Format) -> Result<()> {
    let up = if format == Format::C3d && take.lab.is_some() { take.reading.up } else { Up::Y };
    let refusal = |cause: String, hint: &str| Error::new(cause).in_file(&take.name).hint(hint);
    if way.axis == up.axis {
        let cause = format!("nobody can face {way}, since {up} is up in the file");
        return Err(refusal(cause, "use a level axis, such as +x"));
    }
    let direction = take.bodies.iter().find_map(|body| Course::of(&Measurements::of(take, body))?.main_direction());
    let from = direction.ok_or_else(|| {
        refusal("the take does not show which way anyone faces".into(), "--face needs the left and the right hip")
    })?;
    // From axes and not from an angle, so that a quarter turn is exact.
    let axes = |forward: Vec3| Mat3::from_cols(forward, Vec3::Y, forward.cross(Vec3::Y));
    take.move_world(Affine3A::from_mat3(axes(up.world_from_source() * way.vector()) * axes(from).transpose()));
    Ok(())
}

/// Writes `walk_grf.mot` and `walk_grf.xml` beside the `markers`, `walk.trc`, if a plate can be read. None of the three
/// is written if one is refused. Of several people, the forces are those of whoever is longest on the plates.
/// Returns notes for the user.
pub fn write_with_forces(
    take: &Recording,
    markers: &Path,
    claim: &mut Claim,
    write_markers: impl FnOnce() -> Result<Vec<String>>,
) -> Result<Vec<String>> {
    let loaded = |forces: &GroundForces| forces.stances.iter().map(|stance| stance.samples.len()).sum::<usize>();
    let forces = match take.bodies.iter().filter_map(|body| GroundForces::of(take, body)).max_by_key(loaded) {
        Some(forces) if forces.has_readable_plate() => forces,
        unreadable => return Ok([write_markers()?, unreadable.map_or(Vec::new(), |forces| forces.warnings)].concat()),
    };
    let mut file = |extension: &str| {
        let mut name = markers.file_stem().unwrap_or_default().to_owned();
        name.push(format!("_grf.{extension}"));
        claim(&markers.with_file_name(&name)).map(|file| (file, name.to_string_lossy().into_owned()))
    };
    let ((motion, motion_name), (loads, loads_name)) = (file("mot")?, file("xml")?);
    let notes = write_markers()?;
    motion.write(|out| forces::write_motion(&forces, out))?;
    loads.write(|out| forces::write_loads(&motion_name, out))?;
    let places = format!("the forces are in {motion_name}, and OpenSim's external loads in {loads_name}");
    Ok([notes, vec![places], forces.warnings].concat())
}
