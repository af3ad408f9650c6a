//! The names that are in each set.

use brushfire_content::{ActorDef, MediaType, Mod, sets};
use rustc_hash::FxHashSet;

use crate::facts::{ModelScope, Role, Usage};
use crate::models::models_of;
use crate::project::Project;
use crate::realms::Realm;

/// What an actor's definition is good for.
pub(crate) struct Purpose {
    pub is_effect: bool,
    pub has_logic: bool,
    pub has_beam: bool,
    pub has_particles: bool,
}

impl Project {
    /// The names that mods declare for a set, or add to it as they go.
    pub(crate) fn defined_names<'a>(&'a self, set: &'a str) -> impl Iterator<Item = &'a str> {
        let defined = self.references().filter(move |it| it.role == Role::Defines && it.symbol.set() == Some(set));
        self.declared_names(set).chain(defined.map(|it| &*it.name))
    }

    pub(crate) fn declared_names<'a>(&'a self, set: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let (environment, declarations) = (&self.environment, &self.environment.declarations);
        let mut names =
            Vec::from_iter(declarations.names.named(set).flat_map(|it| &it.members).map(|(name, _)| &**name));
        match set {
            sets::EVENT => names.extend(declarations.events.iter().map(|it| &*it.name)),
            sets::HOOK => {
                names.extend(declarations.messages.iter().map(|it| &*it.name));
                names.extend(
                    environment
                        .hooks
                        .values()
                        .flatten()
                        .map(|hook| &**hook)
                        .chain(Realm::logic().record("Hooks").names()),
                );
            }
            sets::ACTION => {
                names.extend(environment.library.mods.iter().flat_map(|it| &it.actions).map(|it| &*it.name))
            }
            sets::COMPONENT => names.extend(environment.definitions.schemas().iter().map(|it| &*it.name)),
            _ => {}
        }
        names.into_iter()
    }

    /// The other sets whose names serve in this one.
    pub(crate) fn also(&self, set: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.environment.declarations.names.named(set).filter_map(|it| it.also.as_deref())
    }

    /// The paths of the models that a tag, clip or skin may be of.
    pub(crate) fn models_in(&self, scope: &ModelScope) -> Vec<&str> {
        let definitions = &self.environment.definitions;
        let actors: Vec<_> = match scope {
            ModelScope::Actor(id) => definitions.actor(id).into_iter().collect(),
            ModelScope::Behaviour(name) => definitions.all_actors().filter(|it| it.component(name).is_some()).collect(),
            ModelScope::Any => definitions.all_actors().collect(),
        };
        let mut seen = FxHashSet::default();
        let paths =
            Vec::from_iter(actors.into_iter().flat_map(|actor| models_of(actor)).filter(|path| seen.insert(*path)));
        // Its script must be giving it a model, or the behaviour to an actor, as it runs.
        if paths.is_empty() && matches!(scope, ModelScope::Behaviour(_)) {
            self.models_in(&ModelScope::Any)
        } else {
            paths
        }
    }

    pub(crate) fn purpose(&self, actor: &ActorDef) -> Purpose {
        let companions =
            actor.component("EffectComponent").and_then(|it| it.get("With")).map(|it| it.value.to_string());
        let companions =
            companions.iter().flat_map(|ids| ids.split(", ")).filter_map(|id| self.environment.definitions.actor(id));
        let shown = Vec::from_iter(companions.map(|it| &**it).chain([actor]));
        let has = |name| shown.iter().any(|it| it.component(name).is_some());
        let is_logic = |name: &str| matches!(name, "PhysicsComponent" | "MotionComponent" | "RulesComponent");
        Purpose {
            is_effect: actor.component("EffectComponent").is_some(),
            has_logic: actor.components.iter().any(|it| it.schema.owner.is_some() || is_logic(&it.schema.name)),
            has_beam: has("BeamRenderComponent"),
            has_particles: has("ParticleEffectRenderComponent"),
        }
    }

    /// Why an actor will not do as a name of one of the sets of definitions.
    pub(crate) fn unfitness(&self, actor: &ActorDef, set: &str, with: &[String]) -> Option<String> {
        let (id, purpose) = (&actor.id, self.purpose(actor));
        let has_hook = |name: &str| {
            let hooks =
                actor.components.iter().filter_map(|it| self.environment.hooks.get(&it.schema.qualified_name()));
            hooks.flatten().any(|hook| **hook == *name)
        };
        let is_lacking = !with.is_empty() && !with.iter().any(|name| actor.component(name).is_some() || has_hook(name));
        let is_spawned = set == sets::SPAWNABLE;
        Some(match set {
            _ if (is_spawned || is_lacking) && purpose.is_effect && !purpose.has_logic => {
                format!(
                    "`{id}` is an effect, which is shown and never spawned; name an actor with a `{}`",
                    with.first().map_or("PhysicsComponent", |it| it)
                )
            }
            _ if is_lacking => format!("`{id}` will not do here, since it has no `{}`", with[0]),
            _ if is_spawned && actor.is_abstract => {
                format!("`{id}` is abstract: it is there to be extended, not spawned")
            }
            sets::EFFECT | sets::BEAM if purpose.has_logic && !purpose.is_effect => {
                format!(
                    "`{id}` is not an effect, so only its looks would show, for a moment; name one with an `EffectComponent`"
                )
            }
            sets::EFFECT if purpose.has_beam => {
                format!("`{id}` is a beam, and has no end here; a beam is shown with a `to`")
            }
            sets::BEAM if !purpose.has_beam && !purpose.has_particles => {
                format!("`{id}` draws nothing along a line; name an effect with a `BeamRenderComponent`")
            }
            _ => return None,
        })
    }

    /// All that `user` could write for a name of this set, sorted.
    pub fn candidates(&self, set: &str, usage: &Usage, user: &Mod) -> Vec<String> {
        let (library, definitions) = (self.library(), &self.environment.definitions);
        let media = |kind: MediaType| {
            kind.extensions().iter().flat_map(|it| library.files.list("", it)).filter(|it| !it.starts_with("art/"))
        };
        let is_seen = |owner: &String| *owner == user.id || user.dependencies.contains(owner);
        let mut names: Vec<String> = match set {
            sets::DEFINITION | sets::SPAWNABLE | sets::EFFECT | sets::BEAM => {
                let fits = |it: &&std::sync::Arc<ActorDef>| {
                    is_seen(&it.owner) && self.unfitness(it, set, &usage.with).is_none()
                };
                definitions.actors().filter(fits).map(|it| it.id.to_string()).collect()
            }
            sets::TAG | sets::CLIP | sets::SKIN => {
                let models = self.models_in(&usage.models).into_iter();
                models.filter_map(|path| self.models.names(&library.files, path, set)).flatten().collect()
            }
            sets::SOUND => media(MediaType::Sound).collect(),
            sets::IMAGE => media(MediaType::Image).collect(),
            sets::MODEL => media(MediaType::Model).collect(),
            sets::MAP => definitions.map_names(&library.files),
            sets::MODULE => {
                let scripts = library
                    .mods
                    .iter()
                    .filter(|it| is_seen(&it.id))
                    .flat_map(|it| it.scripts.iter().map(move |script| (it, script)));
                scripts.map(|(owner, script)| format!("@{}/{}", owner.id, script.module_path())).collect()
            }
            _ => self.defined_names(set).map(str::to_owned).collect(),
        };
        names.sort();
        names.dedup();
        names
    }
}
