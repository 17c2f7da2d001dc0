//! Any bytes as a recording. What opens must be checked without a panic, and must reopen once it is written.

#![no_main]

use skelplay::internals::analysis::check;
use skelplay::internals::read::{self, ReadOptions};
use skelplay::internals::write::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::default();
    let Ok(take) = read::read("fuzz", bytes.to_vec(), &options) else { return };
    check::check(&take);

    let mut csv = Vec::new();
    if Format::Csv.write(&take, &mut csv).is_ok() {
        let again = read::read("written", csv, &options).expect("what skelplay writes opens");
        assert_eq!(again.frame_count(), take.frame_count());
    }
});
