//! The order in which tables and functions were made as scripts loaded, which is the only fixed order that they have.
//!
//! Those that hooks make get none: to note each would slow every hook, and a restore makes `self.state` anew.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;

use rustc_hash::FxHashMap;

/// Any after so many go without.
const MOST: usize = 1 << 21;

#[derive(Default)]
pub(super) struct CreationOrder {
    places: RefCell<FxHashMap<*const c_void, u32>>,
    count: Cell<usize>,
}

impl CreationOrder {
    /// The address may be that of an earlier one, which has been collected.
    pub fn note(&self, address: *const c_void) {
        let (count, mut places) = (self.count.replace(self.count.get() + 1), self.places.borrow_mut());
        if count < MOST {
            places.insert(address, count as u32);
        } else {
            places.remove(&address);
        }
    }

    pub fn place(&self, address: *const c_void) -> Option<u32> {
        self.places.borrow().get(&address).copied()
    }

    /// Only what lives as long as the VM may stay, since any other address will be used again.
    pub fn keep(&self, is_permanent: impl Fn(&*const c_void) -> bool) {
        let mut places = self.places.borrow_mut();
        places.retain(|address, _| is_permanent(address));
        places.shrink_to_fit();
    }
}
