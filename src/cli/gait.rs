//! `skelplay gait`: the events, strides and cycles of walking trials.

use std::path::PathBuf;

use itertools::Itertools;

use super::print;
use super::table::Table;
use crate::analysis::words::count;
use crate::api::gait::{GaitOptions, MEASURES, Trials, gait};
use crate::error::Result;
use crate::read::Source;

const EXAMPLES: &str = "Examples:
  skelplay gait walk.c3d                          print cadence, speed, lengths and symmetry
  skelplay gait trials/ --report gait.html        make a page to print from one person's trials
  skelplay gait trials/ -o cycles.csv             write each stride from 0 to 100%
  skelplay gait kinect.csv --fps 30 --json        list the events and strides of a tracker's take";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The walking trials, or folders of them
    #[arg(required = true, value_name = "FILE|FOLDER")]
    files: Vec<PathBuf>,
    /// Print every event and stride as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: GaitOptions,
}

pub fn run(args: Args) -> Result<()> {
    let sources: Vec<Source> = args.files.iter().map(|file| Source::from_argument(file)).collect();
    let trials = gait(&sources, &args.options, &[], &mut print::notice)?;
    if args.json { print::json(&trials) } else { print::result(summary(&trials)) }
}

fn summary(trials: &Trials) -> String {
    let takes = trials.takes.iter().map(|take| {
        let sources = take.events.iter().map(|event| event.source).sorted().dedup();
        let sources = sources.map(|source| source.description()).join(", ");
        let (strides, model) = (count(take.strides.len(), "stride"), take.model.title());
        print::plain(format_args!("{}: {strides}; events from {sources}; {model}", take.file)) + "\n"
    });
    let mut table = Table::headed(["mean ± SD", "", "left", "right", "asymmetry"]).with_numbers_in(&[2, 3, 4]);
    for (measure, sides) in MEASURES.iter().zip(&trials.summary) {
        let [left, right] = [sides.left, sides.right].map(|side| side.text(measure.decimals));
        table.push([measure.name, measure.unit, &left, &right, &sides.asymmetry_text()]);
    }
    format!("{}\n{table}", takes.collect::<String>())
}
