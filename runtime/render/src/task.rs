//! A thread that is waited for. One that was still inside a driver when the process ended could crash it.

use std::panic::resume_unwind;
use std::thread::{Builder, JoinHandle};

/// Loading a map may compile it, which recurses as deep as its tree.
const STACK_BYTES: usize = 16 << 20;

pub struct Task<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(name: &str, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let thread = Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn(work);
        Self(Some(thread.expect("the system can start threads")))
    }

    pub fn is_finished(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn join(mut self) -> T {
        self.0.take().expect("only this takes the thread").join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}
