//! A pandas `DataFrame`, as DeepLabCut saves it. It becomes the table that `to_csv` would have written.

use std::collections::HashMap;

use hdf5_pure::{Dataset, Group};
use itertools::Itertools;

use super::records::{self, Labelled};
use super::{Attributes, Source, check_readable, pickle, raw, shape, text, unreadable};
use crate::container::guard::Budget;
use crate::container::stored::Column;
use crate::container::{Cells, Value};
use crate::error::{Error, Result};

/// A text for each row of the header.
type Label = Vec<String>;
/// The levels of the index, the other columns, and the order of their labels.
type Parts = (Vec<Labelled>, Vec<Labelled>, Vec<Label>);

pub fn table(group: &Group, source: &Source) -> Result<Cells> {
    let (index, mut columns, order) = match group.dataset("table") {
        Ok(records) => appendable(group, &records, source)?,
        Err(_) => fixed(group)?,
    };
    // pandas stores the columns of each type together.
    let places: HashMap<&Label, usize> = order.iter().zip(0..).collect();
    columns.sort_by_key(|(label, _)| places.get(label).copied());
    Ok(records::cells(index.into_iter().chain(columns).collect()))
}

/// `format="table"`: records with a field for each block of columns, whose labels are pickled in an attribute.
fn appendable(group: &Group, records: &Dataset, source: &Source) -> Result<Parts> {
    let (attributes, frame) = (records.attrs().map_err(unreadable)?, &group.attrs().map_err(unreadable)?);
    let unpickle = |attributes: &Attributes, name: &str| pickle::parse(&source.pickle(attributes.get(name)?.as_str()?));
    let of_field = |field: &str, what: &str| text(&attributes, &format!("{field}_{what}"));
    let numpy_type = |field: &str| of_field(field, if field == "index" { "kind" } else { "dtype" });
    let info = unpickle(frame, "info");
    let (mut index, mut columns) = (Vec::new(), Vec::new());
    for (field, mut block) in records::columns(records, numpy_type)? {
        if field == "index" {
            let names = || Some(info.as_ref()?.get("1")?.get("names")?.texts()).filter(|levels| levels.len() > 1);
            let name = || Some(info.as_ref()?.get("index")?.get("index_name")?.texts());
            let label =
                index_label(name().unwrap_or_default().concat(), &numpy_type(&field), names().unwrap_or_default());
            // Where the index has several levels, they are columns, and this field only counts the rows.
            index.extend(block.pop().filter(|_| unpickle(frame, "levels").is_none()).map(|column| (label, column)));
            continue;
        }
        if of_field(&field, "meta") == "category" {
            let categories = group.dataset(&format!("meta/{field}/meta/table")).map_err(unreadable)?;
            let categories =
                records::fields(&categories)?.pop().ok_or_else(|| unreadable("a column has no categories"))?.1;
            block = block.iter().map(|codes| decode(&categories, codes)).collect::<Result<_>>()?;
        }
        let labels = unpickle(&attributes, &format!("{field}_kind")).map(|own| own.labels());
        let labels = labels.or_else(|| Some(vec![vec![field]])).filter(|labels| labels.len() >= block.len());
        let unnamed = || Error::new("the column names of the pandas table cannot be read").hint("save it with to_csv");
        columns.extend(labels.ok_or_else(unnamed)?.into_iter().zip(block));
    }
    let axes = unpickle(frame, "non_index_axes");
    let order = axes.as_ref().and_then(|axes| Some(axes.items().first()?.get("1")?.labels()));
    Ok((index, columns, order.unwrap_or_default()))
}

/// `format="fixed"`: an array for the index, and for each block one of values and others of labels.
fn fixed(group: &Group) -> Result<Parts> {
    let (mut index, mut columns) = (Vec::new(), Vec::new());
    if let Ok(values) = group.dataset("axis1") {
        let levels = levels(group, "axis0").map(|(level, _)| name(&level)).collect();
        index.extend(block_columns(&values, vec![index_label(name(&values), &numpy_type(&values), levels)])?);
    }
    for (level, codes) in levels(group, "axis1") {
        index.push((vec![name(&level)], decode(&column(&level)?, &column(&codes)?)?));
    }
    for block in (0..).map(|number| format!("block{number}")) {
        let Ok(values) = group.dataset(&format!("{block}_values")) else { break };
        columns.extend(block_columns(&values, block_labels(group, &format!("{block}_items"))?)?);
    }
    Ok((index, columns, block_labels(group, "axis0")?))
}

