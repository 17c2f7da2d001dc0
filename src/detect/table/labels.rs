//! What a header's labels say about a triple: its name, its unit, and where its confidence is.

use std::collections::{HashMap, HashSet, VecDeque};

use super::columns::PointColumns;
use super::triples::{self, Label, Triple};
use crate::detect::vocabulary::{Term, means};
use crate::detect::words::{self, Word};
use crate::model::Unit;

/// Every triple as a point, under its name as it stands.
pub fn all_points(labels: &[Label]) -> Vec<PointColumns> {
    let point = |Triple { columns, rest, .. }| {
        let name = labels[columns.x].name.as_deref().or(rest.strip_suffix("_ ")).unwrap_or(&rest);
        PointColumns { name: name.into(), ..columns }
    };
    triples::find(labels).into_iter().map(point).collect()
}

/// The label without its axis, its words for a position, its unit, or the punctuation that they leave.
pub fn name_of(triple: &Triple, label: &Label) -> String {
    let text = label.name.as_deref().unwrap_or(&triple.rest);
    let (mut words, is_position) = (words::split(text), |word: &Word| means(&word.text, &[Term::Position]));
    if label.name.is_some() && !words.iter().any(is_position) {
        return text.into();
    }
    let is_unit = |word: &Word| {
        word.text != "in" && length_unit(&word.text).is_some() && text[..word.span.start].ends_with(is_punctuation)
    };
    let mut end = text.len();
    while let Some(last) = words.pop_if(|last| is_position(last) || is_unit(last)) {
        end = last.span.start;
    }
    let start = match words.iter().position(|word| !is_position(word)) {
        Some(0) => 0,
        Some(first) => words[first].span.start,
        None => end,
    };
    text[start..end].trim_matches(is_punctuation).into()
}

fn is_punctuation(letter: char) -> bool {
    letter.is_whitespace() || "_.:-/([])".contains(letter)
}

pub fn unit_of(triple: &Triple, label: &Label) -> Option<Unit> {
    let ending = triple.rest.rsplit(['(', '[', '_']).next().map(|unit| unit.trim_matches([')', ']', ' ']));
    label.notes.iter().map(String::as_str).chain(ending).find_map(length_unit)
}

pub fn attach_confidences(points: &mut [PointColumns], labels: &[Label]) {
    let taken: HashSet<usize> = points.iter().flat_map(PointColumns::all).collect();
    let mut by_name: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (column, label) in labels.iter().enumerate().filter(|(column, _)| !taken.contains(column)) {
        let words = words::split(&label.text);
        let is_confidence = |word: &&Word| means(&word.text, &[Term::Confidence, Term::State]);
        let trailing = words.iter().rev().take_while(is_confidence).count();
        let leading = words.iter().take_while(is_confidence).count().min(1);
        let rest = if trailing > 0 { &words[..words.len() - trailing] } else { &words[leading..] };
        if rest.len() < words.len() {
            let own = || rest.iter().map(|word| word.text.as_str()).collect();
            by_name.entry(label.name.as_deref().map_or_else(own, words::compact)).or_default().push_back(column);
        }
    }
    for point in points {
        point.confidence =
            by_name.get_mut(&words::compact(&point.name)).and_then(VecDeque::pop_front).or(point.confidence);
    }
}

fn length_unit(text: &str) -> Option<Unit> {
    text.parse().ok().filter(|_| text != "none")
}
