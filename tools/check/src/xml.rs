//! The names in the values that XML and the keys of maps give to properties.

use std::sync::Arc;

use brushfire_content::{ActorDef, ComponentSchema, Kind, MapSource, Property, Source, Value, sets};
use brushfire_sim::entity_keys::{Assignment, assignments};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::environment::Environment;
use crate::facts::{Facts, Flow, ModelScope, Reference, Role, Symbol, Usage, placeholders};

type Meanings = Vec<(Symbol, Role)>;

/// What a component's text properties are names of, by their paths.
type Plan = FxHashMap<String, Meanings>;

/// By the components' qualified names.
pub(crate) type Plans = FxHashMap<String, Plan>;

/// Adds to the facts of each mod, whose scripts have been read.
pub(crate) fn read(environment: &Environment, maps: &[MapSource], facts: &mut [Facts]) -> Plans {
    let mut flows = FxHashMap::<_, Vec<_>>::default();
    facts
        .iter()
        .flat_map(|it| &it.flows)
        .for_each(|flow| flows.entry((&*flow.component, &*flow.property)).or_default().push(flow));
    let mut plans = FxHashMap::<*const _, Plan>::default();
    for schema in environment.definitions.schemas() {
        let (component, plan) = (schema.qualified_name(), plans.entry(Arc::as_ptr(schema)).or_default());
        for (path, property) in schema.paths() {
            let meanings = meanings(schema, property, flows.get(&(&*component, &*path)).map_or(&[], |it| it));
            plan.extend((!meanings.is_empty()).then_some((path, meanings)));
        }
    }
    let mut reader = Reader { environment, facts, owners: FxHashMap::default() };
    for schema in environment.definitions.schemas() {
        let Some(source) = &schema.source else { continue };
        for (path, property) in schema.paths() {
            reader.value(&plans[&Arc::as_ptr(schema)], &path, &property.default, source, None);
        }
    }
    let mut seen = FxHashSet::default();
    for actor in environment.definitions.all_actors() {
        for component in &actor.components {
            let plan = &plans[&Arc::as_ptr(&component.schema)];
            for (property, setting) in component.schema.properties.iter().zip(&component.values) {
                // An actor that inherits a clip, or leaves it at its default, may have another model.
                let is_about_model =
                    plan.get(&property.name).is_some_and(|it| it.iter().any(|(symbol, _)| is_own_model(symbol)));
                let source =
                    setting.source.as_ref().or(Some(&actor.source).filter(|_| is_about_model && !actor.is_abstract));
                let Some(source) = source.filter(|_| holds_text(&property.kind)) else { continue };
                if seen.insert(source) || is_about_model {
                    reader.value(plan, &property.name, &setting.value, source, Some(actor));
                }
            }
        }
        let classes = actor.classnames.iter().map(|class| (Symbol::name_of(sets::MAP_CLASS), class));
        for (symbol, name) in classes.chain(actor.tag.iter().map(|tag| (Symbol::name_of(sets::ACTOR_TYPE), tag))) {
            reader.add(Reference { symbol, name: name.clone(), role: Role::Defines, at: actor.source.clone() });
        }
    }
    maps.iter().for_each(|map| reader.map(&plans, map));
    let schemas = environment.definitions.schemas().iter();
    schemas.filter_map(|schema| Some((schema.qualified_name(), plans.remove(&Arc::as_ptr(schema))?))).collect()
}

fn holds_text(kind: &Kind) -> bool {
    matches!(kind, Kind::Text | Kind::Actor | Kind::Asset(_) | Kind::Choice(_) | Kind::List(_) | Kind::Records(_))
}

fn is_own_model(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Name { usage: Usage { models: ModelScope::Behaviour(_), .. }, .. })
}

