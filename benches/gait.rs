//! A folder of a hundred synthetic gait trials, with force plates, from their files to the results.

use std::fs;

use divan::Bencher;
use skelplay::internals::api::gait::{GaitOptions, gait};
use skelplay::internals::read::Source;

const TRIALS: usize = 100;

fn main() {
    divan::main();
}

#[divan::bench(args = [false, true], sample_count = 5)]
fn analyse_a_folder(bencher: Bencher, with_report: bool) {
    let folder = tempfile::tempdir().unwrap();
    for trial in 0..TRIALS {
        fs::write(folder.path().join(format!("{trial}.c3d")), include_bytes!("../data/walk-synthetic.c3d")).unwrap();
    }
    let report = with_report.then(|| folder.path().join("gait.html"));
    let options = GaitOptions { report, force: true, ..GaitOptions::default() };
    bencher.bench(|| gait(&[Source::File(folder.path().into())], &options, &[], &mut drop).unwrap());
}
