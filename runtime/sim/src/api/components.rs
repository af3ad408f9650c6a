//! The methods of an actor that read and change its components.

use std::collections::BTreeMap;

use brushfire_content::{ComponentSchema, Value as Setting};
use brushfire_luau::{Name, charge, refuse};
use mlua::{IntoLua, Result, Table, Value};

use super::props::setting;
use super::{Functions, readable};
use crate::catalog::Overrides;
use crate::component::property_index;
use crate::host::Host;
use crate::systems::spawning;
use crate::{ActorId, Archetype};

/// Changing a component rebuilds the actor's archetype.
const REBUILD_STEPS: usize = 100;

pub(super) fn add_methods(methods: &Functions) -> Result<()> {
    methods.add("has", |host, (id, name): (ActorId, Name)| Ok(held(host, id, &name)?.is_some()))?;
    methods.add("props", |host, (id, name): (ActorId, Name)| {
        let archetype = readable(&host.world.borrow(), id)?.archetype.clone();
        archetype.component(host.catalog.components(&name).or_else(refuse)?).map(|it| host.props(it)).transpose()
    })?;
    methods.add("state", |host, (id, name): (ActorId, Name)| {
        let Some(component) = held(host, id, &name)? else { return Ok(Value::Nil) };
        host.start_behaviour(id, component);
        let world = host.world.borrow();
        let live = readable(&world, id)?;
        if live.binding(component).is_none() {
            return Ok(Value::Nil);
        } else if world.is_read_only(id) {
            return host.copy_state(id, component).into_lua(host.lua());
        }
        world.touch(id);
        host.state(id, component).map(Value::Table)
    })?;
    methods.add("set", |host, (id, path, value): (ActorId, Name, Value)| {
        charge(REBUILD_STEPS);
        let (schema, property) = split_path(host, id, &path)?;
        let value = (!value.is_nil()).then(|| property_value(host, schema, property, &value)).transpose()?;
        let inherited = is_inherited(host, id, schema);
        spawning::rebuild_archetype(host, id, |spawn_args| {
            let values = spawn_args.overrides.entry(schema.qualified_name()).or_default().get_or_insert_default();
            match &value {
                Some(value) => values.insert(property.into(), value.clone()),
                None => values.remove(property),
            };
            if values.is_empty() && inherited {
                spawn_args.overrides.remove(&schema.qualified_name());
            }
        })
    })?;
    methods.add("add", |host, (id, name, values): (ActorId, Name, Option<Table>)| {
        charge(REBUILD_STEPS);
        let archetype = readable(&host.world.borrow(), id)?.archetype.clone();
        let schema = schema_for(host, &archetype, &name)?;
        let values = property_values(host, schema, values)?;
        spawning::rebuild_archetype(host, id, |spawn_args| {
            let overridden = spawn_args.overrides.entry(schema.qualified_name()).or_default().get_or_insert_default();
            overridden.extend(values.clone());
        })
    })?;
    methods.add("drop", |host, (id, name): (ActorId, Name)| {
        charge(REBUILD_STEPS);
        let Some(component) = held(host, id, &name)? else { return Ok(()) };
        let schema = &host.catalog.schemas[component];
        let inherited = is_inherited(host, id, schema);
        spawning::rebuild_archetype(host, id, |spawn_args| {
            spawn_args.overrides.remove(&schema.qualified_name());
            spawn_args.overrides.extend(inherited.then(|| (schema.qualified_name(), None)));
        })
    })
}

/// The actor's component of this name.
fn held(host: &Host, id: ActorId, name: &str) -> Result<Option<usize>> {
    let candidates = host.catalog.components(name).or_else(refuse)?;
    Ok(readable(&host.world.borrow(), id)?.archetype.component(candidates).map(|component| component.index))
}

fn is_inherited(host: &Host, id: ActorId, schema: &ComponentSchema) -> bool {
    let definition = host.world.borrow().lingering(id).and_then(|live| live.archetype.definition.clone());
    definition.is_some_and(|it| it.components.iter().any(|component| std::ptr::eq(&*component.schema, schema)))
}

/// Splits "Component.Property", where the component may be "mod.Component" and the property "Group.property".
fn split_path<'a>(host: &'a Host, id: ActorId, path: &'a str) -> Result<(&'a ComponentSchema, &'a str)> {
    let dots = path.match_indices('.').take(2).map(|(at, _)| (&path[..at], &path[at + 1..]));
    let is_component = |(name, _): &(&str, &str)| host.catalog.components(name).is_ok_and(|found| !found.is_empty());
    let Some((name, property)) = dots.clone().find(is_component).or(dots.clone().next()) else {
        return refuse(format!("expected \"Component.Property\", got \"{path}\""));
    };
    let Some(component) = held(host, id, name)? else {
        return refuse(format!("{} has no {name}; `add` gives it one", readable(&host.world.borrow(), id)?.describe()));
    };
    let schema = &host.catalog.schemas[component];
    Ok((schema, &schema.properties[property_index(schema, property).or_else(refuse)?].name))
}

/// The component that the archetype has under this name, or else the one that the running mod means by it.
fn schema_for<'a>(host: &'a Host, archetype: &Archetype, name: &str) -> Result<&'a ComponentSchema> {
    let candidates = host.catalog.components(name).or_else(refuse)?;
    match (archetype.component(candidates), candidates) {
        (Some(component), _) => Ok(&host.catalog.schemas[component.index]),
        (None, [only]) => Ok(&host.catalog.schemas[*only]),
        _ => host.catalog.definitions.find_schema(name, host.running_mod()).map(|it| &**it).or_else(refuse),
    }
}

fn property_value(host: &Host, schema: &ComponentSchema, property: &str, value: &Value) -> Result<Setting> {
    let kind = &schema.properties[property_index(schema, property).or_else(refuse)?].kind;
    setting(kind, value, Some(host)).or_else(|problem| refuse(format!("{}.{property}: {problem}", schema.name)))
}

/// Reads `{ speed = 3, Group = { size = 1 } }` into dotted names.
fn property_values(host: &Host, schema: &ComponentSchema, table: Option<Table>) -> Result<BTreeMap<String, Setting>> {
    let mut values = BTreeMap::new();
    let mut groups = Vec::from_iter(table.map(|table| (String::new(), table)));
    while let Some((prefix, table)) = groups.pop() {
        for pair in table.pairs::<Name, Value>() {
            let (name, value) = pair?;
            let (name, group) = (format!("{prefix}{}", &*name), format!("{prefix}{}.", &*name));
            match value {
                Value::Table(inner) if schema.properties.iter().any(|it| it.name.starts_with(&group)) => {
                    groups.push((group, inner))
                }
                value => {
                    let name = &schema.properties[property_index(schema, &name).or_else(refuse)?].name;
                    values.insert(name.clone(), property_value(host, schema, name, &value)?);
                }
            }
        }
    }
    Ok(values)
}

/// Reads the `props` of a spawn: `{ Component = { property = value } }`.
pub(super) fn overrides(host: &Host, archetype: &Archetype, table: Option<Table>) -> Result<Overrides> {
    let mut overrides = Overrides::new();
    for pair in table.iter().flat_map(|table| table.pairs::<Name, Table>()) {
        let (name, values) = pair?;
        let schema = schema_for(host, archetype, &name)?;
        overrides.insert(schema.qualified_name(), Some(property_values(host, schema, Some(values))?));
    }
    Ok(overrides)
}
