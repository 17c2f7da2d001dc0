//! Scores and decisions: what a file's numbers mean, told from a bounded sample. Nothing here reads a file.
//!
//! A flag beats a declaration, which beats an inference, which beats a habit. An inference needs a good score and a
//! margin over its rival; without them it is `Unsure`.

pub mod body;
pub mod continuity;
mod facts;
pub mod table;
pub mod tree;
mod verdict;
pub mod vocabulary;
pub mod words;

use std::collections::HashMap;
use std::hash::Hash;

pub use body::*;
pub use table::*;

/// The joints of a pose that has a row for each. A body with both hands and a face's outline has 137.
pub const MAX_JOINT_ROWS: usize = 140;
/// Fewer poses may be a list of settings, or the people of one frame.
pub const MIN_TAKE_FRAMES: usize = 10;
/// Fewer points may as well be the corners of a box or the rows of a matrix.
pub const MIN_BODY_JOINTS: usize = 5;

/// The values that share each key, with the keys in the order in which they first appear.
fn grouped<K: Clone + Eq + Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (key, value) in pairs {
        let place = *places.entry(key.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[place].1.push(value);
    }
    groups
}
