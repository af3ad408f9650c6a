//! The view's behaviours on each actor that it has.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_luau::{Sandbox, ScriptError};
use brushfire_session::MatchFrame;
use brushfire_sim::view_behaviours::{Implied, ViewBehaviour};
use brushfire_sim::{ActorId, Animation, Archetype, Catalog, Component, Data, LiveActor, props_table};
use mlua::{Lua, RegistryKey, Result, Table};
use rustc_hash::FxHashMap;

/// The code of one behaviour.
pub struct Class {
    /// Qualified, as in "rifle.Sights".
    pub name: Arc<str>,
    /// Its mod's place in the load order.
    pub owner: usize,
    pub hooks: FxHashMap<Arc<str>, RegistryKey>,
    /// Each event with its priority.
    pub subscriptions: Vec<(Arc<str>, i64)>,
    pub declared_at: ScriptError,
    /// Its mod ran past a limit.
    pub is_stopped: Cell<bool>,
    implied: Option<Implied>,
    /// The metatable of each `self`.
    meta: Table,
}

impl Class {
    pub fn new(lua: &Lua, declared: &ViewBehaviour) -> Result<Self> {
        let stored = |(name, hook)| Ok((name, lua.create_registry_value(hook)?));
        let meta = lua.create_table_from([("__index", &declared.class)])?;
        meta.set_readonly(true);
        let source = declared.schema.source.as_ref();
        Ok(Self {
            name: declared.schema.qualified_name().into(),
            owner: declared.owner,
            hooks: declared.hooks().into_iter().map(stored).collect::<Result<_>>()?,
            subscriptions: declared
                .subscriptions
                .iter()
                .map(|(event, priority, _)| (event.clone(), *priority))
                .collect(),
            declared_at: source.map(|it| ScriptError::at(&it.file, it.line, "")).unwrap_or_default(),
            is_stopped: Cell::new(false),
            implied: declared.implied,
            meta,
        })
    }
}

#[derive(Clone)]
pub struct Timer {
    /// Seconds of its actor's time.
    pub left: f32,
    pub period: Option<f32>,
    pub hook: Arc<str>,
    pub data: Data,
}

/// One behaviour on one actor.
pub struct Instance {
    pub class: Rc<Class>,
    /// What the view knows its actor by. The id may change under it.
    pub key: ActorId,
    pub actor: Cell<ActorId>,
    /// Its place among the catalog's schemas.
    pub component: usize,
    pub this: RegistryKey,
    pub timers: RefCell<Vec<Timer>>,
    pub is_ticking: Cell<bool>,
    /// Its `spawn` hook has run without an error.
    pub has_started: Cell<bool>,
    /// A hook failed, and it is left out until the next reload.
    pub is_suspended: Cell<bool>,
}

impl Instance {
    pub fn state(&self, lua: &Lua) -> Result<Table> {
        lua.registry_value::<Table>(&self.this)?.raw_get("state")
    }
}

struct ScriptedActor {
    /// What its instances were made for: its id, its archetype, and whether it was the player.
    made_for: (ActorId, Rc<Archetype>, bool),
    instances: Vec<Rc<Instance>>,
    is_present: bool,
    /// What the logic had asked of it and of its carrier, as of the last frame.
    requests: [Option<Animation>; 2],
}

/// What has come and gone since the last frame.
#[derive(Default)]
pub struct Changes {
    pub added: Vec<Rc<Instance>>,
    pub removed: Vec<Rc<Instance>>,
    /// Those that are new, or whose actors' models have changed.
    pub with_new_model: Vec<Rc<Instance>>,
    /// Those, and the ones whose actors or their carriers have been asked for another animation.
    pub animated: Vec<Rc<Instance>>,
}

/// The classes as one program's catalog knows them.
struct Binding {
    catalog: Rc<Catalog>,
    by_component: FxHashMap<usize, Rc<Class>>,
    /// With the default properties.
    implied: Vec<(Implied, Rc<Component>)>,
}

#[derive(Default)]
pub struct Instances {
    pub classes: Vec<Rc<Class>>,
    binding: Option<Binding>,
    by_key: FxHashMap<ActorId, ScriptedActor>,
    /// In the order of their actors, and then of their components.
    pub all: Rc<[Rc<Instance>]>,
}

impl Instances {
    pub fn of(&self, key: ActorId) -> &[Rc<Instance>] {
        self.by_key.get(&key).map_or(&[], |actor| &actor.instances)
    }

    pub fn clear(&mut self) {
        *self = Self { classes: std::mem::take(&mut self.classes), ..Self::default() };
    }

