//! What the mods define: components, actors, worlds and actions.

mod archetype;
pub mod commands;
pub(crate) mod declarations;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{ActorDef, ComponentDef, ComponentSchema, Declarations, Definitions, Library, Mod};
use brushfire_formats::glb::Skeleton;
use brushfire_formats::model::Model;
use brushfire_luau::unknown;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::archetype::{Anchor, Archetype, Overrides, SpawnArgs};
use self::commands::{ConsoleCommand, split_word};
use crate::natives::{Movement, Native, Role, Rules};

/// The components that a name may mean: two mods can each define one.
type Candidates = SmallVec<[usize; 2]>;

/// A model's path, and those of the files that it takes more clips from.
type ModelKey = (Arc<str>, Vec<Arc<str>>);

pub struct Catalog {
    pub library: Arc<Library>,
    pub definitions: Arc<Definitions>,
    pub declarations: Arc<Declarations>,
    /// The native components, then the logic's behaviours in load order, then the view's.
    pub schemas: Vec<Arc<ComponentSchema>>,
    /// For each schema, the place of its mod in the load order. A native one counts as the first mod's.
    pub(crate) owners: Vec<usize>,
    /// The names of the actions, in the order of their bits.
    pub actions: Vec<String>,
    pub commands: Vec<ConsoleCommand>,
    by_name: FxHashMap<String, Candidates>,
    archetypes: RefCell<FxHashMap<Arc<str>, Rc<Archetype>>>,
    /// The answers of [`Self::definitions_with`].
    holders: RefCell<FxHashMap<Candidates, Rc<[Arc<str>]>>>,
    /// Of the models that hit regions follow.
    skeletons: RefCell<FxHashMap<ModelKey, Option<Rc<Skeleton>>>>,
    /// The answers of [`Self::names_undeclared`], by mod and actor.
    undeclared_uses: RefCell<FxHashMap<(String, Arc<str>), bool>>,
}

impl Catalog {
    pub(crate) fn new(
        library: Arc<Library>,
        definitions: Definitions,
        declarations: Declarations,
        schemas: Vec<Arc<ComponentSchema>>,
        commands: Vec<ConsoleCommand>,
    ) -> Self {
        let mut by_name = FxHashMap::<String, Candidates>::default();
        for (index, schema) in schemas.iter().enumerate() {
            by_name.entry(schema.name.clone()).or_default().push(index);
            if schema.owner.is_some() {
                by_name.entry(schema.qualified_name()).or_default().push(index);
            }
        }
        let actions = action_names(&library.mods);
        let owner =
            |it: &Arc<ComponentSchema>| library.mods.iter().position(|each| it.owner.as_ref() == Some(&each.id));
        Self {
            owners: schemas.iter().map(|schema| owner(schema).unwrap_or(0)).collect(),
            library,
            definitions: Arc::new(definitions),
            declarations: Arc::new(declarations),
            schemas,
            actions,
            commands,
            by_name,
            archetypes: RefCell::default(),
            holders: RefCell::default(),
            skeletons: RefCell::default(),
            undeclared_uses: RefCell::default(),
        }
    }

    /// The definition with this full id, ready to use.
    pub fn archetype(&self, id: &str) -> Option<Rc<Archetype>> {
        if let Some(archetype) = self.archetypes.borrow().get(id) {
            return Some(archetype.clone());
        }
        let definition = self.definitions.actor(id)?;
        let archetype = Rc::new(Archetype::of(self, definition));
        self.archetypes.borrow_mut().insert(definition.id.clone(), archetype.clone());
        Some(archetype)
    }

    /// The actor that a script of `from_mod` names. A shared behaviour spawns whatever another mod's XML hands it, so a
    /// full id needs a declared dependency only if the mod's own scripts spell it out.
    pub fn find(&self, name: &str, from_mod: Option<&str>) -> Result<&Arc<ActorDef>, String> {
        match self.definitions.actor(name) {
            Some(found) if !from_mod.is_some_and(|user| self.names_undeclared(user, found)) => Ok(found),
            _ => self.definitions.find_actor(name, from_mod),
        }
    }

    /// The ids of the definitions that have one of these components and are not abstract, in load order.
    pub(crate) fn definitions_with(&self, components: &[usize]) -> Rc<[Arc<str>]> {
        let has = |it: &Arc<ComponentDef>| components.iter().any(|at| Arc::ptr_eq(&self.schemas[*at], &it.schema));
        let all = self.definitions.actors().filter(|it| !it.is_abstract && it.components.iter().any(has));
        self.holders
            .borrow_mut()
            .entry(components.into())
            .or_insert_with(|| all.map(|it| it.id.clone()).collect())
            .clone()
    }

    /// None unless it is a glTF model that loads. The view and `check` say what is wrong with one.
    fn skeleton(&self, path: &Arc<str>, clip_files: &[Arc<str>]) -> Option<Rc<Skeleton>> {
        let (files, lenders) = (&self.library.files, Vec::from_iter(clip_files.iter().map(|it| &**it)));
        let load = || match files.model_with_clips(&files.asset(path)?, &lenders, &|_| {}).ok()? {
            Model::Glb(glb) => Some(Rc::new(glb.skeleton)),
            Model::Md3(_) => None,
        };
        self.skeletons.borrow_mut().entry((path.clone(), clip_files.to_vec())).or_insert_with(load).clone()
    }

