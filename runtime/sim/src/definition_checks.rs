//! The `check` functions with which behaviours judge the actors that have them.

use brushfire_content::{ActorDef, Diagnostic, Severity, Source};
use mlua::{FromLuaMulti, Function, Table};

use crate::host::Host;
use crate::limits;
use crate::world::Scope;

/// `checks` has each function with its behaviour's place among the components.
pub(crate) fn run(host: &Host, checks: &[(usize, Function)]) -> Vec<Diagnostic> {
    let (catalog, mut diagnostics) = (&host.catalog, Vec::new());
    for (component, check) in checks {
        let name = catalog.schemas[*component].qualified_name();
        for actor in catalog.definitions.actors().filter(|it| !it.is_abstract && it.component(&name).is_some()) {
            let answer = host.silently_in_scope(Scope::Nothing, || {
                let (sandbox, arguments) = (&host.scripts.sandbox, (&*actor.id, hooks_of(host, actor)?));
                let results = sandbox.call(catalog.owners[*component], Some(limits::CHECK_STEPS), check, arguments)?;
                Ok::<_, brushfire_luau::ScriptError>(<(Option<String>, Option<String>)>::from_lua_multi(
                    results,
                    host.lua(),
                )?)
            });
            match answer {
                Ok((None, _)) => {}
                Ok((Some(problem), property)) => {
                    let source = property.and_then(|it| source_of(host, actor, &it)).unwrap_or(&actor.source);
                    diagnostics.push(catalog.library.diagnostic(Severity::Warning, source, problem));
                }
                Err(error) => {
                    let context = format!("in the `check` of {name}, for {}", actor.id);
                    diagnostics.push(match error.file.is_empty() {
                        true => {
                            host.diagnostic_on(*component, Severity::Error, format!("{} ({context})", error.message))
                        }
                        false => error.diagnostic(&catalog.library, Severity::Error, &context),
                    });
                    break;
                }
            }
        }
    }
    diagnostics
}

/// For the name of each hook, the qualified names of the actor's behaviours that have it.
fn hooks_of(host: &Host, actor: &ActorDef) -> mlua::Result<Table> {
    let hooks = host.lua().create_table()?;
    let components = actor.components.iter().filter_map(|it| host.catalog.component(&it.schema.qualified_name()));
    for behaviour in components.filter_map(|component| host.behaviour(component)) {
        for hook in &behaviour.hooks {
            let holders = hooks.raw_get::<Option<Table>>(&*hook.name)?.map_or_else(|| host.lua().create_table(), Ok)?;
            holders.raw_push(&*behaviour.name)?;
            hooks.raw_set(&*hook.name, holders)?;
        }
    }
    Ok(hooks)
}

/// Where `Component.property` is set. A mod is not told of a line in another's file, which was sound there.
fn source_of<'a>(host: &Host, actor: &'a ActorDef, path: &str) -> Option<&'a Source> {
    let (component, property) = path.split_once('.')?;
    let source = actor.component(component)?.get(property)?.source.as_ref()?;
    let setter = host.catalog.library.owner_of(&source.file)?;
    (setter.id == actor.owner || setter.dependencies.contains(&actor.owner)).then_some(source)
}
