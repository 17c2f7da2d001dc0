//! Reads the plain data in a pickle of protocol 0: texts, numbers, lists, tuples and dicts.
//!
//! Nothing is imported or called. Where a pickle asks NumPy to make a text, the text is taken from the arguments.

use std::collections::HashMap;
use std::rc::Rc;

/// Labels nest three deep. The bound keeps recursion off the end of the stack.
const MAX_DEPTH: usize = 8;
/// A label has a text for each level of its header.
const MAX_TEXTS: usize = 16;
/// A text that many labels refer to is copied for each, so its length is bounded.
const MAX_TEXT_CHARS: usize = 256;

#[derive(Debug, Clone, PartialEq)]
pub enum Pickled {
    /// A text or a number as it is spelled. `None` is empty.
    Text(Rc<str>),
    /// A list, a tuple, or a dict's keys and values in turn.
    List(Rc<Vec<Pickled>>),
}

impl Pickled {
    /// Itself, or the texts directly in it.
    pub fn texts(&self) -> Vec<String> {
        let text = |item: &Self| if let Self::Text(text) = item { Some(text.to_string()) } else { None };
        text(self).into_iter().chain(self.items().iter().filter_map(text)).take(MAX_TEXTS).collect()
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The texts of each item.
    pub fn labels(&self) -> Vec<Vec<String>> {
        self.items().iter().map(Self::texts).collect()
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let is_key = |own: &Self| matches!(own, Self::Text(own) if **own == *key);
        self.items().chunks_exact(2).find(|pair| is_key(&pair[0])).map(|pair| &pair[1])
    }
}

/// `None` for a damaged pickle.
pub fn parse(mut rest: &str) -> Option<Pickled> {
    // Each value is kept with its depth.
    let mut stack: Vec<(Pickled, usize)> = Vec::new();
    let (mut marks, mut memo) = (Vec::new(), HashMap::new());
    loop {
        let opcode = rest.chars().next()?;
        rest = &rest[opcode.len_utf8()..];
        let mut argument = "";
        if "VSILFpg".contains(opcode) {
            (argument, rest) = rest.split_once('\n')?;
        }
        let text = |text: &str| (Pickled::Text(unescape(text).into()), 0);
        match opcode {
            '(' => marks.push(stack.len()),
            'N' | 'V' | 'I' | 'F' => stack.push(text(argument)),
            'L' => stack.push(text(argument.trim_end_matches('L'))),
            'S' => stack.push(text(argument.get(1..argument.len().checked_sub(1)?)?)),
            'p' => _ = memo.insert(argument, stack.last()?.clone()),
            'g' => stack.push(memo.get(argument)?.clone()),
            'l' | 't' | 'd' | 'a' | 's' => {
                let start = match opcode {
                    'a' => stack.len().checked_sub(1)?,
                    's' => stack.len().checked_sub(2)?,
                    _ => marks.pop().filter(|mark| *mark <= stack.len())?,
                };
                let added = stack.split_off(start);
                if !matches!(opcode, 'a' | 's') {
                    stack.push((Pickled::List(Rc::default()), 1));
                }
                let (Pickled::List(items), depth) = stack.last_mut()? else { return None };
                *depth = added.iter().map(|(_, own)| own + 1).fold(*depth, usize::max);
                // A list is remembered while it is still empty. One that is shared later would be copied on each change.
                if *depth > MAX_DEPTH || !items.is_empty() && Rc::strong_count(items) > 1 {
                    return None;
                }
                Rc::make_mut(items).extend(added.into_iter().map(|(item, _)| item));
            }
            'c' => {
                let (name, after) = rest.split_once('\n')?.1.split_once('\n')?;
                stack.push(text(name));
                rest = after;
            }
            'R' => {
                let (arguments, function) = (stack.pop()?.0.texts(), stack.pop()?.0.texts());
                stack.push((Pickled::Text(numpy_value(function.first()?, &arguments)?.into()), 0));
            }
            // The details of a NumPy type.
            'b' => _ = stack.pop()?,
            '.' => return stack.pop().map(|(value, _)| value),
            _ => return None,
        }
    }
}

/// What the functions that make a NumPy text or integer would give. Anything else, such as a time zone, is empty.
fn numpy_value(function: &str, arguments: &[String]) -> Option<String> {
    let bytes = || arguments[1].chars().map(|byte| byte as u8).collect::<Vec<u8>>();
    match (function, arguments) {
        ("dtype" | "encode", [first, ..]) => Some(first.clone()),
        ("scalar", [kind, _]) if kind.starts_with('U') => {
            bytes().as_chunks().0.iter().map(|letter| char::from_u32(u32::from_le_bytes(*letter))).collect()
        }
        ("scalar", [kind, _]) if kind == "i8" => Some(i64::from_le_bytes(bytes().try_into().ok()?).to_string()),
        _ => Some(String::new()),
    }
}

/// Python's `raw-unicode-escape` writes letters past Latin-1 as `\uXXXX`.
fn unescape(text: &str) -> String {
    let mut parts = text.split("\\u");
    let first = parts.next().unwrap_or_default().to_owned();
    let letter =
        |part: &str| Some(format!("{}{}", char::from_u32(u32::from_str_radix(part.get(..4)?, 16).ok()?)?, &part[4..]));
    let whole = parts.fold(first, |whole, part| whole + &letter(part).unwrap_or_else(|| part.to_owned()));
    whole.chars().take(MAX_TEXT_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_read_with_their_shared_texts() {
        let Some(Pickled::List(labels)) = parse("(lp0\n(V\\u9f3b\np1\nVx\np2\ntp3\na(g1\nVy\np4\ntp5\na.") else {
            panic!("no list");
        };
        assert_eq!(labels.iter().map(Pickled::texts).collect::<Vec<_>>(), [["鼻", "x"], ["鼻", "y"]]);
    }

    #[test]
    fn a_call_gives_an_empty_text() {
        assert_eq!(parse("cbuiltins\nprint\n(Vhello\ntR."), Some(Pickled::Text("".into())));
    }
}
