//! Hints about memory, for loops over more actors than the processor's cache holds.

use std::ops::Range;

const CACHE_LINE: usize = 64;

/// Asks the processor for some bytes of a value ahead of their use.
#[inline(always)]
pub fn prefetch<T>(value: &T, bytes: Range<usize>) {
    prefetch_at(std::ptr::from_ref(value).addr() + bytes.start, bytes.len());
}

/// Touches every cache line's length from `start`, so the end of a range that starts inside a line can be missed.
#[inline(always)]
pub(crate) fn prefetch_at(start: usize, bytes: usize) {
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        let _address = std::ptr::without_provenance::<i8>(start.wrapping_add(line * CACHE_LINE));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch never faults, and every x86-64 processor has the instruction.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}

/// Pads `list` to `length`, in huge pages. A small one holds eight actors, and a tick would wait for each to be looked up.
pub fn lengthen<T: Default>(list: &mut Vec<T>, length: usize) {
    if length > list.capacity() {
        // The advice has to come before the memory is first touched, so `Vec` cannot be left to grow itself.
        let mut larger = Vec::with_capacity(length.next_power_of_two());
        advise(larger.spare_capacity_mut());
        larger.append(list);
        *list = larger;
    }
    list.resize_with(length.max(list.len()), T::default);
}

#[cfg(target_os = "linux")]
fn advise<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes no contents. A refusal costs only speed.
        unsafe { libc::madvise(start.add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &mut [T]) {}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_keeps_its_items_as_it_grows_past_several_huge_pages() {
        let mut list = Vec::<u64>::new();
        for length in 1..=1_000_000 {
            super::lengthen(&mut list, length);
            list[length - 1] += length as u64;
        }
        super::lengthen(&mut list, 5);
        assert!(list.into_iter().eq(1..=1_000_000));
    }
}
