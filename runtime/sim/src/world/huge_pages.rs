//! Keeps a long list in huge pages. A small page holds eight actors, and a tick would wait for each to be looked up.

/// Pads `list` to `length`.
pub(super) fn lengthen<T: Default>(list: &mut Vec<T>, length: usize) {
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
#[allow(unsafe_code)]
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
