//! Lets a debugger follow scripts instruction by instruction. With none, a call pays for one load of [`OBSERVERS`].

mod breakpoints;
mod inspection;
mod stack;

use std::cell::{Cell, RefCell};
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use mlua::{Lua, ffi};

pub(crate) use self::breakpoints::Chunks;
pub use self::breakpoints::executable_line;
pub use self::inspection::{is_inspecting, refuse_while_inspecting};
pub use self::stack::{Frame, Stack};
use crate::{Sandbox, ScriptError};

/// Added to the depth of a coroutine's frames, which Luau counts from its own start.
const COROUTINE_DEPTH: u32 = 1 << 16;

/// In place of a depth, once a call from the engine has returned.
const RETURNING: u32 = u32::MAX;

/// How an instruction stands to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// It is the first of a function that the engine has called.
    Entry,
    NewLine,
    /// A function that its line called has returned, and the line has more to do.
    Return,
    SameLine,
}

/// An instruction that is about to run.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub arrival: Arrival,
    pub line: u32,
    /// Of the calls that lead to it.
    pub depth: u32,
    pub is_breakpoint: bool,
}

/// Is told what the scripts on one thread do. It may run other scripts meanwhile, and must not fail.
pub trait Observer {
    /// The engine calls a function. Says whether to hear of its steps and errors.
    fn enter(&self, sandbox: &Sandbox) -> bool;
    /// That call is over.
    fn leave(&self);
    fn step(&self, stack: &Stack, step: Step);
    /// Nothing will catch it, and its frames are still there.
    fn error(&self, stack: &Stack, error: &ScriptError);
    fn milestone(&self, sandbox: &Sandbox, milestone: Milestone);
}

/// What the engine tells an observer of its own progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Milestone {
    /// Work starts that can be run again, with the same steps: a tick or a test, by its number.
    Begin(u64),
    /// The engine's system of this name starts.
    System(&'static str),
    End,
}

/// Makes the observer of a thread that was admitted under this name.
pub type Debugger = Arc<dyn Fn(&'static str) -> Rc<dyn Observer> + Send + Sync>;

/// The attached debugger and the running calls of [`observing`], on all threads.
static OBSERVERS: AtomicUsize = AtomicUsize::new(0);
static DEBUGGER: Mutex<Option<Debugger>> = Mutex::new(None);
/// Counts the changes of [`DEBUGGER`].
static GENERATION: AtomicU64 = AtomicU64::new(0);

#[derive(Default)]
struct ThreadSlot {
    admitted_as: Option<&'static str>,
    generation: u64,
    of_debugger: Option<Rc<dyn Observer>>,
    /// Takes the place of the debugger's during [`observing`].
    substitute: Option<Option<Rc<dyn Observer>>>,
}

/// Where the innermost call from the engine has got to.
#[derive(Clone, Copy)]
struct Cursor {
    /// Both null unless the observer follows this call. Its [`Entry`] keeps them alive.
    sandbox: *const Sandbox,
    observer: *const Rc<dyn Observer>,
    /// The Lua thread that the call was made on.
    state: *mut ffi::lua_State,
    line: u32,
    /// Zero before the first instruction.
    depth: u32,
    is_in_engine_chunk: bool,
    /// How many of [`CALLERS`] are of outer calls.
    outer_callers: usize,
}

const UNOBSERVED: Cursor = Cursor {
    sandbox: ptr::null(),
    observer: ptr::null(),
    state: ptr::null_mut(),
    line: 0,
    depth: 0,
    is_in_engine_chunk: false,
    outer_callers: 0,
};

thread_local! {
    static SLOT: RefCell<ThreadSlot> = RefCell::default();
    /// The depth and the line of each function that waits for a call to return.
    static CALLERS: RefCell<Vec<(u32, u32)>> = RefCell::default();
    static CURSOR: Cell<Cursor> = const { Cell::new(UNOBSERVED) };
}

/// Lets a debugger stop this thread. Those that load or check mods are left alone.
pub fn admit_thread(name: &'static str) {
    SLOT.with_borrow_mut(|slot| slot.admitted_as = Some(name));
}

/// Each admitted thread takes it up at its next call of a script.
pub fn set_debugger(debugger: Option<Debugger>) {
    let mut current = DEBUGGER.lock().unwrap_or_else(PoisonError::into_inner);
    OBSERVERS.fetch_add(debugger.is_some().into(), Relaxed);
    OBSERVERS.fetch_sub(std::mem::replace(&mut *current, debugger).is_some().into(), Relaxed);
    GENERATION.fetch_add(1, Relaxed);
}

/// Whether this thread has an observer just now.
#[inline]
pub fn is_observed() -> bool {
    OBSERVERS.load(Relaxed) > 0 && observer().is_some()
}

#[cold]
fn observer() -> Option<Rc<dyn Observer>> {
    SLOT.with_borrow_mut(|slot| {
        if let Some(substitute) = &slot.substitute {
            return substitute.clone();
        } else if slot.generation != GENERATION.load(Relaxed) {
            let debugger = DEBUGGER.lock().unwrap_or_else(PoisonError::into_inner);
            slot.of_debugger = debugger.as_ref().zip(slot.admitted_as).map(|(make, name)| make(name));
            slot.generation = GENERATION.load(Relaxed);
        }
        slot.of_debugger.clone()
    })
}

/// Runs `work` with this observer, or with none, in place of the thread's own.
pub fn observing<R>(observer: Option<Rc<dyn Observer>>, work: impl FnOnce() -> R) -> R {
    let (outer, cursor) = (SLOT.with_borrow_mut(|slot| slot.substitute.replace(observer)), CURSOR.replace(UNOBSERVED));
    OBSERVERS.fetch_add(1, Relaxed);
    let result = work();
    OBSERVERS.fetch_sub(1, Relaxed);
    SLOT.with_borrow_mut(|slot| slot.substitute = outer);
    CURSOR.set(cursor);
    result
}

impl Sandbox {
    #[inline]
    pub fn pass(&self, milestone: Milestone) {
        if OBSERVERS.load(Relaxed) > 0 {
            observer().into_iter().for_each(|observer| observer.milestone(self, milestone));
        }
    }
}

pub(crate) fn install(lua: &Lua) {
    // SAFETY: the callbacks belong to this VM, and mlua uses neither.
    unsafe {
        let callbacks = ffi::lua_callbacks(lua.state());
        (*callbacks).debugstep = Some(on_instruction::<false>);
        (*callbacks).debugbreak = Some(on_instruction::<true>);
    }
}

/// Lasts for one call from the engine.
pub(crate) struct Entry<'a> {
    sandbox: &'a Sandbox,
    observer: Option<Rc<dyn Observer>>,
    outer: Cursor,
}

