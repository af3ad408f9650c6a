//! The calls that are under way, and their variables.

use std::ffi::{CStr, c_char, c_int};
use std::sync::Arc;

use mlua::{Function, Value, ffi};

use crate::Sandbox;
use crate::script_error::ENGINE_CHUNK;

/// Of a runaway recursion, only the innermost are listed.
const MOST_FRAMES: c_int = 256;

/// A script that is held where it is, for as long as an observer has this.
pub struct Stack<'a> {
    pub sandbox: &'a Sandbox,
    state: *mut ffi::lua_State,
}

/// One call of a script's function.
#[derive(Clone)]
pub struct Frame<'a> {
    pub file: Arc<str>,
    pub line: u32,
    /// Where the function starts.
    pub first_line: u32,
    pub name: Option<String>,
    pub(super) sandbox: &'a Sandbox,
    state: *mut ffi::lua_State,
    level: c_int,
}

/// # Safety
/// It must be null, or a string that Luau keeps alive.
unsafe fn text(pointer: *const c_char) -> Option<String> {
    // SAFETY: left to the caller.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned())
}

impl<'a> Stack<'a> {
    pub(super) fn new(sandbox: &'a Sandbox, state: *mut ffi::lua_State) -> Self {
        Self { sandbox, state }
    }

    pub(super) fn is_in_engine_chunk(&self) -> bool {
        // SAFETY: a function is running, so it has a source.
        info(self.state, 0, c"s")
            .is_some_and(|it| unsafe { CStr::from_ptr(it.source) }.to_bytes()[1..] == *ENGINE_CHUNK.as_bytes())
    }

    /// As [`super::Step::depth`] of the innermost frame.
    pub fn depth(&self) -> u32 {
        let skipped = self.frames().next().filter(|it| it.state == self.state).map_or(0, |it| it.level as u32);
        super::depth_of(self.state).saturating_sub(skipped)
    }

    /// The innermost first, without those of the engine. A coroutine's are followed by those that resumed it.
    pub fn frames(&self) -> impl Iterator<Item = Frame<'a>> + use<'a> {
        let (sandbox, resumer) = (self.sandbox, Some(self.sandbox.lua().state()).filter(|it| *it != self.state));
        let of_thread = move |state| {
            let levels = (0..MOST_FRAMES).map_while(move |level| Some((level, info(state, level, c"sln")?)));
            levels.filter(|(_, it)| it.currentline > 0).filter_map(move |(level, it)| {
                // SAFETY: the function is on the stack, and keeps its names alive.
                let (source, name) = unsafe { (text(it.source)?, text(it.name)) };
                let file = source.strip_prefix('=').filter(|file| *file != ENGINE_CHUNK)?.into();
                Some(Frame {
                    file,
                    line: it.currentline as u32,
                    first_line: it.linedefined as u32,
                    name,
                    sandbox,
                    state,
                    level,
                })
            })
        };
        std::iter::once(self.state).chain(resumer).flat_map(of_thread)
    }
}

fn info(state: *mut ffi::lua_State, level: c_int, what: &CStr) -> Option<ffi::lua_Debug> {
    // SAFETY: the struct is numbers and pointers, Luau checks the level, and none of the options pushes anything.
    unsafe {
        let mut info = std::mem::zeroed();
        (ffi::lua_getinfo(state, level, what.as_ptr(), &mut info) != 0).then_some(info)
    }
}

impl Frame<'_> {
    /// Takes the value that `push` has put on this frame's thread, if it says that it has.
    ///
    /// # Safety
    /// `push` may use two places of the stack, and must leave just the value there, or with None nothing.
    unsafe fn fetch<T>(&self, push: impl FnOnce() -> Option<T>) -> Option<(T, Value)> {
        self.sandbox.lua().exec_raw_lua(|raw| {
            // SAFETY: there is room on both threads, which are of one VM.
            unsafe {
                let has_room = ffi::lua_checkstack(self.state, 2) != 0 && ffi::lua_checkstack(raw.state(), 2) != 0;
                let name = has_room.then(push)??;
                ffi::lua_xmove(self.state, raw.state(), 1);
                Some((name, raw.pop_value()))
            }
        })
    }

    /// Those in scope at its line, in the order of their declarations.
    pub fn locals(&self) -> Vec<(String, Value)> {
        // SAFETY: it pushes a value just when it returns a name.
        (1..)
            .map_while(|place| unsafe { self.fetch(|| text(ffi::lua_getlocal(self.state, self.level, place))) })
            .collect()
    }

    pub(super) fn function(&self) -> Option<Function> {
        // SAFETY: as in `info`, but this option pushes the function.
        let found = unsafe {
            self.fetch(|| {
                (ffi::lua_getinfo(self.state, self.level, c"f".as_ptr(), &mut std::mem::zeroed()) != 0).then_some(())
            })
        };
        found?.1.as_function().cloned()
    }

    /// The variables from outside that its function uses.
    pub fn upvalues(&self) -> Vec<(String, Value)> {
        self.function().map_or(Vec::new(), |function| upvalues(self.sandbox, &function))
    }
}

pub(super) fn upvalues(sandbox: &Sandbox, function: &Function) -> Vec<(String, Value)> {
    let upvalue = |place| {
        let mut name = None;
        // SAFETY: the function is the one argument, and whatever is on the stack afterwards is returned.
        let found = unsafe {
            sandbox
                .lua()
                .exec_raw::<(Value, Value)>(function, |state| name = text(ffi::lua_getupvalue(state, 1, place)))
        };
        name.zip(found.ok().map(|(_, value)| value))
    };
    (1..).map_while(upvalue).collect()
}

pub(super) fn set_upvalue(sandbox: &Sandbox, function: &Function, place: usize, value: Value) -> mlua::Result<()> {
    // SAFETY: the function and the value are the two arguments, and Luau checks the place.
    unsafe { sandbox.lua().exec_raw((function, value), |state| _ = ffi::lua_setupvalue(state, 1, place as c_int + 1)) }
}
