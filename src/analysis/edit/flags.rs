//! Edits as flags and as Python's keywords. Unlike other options, they keep the order in which they were given.

use std::collections::BTreeMap;

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoEnumIterator};

use super::{Edit, Operation, Samples};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Keywords", into = "Keywords")]
pub struct EditFlags(pub Vec<Edit>);

/// An edit as `{"swap": "A,B@1-9"}`.
pub type Keyword = BTreeMap<String, String>;

/// Keywords have no order, so theirs is the order of these fields. `edits` can spell any other.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Keywords {
    swap: Vec<String>,
    erase: Vec<String>,
    fill: Vec<String>,
    leave: Vec<String>,
    edits: Vec<Edit>,
}

impl Operation {
    fn parse(self, text: &str) -> Result<Edit, &'static str> {
        let samples: Samples = text.parse()?;
        if self == Self::Swap && samples.names.len() % 2 == 1 {
            return Err("name the two to swap, as in KneeLeft,KneeRight@120-180");
        }
        Ok(Edit { operation: self, samples })
    }
}

impl clap::Args for EditFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Operation::iter().map(|operation| {
            Arg::new(operation.name())
                .long(operation.name())
                .value_name(if operation == Operation::Swap { "A,B@FROM-TO" } else { "JOINTS@FROM-TO" })
                .action(ArgAction::Append)
                .value_parser(move |text: &str| operation.parse(text))
                .help(operation.get_documentation())
                .help_heading("Edits by hand, made in the order given")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for EditFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let placed = |name| Some(matches.indices_of(name)?.zip(matches.get_many::<Edit>(name)?.cloned()));
        let placed = Operation::iter().filter_map(|operation| placed(operation.name())).flatten();
        Ok(Self(BTreeMap::from_iter(placed).into_values().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|later| self.0.extend(later.0))
    }
}

impl TryFrom<Keywords> for EditFlags {
    type Error = &'static str;

    fn try_from(Keywords { swap, erase, fill, leave, edits }: Keywords) -> Result<Self, Self::Error> {
        let lists = Operation::iter().zip([swap, erase, fill, leave]);
        let parsed = lists.flat_map(|(operation, texts)| texts.into_iter().map(move |text| operation.parse(&text)));
        parsed.chain(edits.into_iter().map(Ok)).collect::<Result<_, _>>().map(Self)
    }
}

impl From<EditFlags> for Keywords {
    fn from(EditFlags(edits): EditFlags) -> Self {
        Self { edits, ..Self::default() }
    }
}

impl TryFrom<Keyword> for Edit {
    type Error = &'static str;

    fn try_from(keyword: Keyword) -> Result<Self, Self::Error> {
        let named = Operation::iter().find_map(|operation| Some((operation, keyword.get(operation.name())?)));
        let (operation, text) =
            named.filter(|_| keyword.len() == 1).ok_or("an edit has one key: swap, erase, fill or leave")?;
        operation.parse(text)
    }
}

impl From<Edit> for Keyword {
    fn from(edit: Edit) -> Self {
        Self::from([(edit.operation.name().to_owned(), edit.samples.to_string())])
    }
}
