//! A pandas `DataFrame`, as DeepLabCut saves it. It becomes the table that `to_csv` would have written.

use hdf5_pure::{Dataset, Group};

use super::pickle::{self, Pickled};
use super::records::{self, Labelled};
use super::{Attributes, raw, shape, texts, unreadable};
use crate::container::guard::Budget;
use crate::container::stored::Column;
use crate::container::{Cells, Value};
use crate::error::{Error, Result};

pub fn table(group: &Group, attributes: &Attributes) -> Result<Cells> {
    let columns = match group.dataset("table") {
        Ok(records) => appendable(&records, attributes)?,
        Err(_) => fixed(group)?,
    };
    Ok(records::cells(columns))
}

/// `format="table"`: records with a field for each block of columns, whose labels are pickled in an attribute.
fn appendable(records: &Dataset, frame: &Attributes) -> Result<Vec<Labelled>> {
    let attributes = records.attrs().map_err(unreadable)?;
    let unpickle = |attributes: &Attributes, name: &str| pickle::parse(attributes.get(name)?.as_str()?);
    let labels = |field: &str, count: usize| match unpickle(&attributes, &format!("{field}_kind")) {
        Some(Pickled::List(labels)) if labels.len() == count => labels.iter().map(Pickled::texts).collect(),
        _ if count == 1 => vec![vec![field.to_owned()]],
        _ => Vec::new(),
    };
    let mut columns = records::columns(records, labels)?;
    if columns.iter().any(|(label, _)| label.is_empty()) {
        return Err(Error::new("the column names of the pandas table cannot be read").hint("save it with to_csv"));
    }
    let info = unpickle(frame, "info");
    let names = |axis: &str| Some(info.as_ref()?.get(axis)?.get("names")?.texts());
    let index_name = || Some(info.as_ref()?.get("index")?.get("index_name")?.texts());
    if let Some((label, _)) = columns.first_mut().filter(|(label, _)| *label == ["index"]) {
        *label = names("1").filter(|levels| levels.len() > 1).or_else(index_name).unwrap_or_default();
    }
    Ok(columns)
}

/// `format="fixed"`: an array for the index, and for each block one of values and others of labels.
fn fixed(group: &Group) -> Result<Vec<Labelled>> {
    let mut columns = Vec::new();
    if let Ok(index) = group.dataset("axis1") {
        let levels: Vec<String> = levels(group, "axis0").map(|(level, _)| name(&level)).collect();
        let label = if levels.is_empty() { vec![name(&index)] } else { levels };
        columns.extend(block_columns(&index, vec![label])?);
    }
    for (level, codes) in levels(group, "axis1") {
        let values = decode(&level, &codes)?.into_iter().map(|text| Value::Text(text.into()));
        columns.push((vec![name(&level)], Column::Values(values.collect())));
    }
    for block in (0..).map(|number| format!("block{number}")) {
        let Ok(values) = group.dataset(&format!("{block}_values")) else { break };
        columns.extend(block_columns(&values, block_labels(group, &format!("{block}_items"))?)?);
    }
    Ok(columns)
}

fn block_labels(group: &Group, key: &str) -> Result<Vec<Vec<String>>> {
    if let Ok(items) = group.dataset(key) {
        return Ok(spellings(&items)?.into_iter().map(|text| vec![text]).collect());
    }
    let mut labels: Vec<Vec<String>> = Vec::new();
    for (level, codes) in levels(group, key) {
        let texts = decode(&level, &codes)?;
        labels.resize_with(texts.len(), Vec::new);
        labels.iter_mut().zip(texts).for_each(|(label, text)| label.push(text));
    }
    Ok(labels)
}

fn block_columns(values: &Dataset, labels: Vec<Vec<String>>) -> Result<Vec<Labelled>> {
    let datatype = values.datatype().map_err(unreadable)?;
    if matches!(datatype, hdf5_pure::Datatype::VariableLength { .. }) {
        let names: Vec<String> = labels.iter().map(|label| label.join(" ")).collect();
        return Err(Error::new(format!("the pandas table keeps {} as pickled Python objects", names.join(", ")))
            .hint("save it with to_hdf(format='table'), to_parquet or to_csv"));
    }
    let bytes = raw(values)?;
    let row_bytes = (bytes.len() / shape(values)?.first().map_or(1, |rows| (*rows).max(1))).max(1);
    let column = |(index, label)| Some((label, records::column(bytes.chunks_exact(row_bytes), &datatype, 0, index)?));
    Ok(labels.into_iter().take(row_bytes).enumerate().filter_map(column).collect())
}

/// Of each level of a `MultiIndex`, its distinct values and the codes that refer to them.
fn levels<'a>(group: &'a Group, key: &'a str) -> impl Iterator<Item = (Dataset, Dataset)> + 'a {
    let dataset = move |part: &str, level: usize| group.dataset(&format!("{key}_{part}{level}")).ok();
    (0..).map_while(move |level| dataset("level", level).zip(dataset("label", level)))
}

fn decode(level: &Dataset, codes: &Dataset) -> Result<Vec<String>> {
    let (values, budget) = (spellings(level)?, Budget::default());
    let value = |code: &String| {
        let text = code.parse().ok().and_then(|code: usize| values.get(code)).cloned().unwrap_or_default();
        budget.spend(text.len()).map(|()| text)
    };
    spellings(codes)?.iter().map(value).collect()
}

fn spellings(dataset: &Dataset) -> Result<Vec<String>> {
    let Some(element) = records::element(&dataset.datatype().map_err(unreadable)?) else {
        return texts(dataset, &Budget::default());
    };
    super::check_readable(dataset, 2 * size_of::<String>())?;
    Ok(raw(dataset)?.chunks_exact(element.bytes).map(|bytes| element.number(bytes).to_string()).collect())
}

/// Empty where an index has none, which pandas writes as a pickled `None`.
fn name(index: &Dataset) -> String {
    let attributes = index.attrs().unwrap_or_default();
    attributes.get("name").and_then(|name| name.as_str()).filter(|name| *name != "N.").unwrap_or_default().to_owned()
}
