//! The two things that are read from a table's header, for which Luau has no API.
//!
//! One sets a price and the other is a hint, so a change of layout in Luau could cost only that. A test would show it.

use std::ffi::c_void;

use mlua::Table;

use crate::memory::prefetch_at;

/// Of the logarithm of its number of hashed fields, of the length of its array, and of the address of those fields.
const FIELDS_LOG_OFFSET: usize = 6;
const ARRAY_LENGTH_OFFSET: usize = 8;
const FIELDS_OFFSET: usize = 32;
/// Four fields, as many as `self` has room for. To ask for a table's own size would cost more than it saves.
const FIELDS_FETCHED: usize = 4 * 32;

/// The slots that a table has room for, used or not.
pub(crate) fn capacity(table: &Table) -> usize {
    // SAFETY: `table` keeps it alive.
    unsafe { capacity_at(table.to_pointer()) }
}

/// # Safety
/// `header` must be that of a live table.
pub(crate) unsafe fn capacity_at(header: *const c_void) -> usize {
    // SAFETY: both lie within the header.
    let (log, array) = unsafe {
        (
            header.byte_add(FIELDS_LOG_OFFSET).cast::<u8>().read(),
            header.byte_add(ARRAY_LENGTH_OFFSET).cast::<u32>().read(),
        )
    };
    array as usize + (1 << (log % 32))
}

/// Where a table and its fields were when this was made. They are never read through it, so it may be out of date.
#[derive(Clone, Copy)]
pub struct TableAddresses {
    header: usize,
    fields: usize,
}

impl TableAddresses {
    pub fn of(table: &Table) -> Self {
        let header = table.to_pointer();
        // SAFETY: it lies within the header, which `table` keeps alive.
        Self { header: header.addr(), fields: unsafe { header.byte_add(FIELDS_OFFSET).cast::<usize>().read() } }
    }

    #[inline(always)]
    pub fn prefetch(self) {
        // Half of all headers straddle two cache lines, and a lookup reads both.
        prefetch_at(self.header, 1);
        prefetch_at(self.header + FIELDS_OFFSET, 1);
        prefetch_at(self.fields, FIELDS_FETCHED + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offsets_fit_this_version_of_luau() {
        let lua = mlua::Lua::new();
        assert_eq!(capacity(&lua.create_table_with_capacity(70_000, 100).unwrap()), 70_000 + 128);
        let tables = [0, 0, 4, 4].map(|fields| lua.create_table_with_capacity(0, fields).unwrap());
        let [empty, also_empty, four, next] = tables.each_ref().map(|table| TableAddresses::of(table).fields);
        assert!(empty == also_empty && empty != 0, "empty tables share one placeholder");
        assert!(four != empty && four.abs_diff(next) >= FIELDS_FETCHED);
    }
}
