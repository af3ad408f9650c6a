//! A set of actors, by their slots.

use fixedbitset::FixedBitSet;

/// Slots, in order. The order is what makes ticks and queries repeatable.
#[derive(Clone, Default)]
pub(crate) struct Slots {
    bits: FixedBitSet,
    count: usize,
}

impl Slots {
    pub fn set(&mut self, slot: u32, member: bool) {
        match (self.contains(slot), member) {
            (false, true) => {
                self.bits.grow_and_insert(slot as usize);
                self.count += 1;
            }
            (true, false) => {
                self.bits.remove(slot as usize);
                self.count -= 1;
            }
            _ => {}
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.bits.ones().map(|slot| slot as u32)
    }

    pub fn contains(&self, slot: u32) -> bool {
        self.bits.contains(slot as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Word by word, which for a large set is several times quicker than [`Self::iter`].
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(u32)) {
        for (first, mut word) in (0..).step_by(usize::BITS as usize).zip(self.bits.as_slice().iter().copied()) {
            while word != 0 {
                visit(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
    }

    pub fn add_all(&mut self, others: &Self) {
        self.bits.union_with(&others.bits);
        self.count = self.bits.count_ones(..);
    }
}
