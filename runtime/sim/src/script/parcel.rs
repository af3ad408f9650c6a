//! Carries a VM from the thread that loaded it to the one that runs it.
#![allow(unsafe_code)]

/// A value that is not `Send` only because its parts share `Rc`s with each other. They all move together.
pub struct Parcel<T>(T);

// SAFETY: only `Send` things go into `pack` and `peek`, and only `Send` things come out, so no `Rc` inside has an owner
// outside. That leaves thread-local variables, and neither Luau nor this crate keeps any part of a VM in one.
unsafe impl<T> Send for Parcel<T> {}

impl<T> Parcel<T> {
    pub fn pack<E: Send>(make: impl FnOnce() -> Result<T, E> + Send) -> Result<Self, E> {
        make().map(Self)
    }

    pub fn peek<'a, R: Send>(&'a self, look: impl FnOnce(&'a T) -> R + Send) -> R {
        look(&self.0)
    }

    pub fn unpack(self) -> T {
        self.0
    }
}
