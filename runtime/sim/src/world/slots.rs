//! A set of actors, by their slots.

use fixedbitset::FixedBitSet;

/// Slots, in order. The order is what makes ticks and queries repeatable.
#[derive(Clone, Default)]
pub(crate) struct Slots(FixedBitSet);

impl Slots {
    pub fn set(&mut self, slot: u32, member: bool) {
        if member {
            self.0.grow_and_insert(slot as usize);
        } else if (slot as usize) < self.0.len() {
            self.0.remove(slot as usize);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.ones().map(|slot| slot as u32)
    }

    pub fn contains(&self, slot: u32) -> bool {
        self.0.contains(slot as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    /// Word by word, which for a crowd is several times quicker than [`Self::iter`].
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(u32)) {
        for (first, mut word) in (0..).step_by(usize::BITS as usize).zip(self.0.as_slice().iter().copied()) {
            while word != 0 {
                visit(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
    }

    pub fn add_all(&mut self, others: &Self) {
        self.0.union_with(&others.0);
    }
}
