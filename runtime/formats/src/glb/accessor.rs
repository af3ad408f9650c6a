//! Reads runs of numbers from the buffers, checking every offset.

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Accessor, Index};

use super::{Reader, damaged, find, limits};
use crate::FormatError;

/// Where some elements are in a view, and how they are stored.
struct Run {
    view: Index<View>,
    offset: USize64,
    count: usize,
    component: ComponentType,
    width: usize,
    normalized: bool,
}

impl Reader<'_> {
    pub(super) fn view(&self, index: Index<View>) -> Result<&[u8], FormatError> {
        let view = find(&self.root.buffer_views, index, "buffer view")?;
        let buffer = self.resources.buffer(view.buffer, find(&self.root.buffers, view.buffer, "buffer")?)?;
        let rest = buffer.get(size(view.byte_offset.unwrap_or_default())..);
        rest.and_then(|rest| rest.get(..size(view.byte_length)))
            .ok_or_else(|| damaged(format!("buffer view {index} runs past the end of the data")))
    }

    pub(super) fn count(&self, index: Index<Accessor>) -> Result<usize, FormatError> {
        Ok(size(find(&self.root.accessors, index, "accessor")?.count))
    }

    /// At least one element. Where `N` is 4, a file's three are completed by a 1. Whole numbers come as floats, which
    /// hold any that is within the limits.
    pub(super) fn read<const N: usize>(&mut self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, FormatError> {
        let root = self.root.clone();
        let accessor = find(&root.accessors, index, "accessor")?;
        let (count, normalized) = (size(accessor.count), accessor.normalized);
        let width = match accessor.type_ {
            Checked::Valid(Type::Mat2) | Checked::Invalid => 0,
            Checked::Valid(kind) => kind.multiplicity(),
        };
        let fits = count > 0 && (width == N || (width, N) == (3, 4));
        let (Checked::Valid(component), true) = (accessor.component_type, fits) else {
            return Err(damaged(format!("accessor {index} is empty, or of the wrong type for its use")));
        };
        limits::NUMBERS.spend(&mut self.numbers_read, count.saturating_mul(width))?;
        let run = |view, offset, count| Run { view, offset, count, component: component.0, width, normalized };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.decode(&run(view, accessor.byte_offset.unwrap_or_default(), count))?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let misfit = || damaged(format!("the sparse part of accessor {index} does not fit it"));
            let (indices, changes) = (&sparse.indices, size(sparse.count));
            let (Checked::Valid(component), true) = (indices.component_type, changes <= count) else {
                return Err(misfit());
            };
            let places = run(indices.buffer_view, indices.byte_offset, changes);
            let places = self.decode::<1>(&Run { component: component.0, width: 1, normalized: false, ..places })?;
            let values = self.decode(&run(sparse.values.buffer_view, sparse.values.byte_offset, changes))?;
            for ([place], value) in places.into_iter().zip(values) {
                *elements.get_mut(place as usize).ok_or_else(misfit)? = value;
            }
        }
        limits::check_numbers(elements.as_flattened(), &format!("accessor {index}"))?;
        Ok(elements)
    }

    fn decode<const N: usize>(&self, run: &Run) -> Result<Vec<[f32; N]>, FormatError> {
        let bytes = self.view(run.view)?.get(size(run.offset)..).unwrap_or_default();
        let (step, length) = (run.component.size(), run.component.size() * run.width);
        let stride = self.root.buffer_views[run.view.value()].byte_stride.map_or(length, |stride| stride.0.max(length));
        let element = |number: usize| {
            let stored = bytes.get(number.checked_mul(stride)?..)?.get(..length)?;
            let mut parts = stored.chunks_exact(step).map(|part| number_of(part, run.component, run.normalized));
            Some(std::array::from_fn(|_| parts.next().unwrap_or(1.0)))
        };
        let elements: Option<_> = (0..run.count).map(element).collect();
        elements.ok_or_else(|| damaged(format!("an accessor runs past the end of buffer view {}", run.view)))
    }
}

fn number_of(bytes: &[u8], component: ComponentType, normalized: bool) -> f32 {
    let (value, full) = match component {
        ComponentType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        ComponentType::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32,
        ComponentType::I8 => (f32::from(bytes[0] as i8), 127.0),
        ComponentType::U8 => (f32::from(bytes[0]), 255.0),
        ComponentType::I16 => (f32::from(i16::from_le_bytes([bytes[0], bytes[1]])), 32767.0),
        ComponentType::U16 => (f32::from(u16::from_le_bytes([bytes[0], bytes[1]])), 65535.0),
    };
    if normalized { (value / full).max(-1.0) } else { value }
}

fn size(value: USize64) -> usize {
    value.0.try_into().unwrap_or(usize::MAX)
}
