//! Asks the processor for memory ahead of its use. In a crowd, waiting for it would be half of a small hook's time.
#![allow(unsafe_code)]

use std::ops::Range;

use mlua::Table;

const CACHE_LINE: usize = 64;
/// Where Luau's table header has the log2 of its number of hashed fields, and their address.
const SIZE_OFFSET: usize = 6;
const FIELDS_OFFSET: usize = 32;
const FIELD_BYTES: usize = 32;
/// A hook reads few of a large table's fields, so no more than two to this power are fetched.
const LARGEST_SIZE: u8 = 3;

/// Touches every cache line's length from `start`, so the end of a range that starts inside a line can be missed.
#[inline(always)]
pub(crate) fn prefetch(start: usize, bytes: usize) {
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        let _address = std::ptr::without_provenance::<i8>(start.wrapping_add(line * CACHE_LINE));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch never faults, and every x86-64 processor has the instruction.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}

/// Where a table is. It does not keep the table alive.
#[derive(Clone, Copy)]
pub(crate) struct TablePlace(*const u8);

impl TablePlace {
    pub fn of(table: &Table) -> Self {
        Self(table.to_pointer().cast())
    }

    #[inline(always)]
    pub fn prefetch_header(self) {
        prefetch(self.0.addr(), 1);
        prefetch(self.0.addr() + FIELDS_OFFSET, 1);
    }

    /// # Safety
    /// The table must be alive.
    #[inline(always)]
    pub unsafe fn prefetch_fields(self) {
        // SAFETY: left to the caller.
        let fields = unsafe { self.fields() };
        prefetch(fields.start, fields.len());
        prefetch(fields.end.wrapping_sub(1), 1);
    }

    /// The addresses of its first hashed fields. They are only hints, so a change of layout in Luau costs only speed.
    ///
    /// # Safety
    /// The table must be alive.
    #[inline(always)]
    unsafe fn fields(self) -> Range<usize> {
        // SAFETY: both lie within the header, which Luau never moves.
        let (size, start) =
            unsafe { (self.0.add(SIZE_OFFSET).read(), self.0.add(FIELDS_OFFSET).cast::<usize>().read()) };
        start..start.wrapping_add(FIELD_BYTES << size.min(LARGEST_SIZE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offsets_fit_this_version_of_luau() {
        let lua = mlua::Lua::new();
        let tables = [0, 0, 4, 100].map(|fields| lua.create_table_with_capacity(0, fields).unwrap());
        // SAFETY: `tables` keeps them alive.
        let [empty, also_empty, four, large] = tables.each_ref().map(|table| unsafe { TablePlace::of(table).fields() });
        assert!(empty == also_empty && empty.start != 0, "empty tables share one placeholder");
        assert_ne!(four.start, empty.start);
        assert_eq!([four.len(), large.len()], [4 * FIELD_BYTES, 8 * FIELD_BYTES]);
    }
}