    /// Brings the instances in line with the world.
    pub fn update(&mut self, sandbox: &Sandbox, frame: &MatchFrame) -> Result<Changes> {
        let (world, mut changes, mut has_changed) = (frame.sim.world(), Changes::default(), false);
        self.bind(world.catalog());
        let models = world.shown().filter(|live| live.archetype.look.mesh.is_some());
        for live in world.with_view_behaviours().chain(models).chain(frame.player.and_then(|id| world.get(id))) {
            let (key, is_player) = (frame.key(live), frame.player == Some(live.id));
            match self.by_key.get_mut(&key) {
                Some(ScriptedActor { made_for: (id, archetype, was_player), is_present, .. })
                    if (*id, *was_player) == (live.id, is_player) && Rc::ptr_eq(archetype, &live.archetype) =>
                {
                    *is_present = true
                }
                _ => {
                    self.fit(sandbox, key, live, is_player, &mut changes)?;
                    has_changed = true;
                }
            }
            let requests = [live, world.get(world.root(live.id)).unwrap_or(live)].map(|it| &it.actor.animation);
            if let Some(actor) = self.by_key.get_mut(&key).filter(|it| it.requests.each_ref() != requests) {
                actor.requests = requests.map(Option::clone);
                changes.animated.extend(actor.instances.iter().filter(|it| it.has_started.get()).cloned());
            }
        }
        let gone = self.by_key.extract_if(|_, actor| !std::mem::take(&mut actor.is_present));
        changes.removed.extend(gone.flat_map(|(_, actor)| actor.instances));
        if has_changed || !changes.removed.is_empty() {
            let mut actors = Vec::from_iter(self.by_key.values());
            actors.sort_unstable_by_key(|actor| actor.made_for.0);
            self.all = actors.into_iter().flat_map(|actor| actor.instances.iter().cloned()).collect();
            sandbox.lua().expire_registry_values();
        }
        Ok(changes)
    }

    fn bind(&mut self, catalog: &Rc<Catalog>) {
        if self.binding.as_ref().is_some_and(|it| Rc::ptr_eq(&it.catalog, catalog)) {
            return;
        }
        let (mut by_component, mut implied) = (FxHashMap::default(), Vec::new());
        for class in &self.classes {
            let Some(index) = catalog.component(&class.name) else { continue };
            let schema = catalog.schemas[index].clone();
            let values = schema.properties.iter().map(|property| property.default.clone()).collect();
            implied.extend(class.implied.map(|whom| (whom, Rc::new(Component { index, schema, values }))));
            by_component.insert(index, class.clone());
        }
        self.binding = Some(Binding { catalog: catalog.clone(), by_component, implied });
    }

    /// Gives an actor the instances that it should have. Those that it has already go on, with the new properties.
    fn fit(
        &mut self,
        sandbox: &Sandbox,
        key: ActorId,
        live: &LiveActor,
        is_player: bool,
        changes: &mut Changes,
    ) -> Result<()> {
        let (Some(binding), archetype, lua) = (&self.binding, &live.archetype, sandbox.lua()) else { return Ok(()) };
        let is_implied = |(whom, component): &&(Implied, Rc<Component>)| {
            let applies = if *whom == Implied::Player { is_player } else { archetype.look.mesh.is_some() };
            applies && archetype.component(&[component.index]).is_none()
        };
        let components = binding.implied.iter().filter(is_implied).map(|(_, it)| it).chain(&archetype.components);
        let before = self.by_key.remove(&key);
        let is_new_model = before.as_ref().is_none_or(|it| it.made_for.1.look.mesh != archetype.look.mesh);
        let (mut earlier, requests) = before.map(|actor| (actor.instances, actor.requests)).unwrap_or_default();
        let mut instances = Vec::new();
        for (component, class) in components.filter_map(|it| Some((it, binding.by_component.get(&it.index)?))) {
            let instance = match earlier.iter().position(|it| Rc::ptr_eq(&it.class, class)) {
                Some(index) => earlier.remove(index),
                None => {
                    let new =
                        Rc::new(sandbox.on_behalf_of(class.owner, || instantiate(lua, class, key, component.index))?);
                    changes.added.push(new.clone());
                    new
                }
            };
            let props = props_table(lua, component)?;
            let this = lua.registry_value::<Table>(&instance.this)?;
            this.set_readonly(false);
            this.raw_set("actor", live.id)?;
            this.raw_set("props", props)?;
            this.set_readonly(true);
            instance.actor.set(live.id);
            if is_new_model || !instance.has_started.get() {
                changes.with_new_model.push(instance.clone());
                changes.animated.push(instance.clone());
            }
            instances.push(instance);
        }
        changes.removed.extend(earlier);
        self.by_key.insert(
            key,
            ScriptedActor { made_for: (live.id, archetype.clone(), is_player), instances, is_present: true, requests },
        );
        Ok(())
    }
}

fn instantiate(lua: &Lua, class: &Rc<Class>, key: ActorId, component: usize) -> Result<Instance> {
    let this = lua.create_table_with_capacity(0, 3)?;
    this.raw_set("state", lua.create_table()?)?;
    this.set_metatable(Some(class.meta.clone()))?;
    Ok(Instance {
        class: class.clone(),
        key,
        actor: Cell::new(key),
        component,
        this: lua.create_registry_value(this)?,
        timers: RefCell::default(),
        is_ticking: Cell::new(true),
        has_started: Cell::new(false),
        is_suspended: Cell::new(false),
    })
}
