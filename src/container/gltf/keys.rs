//! The numbers of a glTF accessor. They stay in the file's buffer, since any number of channels may share them.

use std::sync::Arc;

use glam::Vec4;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use crate::error::{Error, Result};

/// The binary chunk of a GLB file.
pub type Buffer = Arc<[u8]>;

/// A list of times or of vectors.
pub struct Keys {
    pub count: usize,
    buffer: Buffer,
    start: usize,
    /// Components in an item.
    width: usize,
    component: ComponentType,
}

impl Keys {
    pub fn of(root: &json::Root, index: Index<json::Accessor>, width: usize, buffer: &Buffer) -> Result<Self> {
        Self::within_buffer(root, index, width, buffer).ok_or_else(|| {
            Error::new("the keys of the GLB file's animation are damaged, compressed or kept in another file")
                .hint("export it again as one .glb file, without compression")
        })
    }

    fn within_buffer(root: &json::Root, index: Index<json::Accessor>, width: usize, buffer: &Buffer) -> Option<Self> {
        let accessor = root.get(index).filter(|accessor| accessor.sparse.is_none())?;
        let view = root.get(accessor.buffer_view?).filter(|view| view.buffer.value() == 0)?;
        let Valid(GenericComponentType(component)) = accessor.component_type else { return None };
        let [view_start, start] =
            [view.byte_offset, accessor.byte_offset].map(|offset| offset.map_or(0, |offset| offset.0 as usize));
        let bytes = buffer.get(view_start..)?.get(start..view.byte_length.0 as usize)?;
        // The format allows no keys to be interleaved with other data.
        let count = accessor.count.0 as usize;
        let is_whole = count <= bytes.len() / (width * component.size());
        let has_width = matches!(accessor.type_, Valid(kind) if kind.multiplicity() == width);
        (is_whole && has_width).then(|| Self {
            count,
            buffer: buffer.clone(),
            start: view_start + start,
            width,
            component,
        })
    }

    pub fn time(&self, key: usize) -> f32 {
        self.number(key)
    }

    pub fn get(&self, key: usize) -> Vec4 {
        Vec4::from([0, 1, 2, 3].map(|part| if part < self.width { self.number(key * self.width + part) } else { 0.0 }))
    }

    /// Integers stand for fractions, as they may in rotations.
    fn number(&self, index: usize) -> f32 {
        let bytes = &self.buffer[self.start + index * self.component.size()..];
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
