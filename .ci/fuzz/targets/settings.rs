//! Any text as a room, a skeleton, and the value of each flag that skelplay parses itself.

#![no_main]

use skelplay::internals::detect::{LayoutChoice, skeleton_file};
use skelplay::internals::read::{Moment, Separator};
use skelplay::internals::viewer::Room;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = Room::parse(text);
    _ = skeleton_file::parse(text);
    _ = (text.parse::<Moment>(), text.parse::<Separator>());
    if let Ok(LayoutChoice::Given(layout)) = text.parse() {
        _ = layout.columns(100);
        assert_eq!(layout.to_string().parse(), Ok(LayoutChoice::Given(layout)));
    }
});
