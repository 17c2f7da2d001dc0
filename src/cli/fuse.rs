//! The fuse command: several sensors' takes of one performance, averaged into one.

use super::print;
use super::table::Table;
use crate::analysis::words::{count, percent};
use crate::api::fuse::{FuseOptions, fuse};
use crate::error::Result;

pub const EXAMPLES: &str = "Examples:
  skelplay fuse front.csv side.csv back.csv -o fused.csv
  skelplay fuse front.csv side.csv -o fused.trc --offset 0.4 --span all
  skelplay fuse trial1.csv trial2.csv trial3.csv -o average.csv --warp";

pub fn run(options: FuseOptions) -> Result<()> {
    let fused = fuse(&options, &mut print::notice)?;
    let mut table =
        Table::headed(["source", "offset", "coverage", "left out", "distance"]).with_numbers_in(&[1, 2, 3, 4]);
    for ((name, offset_s), agreement) in fused.sources.iter().zip(&fused.agreements) {
        let offset = offset_s.map_or("reference".into(), |offset| format!("{offset:+.3} s"));
        let distance = agreement.distance.map_or("none".into(), |distance| fused.ruler.precise(distance));
        table.push([name, &offset, &percent(agreement.coverage), &percent(agreement.left_out), &distance]);
    }
    let (frames, tied) = (count(fused.frames, "frame"), percent(fused.tied));
    let totals = format!("Fused {frames}. The sources disagreed with no majority on {tied} of the points.");
    print::result_beside(Some(&options.output), format_args!("{table}\n\n{totals}"))
}
