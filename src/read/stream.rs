//! A take as it is being read. A file is a stream that ends.

use std::path::Path;

use super::assembler::Assembler;
use super::order::{self, OrderCheck};
use super::reader::{Batches, Reader};
use super::{ReadOptions, Source};
#[cfg(feature = "internals")]
use crate::container::{Content, Tensor};
use crate::detect;
use crate::error::{Kind, Result};
use crate::interrupt;
use crate::model::Recording;

/// Reads a whole take. It has at least one frame and one body.
pub fn load(source: &Source, options: &ReadOptions) -> Result<Recording> {
    if let Source::Loaded(take) = source {
        return Ok(Recording::clone(take));
    }
    starting_over_if_need_be(source, options, |options| Stream::open(source, options, false)?.drain())
}

/// Runs `read`, and again if the rows turn out late in the file to need sorting, or to bring new joints.
pub fn starting_over_if_need_be<T>(
    source: &Source,
    options: &ReadOptions,
    read: impl Fn(&ReadOptions) -> Result<T>,
) -> Result<T> {
    let is_a_file = source.path().is_some_and(Path::is_file);
    let mut options =
        ReadOptions { can_start_over: source.path().is_some_and(|path| is_a_file || path.is_dir()), ..options.clone() };
    loop {
        match read(&options) {
            Err(error) if error.kind() == Kind::Unsorted && is_a_file && !options.sorts_rows => {
                options.sorts_rows = true
            }
            Err(error) if error.kind() == Kind::LateJoints => {
                (options.late_joints, options.can_start_over) = (error.joints().into(), false);
            }
            outcome => return outcome.map_err(|error| error.in_file(source)),
        }
    }
}

/// As `load`, from an array in memory.
#[cfg(feature = "internals")]
pub fn load_tensor(name: &str, tensor: Tensor, options: &ReadOptions) -> Result<Recording> {
    whole(name, Reader::of(Content::Tensor(tensor), None, "array", options), options)
}

/// As `load`, from bytes in memory.
#[cfg(any(test, feature = "internals"))]
pub fn read(name: &str, bytes: Vec<u8>, options: &ReadOptions) -> Result<Recording> {
    whole(name, Reader::open(crate::container::Input::memory(bytes), options), options)
}

#[cfg(any(test, feature = "internals"))]
fn whole(name: &str, reader: Result<Reader>, options: &ReadOptions) -> Result<Recording> {
    reader.and_then(|reader| Stream::new(name, reader, options, false)?.drain()).map_err(|error| error.in_file(name))
}

pub struct Stream {
    batches: Batches,
    pub assembler: Assembler,
    /// `None` for live input, which cannot be sorted.
    order: Option<OrderCheck>,
    /// Whether more frames may follow.
    pub is_open: bool,
}

impl Stream {
    /// Reads and interprets the sample. With `is_live`, rows are handed on as they come.
    pub fn open(source: &Source, options: &ReadOptions, is_live: bool) -> Result<Self> {
        let reader = rayon::in_place_scope(|scope| {
            scope.spawn(|_| detect::load_built_in_skeletons());
            source.open(options, is_live)
        })?;
        Self::new(&source.to_string(), reader, options, is_live)
    }

    pub fn new(name: &str, mut reader: Reader, options: &ReadOptions, is_live: bool) -> Result<Self> {
        let mut order = (!is_live).then(OrderCheck::default);
        if let Some(order) = &mut order
            && (options.sorts_rows || order.require_order(&reader.sample).is_err() || order::is_shuffled(&reader))
        {
            order::sort(&mut reader)?;
        }
        let mut assembler = Assembler::new(name, &reader.declared, &reader.sample, options, is_live)?;
        let is_open = assembler.add(&reader.sample)?;
        Ok(Self { batches: reader.rest, assembler, order, is_open })
    }

    /// Reads the next batch, and waits for it if need be.
    pub fn advance(&mut self) -> Result<()> {
        let batch = self.batches.next()?;
        self.order.iter_mut().try_for_each(|order| order.require_order(&batch))?;
        self.is_open = self.assembler.add(&batch)?;
        Ok(())
    }

    /// Reads to the end. Each batch is read while the one before it is assembled, which keeps two cores busy.
    pub fn drain(self) -> Result<Recording> {
        let Self { mut batches, mut assembler, mut order, is_open } = self;
        let mut next = is_open.then(|| batches.next());
        // Inside a scope, the loop stays on the pool and no thread is woken for each batch.
        rayon::scope(|_| {
            while let Some(batch) = next.take().transpose()? {
                interrupt::checkpoint();
                order.iter_mut().try_for_each(|order| order.require_order(&batch))?;
                let (following, wants_more) =
                    rayon::join(|| (!batch.is_last).then(|| batches.next()), || assembler.add(&batch));
                next = if wants_more? { following } else { None };
            }
            Ok(assembler.take())
        })
    }
}
