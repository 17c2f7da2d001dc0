//! The fuse command: several sensors' takes of one performance, averaged into one.

use std::path::PathBuf;

use super::aligning::AligningArgs;
use super::destination::Destination;
use super::print;
use super::reading::ReadingArgs;
use super::table::Table;
use crate::analysis::align::Alignment;
use crate::analysis::fuse::{Fusion, fuse};
use crate::analysis::words::{Ruler, count, percent};
use crate::error::{Error, Result};
use crate::model::Recording;

const EXAMPLES: &str = "Examples:
  skelplay fuse front.csv side.csv back.csv -o fused.csv
  skelplay fuse front.csv side.csv -o fused.trc --offset 0.4";

/// Disputes that no majority settled are worth a warning from this share of the points on.
const MANY_TIES: f32 = 0.05;
/// So are bones that averaging changed by this share.
const BONE_CHANGE: f32 = 0.02;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The .csv, .trc or .npy file to write; - is CSV on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    aligning: AligningArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let aligning = &args.aligning;
    aligning.validate()?;
    let inputs = [vec![aligning.reference.clone()], aligning.files.clone(), args.reading.files()].concat();
    let destination = Destination::open(&args.output, args.force, &inputs)?;
    let reference = args.reading.load_sure(&aligning.reference)?;
    let mut others = Vec::new();
    for (index, path) in aligning.files.iter().enumerate() {
        let take = args.reading.load_sure(path)?;
        let alignment = aligning.align(&reference, &take, index)?;
        if !alignment.fits() {
            return Err(misfit(&reference, &alignment).in_file(&take.name));
        }
        others.push((take, alignment));
    }
    let fusion = fuse(&reference, &others);
    destination.write(&fusion.take)?;

    let report = agreement(&reference, &others, &fusion);
    if args.output.as_os_str() == "-" {
        print::aside(report);
    } else {
        print::result(report)?;
    }
    warn_of_doubts(&fusion);
    Ok(())
}

fn misfit(reference: &Recording, alignment: &Alignment) -> Error {
    let hint = match alignment.mirrored {
        true => "if it is left-handed, first write it anew with `skelplay convert --mirror`",
        false => "see them together with `skelplay --align`; --scale or --offset may help",
    };
    Error::new(format!("it does not fit {} well enough to be averaged with it", reference.name)).hint(hint)
}

fn agreement(reference: &Recording, others: &[(Recording, Alignment)], fusion: &Fusion) -> String {
    let ruler = Ruler::of(reference, &reference.bodies[others[0].1.bodies[0]]);
    let mut table =
        Table::headed(["source", "offset", "coverage", "left out", "distance"]).with_numbers_in(&[1, 2, 3, 4]);
    let others = others.iter().map(|(take, alignment)| (&take.name, format!("{:+.3} s", alignment.offset_s)));
    let sources = [(&reference.name, "reference".to_owned())].into_iter().chain(others);
    for ((name, offset), source) in sources.zip(&fusion.sources) {
        let distance = source.distance.map_or("none".into(), |distance| ruler.precise(distance));
        table.push([name, &offset, &percent(source.coverage), &percent(source.left_out), &distance]);
    }
    let frames = count(fusion.take.frame_count(), "frame");
    format!(
        "{table}\n\nFused {frames}. The sources disagreed with no majority on {} of the points.",
        percent(fusion.tied)
    )
}

fn warn_of_doubts(fusion: &Fusion) {
    if fusion.tied > MANY_TIES {
        print::warning("where there was no majority, the result follows the source that went on most smoothly");
    }
    if let Some(change) = fusion.bone_ratio.map(|ratio| ratio - 1.0).filter(|change| change.abs() > BONE_CHANGE) {
        let way = if change < 0.0 { "shorter" } else { "longer" };
        print::warning(format_args!("the fused bones are {} {way} than the reference's", percent(change.abs())));
    }
}
