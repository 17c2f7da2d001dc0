//! A way from the root of a tree to some of its nodes.

use std::sync::Arc;

use itertools::Itertools;

use crate::container::{Tree, last_number};

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Key(Arc<str>),
    /// One of a node's `members`, by its place, with what `--select` calls it.
    Member(usize, String),
    /// All of them.
    Each,
}

pub type Route = Vec<Step>;

/// The items of a list, or the entries of a map that are more than a value, with their keys.
pub fn members(node: &Tree) -> impl Iterator<Item = (Option<&str>, &Tree)> + Clone {
    let entries = node.entries().iter().filter(|(_, value)| !value.is_scalar() || value.is_empty());
    node.items().iter().map(|item| (None, item)).chain(entries.map(|(key, value)| (Some(&**key), value)))
}

impl Step {
    /// For `Each`, the first member that holds something.
    pub fn take<'a>(&self, node: &'a Tree) -> Option<&'a Tree> {
        match self {
            Self::Key(key) => node.get(key),
            Self::Member(index, _) => members(node).nth(*index).map(|(_, member)| member),
            Self::Each => members(node).map(|(_, member)| member).find(|member| !member.is_empty()),
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Member(_, name) => Some(name),
            Self::Each => None,
        }
    }
}

/// `Null` where the tree has no such node.
pub fn follow<'a>(tree: &'a Tree, route: &[Step]) -> &'a Tree {
    route.iter().try_fold(tree, |node, step| step.take(node)).unwrap_or(&Tree::Null)
}

pub fn last_key(route: &[Step]) -> &str {
    route.iter().rev().find_map(|step| if let Step::Key(key) = step { Some(&**key) } else { None }).unwrap_or_default()
}

/// The number in a key such as `12`, `0.04` or `img_0012.jpg`, and the text before it.
pub fn key_number(key: &str) -> Option<(&str, f64)> {
    let whole = key.parse().ok().filter(|number: &f64| number.is_finite()).map(|number| ("", number));
    whole.or_else(|| last_number(key).map(|(before, number, _)| (before, number as f64)))
}

/// The text before the number, where a map's members have keys that differ in nothing else.
pub fn numbered_stem(node: &Tree) -> Option<&str> {
    members(node).map(|(key, _)| Some(key_number(key?)?.0)).all_equal_value().ok()?
}

/// The route as `--select` spells it.
pub fn name(route: &[Step]) -> String {
    route.iter().filter_map(Step::name).join("/")
}

/// For two single values.
pub fn differ(one: &Tree, other: &Tree) -> bool {
    (one.text(), one.number()) != (other.text(), other.number())
}
