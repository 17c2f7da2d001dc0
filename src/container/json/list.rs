//! Lists of numbers become arrays, which take a third of the memory.

use crate::container::guard::check_unpacked;
use crate::container::{Array, Tree, tree};

/// What the allocator keeps beside each block.
pub const BLOCK_OVERHEAD: usize = 16;

/// The items of a list so far.
#[derive(Default)]
pub struct Items {
    /// While all are equal arrays, they lie end to end. Plain numbers have an empty shape, and a gap among them is NaN.
    shape: Vec<usize>,
    count: usize,
    numbers: Vec<f64>,
    /// All the items, once they differ.
    mixed: Option<Vec<Tree>>,
}

pub fn list(trees: Vec<Tree>) -> Tree {
    let mut items = Items::default();
    trees.into_iter().for_each(|tree| _ = items.push(tree));
    items.finish()
}

impl Items {
    /// Returns the bytes that this adds, besides those of the item's numbers.
    pub fn push(&mut self, item: Tree) -> usize {
        let Self { shape, count, numbers, mixed } = self;
        if let Some(items) = mixed {
            return footprint(items.push_mut(item));
        }
        let before = numbers.len();
        let is_all_gaps = |numbers: &[f64]| shape.is_empty() && numbers.iter().all(|number| number.is_nan());
        match &item {
            Tree::Number(number) if shape.is_empty() => numbers.push(*number),
            Tree::Null if shape.is_empty() || is_a_point(shape) => {
                numbers.resize(before + tree::count(shape), f64::NAN)
            }
            Tree::Array(array) if *count == 0 || array.shape == *shape => {
                shape.clone_from(&array.shape);
                numbers.extend(array.numbers().iter().flat_map(|numbers| numbers.iter()));
                *count += 1;
                return 0;
            }
            Tree::Array(array) if is_a_point(&array.shape) && is_all_gaps(numbers) => {
                shape.clone_from(&array.shape);
                numbers.resize(*count * shape[0], f64::NAN);
                return size_of_val(&numbers[..]) + self.push(item);
            }
            _ => return self.mix() + self.push(item),
        }
        *count += 1;
        size_of_val(&numbers[before..])
    }

    fn mix(&mut self) -> usize {
        let Self { shape, count, numbers, .. } = std::mem::take(self);
        let item = |numbers: &[f64]| match numbers {
            [number] if shape.is_empty() && number.is_nan() => Tree::Null,
            [number] if shape.is_empty() => Tree::Number(*number),
            _ => Array::new(shape.clone(), numbers.to_vec()).into(),
        };
        let each = (numbers.len() / count.max(1)).max(1);
        let bytes = count * numbers.chunks(each).next().map_or(0, |first| footprint(&item(first)));
        // Past the limit the items are never looked at, and making them would take the memory that it protects.
        let is_affordable = check_unpacked(bytes + size_of_val(&numbers[..]) * 2).is_ok();
        self.mixed = Some(numbers.chunks(each).filter(|_| is_affordable).map(item).collect());
        if is_affordable { bytes } else { usize::MAX / 2 }
    }

    pub fn finish(mut self) -> Tree {
        if self.count == 0 {
            return Tree::List(self.mixed.unwrap_or_default().into());
        }
        self.shape.insert(0, self.count);
        self.numbers.shrink_to_fit();
        Array::new(self.shape, self.numbers).into()
    }
}

/// Among points, null is one that is lost.
fn is_a_point(shape: &[usize]) -> bool {
    matches!(shape, [2..=4])
}

/// What a node takes apart from its children and its numbers.
pub fn footprint(tree: &Tree) -> usize {
    let elsewhere = match tree {
        Tree::Array(_) => size_of::<Array>() + 4 * BLOCK_OVERHEAD,
        Tree::Text(text) => text.len() + BLOCK_OVERHEAD,
        Tree::List(_) | Tree::Map(_) => BLOCK_OVERHEAD,
        _ => 0,
    };
    size_of::<Tree>() + elsewhere
}