/// What a property is declared to be, or else what the scripts use it as.
fn meanings(schema: &ComponentSchema, property: &Property, flows: &[&Flow]) -> Meanings {
    let naming = &property.naming;
    // The engine's own are about the actor's own model, and so are those that a script uses on `self.actor`.
    let is_used_on_own = flows.iter().any(|it| is_own_model(&it.symbol) && it.symbol.set() == naming.names.as_deref());
    let models = if schema.owner.is_none() || is_used_on_own {
        ModelScope::Behaviour(schema.name.clone())
    } else {
        ModelScope::Any
    };
    let usage = Usage { with: naming.with.clone(), models, ..Usage::default() };
    let definition = (!naming.with.is_empty()).then(|| sets::DEFINITION.to_owned());
    let sets = [(naming.names.clone().or(definition), Role::Uses), (naming.defines.clone(), Role::Defines)];
    let mut meanings = Meanings::new();
    meanings.extend(
        sets.into_iter().filter_map(|(set, role)| Some((Symbol::Name { set: set?, usage: usage.clone() }, role))),
    );
    meanings
        .extend(naming.placeholders.first().map(|_| (Symbol::Placeholder(naming.placeholders.clone()), Role::Uses)));
    if !meanings.is_empty() {
        return meanings;
    }
    let has = |set| flows.iter().any(|flow| flow.symbol.set() == Some(set));
    // One that is used in two ways may be fit for either. The loader has checked a property that is an asset.
    let is_ambiguous = [sets::BEAM, sets::EFFECT, sets::SPAWNABLE].into_iter().filter(|set| has(set)).count() > 1;
    for Flow { symbol, role, .. } in flows.iter().filter(|_| !is_ambiguous && !matches!(property.kind, Kind::Asset(_)))
    {
        let Symbol::Name { set, usage } = symbol else { continue };
        let symbol = Symbol::Name { set: set.clone(), usage: Usage { is_fatal: false, ..usage.clone() } };
        if meanings.iter().all(|(known, known_role)| (known.set(), known_role) != (symbol.set(), role)) {
            meanings.push((symbol, *role));
        }
    }
    meanings
}

struct Reader<'a> {
    environment: &'a Environment,
    facts: &'a mut [Facts],
    /// Of each file, as a place in the load order.
    owners: FxHashMap<Arc<str>, Option<usize>>,
}

impl Reader<'_> {
    fn facts_of(&mut self, file: &Arc<str>) -> Option<&mut Facts> {
        let mods = &self.environment.library.mods;
        let owner = self.owners.entry(file.clone()).or_insert_with(|| mods.iter().rposition(|each| each.owns(file)));
        self.facts.get_mut((*owner)?)
    }

    fn add(&mut self, reference: Reference) {
        self.facts_of(&reference.at.file.clone())
            .into_iter()
            .zip([reference])
            .for_each(|(facts, it)| facts.references.push(it));
    }

    fn map(&mut self, plans: &FxHashMap<*const ComponentSchema, Plan>, map: &MapSource) {
        let (file, environment) = (Arc::<str>::from(&*map.file), self.environment);
        for (index, entity) in map.entities.iter().enumerate() {
            for Assignment { key, schema, property, value } in assignments(&environment.definitions, entity) {
                let line = map.key_lines.get(index).map_or(0, |lines| lines[key]);
                let at = Source { file: file.clone(), line, column: 0 };
                self.value(&plans[&std::ptr::from_ref(schema)], &property.name, &value, &at, None);
            }
        }
    }

    fn value(&mut self, plan: &Plan, path: &str, value: &Value, at: &Source, actor: Option<&ActorDef>) {
        match value {
            Value::List(items) => items.iter().for_each(|item| self.value(plan, path, item, at, actor)),
            Value::Record(fields) => {
                fields.iter().for_each(|(name, it)| self.value(plan, &format!("{path}.{name}"), it, at, actor))
            }
            Value::Text(text) if !text.is_empty() => match plan.get(path) {
                Some(meanings) => meanings.iter().for_each(|(symbol, role)| self.text(symbol, *role, text, at, actor)),
                None => {
                    self.facts_of(&at.file).into_iter().for_each(|it| _ = it.untyped.words.insert(text.to_string()))
                }
            },
            _ => {}
        }
    }

    fn text(&mut self, symbol: &Symbol, role: Role, text: &str, at: &Source, actor: Option<&ActorDef>) {
        let mut symbol = symbol.clone();
        if let (true, Symbol::Name { usage, .. }) = (is_own_model(&symbol), &mut symbol) {
            let Some(actor) = actor else { return };
            usage.models = ModelScope::Actor(actor.id.clone());
        }
        let names = match &symbol {
            Symbol::Placeholder(_) => placeholders(text).collect(),
            Symbol::Name { set, .. } if set == sets::MAP_CLASS => text.split_whitespace().collect(),
            _ => vec![text],
        };
        names
            .into_iter()
            .for_each(|name| self.add(Reference { symbol: symbol.clone(), name: name.into(), role, at: at.clone() }));
    }
}
