//! The fuse command: several sensors' takes of one performance, averaged into one.

use std::path::PathBuf;

use super::aligning::AligningArgs;
use super::print;
use super::reading::ReadingArgs;
use super::table::Table;
use crate::analysis::align::Alignment;
use crate::analysis::words::{Ruler, count, percent};
use crate::api::fuse::{self, Fusion, Span};
use crate::api::save::{Destination, SaveOptions};
use crate::error::Result;
use crate::model::Recording;

const EXAMPLES: &str = "Examples:
  skelplay fuse front.csv side.csv back.csv -o fused.csv
  skelplay fuse front.csv side.csv -o fused.trc --offset 0.4 --span all
  skelplay fuse trial1.csv trial2.csv trial3.csv -o average.csv --warp";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file to write, in any format of convert; - is CSV on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    /// The time that the result covers
    #[arg(long, default_value = "reference", ignore_case = true)]
    span: Span,
    #[command(flatten)]
    aligning: AligningArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let aligning = &args.aligning;
    let options = aligning.options()?;
    let inputs = [vec![aligning.reference.clone()], aligning.files.clone(), args.reading.files()].concat();
    let destination =
        Destination::open(&args.output, &SaveOptions { force: args.force, ..SaveOptions::default() }, &inputs)?;
    let reference = args.reading.load_sure(&aligning.reference)?;
    let mut others = Vec::new();
    for (path, options) in aligning.files.iter().zip(&options) {
        let mut take = args.reading.load_sure(path)?;
        let alignment = fuse::align_source(&reference, &mut take, options, print::warning)?;
        others.push((take, alignment));
    }
    let fusion = fuse::fuse(&reference, &others, args.span);
    let losses = destination.losses(&fusion.take);
    destination.save(&fusion.take)?.iter().chain(&losses).for_each(print::note);

    let report = agreement(&reference, &others, &fusion);
    if args.output.as_os_str() == "-" {
        print::aside(report);
    } else {
        print::result(report)?;
    }
    fuse::doubts(&fusion).iter().for_each(print::warning);
    Ok(())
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
