//! HDF5, with the conventions by which pandas, NetCDF and MATLAB 7.3 keep their data in it.

mod netcdf;
mod pandas;
mod pickle;
mod records;
mod source;

use std::collections::HashMap;
use std::sync::Arc;

use hdf5_pure::{AttrValue, Dataset, Datatype, File, Group, Object};

use super::guard::{Budget, catch_panic, check_limit, check_nesting, check_unpacked, damaged};
use super::tree::Deferred;
use super::{Array, Content, Entry, Head, Input, Probe, Tree, mat, tree};
use crate::error::{Error, Result};
use crate::limits::{MAX_HDF5_OBJECTS, MAX_SCANNED_BYTES};
use source::Source;

const MAGIC: &[u8] = b"\x89HDF\r\n\x1a\n";
const FORMAT: &str = "HDF5";
/// The filters that HDF5 itself defines end here. Of the others, only h5py's LZF is read.
const LAST_STANDARD_FILTER: u16 = 6;
const SZIP: u16 = 4;
const LZF: u16 = 32_000;
/// A file may start with a block of its writer's own, whose length is one of these.
const STARTS: [usize; 4] = [512, 1_024, 2_048, 4_096];
/// How much of a large array is unpacked at a time.
const WINDOW_BYTES: usize = 128 << 20;

type Attributes = HashMap<String, AttrValue>;

struct Walk {
    file: File,
    source: Source,
    dimensions: netcdf::Dimensions,
    budget: Budget,
    objects: usize,
    /// A limit that was passed, which ends the walk instead of spoiling one object.
    refusal: Option<Error>,
}

pub fn probe(head: &Head) -> Probe {
    let starts_at = |start: &usize| head.bytes.get(*start..).is_some_and(|rest| rest.starts_with(MAGIC));
    Some(STARTS.iter().any(starts_at) || head.starts_with(MAGIC)?)
}

pub fn open(input: Input) -> Result<Content> {
    let source = Source::new(input.into_seekable()?)?;
    let tree = catch_panic(FORMAT, || {
        let file = File::from_source(source.clone()).map_err(unreadable)?;
        let (length, whole) = (file.file_size(), file.superblock().eof_address);
        if length < whole {
            return Err(damaged(FORMAT, format!("it has only {length} of its {whole} bytes")));
        }
        let (dimensions, budget, objects, refusal) = Default::default();
        let root = file.root();
        Walk { file, source, dimensions, budget, objects, refusal }.group(&root, 0)
    })?;
    Ok(Content::Tree { tree, warnings: Vec::new() })
}

impl Walk {
    /// Links may form loops, so both the depth and the number of objects are bounded.
    fn visit(&mut self, object: Object, depth: usize) -> Result<Tree> {
        self.objects += 1;
        let count = check_limit(self.objects, MAX_HDF5_OBJECTS, "the file has more groups and arrays than", "");
        self.refusal = check_nesting(depth).and(count).err();
        let tree = match object {
            Object::Group(group) if self.refusal.is_none() => self.group(&group, depth),
            Object::Dataset(dataset) if self.refusal.is_none() => self.dataset(*dataset, depth),
            _ => Ok(Tree::Null),
        };
        self.budget.check()?;
        self.refusal.clone().map_or(Ok(tree.unwrap_or_else(Tree::Unreadable)), Err)
    }

    fn group(&mut self, group: &Group, depth: usize) -> Result<Tree> {
        let attributes = group.attrs().unwrap_or_default();
        if attributes.contains_key("pandas_type") {
            let (group, source) = (group.clone(), self.source.clone());
            return Ok(Tree::Table(guarded(move || pandas::table(&group, &source))));
        }
        let (datasets, links) = self.source.with_soft_links(|| group.iter_datasets());
        let mut datasets: Vec<(String, Dataset)> = datasets.map_err(unreadable)?.collect();
        // A linked list, such as the times that series share, belongs here too. A take is read where it lies.
        let is_a_list = |own: &Dataset| shape(own).is_ok_and(|shape| shape.len() < 2);
        for (name, target) in links {
            let found = if target.starts_with('/') { self.file.dataset(&target) } else { group.dataset(&target) };
            datasets.extend(found.ok().filter(is_a_list).map(|dataset| (name, dataset)));
        }
        datasets.retain(|(name, dataset)| self.dimensions.note(name, dataset));
        let is_classless = |(_, own): &(String, Dataset)| matlab_class(&own.attrs().unwrap_or_default()).is_none();
        if matlab_class(&attributes) == Some("struct") && datasets.iter().any(is_classless) {
            return self.struct_array(datasets, depth);
        }
        let datasets = datasets.into_iter().map(|(name, own)| (name, Object::Dataset(own.into())));
        let groups = group.iter_groups().map_err(unreadable)?.map(|(name, own)| (name, Object::Group(own)));
        let mut entries = Vec::<Entry>::new();
        // MATLAB keeps what its cells refer to in a group named #refs#.
        for (name, object) in datasets.chain(groups).filter(|(name, _)| !name.starts_with('#')) {
            entries.push((name.into(), self.visit(object, depth + 1)?));
        }
        entries.extend(self.attribute_entries(&attributes)?);
        Ok(Tree::Map(entries.into()))
    }

