//! The fuse command: several sensors' takes of one performance, averaged into one.

use std::path::PathBuf;

use super::print;
use super::table::Table;
use crate::analysis::words::{count, percent};
use crate::api::fuse::{FuseOptions, Fused, fuse};
use crate::error::Result;

const EXAMPLES: &str = "Examples:
  skelplay fuse front.csv side.csv back.csv -o fused.csv
  skelplay fuse front.csv side.csv -o fused.trc --offset 0.4 --span all
  skelplay fuse trial1.csv trial2.csv trial3.csv -o average.csv --warp";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take whose clock, joints and coordinates the result gets
    reference: PathBuf,
    /// The takes to align with the reference
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The file to write, in any format of convert; - is CSV on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: FuseOptions,
}

pub fn run(args: Args) -> Result<()> {
    let fused = fuse(&args.reference, &args.files, &args.output, &args.options, print::warning)?;
    fused.notes.iter().for_each(print::note);
    print::result_beside(Some(&args.output), describe(&fused))
}

fn describe(fused: &Fused) -> String {
    let mut table =
        Table::headed(["source", "offset", "coverage", "left out", "distance"]).with_numbers_in(&[1, 2, 3, 4]);
    for ((name, offset_s), agreement) in fused.sources.iter().zip(&fused.agreements) {
        let offset = offset_s.map_or("reference".into(), |offset| format!("{offset:+.3} s"));
        let distance = agreement.distance.map_or("none".into(), |distance| fused.ruler.precise(distance));
        table.push([name, &offset, &percent(agreement.coverage), &percent(agreement.left_out), &distance]);
    }
    let (frames, tied) = (count(fused.frames, "frame"), percent(fused.tied));
    format!("{table}\n\nFused {frames}. The sources disagreed with no majority on {tied} of the points.")
}
