//! The threads that read and parse content.

use std::sync::LazyLock;

/// The Lua parser recurses in very large frames; this holds a script nested to the limit. Untouched stack costs nothing.
const STACK_BYTES: usize = 128 << 20;
/// Scans are short, so more threads would cost more to start than they save.
const MOST_THREADS: usize = 8;

static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new()
        .num_threads(std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS)))
        .stack_size(STACK_BYTES)
        .thread_name(|index| format!("content-{index}"))
        .build()
        .expect("the system can start threads")
});

/// Runs `work`, and any parallel iterators in it, on the content threads.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.install(work)
}
