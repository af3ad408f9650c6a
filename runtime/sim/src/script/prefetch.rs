//! Asks the processor for memory ahead of its use. In a crowd, waiting for it would be half of a small hook's time.
#![allow(unsafe_code)]

use mlua::Table;

const CACHE_LINE: usize = 64;
/// Where Luau's table header has the address of its hashed fields.
const FIELDS_OFFSET: usize = 32;
/// Four fields, as many as `self` has room for. To ask for a table's own size would cost more than it saves.
const FIELDS_FETCHED: usize = 4 * 32;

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

    /// Half of all headers straddle two cache lines, and a lookup reads both.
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
        prefetch(unsafe { self.fields() }, FIELDS_FETCHED + 1);
    }

    /// The address of its hashed fields. It is only a hint, so a change of layout in Luau costs only speed.
    ///
    /// # Safety
    /// The table must be alive.
    #[inline(always)]
    unsafe fn fields(self) -> usize {
        // SAFETY: it lies within the header, which Luau never moves.
        unsafe { self.0.add(FIELDS_OFFSET).cast::<usize>().read() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offset_fits_this_version_of_luau() {
        let lua = mlua::Lua::new();
        let tables = [0, 0, 4, 4].map(|fields| lua.create_table_with_capacity(0, fields).unwrap());
        // SAFETY: `tables` keeps them alive.
        let [empty, also_empty, four, next] = tables.each_ref().map(|table| unsafe { TablePlace::of(table).fields() });
        assert!(empty == also_empty && empty != 0, "empty tables share one placeholder");
        assert!(four != empty && four.abs_diff(next) >= FIELDS_FETCHED);
    }
}
