//! The work budget. It counts calls, loop passes and large allocations rather than time, so it is deterministic.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};
use std::rc::Rc;

use mlua::{Lua, ffi};

/// Fuel above this means that no budget is running.
const UNMETERED: i64 = i64::MAX / 4;
/// What a caller keeps back, so that it can finish after a hook that it called ran away.
const CALLER_RESERVE: i64 = 100_000;
const STEPS_BETWEEN_WATCHDOG_CHECKS: i64 = 1 << 16;
const BYTES_PER_STEP: usize = 64;
const FREE_ALLOCATION: usize = 1024;

pub(super) const EXHAUSTED: &CStr = c"it ran past its work budget; is a loop endless?";
const TIMED_OUT: &CStr = c"it ran past the time limit; is a loop endless?";

thread_local! {
    static FUEL: Cell<i64> = const { Cell::new(i64::MAX / 2) };
    static EXPIRED: RefCell<Option<Rc<dyn Fn() -> bool>>> = const { RefCell::new(None) };
}

pub(super) fn install(lua: &Lua) {
    // SAFETY: the callbacks belong to this VM. mlua uses neither, as `set_interrupt` is never called. Its own
    // interrupt is not used because it costs ten times as much, on every call and loop pass.
    unsafe {
        let callbacks = ffi::lua_callbacks(lua.state());
        (*callbacks).interrupt = Some(interrupt);
        (*callbacks).onallocate = Some(allocated);
    }
}

/// Takes steps from the running hook's budget, for work that Rust does on its behalf.
pub fn charge(steps: usize) {
    if FUEL.get() < UNMETERED {
        FUEL.set(FUEL.get().saturating_sub(steps as i64).max(-1));
    }
}

/// The same, for a loop in Rust that has to stop once the budget has run out.
pub fn spend(steps: usize) -> Result<(), String> {
    charge(steps);
    if FUEL.get() < 0 { Err(EXHAUSTED.to_string_lossy().into()) } else { Ok(()) }
}

/// Runs `work` on a budget of `steps`, or without one, and returns the steps that it took. They also count against
/// the caller's budget, or hooks calling hooks could multiply their work without bound.
#[inline(always)]
pub fn metered<R>(steps: Option<i64>, work: impl FnOnce() -> R) -> (R, i64) {
    let before = FUEL.get();
    let allowance = steps.map_or(i64::MAX / 2, |steps| steps.min((before - CALLER_RESERVE).max(before / 2)));
    FUEL.set(allowance);
    let result = work();
    let used = if steps.is_some() { allowance - FUEL.get().max(0) } else { 0 };
    FUEL.set(if before > UNMETERED { before } else { before - used });
    (result, used)
}

/// While it lives, unmetered code on this thread is stopped once `expired` says so.
pub struct Watchdog(());

impl Watchdog {
    pub fn new(expired: Rc<dyn Fn() -> bool>) -> Self {
        EXPIRED.set(Some(expired));
        Self(())
    }

    pub fn check() -> Result<(), String> {
        let expired = EXPIRED.with_borrow(|expired| expired.as_ref().is_some_and(|expired| expired()));
        if expired { Err(TIMED_OUT.to_string_lossy().into()) } else { Ok(()) }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        EXPIRED.set(None);
    }
}

unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, gc: c_int) {
    if gc >= 0 {
        return;
    }
    let fuel = FUEL.get() - 1;
    FUEL.set(fuel);
    if (fuel < 0 || fuel % STEPS_BETWEEN_WATCHDOG_CHECKS == 0)
        && let Some(reason) = reason_to_stop(fuel)
    {
        // SAFETY: Luau allows an error from this interrupt, and nothing here needs dropping when it jumps out.
        unsafe {
            ffi::lua_rawcheckstack(state, 1);
            ffi::lua_pushstring(state, reason.as_ptr());
            ffi::lua_error(state);
        }
    }
}

/// The fuel stays spent, so a `pcall` that catches the error meets it again at its next step.
#[cold]
fn reason_to_stop(fuel: i64) -> Option<&'static CStr> {
    let timed_out = !(0..=UNMETERED).contains(&fuel) && Watchdog::check().is_err();
    if !timed_out && fuel >= 0 {
        return None;
    }
    FUEL.set(-1);
    Some(if timed_out { TIMED_OUT } else { EXHAUSTED })
}

/// One step can build a huge string or table, so size counts as work. The engine's own tables, in category 0, grow
/// at moments that depend on the garbage collector, so they do not count.
unsafe extern "C-unwind" fn allocated(
    _: *mut ffi::lua_State,
    _: *mut c_void,
    old: usize,
    new: usize,
    category: u8,
    _: c_int,
    _: c_int,
) {
    if new > old + FREE_ALLOCATION && category != 0 {
        charge((new - old) / BYTES_PER_STEP);
    }
}