    fn dataset(&mut self, dataset: Dataset, depth: usize) -> Result<Tree> {
        let attributes = dataset.attrs().unwrap_or_default();
        let (mut shape, class) = (shape(&dataset)?, matlab_class(&attributes));
        let (count, datatype) = (tree::count(&shape), dataset.datatype().map_err(unreadable)?);
        if attributes.contains_key("MATLAB_empty") || count == 0 {
            return Ok(Tree::Null);
        } else if attributes.contains_key("MATLAB_object_decode") {
            return Err(mat::object_refusal());
        }
        match (&datatype, records::element(&datatype)) {
            (_, Some(element)) if class == Some("char") => {
                self.budget.spend(count.saturating_mul(size_of::<Entry>()))?;
                let letters: Vec<u16> = element.integers(&raw(&dataset)?).map(|letter| letter as u16).collect();
                Ok(mat::lines(&letters, shape.last().copied().unwrap_or(1)))
            }
            (_, Some(element)) => {
                // MATLAB's column-major arrays appear in HDF5 with their axes reversed.
                if class.is_some() {
                    shape.reverse();
                }
                let mut entries = self.attribute_entries(&attributes)?;
                entries.extend(self.dimensions.of(&shape, &attributes).map(|names| ("dims".into(), names)));
                let (whole, decode) = (Arc::new(dataset), netcdf::decoder(&attributes));
                let parts = whole.clone();
                let read = guarded(move || Ok(decode(element.values(&raw(&whole)?))));
                let mut array = Array::stored(shape, element.decoded_bytes(), read, &self.budget)?;
                array.attributes = entries.into();
                array.windows = Some(Box::new(move |receive| {
                    read_windows(&parts, &mut |raw| receive(decode(element.values(raw))))
                }));
                Ok(array.column_major(class.is_some()).into())
            }
            (Datatype::String { .. } | Datatype::VariableLength { is_string: true, .. }, _) => {
                let stored = check_readable(&dataset, size_of::<Entry>())?;
                self.budget.spend(stored.saturating_add(dataset.vlen_string_payload_size().unwrap_or(0) as usize))?;
                dataset.read_string().map(Tree::texts).map_err(unreadable)
            }
            (Datatype::Reference { .. }, _) => {
                shape.reverse();
                Ok(mat::collection(self.references(&dataset, depth)?, &shape))
            }
            (Datatype::Compound { .. }, _) => {
                Ok(Tree::Table(guarded(move || records::fields(&dataset).map(records::cells))))
            }
            _ => Ok(Tree::Null),
        }
    }

    fn references(&mut self, dataset: &Dataset, depth: usize) -> Result<Vec<Tree>> {
        check_readable(dataset, size_of::<Object>())?;
        dataset.dereference().map_err(unreadable)?.into_iter().map(|object| self.visit(object, depth + 1)).collect()
    }

    /// MATLAB stores an array of structs as an array of references for each field.
    fn struct_array(&mut self, fields: Vec<(String, Dataset)>, depth: usize) -> Result<Tree> {
        let mut records: Vec<Vec<Entry>> = Vec::new();
        let shape: Vec<usize> = shape(&fields[0].1)?.into_iter().rev().collect();
        for (field, dataset) in fields {
            let (field, items) = (Arc::<str>::from(field), self.references(&dataset, depth + 1)?);
            records.resize_with(records.len().max(items.len()), Vec::new);
            records.iter_mut().zip(items).for_each(|(record, item)| record.push((field.clone(), item)));
        }
        Ok(mat::collection(records.into_iter().map(|record| Tree::Map(record.into())).collect(), &shape))
    }

