//! Puts swapped limbs, markers and people back.

use std::cmp::Reverse;

use super::Editor;
use crate::analysis::swaps;
use crate::body::Measurements;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Unswapped {
    /// Swaps of limbs or markers within a body.
    pub joints: usize,
    pub people: usize,
    /// Trades that were left, since either side of them could be the right one.
    pub unclear: usize,
}

/// People come first, since a trade between two of them makes every joint of both jump.
pub fn unswap(editor: &mut Editor) -> Unswapped {
    let mut done = Unswapped::default();
    // Where three trade names, the later trade mixed up the result of the earlier one, so it is undone first.
    for swap in swaps::between_people(editor.take()).into_iter().rev() {
        let joints = editor.take().bodies[swap.bodies[0]].joint_count();
        for (frame, joint) in swap.frames.flat_map(|frame| (0..joints).map(move |joint| (frame, joint))) {
            editor.exchange(frame, swap.bodies.map(|body| (body, joint)));
        }
        done.people += 1;
    }
    for body in 0..editor.take().bodies.len() {
        let mut swaps = swaps::within(&Measurements::of(editor.take(), &editor.take().bodies[body]));
        swaps.sort_by_key(|swap| Reverse(swap.frames.start));
        for swap in swaps {
            done.unclear += usize::from(swap.frames.is_empty());
            done.joints += usize::from(!swap.frames.is_empty());
            for frame in swap.frames {
                swap.pairs.iter().for_each(|pair| editor.exchange(frame, pair.map(|joint| (body, joint))));
            }
        }
    }
    done
}
