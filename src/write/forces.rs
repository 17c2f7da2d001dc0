//! The ground's forces on the feet, as the two files from which OpenSim reads them.

use std::io::Write;

use glam::Vec3;
use maud::{PreEscaped, html};

use super::text::rounded_time;
use crate::analysis::forces::GroundForces;
use crate::error::Result;
use crate::model::Side;

const FEET: [(Side, &str); 2] = [(Side::Right, "r"), (Side::Left, "l")];

/// What the names of a foot's three vectors start with.
fn identifiers(foot: &str) -> [String; 3] {
    [format!("ground_force_{foot}_v"), format!("ground_force_{foot}_p"), format!("ground_torque_{foot}_")]
}

/// A storage file in the world's axes, at the plates' rate.
pub fn write_motion(forces: &GroundForces, out: &mut dyn Write) -> Result<()> {
    let vectors = FEET.iter().flat_map(|(_, foot)| identifiers(foot));
    let names: Vec<String> = vectors.flat_map(|name| ["x", "y", "z"].map(|axis| format!("{name}{axis}"))).collect();
    let (rows, columns) = (forces.samples.len(), names.len() + 1);
    writeln!(out, "ground reaction forces\nversion=1\nnRows={rows}\nnColumns={columns}\ninDegrees=no\nendheader")?;
    writeln!(out, "time\t{}", names.join("\t"))?;
    // OpenSim draws a spline through each column, so the centre of an unloaded foot stays where it was or will be.
    let first_centre =
        |side| forces.samples.clone().find_map(|sample| forces.load(side, sample)).map(|load| load.centre);
    let mut centres = FEET.map(|(side, _)| first_centre(side).unwrap_or_default());
    for sample in forces.samples.clone() {
        write!(out, "{}", rounded_time(forces.lab.sample_time(sample)))?;
        for ((side, _), centre) in FEET.iter().zip(&mut centres) {
            let load = forces.load(*side, sample);
            *centre = load.map_or(*centre, |load| load.centre);
            let vectors = load.map_or([Vec3::ZERO, *centre, Vec3::ZERO], |load| [load.force, *centre, load.torque]);
            for value in vectors.iter().flat_map(Vec3::to_array) {
                write!(out, "\t{}", (f64::from(value) * 1e6).round() / 1e6 + 0.0)?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The ExternalLoads file, which ties the columns of the file `motion` beside it to the heels of OpenSim's gait models.
pub fn write_loads(motion: &str, out: &mut dyn Write) -> Result<()> {
    let line = PreEscaped("\n");
    let document = html! {
        OpenSimDocument Version="40000" { ExternalLoads name="ground" { (line)
            objects { (line)
                @for (side, foot) in FEET {
                    @let [force, point, torque] = identifiers(foot);
                    ExternalForce name=(side.name()) { (line)
                        applied_to_body { "calcn_" (foot) } (line)
                        force_expressed_in_body { "ground" } (line)
                        point_expressed_in_body { "ground" } (line)
                        force_identifier { (force) } (line)
                        point_identifier { (point) } (line)
                        torque_identifier { (torque) } (line)
                    } (line)
                }
            } (line)
            datafile { (motion) } (line)
        } }
    };
    Ok(writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", document.into_string())?)
}
