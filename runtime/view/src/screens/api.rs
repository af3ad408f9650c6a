//! Connects the screens' global functions to a context that exists only while hooks run.

use std::cell::RefCell;

use brushfire_luau::{Sandbox, refuse};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Result};
use scoped_tls_hkt::scoped_thread_local;

use super::context::HookContext;
use crate::api_tables::ApiTables;

/// Hides the lifetimes of a [`HookContext`], which a thread's variable cannot have.
trait Lender {
    fn lend(&self, work: &mut dyn FnMut(&mut HookContext));
}

impl Lender for RefCell<HookContext<'_, '_>> {
    fn lend(&self, work: &mut dyn FnMut(&mut HookContext)) {
        self.try_borrow_mut().into_iter().for_each(|mut context| work(&mut context));
    }
}

scoped_thread_local!(static CONTEXT: for<'a> &'a (dyn Lender + 'a));

/// Runs `work`, during which the functions act on `context`.
pub fn serve<R>(context: &RefCell<HookContext>, work: impl FnOnce() -> R) -> R {
    CONTEXT.set(context, work)
}

pub fn with_context<R>(work: impl FnOnce(&mut HookContext) -> Result<R>) -> Result<R> {
    if !CONTEXT.is_set() {
        return refuse("this works only inside a hook, such as `draw`, and not while scripts load");
    }
    let (mut work, mut result) = (Some(work), None);
    CONTEXT.with(|lender| lender.lend(&mut |context| result = work.take().map(|work| work(context))));
    result.unwrap_or_else(|| refuse("a metamethod cannot call the engine while the engine is calling it"))
}

pub struct Api {
    tables: ApiTables,
}

impl Api {
    /// `name` is such as `ui.text`.
    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        name: &str,
        body: impl Fn(&mut HookContext, &Lua, A) -> Result<R> + 'static,
    ) {
        self.tables.add(name, move |lua, arguments| with_context(|context| body(context, lua, arguments)));
    }

    /// Returns the methods of actors.
    pub fn install(sandbox: &Sandbox, parts: &[fn(&mut Self)]) -> Result<mlua::Table> {
        let mut api = Self { tables: ApiTables::new(sandbox.lua()) };
        parts.iter().for_each(|add| add(&mut api));
        let tables = api.tables.finish()?;
        for name in ["ui", "world", "app"] {
            sandbox.globals().raw_set(name, tables.raw_get::<mlua::Table>(name)?)?;
        }
        tables.raw_get("Actor")
    }
}
