//! The work budget. It counts calls, loop passes and large allocations rather than time, so it is deterministic.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::rc::Rc;

use mlua::{Lua, ffi};

/// Fuel above this means that no budget is running.
const UNMETERED: i64 = i64::MAX / 4;
/// What a caller keeps back, so that it can finish after a hook that it called ran away.
const CALLER_RESERVE: i64 = 100_000;
const STEPS_BETWEEN_WATCHDOG_CHECKS: i64 = 1 << 16;
const BYTES_PER_STEP: usize = 64;
const FREE_ALLOCATION: usize = 1024;
const BYTES_COMPARED_PER_STEP: usize = 256;
const BYTES_CONVERTED_PER_STEP: usize = 16;
/// What Luau allocates for a string, beyond its bytes.
const STRING_OVERHEAD: usize = 25;

pub(crate) const EXHAUSTED: &CStr = c"it ran past its work budget; is a loop endless?";
const TIMED_OUT: &CStr = c"it ran past the time limit; is a loop endless?";

thread_local! {
    static FUEL: Cell<i64> = const { Cell::new(i64::MAX / 2) };
    static EXPIRED: RefCell<Option<Rc<dyn Fn() -> bool>>> = const { RefCell::new(None) };
    static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) };
}

/// Is told the address of each new table and function.
type Observer = Rc<dyn Fn(*const c_void)>;

pub(crate) fn install(lua: &Lua) {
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

/// The same, for a C function.
///
/// # Safety
/// It may jump out with an error, so the caller must hold nothing that needs dropping.
pub(crate) unsafe fn spend_or_raise(state: *mut ffi::lua_State, steps: usize) {
    charge(steps);
    if FUEL.get() < 0 {
        // SAFETY: left to the caller.
        unsafe { raise(state, EXHAUSTED) }
    }
}

/// Counts each step of `work` as `weight` of them. If an error jumps out, the budget stays as many times smaller.
#[inline]
pub(crate) fn weighted<R>(weight: usize, work: impl FnOnce() -> R) -> R {
    let before = FUEL.get();
    if weight == 1 || !(0..UNMETERED).contains(&before) {
        return work();
    }
    FUEL.set(before / weight as i64);
    let result = work();
    FUEL.set((FUEL.get().saturating_mul(weight as i64) + before % weight as i64).max(-1));
    result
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
pub struct Watchdog {
    outer: Option<Rc<dyn Fn() -> bool>>,
}

impl Watchdog {
    pub fn new(expired: Rc<dyn Fn() -> bool>) -> Self {
        Self { outer: EXPIRED.replace(Some(expired)) }
    }

    pub fn check() -> Result<(), String> {
        let expired = EXPIRED.with_borrow(|expired| expired.as_ref().is_some_and(|expired| expired()));
        if expired { Err(TIMED_OUT.to_string_lossy().into()) } else { Ok(()) }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        EXPIRED.set(self.outer.take());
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
        unsafe { raise(state, reason) }
    }
}

/// # Safety
/// As for [`spend_or_raise`].
#[inline(always)]
unsafe fn raise(state: *mut ffi::lua_State, reason: &CStr) -> ! {
    // SAFETY: room is made for the message.
    unsafe {
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushstring(state, reason.as_ptr());
        ffi::lua_error(state)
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

/// Tells `observer` of what the VM makes during `work`. Outside it, allocation costs nothing more.
pub(crate) fn observing_creation<R>(lua: &Lua, observer: Observer, work: impl FnOnce() -> R) -> R {
    // SAFETY: as in `install`.
    let call_back = |callback| unsafe { (*ffi::lua_callbacks(lua.state())).onallocate = Some(callback) };
    OBSERVER.set(Some(observer));
    call_back(allocated_observed);
    let result = work();
    call_back(allocated);
    OBSERVER.set(None);
    result
}

unsafe extern "C-unwind" fn allocated_observed(
    state: *mut ffi::lua_State,
    block: *mut c_void,
    old: usize,
    new: usize,
    category: u8,
    kind: c_int,
    tag: c_int,
) {
    if matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION) {
        OBSERVER.with_borrow(|observer| observer.iter().for_each(|observer| observer(block)));
    }
    // SAFETY: it uses none of the pointers.
    unsafe { allocated(state, block, old, new, category, kind, tag) }
}

/// Luau's `memcmp`, for long texts: see `vm/include/brushfire_meter.h`.
#[unsafe(no_mangle)]
unsafe extern "C" fn brushfire_compare_long(a: *const u8, b: *const u8, length: usize, caller: *const c_char) -> c_int {
    // SAFETY: these are `memcmp`'s arguments, and a function's name.
    let (a, b, caller) = unsafe {
        (std::slice::from_raw_parts(a, length), std::slice::from_raw_parts(b, length), CStr::from_ptr(caller))
    };
    let pieces = |text| <[u8]>::chunks(text, BYTES_COMPARED_PER_STEP);
    let difference = pieces(a).zip(pieces(b)).enumerate().find(|(_, (a, b))| a != b);
    // Luau keeps one copy of each string, and whether it still has one depends on the garbage collector. So to find one
    // costs just what it would have cost to make.
    charge(match (caller.to_bytes(), difference) {
        (b"luaS_newlstr", None) if length + STRING_OVERHEAD > FREE_ALLOCATION => {
            (length + STRING_OVERHEAD) / BYTES_PER_STEP
        }
        (b"luaS_newlstr" | b"luaS_buffinish", _) => 0,
        (_, Some((alike, _))) => alike,
        (_, None) => length / BYTES_COMPARED_PER_STEP,
    });
    difference.map_or(0, |(_, (a, b))| a.cmp(b) as c_int)
}

/// Luau is about to read a number from so long a text.
#[unsafe(no_mangle)]
extern "C" fn brushfire_convert_long(length: usize) {
    charge(length / BYTES_CONVERTED_PER_STEP);
}
