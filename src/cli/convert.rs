//! `skelplay convert`: a take or a folder in another format, repaired, trimmed or resampled.

use std::path::PathBuf;

use super::print;
use crate::api::convert::{ConvertOptions, convert, convert_folder};
use crate::api::dataset::is_data_set;
use crate::error::Result;
use crate::read::Source;

const EXAMPLES: &str = "Examples:
  skelplay convert take.c3d -o take.csv
  skelplay convert take.csv -o part.trc --from 2s --to 6s --resample 60
  skelplay convert take.csv -o clean.csv --clean --changes changes.csv
  skelplay convert take.csv -o take.glb --rig humanoid
  skelplay convert gait.c3d -o gait.trc --strip-prefix --drop-virtual
  skelplay convert takes/ -o clean/ --format trc --repair";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take or the folder of takes to convert. Use - for standard input
    #[arg(required_unless_present = "demo")]
    file: Option<PathBuf>,
    /// The file to write: .csv, .trc, .c3d, .npy, .npz, .json, .bvh or .glb. For a folder of takes, the folder to
    /// write to. Use - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Convert the synthetic demo, in place of a file
    #[arg(long, conflicts_with = "file")]
    demo: bool,
    #[command(flatten)]
    options: ConvertOptions,
}

pub fn run(Args { file, output, options, .. }: Args) -> Result<()> {
    if let Some(folder) = file.as_deref().filter(|path| is_data_set(path)) {
        return convert_folder(folder, &output, &options, &mut print::notice).map(drop);
    }
    let source = file.as_deref().map_or(Source::Demo, Source::from_argument);
    convert(&source, &output, &options, &[], &mut print::notice)?.notes_and_losses().iter().for_each(print::note);
    Ok(())
}
