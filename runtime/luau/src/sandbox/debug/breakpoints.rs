//! Marks lines in a VM's code, so that their first instruction says that it is a breakpoint.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use brushfire_content::lua::Outline;
use mlua::{Function, Lua, ffi};
use rustc_hash::FxHashMap;

use crate::{Sandbox, standard};

struct Marked {
    file: Arc<str>,
    chunk: Function,
    /// The one that was asked for, and the next that has code.
    lines: (u32, u32),
}

#[derive(Default)]
pub(crate) struct Chunks {
    by_file: RefCell<FxHashMap<Arc<str>, Function>>,
    marked: RefCell<Vec<Marked>>,
    /// Of the list that `marked` came from.
    version: Cell<Option<u64>>,
}

impl Chunks {
    pub fn add(&self, file: &Arc<str>, chunk: &Function) {
        self.by_file.borrow_mut().insert(file.clone(), chunk.clone());
        self.version.set(None);
    }
}

/// Returns the line that it took, which is the next one with code.
fn mark(lua: &Lua, chunk: &Function, line: u32, is_on: bool) -> Option<u32> {
    let mut taken = -1;
    // SAFETY: the one argument is a function written in Lua.
    unsafe {
        lua.exec_raw::<()>(chunk, |state| taken = ffi::lua_breakpoint(state, 1, line as i32, is_on.into())).ok()?
    };
    taken.try_into().ok()
}

/// For each line of a script, where a breakpoint on it would stop.
pub fn executable_line(text: &str) -> Result<impl Fn(u32) -> Option<u32> + use<>, String> {
    let (lua, outline) = (Lua::new(), Outline::of(text));
    let source = outline.rewritten.as_deref().filter(|_| outline.error.is_none()).unwrap_or(text);
    let chunk = lua.load(source).set_name("=").set_compiler(standard::compiler()).into_function();
    let chunk = chunk.map_err(|error| crate::ScriptError::syntax(&"".into(), &error).message)?;
    Ok(move |line| mark(&lua, &chunk, line, false))
}

impl Sandbox {
    /// Replaces all the breakpoints, unless it has this version of them already.
    pub fn set_breakpoints(&self, version: u64, lines_of: impl Fn(&str) -> Vec<u32>) {
        let (chunks, lua) = (self.chunks(), self.lua());
        if chunks.version.replace(Some(version)) == Some(version) {
            return;
        }
        chunks.marked.take().iter().for_each(|it| _ = mark(lua, &it.chunk, it.lines.1, false));
        for (file, chunk) in chunks.by_file.borrow().iter() {
            let marked = |line| {
                Some(Marked { file: file.clone(), chunk: chunk.clone(), lines: (line, mark(lua, chunk, line, true)?) })
            };
            chunks.marked.borrow_mut().extend(lines_of(file).into_iter().filter_map(marked));
        }
    }

    /// The lines that were asked for, of the breakpoints that stop at this one.
    pub fn breakpoints_at(&self, file: &str, line: u32) -> Vec<u32> {
        let marked = self.chunks().marked.borrow();
        marked.iter().filter(|it| *it.file == *file && it.lines.1 == line).map(|it| it.lines.0).collect()
    }

    /// Call after a breakpoint's instruction has run. Luau may have rewritten it to suit its operands, mark and all.
    pub fn renew_breakpoints(&self) {
        self.chunks().marked.borrow().iter().for_each(|it| _ = mark(self.lua(), &it.chunk, it.lines.1, true));
    }
}
