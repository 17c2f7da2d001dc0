//! What a lab's trial needs on its way to OpenSim: a turn to face the right way, and files for its forces.

use std::path::Path;

use glam::{Affine3A, Mat3, Vec3};

use super::{Claim, Format};
use crate::analysis::course::Course;
use crate::analysis::forces::GroundForces;
use crate::body::Measurements;
use crate::error::{Error, Result};
use crate::model::{Recording, Up};
use crate::write::{Output, forces};

/// The take, turned about the vertical through its origin. `way` is in the axes of the file to be written.
pub fn facing(take: &Recording, way: Up, format: Format) -> Result<Recording> {
    let up = if format == Format::C3d && take.lab.is_some() { take.reading.up } else { Up::Y };
    let refusal = |cause: String, hint: &str| Error::new(cause).in_file(&take.name).hint(hint);
    if way.axis == up.axis {
        return Err(refusal(
            format!("nobody can face {way}, since {up} is up in the file"),
            "use a level axis, such as +x",
        ));
    }
    let direction = take.bodies.iter().find_map(|body| Course::of(&Measurements::of(take, body))?.main_direction());
    let from = direction.ok_or_else(|| {
        refusal("the take does not show which way anyone faces".into(), "--face needs the left and the right hip")
    })?;
    // From axes and not from an angle, so that a quarter turn is exact.
    let axes = |forward: Vec3| Mat3::from_cols(forward, Vec3::Y, forward.cross(Vec3::Y));
    let mut turned = take.clone();
    turned.move_world(Affine3A::from_mat3(axes(up.world_from_source() * way.vector()) * axes(from).transpose()));
    Ok(turned)
}

/// `walk_grf.mot` and `walk_grf.xml`, beside `walk.trc`.
pub struct ForceFiles<'a> {
    forces: GroundForces<'a>,
    /// With their names; none if no plate can be read.
    files: Option<[(Output, String); 2]>,
}

impl<'a> ForceFiles<'a> {
    /// `None` for a take with no plates. Of several people, the forces are those of whoever is longest on them.
    pub fn claim(take: &'a Recording, markers: &Path, claim: &mut Claim) -> Result<Option<Self>> {
        let loaded = |forces: &GroundForces| forces.stances.iter().map(|stance| stance.samples.len()).sum::<usize>();
        let Some(forces) = take.bodies.iter().filter_map(|body| GroundForces::of(take, body)).max_by_key(loaded) else {
            return Ok(None);
        };
        let mut file = |extension: &str| {
            let mut name = markers.file_stem().unwrap_or_default().to_owned();
            name.push(format!("_grf.{extension}"));
            claim(&markers.with_file_name(&name)).map(|file| (file, name.to_string_lossy().into_owned()))
        };
        let files = if forces.has_readable_plate() { Some([file("mot")?, file("xml")?]) } else { None };
        Ok(Some(Self { forces, files }))
    }

    /// Returns notes for the user.
    pub fn write(self) -> Result<Vec<String>> {
        let mut notes = self.forces.warnings.clone();
        if let Some([(motion, motion_name), (loads, loads_name)]) = self.files {
            motion.write(|out| forces::write_motion(&self.forces, out))?;
            loads.write(|out| forces::write_loads(&motion_name, out))?;
            notes.insert(0, format!("the forces are in {motion_name}, and OpenSim's external loads in {loads_name}"));
        }
        Ok(notes)
    }
}
