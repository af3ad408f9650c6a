//! Follows an actor's definition when an edit moves its file, or renames or moves its instance.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use brushfire_content::{ActorDef, Definitions, Diagnostic, Severity, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::SpawnArgs;
use crate::host::Host;
use crate::natives::{Native, Role, Transform};
use crate::systems::placement;
use crate::{Data, MatchSettings, Snapshot};

type Defined<'a> = Vec<&'a Arc<ActorDef>>;

/// New ids by old ones.
pub(super) struct Renames(BTreeMap<Arc<str>, Arc<str>>);

impl Renames {
    /// Pairs a definition that went with one that came in the same mod, where nothing else could be meant.
    pub fn between(old: &Definitions, new: &Definitions) -> Self {
        let (mut gone, mut come) = (only_in(old, new), only_in(new, old));
        let mut renames = Self(BTreeMap::new());
        renames.pair(&mut gone, &mut come, |it| (it.is_instance(), it.fingerprint()));
        renames.pair_moved(&gone, &come);
        // An instance with other values is another instance. A file may have been edited as it was moved.
        gone.retain(|it| !it.is_instance());
        come.retain(|it| !it.is_instance());
        let components = |it: &ActorDef| it.components.iter().map(|it| it.schema.qualified_name()).collect::<Vec<_>>();
        renames.pair(&mut gone, &mut come, |it| it.id.rsplit(['/', ':']).next().map(str::to_owned));
        renames.pair(&mut gone, &mut come, components);
        renames
    }

    fn pair<K: Hash + Eq>(&mut self, gone: &mut Defined, come: &mut Defined, likeness: impl Fn(&ActorDef) -> K) {
        let mut alike = FxHashMap::<_, [Defined; 2]>::default();
        for (side, definitions) in [&*gone, &*come].into_iter().enumerate() {
            definitions.iter().for_each(|it| alike.entry((&it.owner, likeness(it))).or_default()[side].push(it));
        }
        for [old, new] in alike.into_values() {
            if let ([old], [new]) = (&old[..], &new[..]) {
                self.0.insert(old.id.clone(), new.id.clone());
            }
        }
        let taken: FxHashSet<_> = self.0.values().collect();
        gone.retain(|it| !self.0.contains_key(&it.id));
        come.retain(|it| !taken.contains(&it.id));
    }

    /// An instance with no name has its place in its id. Several alike that move in one save keep their order.
    fn pair_moved(&mut self, gone: &Defined, come: &Defined) {
        let mut alike = FxHashMap::<_, [Defined; 2]>::default();
        for (side, definitions) in [gone, come].into_iter().enumerate() {
            for it in definitions.iter().filter(|it| it.is_instance() && it.id.contains('@')) {
                let likeness = (&it.source.file, it.ancestors.first(), it.fingerprint_without(Transform::NAME));
                alike.entry(likeness).or_default()[side].push(it);
            }
        }
        for [old, new] in alike.into_values().filter(|[old, new]| old.len() == new.len()) {
            self.0.extend(old.iter().zip(new).map(|(old, new)| (old.id.clone(), new.id.clone())));
        }
    }

    pub fn applied_to<'a>(&self, spawn_args: &'a SpawnArgs) -> Cow<'a, SpawnArgs> {
        match spawn_args.definition.as_ref().and_then(|id| self.0.get(id)) {
            Some(id) => Cow::Owned(SpawnArgs { definition: Some(id.clone()), ..spawn_args.clone() }),
            None => Cow::Borrowed(spawn_args),
        }
    }

    /// Rules go by an id, or by the last part of one.
    pub fn apply_to_settings(&self, settings: &mut MatchSettings, old: &Host) {
        let mode = settings.mode.iter_mut().map(|name| (Role::Mode, name));
        for (role, name) in mode.chain(settings.mutators.iter_mut().map(|name| (Role::Mutator, name))) {
            if let Some(id) = placement::find_rules(old, role, name).ok().and_then(|id| self.0.get(&id)) {
                *name = id.to_string();
            }
        }
    }

    /// Scripts keep ids as text, as the keys of an ammo count or the names of modifiers, so those follow too.
    pub fn apply(&self, snapshot: &mut Snapshot) {
        if self.0.is_empty() {
            return;
        }
        let placed = std::mem::take(&mut snapshot.header.placed).into_iter();
        snapshot.header.placed = placed.map(|key| self.placement(&key).unwrap_or(key)).collect();
        for record in snapshot.records.iter_mut().chain(&mut snapshot.dormant) {
            let (actor, states) = (&mut record.actor, &mut record.states);
            let spawn_args = &mut actor.spawn_args;
            spawn_args.definition.iter_mut().for_each(|id| self.rename(id));
            spawn_args.placement = spawn_args.placement.take().map(|key| self.placement(&key).unwrap_or(key));
            for value in spawn_args.overrides.values_mut().flatten().flat_map(|values| values.values_mut()) {
                if let Value::Text(text) = value {
                    self.rename(text);
                }
            }
            for factors in actor.modifiers.values_mut() {
                let renamed = |(name, factor): (Arc<str>, f64)| (self.0.get(&name).cloned().unwrap_or(name), factor);
                *factors = std::mem::take(factors).into_iter().map(renamed).collect();
            }
            let timers = actor.behaviours.iter_mut().flat_map(|behaviour| &mut behaviour.timers);
            states.iter_mut().chain(timers.map(|timer| &mut timer.data.data)).for_each(|data| self.rename_in(data));
        }
    }

    fn rename(&self, text: &mut Arc<str>) {
        if let Some(id) = self.0.get(text) {
            *text = id.clone();
        }
    }

    fn rename_in(&self, data: &mut Data) {
        match data {
            Data::Text(text) => self.rename(text),
            Data::SharedText(text) => self.rename_in(text),
            Data::Table(fields) => {
                fields.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|it| self.rename_in(it))
            }
            _ => {}
        }
    }

    /// The key of a placement ends with the id of what it places.
    fn placement(&self, key: &str) -> Option<Arc<str>> {
        let mut splits = key.match_indices(' ').map(|(space, _)| key.split_at(space + 1));
        splits.find_map(|(start, id)| Some(format!("{start}{}", self.0.get(id)?).into()))
    }

    /// One for each renamed file that has actors in the world.
    pub fn warnings(&self, new: &Definitions, snapshot: &Snapshot) -> impl Iterator<Item = Diagnostic> {
        let used: FxHashSet<_> =
            snapshot.records.iter().filter_map(|it| it.actor.spawn_args.definition.as_ref()).collect();
        self.0.iter().filter(move |(_, id)| used.contains(id)).filter_map(|(old, id)| {
            let source = &new.actor(id).filter(|it| !it.is_instance())?.source;
            let message = format!("`{old}` is gone, so its actors carry on as `{id}`");
            Some(Diagnostic::new(Severity::Warning, source, message))
        })
    }
}

fn only_in<'a>(these: &'a Definitions, those: &Definitions) -> Defined<'a> {
    these.all_actors().filter(|it| !it.is_abstract && those.actor(&it.id).is_none()).collect()
}