#[inline(always)]
pub(crate) fn enter(sandbox: &Sandbox) -> Option<Box<Entry<'_>>> {
    (OBSERVERS.load(Relaxed) > 0).then(|| Entry::begin(sandbox))
}

impl<'a> Entry<'a> {
    #[cold]
    #[inline(never)]
    fn begin(sandbox: &'a Sandbox) -> Box<Self> {
        let (entry, state) =
            (Box::new(Self { sandbox, observer: observer(), outer: CURSOR.get() }), sandbox.lua().state());
        let follower = entry.observer.as_ref().filter(|observer| observer.enter(sandbox));
        let outer_callers = CALLERS.with_borrow_mut(|callers| {
            callers.push((entry.outer.depth, entry.outer.line));
            callers.len()
        });
        let unobserved = Cursor { outer_callers, ..UNOBSERVED };
        CURSOR.set(follower.map_or(unobserved, |observer| Cursor { sandbox, observer, state, ..unobserved }));
        // SAFETY: this only sets a flag, which Luau reads as a call starts.
        unsafe { ffi::lua_singlestep(state, follower.is_some().into()) };
        entry
    }
}

impl Drop for Entry<'_> {
    #[cold]
    #[inline(never)]
    fn drop(&mut self) {
        self.observer.iter().for_each(|observer| observer.leave());
        // The outer call's next instruction finds its own line among the callers. There is none to wait for a second time.
        let is_waiting = !self.outer.sandbox.is_null() && self.outer.depth != RETURNING;
        CALLERS.with_borrow_mut(|callers| callers.truncate(CURSOR.get().outer_callers - usize::from(!is_waiting)));
        CURSOR.set(Cursor { depth: RETURNING, ..self.outer });
        // SAFETY: as in `begin`.
        unsafe { ffi::lua_singlestep(self.sandbox.lua().state(), ptr::eq(self.outer.sandbox, self.sandbox).into()) };
    }
}

/// Calls `work` if the innermost call from the engine is being followed.
fn with_follower(state: *mut ffi::lua_State, work: impl FnOnce(&dyn Observer, &Stack)) {
    let cursor = CURSOR.get();
    // SAFETY: the `Entry` that set them has not been dropped, since that puts the outer ones back.
    if let Some((sandbox, observer)) = unsafe { cursor.sandbox.as_ref().zip(cursor.observer.as_ref()) } {
        work(&**observer, &Stack::new(sandbox, state));
        // SAFETY: as in `Entry::begin`. An observer that ran scripts of this VM has cleared the flag.
        unsafe { ffi::lua_singlestep(cursor.state, 1) };
    }
}

/// Call from the handler of a protected call.
pub(crate) fn report_error(lua: &Lua, error: &ScriptError) {
    with_follower(lua.state(), |observer, stack| observer.error(stack, error));
}

#[inline]
fn depth_of(state: *mut ffi::lua_State) -> u32 {
    // SAFETY: this only reads the thread.
    let own = unsafe { ffi::lua_stackdepth(state) as u32 };
    own + if state == CURSOR.get().state { 0 } else { COROUTINE_DEPTH }
}

/// Of the function at this depth, whose call has just returned.
fn calling_line(cursor: &Cursor, depth: u32) -> Option<u32> {
    CALLERS.with_borrow_mut(|callers| {
        let shallower = callers[cursor.outer_callers..].partition_point(|(caller, _)| *caller < depth);
        callers.drain(cursor.outer_callers + shallower..).next().filter(|it| it.0 == depth).map(|(_, line)| line)
    })
}

/// Luau calls just one of the two for each instruction.
unsafe extern "C-unwind" fn on_instruction<const IS_BREAKPOINT: bool>(
    state: *mut ffi::lua_State,
    info: *mut ffi::lua_Debug,
) {
    with_follower(state, |observer, stack| {
        let before = CURSOR.get();
        // SAFETY: Luau has filled the line in.
        let (line, depth) = (unsafe { (*info).currentline as u32 }, depth_of(state));
        let arrival = match before.depth {
            0 => Arrival::Entry,
            earlier if earlier > depth && calling_line(&before, depth) == Some(line) => Arrival::Return,
            earlier if earlier == depth && before.line == line => Arrival::SameLine,
            earlier => {
                CALLERS.with_borrow_mut(|callers| callers.extend((earlier < depth).then_some((earlier, before.line))));
                Arrival::NewLine
            }
        };
        if arrival != Arrival::SameLine {
            CURSOR.set(Cursor { line, depth, is_in_engine_chunk: stack.is_in_engine_chunk(), ..before });
        }
        if !CURSOR.get().is_in_engine_chunk {
            observer.step(stack, Step { arrival, line, depth, is_breakpoint: IS_BREAKPOINT });
        }
    });
}
