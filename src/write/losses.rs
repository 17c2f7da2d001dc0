//! Tells the user what a take has and its new file does not.

use super::{Format, columns};
use crate::analysis::words;
use crate::detect::Signature;
use crate::model::{Body, Recording};

impl Format {
    /// Tells the user what the take has and a file of this format does not.
    pub fn losses(self, take: &Recording) -> Vec<String> {
        let has_rotations = |body: &Body| body.rotations(body.frames().start).is_some();
        let contents: [(&str, bool, &[Format]); 3] = [
            ("confidences", take.bodies.iter().any(Body::has_confidences), &[Format::Npz, Format::Json]),
            ("events", columns::events(take).next().is_some(), &[Format::C3d, Format::Npz, Format::Json]),
            ("joint rotations", take.bodies.iter().any(has_rotations), &Format::RIGS),
        ];
        let lost = contents.into_iter().filter(|(_, is_present, holders)| *is_present && !holders.contains(&self));
        let sentence = |(what, _, holders): (&str, bool, &[Format])| {
            let holders: Vec<String> = holders.iter().map(|holder| format!(".{holder}")).collect();
            let holders = words::joined(&holders, "or");
            format!("the .{self} file does not hold the {what}; to keep them, write {holders}")
        };
        let bare = (self == Format::Npy).then(|| bare_array(take));
        bare.into_iter().chain(lost.map(sentence)).chain(unread(take, self)).collect()
    }
}

fn bare_array(take: &Recording) -> String {
    let Signature { up, unit, .. } = Signature::of_world(&take.reading);
    format!(
        "the .npy file does not hold joint names, bones or times; to keep them, write .npz. To open the .npy file \
         again, add `--up {up} --unit {unit} --fps {}`",
        take.reading.fps
    )
}

/// Only a C3D file takes back its analog channels, angles and the like.
fn unread(take: &Recording, format: Format) -> Option<String> {
    let left_out = &take.reading.left_out;
    let names = words::list(left_out.iter().map(|left_out| &*left_out.name));
    let has_plates = take.lab.as_ref().is_some_and(|lab| !lab.file.plate_corners().is_empty());
    let other = if has_plates && format == Format::Trc { ", but for the plates' forces," } else { "" };
    let remedy = if take.lab.is_some() { "to keep it, write .c3d" } else { "`skelplay info` lists it" };
    let is_lost = !left_out.is_empty() && (take.lab.is_none() || format != Format::C3d);
    is_lost.then(|| format!("the input's other data{other} is not carried over ({names}); {remedy}"))
}
