//! The numbers of a glTF accessor. They stay in the file's buffer, since any number of channels may share them.

use bytes::Bytes;
use glam::Vec4;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, sparse::Sparse};
use gltf::json::validation::Checked::Valid;
use gltf::json::validation::USize64;
use gltf::json::{self, Index};

use super::damaged;
use crate::container::guard::Budget;
use crate::error::{Error, Result};

/// A list of times or of vectors.
pub struct Keys {
    pub count: usize,
    bytes: Bytes,
    /// Bytes from one item to the next.
    stride: usize,
    /// Components in an item.
    width: usize,
    component: ComponentType,
}

impl Keys {
    pub fn of(
        root: &json::Root,
        index: Index<json::Accessor>,
        width: usize,
        buffers: &[Bytes],
        budget: &Budget,
    ) -> Result<Self> {
        let unreadable = || match root.extensions_required.iter().any(|name| name.contains("meshopt")) {
            true => Error::new("the animation is compressed with meshopt, which cannot be read")
                .hint("export it again without compression"),
            false => damaged(format!("accessor {index} does not hold the keys of an animation")),
        };
        let has_width =
            |accessor: &&json::Accessor| matches!(accessor.type_, Valid(own) if own.multiplicity() == width);
        let accessor = root.get(index).filter(has_width).ok_or_else(unreadable)?;
        let Valid(GenericComponentType(component)) = accessor.component_type else { return Err(unreadable()) };
        let (count, size) = (accessor.count.0 as usize, width * component.size());
        let (mut bytes, mut stride) = match accessor.buffer_view {
            Some(view) => items(root, view, accessor.byte_offset, buffers, count, size).ok_or_else(unreadable)?,
            // An accessor with no view holds zeros.
            None => (vec![0; size].into(), 0),
        };
        if let Some(sparse) = &accessor.sparse {
            budget.spend(count.saturating_mul(size))?;
            let mut dense: Vec<u8> = (0..count).flat_map(|item| &bytes[item * stride..][..size]).copied().collect();
            replace(&mut dense, size, sparse, root, buffers).ok_or_else(unreadable)?;
            (bytes, stride) = (dense.into(), size);
        }
        Ok(Self { count, bytes, stride, width, component })
    }

    pub fn get(&self, key: usize) -> Vec4 {
        let part = |part: usize| self.number(&self.bytes[key * self.stride + part * self.component.size()..]);
        Vec4::from([0, 1, 2, 3].map(|index| if index < self.width { part(index) } else { 0.0 }))
    }

    /// Integers stand for fractions, as they may in rotations.
    fn number(&self, bytes: &[u8]) -> f32 {
        match self.component {
            ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            ComponentType::I16 => (f32::from(i16::from_le_bytes([bytes[0], bytes[1]])) / 32767.0).max(-1.0),
            ComponentType::U16 => f32::from(u16::from_le_bytes([bytes[0], bytes[1]])) / 65535.0,
            ComponentType::I8 => (f32::from(bytes[0].cast_signed()) / 127.0).max(-1.0),
            ComponentType::U8 => f32::from(bytes[0]) / 255.0,
            ComponentType::U32 => f32::NAN,
        }
    }
}

/// The bytes of `count` items of `size` bytes each in a view, and their stride. `None` unless all are there.
fn items(
    root: &json::Root,
    view: Index<json::buffer::View>,
    offset: Option<USize64>,
    buffers: &[Bytes],
    count: usize,
    size: usize,
) -> Option<(Bytes, usize)> {
    let view = root.get(view)?;
    let (buffer, stride) = (buffers.get(view.buffer.value())?, view.byte_stride.map_or(0, |own| own.0).max(size));
    let [view_start, start] = [view.byte_offset, offset].map(|offset| offset.map_or(0, |offset| offset.0 as usize));
    let bytes = buffer.get(view_start..)?.get(start..view.byte_length.0 as usize)?;
    (count.checked_sub(1)? <= bytes.len().checked_sub(size)? / stride).then(|| (buffer.slice_ref(bytes), stride))
}

/// A sparse accessor lists the items that differ.
fn replace(dense: &mut [u8], size: usize, sparse: &Sparse, root: &json::Root, buffers: &[Bytes]) -> Option<()> {
    let Sparse { count, indices, values, .. } = sparse;
    let Valid(IndexComponentType(index)) = indices.component_type else { return None };
    let count = Some(count.0 as usize).filter(|count| *count <= dense.len() / size)?;
    let (places, _) = items(root, indices.buffer_view, Some(indices.byte_offset), buffers, count, index.size())?;
    let (values, _) = items(root, values.buffer_view, Some(values.byte_offset), buffers, count, size)?;
    for (place, value) in places.chunks_exact(index.size()).zip(values.chunks_exact(size)).take(count) {
        let place = place.iter().rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte));
        dense.chunks_exact_mut(size).nth(place)?.copy_from_slice(value);
    }
    Some(())
}
