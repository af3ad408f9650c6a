//! Carries a VM from the thread that loaded it to the one that runs it, so that loading holds up no frame.

use crate::limits::COMPILER_STACK;

/// A VM with what belongs to it. Its parts share `Rc`s with each other, and hold no lock or other thing that the system
/// ties to a thread.
pub trait OwnsVm: 'static {}

/// Can only be unpacked, on any thread.
pub struct Transfer<T: OwnsVm>(T);

// SAFETY: only `Send` things go into `make` and come out beside the value, and the thread that ran it has ended, with its
// thread-local variables. So no `Rc` inside has an owner outside, and they all move together.
unsafe impl<T: OwnsVm> Send for Transfer<T> {}

impl<T: OwnsVm> Transfer<T> {
    /// Runs `make` on a thread of its own, with the stack that Luau's compiler needs, and waits for it.
    pub fn make<R: Send>(make: impl FnOnce() -> Result<(T, R), String> + Send) -> Result<(Self, R), String> {
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().name("loader".into()).stack_size(COMPILER_STACK);
            let thread = builder.spawn_scoped(scope, || make().map(|(value, rest)| (Self(value), rest)));
            thread.map_err(|error| error.to_string())?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub fn unpack(self) -> T {
        self.0
    }
}