    fn attribute_entries(&self, attributes: &Attributes) -> Result<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::new();
        for (name, value) in attributes.iter().filter(|(name, _)| !name.starts_with("MATLAB_")) {
            let (bytes, tree) = match (value.as_strings(), numbers(value)) {
                (Some(texts), _) => (texts.iter().map(String::len).sum(), Tree::texts(texts.iter().cloned())),
                (_, Some(numbers)) => (size_of_val(&numbers[..]), Array::new(vec![numbers.len()], numbers).into()),
                _ => continue,
            };
            self.budget.spend(size_of::<Entry>() + bytes)?;
            entries.push((name.as_str().into(), tree));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }
}

/// For what is read only once it is chosen.
fn guarded<T>(read: impl Fn() -> Result<T> + Send + Sync + 'static) -> Deferred<T> {
    Box::new(move || catch_panic(FORMAT, &read))
}

fn numbers(value: &AttrValue) -> Option<Vec<f64>> {
    value.to_f64s().or_else(|| Some(value.to_i64s()?.into_iter().map(|integer| integer as f64).collect()))
}

/// Empty where there is no such attribute.
fn text(attributes: &Attributes, name: &str) -> String {
    attributes.get(name).and_then(AttrValue::as_str).unwrap_or_default().to_owned()
}

fn matlab_class(attributes: &Attributes) -> Option<&str> {
    attributes.get("MATLAB_class")?.as_str()
}

fn shape(dataset: &Dataset) -> Result<Vec<usize>> {
    Ok(dataset.shape().map_err(unreadable)?.into_iter().map(|length| length as usize).collect())
}

/// `extra_each` is the memory that each element takes besides its stored bytes. Returns that of all together.
fn check_readable(dataset: &Dataset, extra_each: usize) -> Result<usize> {
    let each = (dataset.element_size().map_err(unreadable)? as usize).saturating_add(extra_each);
    let bytes = tree::count(&shape(dataset)?).saturating_mul(each);
    check_unpacked(bytes)?;
    readable_chunk(dataset).map(|_| bytes)
}

/// The shape of the pieces in which an array is packed. It is empty where there are none.
fn readable_chunk(dataset: &Dataset) -> Result<Vec<usize>> {
    let is_unknown = |filter: &u16| *filter == SZIP || *filter > LAST_STANDARD_FILTER && *filter != LZF;
    if let Some(filter) = dataset.filters().into_iter().find(is_unknown) {
        return Err(Error::new(format!("an array is compressed with HDF5 filter {filter}, which cannot be read"))
            .hint("repack the file with gzip compression: h5repack -f GZIP=4 IN.h5 OUT.h5"));
    }
    let chunk = dataset.chunk_shape().map_err(unreadable)?.unwrap_or_default();
    let chunk: Vec<usize> = chunk.into_iter().map(|length| length as usize).collect();
    check_unpacked(tree::count(&chunk).saturating_mul(dataset.element_size().map_err(unreadable)? as usize))?;
    Ok(chunk)
}

fn read_windows(dataset: &Dataset, receive: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let (shape, chunk_rows) = (shape(dataset)?, readable_chunk(dataset)?.first().map_or(1, |rows| (*rows).max(1)));
    let (rows, row_shape) = shape.split_first().unwrap_or((&1, &[]));
    let row_bytes = tree::count(row_shape).saturating_mul(size_of::<f64>()).max(1);
    check_limit(rows.saturating_mul(row_bytes), MAX_SCANNED_BYTES, "the array of tracks unpacks to more than", "GiB")
        .map_err(|error| error.hint("join or delete the short tracks, and export the file again"))?;
    check_unpacked(row_bytes)?;
    // Whole chunks where they fit, so that none is unpacked twice.
    let step =
        chunk_rows.max(WINDOW_BYTES / 16 / row_bytes / chunk_rows * chunk_rows).min(WINDOW_BYTES / row_bytes).max(1);
    let window =
        |first: usize| catch_panic(FORMAT, || dataset.read_raw_rows(first as u64, step as u64).map_err(unreadable));
    (0..*rows).step_by(step).try_for_each(|first| receive(&window(first)?))
}

fn raw(dataset: &Dataset) -> Result<Vec<u8>> {
    check_readable(dataset, 0)?;
    dataset.read_raw().map_err(unreadable)
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    // HDF5 2.0 writes this layout only if it is asked for its newest.
    if error.to_string().ends_with("layout version: 5") {
        return Error::new("this file uses the newest storage layout of HDF5 2.0, which cannot be read")
            .hint("save it again without libver='latest'");
    }
    damaged(FORMAT, error)
}