/// An index with no name of its own stands under the names of the header's levels.
fn index_label(name: String, numpy_type: &str, levels: Label) -> Label {
    match name.is_empty() {
        true if numpy_type.contains("time") => vec!["time".into()],
        true if !levels.is_empty() => levels,
        _ => vec![name],
    }
}

fn block_labels(group: &Group, key: &str) -> Result<Vec<Label>> {
    let plain = group.dataset(key).ok().map(|items| column(&items));
    let coded = levels(group, key).map(|(level, codes)| decode(&column(&level)?, &column(&codes)?));
    let levels: Vec<Column> = plain.into_iter().chain(coded).try_collect()?;
    let spelt = |level: &Column, row| level.number(row).map_or_else(|| level.text(row).into(), |own| own.to_string());
    let label = |row: usize| levels.iter().map(|level| spelt(level, row)).collect();
    Ok((0..levels.last().map_or(0, Column::row_count)).map(label).collect())
}

fn block_columns(values: &Dataset, labels: Vec<Label>) -> Result<Vec<Labelled>> {
    let datatype = values.datatype().map_err(unreadable)?;
    if matches!(datatype, hdf5_pure::Datatype::VariableLength { .. }) {
        let names: Vec<String> = labels.iter().map(|label| label.join(" ")).collect();
        return Err(Error::new(format!("the pandas table keeps {} as pickled Python objects", names.join(", ")))
            .hint("save it with to_hdf(format='table'), to_parquet or to_csv"));
    }
    check_readable(values, size_of::<Value>())?;
    let (bytes, kind, size) = (raw(values)?, numpy_type(values), datatype.type_size() as usize);
    let row_bytes = (bytes.len() / shape(values)?.first().map_or(1, |rows| (*rows).max(1))).max(1);
    let column = |at: usize| records::column(bytes.chunks_exact(row_bytes), at * size, &datatype, &kind);
    Ok(labels.into_iter().zip(0..row_bytes).filter_map(|(label, at)| Some((label, column(at)?))).collect())
}

/// A list of labels or of codes.
fn column(dataset: &Dataset) -> Result<Column> {
    check_readable(dataset, 2 * size_of::<Label>())?;
    let only = block_columns(dataset, vec![vec!["its labels".into()]])?.pop();
    Ok(only.ok_or_else(|| unreadable("the labels of a table have no known type"))?.1)
}

/// Of each level of a `MultiIndex`, its distinct values and the codes that refer to them.
fn levels<'a>(group: &'a Group, key: &'a str) -> impl Iterator<Item = (Dataset, Dataset)> + 'a {
    let dataset = move |part: &str, level: usize| group.dataset(&format!("{key}_{part}{level}")).ok();
    (0..).map_while(move |level| dataset("level", level).zip(dataset("label", level)))
}

/// A code is a place among the values, or -1 for none.
fn decode(values: &Column, codes: &Column) -> Result<Column> {
    let budget = Budget::default();
    let value = |row: usize| {
        let value =
            codes.number(row).filter(|code| *code >= 0.0).map_or_else(Value::empty, |code| values.get(code as usize));
        budget.spend(size_of::<Value>() + value.text().len()).map(|()| value)
    };
    (0..codes.row_count()).map(value).collect::<Result<Vec<_>>>().map(Column::from)
}

/// Empty where an index has none, which pandas writes as a pickled `None`.
fn name(index: &Dataset) -> String {
    Some(text(&index.attrs().unwrap_or_default(), "name")).filter(|name| name != "N.").unwrap_or_default()
}

fn numpy_type(dataset: &Dataset) -> String {
    let attributes = dataset.attrs().unwrap_or_default();
    text(&attributes, "kind") + &text(&attributes, "value_type")
}