    /// The id of the mod at this place in the load order.
    pub(crate) fn mod_id(&self, owner: usize) -> &str {
        &self.library.mods[owner].id
    }

    /// As [`Self::find`], unless the actor is abstract.
    pub(crate) fn spawnable(&self, name: &str, from_mod: Option<&str>) -> Result<Rc<Archetype>, String> {
        let definition = self.find(name, from_mod)?;
        let archetype = self.archetype(&definition.id).filter(|_| !definition.is_abstract);
        archetype.ok_or_else(|| format!("{} is abstract: it is there to be extended, not spawned", definition.id))
    }

    /// Whether a mod's scripts name an actor of a mod that it has not declared.
    fn names_undeclared(&self, user: &str, actor: &ActorDef) -> bool {
        let is_stranger = |it: &&Mod| it.id != actor.owner && !it.dependencies.contains(&actor.owner);
        let Some(user) = self.library.get(user).filter(is_stranger) else { return false };
        *self.undeclared_uses.borrow_mut().entry((user.id.clone(), actor.id.clone())).or_insert_with(|| {
            let literals = ['"', '\''].map(|quote| format!("{quote}{}{quote}", actor.id));
            user.scripts.iter().any(|script| literals.iter().any(|literal| script.text.contains(literal)))
        })
    }

    /// Indices into `schemas`. A name from a mod that is not loaded has none; any other unknown name is a mistake.
    pub fn components(&self, name: &str) -> Result<&[usize], String> {
        if let Some(found) = self.by_name.get(name) {
            return Ok(found);
        }
        if name.split_once('.').is_some_and(|(owner, _)| !self.library.mods.iter().any(|it| it.id == owner)) {
            return Ok(&[]);
        }
        Err(unknown("component", name, self.schemas.iter().map(|schema| schema.name.as_str())))
    }

    /// The index of the component with this qualified name.
    pub fn component(&self, qualified: &str) -> Option<usize> {
        let native_or_qualified = |index: &&usize| self.schemas[**index].owner.is_some() == qualified.contains('.');
        self.by_name.get(qualified)?.iter().find(native_or_qualified).copied()
    }

    pub fn action(&self, name: &str) -> Result<usize, String> {
        let names = || self.actions.iter().map(String::as_str);
        names().position(|action| action == name).ok_or_else(|| unknown("action", name, names()))
    }

    /// The place of the command that a line of the console starts with. One that assigns to that name is Lua.
    pub fn command(&self, line: &str) -> Option<usize> {
        let (word, rest) = split_word(line);
        self.commands.iter().position(|command| command.name == word).filter(|_| !rest.starts_with('='))
    }

    /// The modes or the mutators, in load order.
    pub fn rules(&self, role: Role) -> Vec<(Arc<str>, Rules)> {
        let has_rules = |it: &&Arc<ActorDef>| it.components.iter().any(|it| it.schema.name == Rules::NAME);
        let definitions = self.definitions.actors().filter(|it| !it.is_abstract).filter(has_rules);
        let all = definitions.filter_map(|it| Some((it.id.clone(), self.archetype(&it.id)?.rules()?)));
        all.filter(|(_, rules)| rules.role == role).collect()
    }

    /// How each definition that is a `Controller` moves, in load order.
    pub(crate) fn walking_definitions(&self) -> Vec<brushfire_physics::movement::Tuning> {
        let ids = self.definitions_with(self.component(crate::natives::Physics::NAME).as_slice());
        ids.iter().filter_map(|id| Some(self.archetype(id)?.walking.as_ref()?.tuning)).collect()
    }

    /// Of a `Controller` that has no `MovementComponent`.
    pub(crate) fn default_movement(&self) -> Movement {
        let properties = self.component(Movement::NAME).into_iter().flat_map(|index| &self.schemas[index].properties);
        Movement::read(&properties.map(|property| property.default.clone()).collect::<Vec<_>>())
    }

    /// The names of all worlds and maps, sorted.
    pub fn maps(&self) -> Vec<String> {
        self.definitions.map_names(&self.library.files)
    }

    /// Refuses whatever is not among [`Self::maps`], such as a path.
    pub fn require_map(&self, name: &str) -> Result<(), String> {
        // To list the maps is to look through every file.
        if self.definitions.worlds().any(|world| brushfire_content::same_name(&world.name, name)) {
            return Ok(());
        }
        let maps = self.maps();
        match maps.iter().any(|map| brushfire_content::same_name(map, name)) {
            true => Ok(()),
            false => Err(unknown("map", name, maps.iter().map(String::as_str))),
        }
    }
}

/// Each once, in load order.
pub(crate) fn action_names(mods: &[Mod]) -> Vec<String> {
    let mut names = Vec::new();
    for action in mods.iter().flat_map(|it| &it.actions) {
        if !names.contains(&action.name) {
            names.push(action.name.clone());
        }
    }
    names
}
