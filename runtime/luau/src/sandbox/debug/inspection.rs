//! Works out an expression in a frame, and sees to it that doing so changes nothing.

use std::cell::Cell;

use brushfire_content::lua::Outline;
use mlua::{Function, MultiValue, Table, Value};
use rustc_hash::FxHashSet;

use super::stack::{Frame, set_upvalue, upvalues};
use crate::{Sandbox, ScriptError, limits, metered, refuse};

const READ_ONLY: &str = "an expression in the debugger cannot change the game";

thread_local! {
    static INSPECTING: Cell<bool> = const { Cell::new(false) };
}

/// Whether the running code is a debugger's expression.
#[inline]
pub fn is_inspecting() -> bool {
    INSPECTING.get()
}

/// For the functions of an API that change something.
#[inline]
pub fn refuse_while_inspecting() -> mlua::Result<()> {
    if is_inspecting() { refuse(READ_ONLY) } else { Ok(()) }
}

/// While it lives, all that can be reached from some values is frozen. Upvalues are put back afterwards.
struct Protection<'a> {
    sandbox: &'a Sandbox,
    tables: Vec<Table>,
    functions: Vec<(Function, Vec<(String, Value)>)>,
}

impl<'a> Protection<'a> {
    fn of(sandbox: &'a Sandbox, mut pending: Vec<Value>) -> Self {
        let (mut it, mut seen) = (Self { sandbox, tables: Vec::new(), functions: Vec::new() }, FxHashSet::default());
        while let Some(value) = pending.pop() {
            match value {
                _ if !seen.insert(value.to_pointer()) => {}
                // What was frozen as the scripts loaded holds nothing that is not, but a `self` has its `state`.
                Value::Table(table) if table.is_readonly() => pending.extend(table.raw_get("state")),
                Value::Table(table) => {
                    let values = table.pairs::<Value, Value>().flatten().map(|(_, value)| value);
                    pending.extend(values.filter(|value| value.is_table() || value.is_function()));
                    table.set_readonly(true);
                    it.tables.push(table);
                }
                Value::Function(function) if function.info().what == "Lua" => {
                    let values = upvalues(sandbox, &function);
                    pending.extend(values.iter().map(|(_, value)| value.clone()));
                    it.functions.push((function, values));
                }
                _ => {}
            }
        }
        it
    }
}

impl Drop for Protection<'_> {
    fn drop(&mut self) {
        self.tables.iter().for_each(|table| table.set_readonly(false));
        for (function, values) in self.functions.drain(..) {
            // Nothing is allocated, so it cannot fail.
            values
                .into_iter()
                .enumerate()
                .for_each(|(place, (_, value))| _ = set_upvalue(self.sandbox, &function, place, value));
        }
    }
}

impl Frame<'_> {
    /// With this frame's locals, upvalues and globals, and a hook's budget of its own.
    pub fn evaluate(&self, expression: &str) -> Result<MultiValue, String> {
        let was_inspecting = INSPECTING.replace(true);
        let (result, _) = metered(None, || super::observing(None, || self.run(expression)));
        INSPECTING.set(was_inspecting);
        result.map_err(|error| if error.message.contains("are frozen") { READ_ONLY.into() } else { error.message })
    }

    fn run(&self, expression: &str) -> Result<MultiValue, ScriptError> {
        let words = FxHashSet::from_iter(expression.split(|it: char| !it.is_alphanumeric() && it != '_'));
        // Of two with one name, the later hides the earlier.
        let variables = self.upvalues().into_iter().chain(self.locals()).filter(|(name, _)| words.contains(&**name));
        let (names, values): (Vec<_>, Vec<_>) = variables.filter(|(name, _)| !name.is_empty()).unzip();
        let globals = self.function().and_then(|it| it.environment()).unwrap_or_else(|| self.sandbox.globals());
        let code = format!("local {} = ... return {expression}", [&names[..], &["_".into()]].concat().join(", "));
        let chunk = self.sandbox.compile_text(&"expression".into(), &code, &Outline::of(&code), &globals)?;

        let may_call = expression.contains(['(', '{', '"', '\'', '`']) || expression.contains("[[");
        let roots = values.iter().cloned().chain([Value::Table(globals)]).filter(|_| may_call);
        let _protection = Protection::of(self.sandbox, roots.collect());
        let owner = self.sandbox.library().script(&self.file).map_or(0, |(owner, _)| owner);
        self.sandbox.without_traces(|| {
            self.sandbox.call(owner, Some(limits::LOAD_STEPS / 4), &chunk, MultiValue::from_vec(values))
        })
    }
}
