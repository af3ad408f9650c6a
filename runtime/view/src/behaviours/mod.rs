//! View scripts: behaviours that run in each frame of one player's view, in a VM of their own. They pose the camera and
//! the models, draw, and play sounds. They read the world and never write it.

mod api_draw;
mod api_model;
mod api_self;
mod api_shader;
mod api_sound;
mod api_world;
mod context;
mod editable;
mod hooks;
mod instances;

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::{Diagnostic, Library, Severity};
use brushfire_luau::{Realm, Sandbox, ScriptError, as_engine, install_fields, to_data_leniently};
use brushfire_render::AssetCatalog;
use brushfire_session::MatchFrame;
use brushfire_sim::view_behaviours::{self, API_TABLES};
use brushfire_sim::{ActorId, Data, Event, limits};
use glam::Vec3;
use mlua::{IntoLua, Result, Table, Value};
use rustc_hash::FxHashMap;

use self::context::{Api, Context, Shared};
use self::editable::Layout;
use self::hooks::Hooks;
use self::instances::{Class, Instance, Timer};
use crate::world::{CameraInput, CameraPose, HAND_TAG, ViewCamera, ViewModel, WorldView, widened};

/// The Lua API of view scripts, less what it has in common with the screens' and the logic's.
pub const API_DEFINITIONS: &str = include_str!("../../view.d.luau");

/// What an instance takes across a reload: its state, its timers, and whether it ticks.
type Inheritance = (Data, Vec<Timer>, bool);

pub struct Behaviours {
    /// Emitted since the last frame.
    events: VecDeque<(Arc<str>, Data)>,
    /// For each event, the classes that hear it: higher priorities first, then in load order.
    subscribers: FxHashMap<Arc<str>, Vec<Rc<Class>>>,
    /// By the key of the actor, and the name of the class.
    inherited: FxHashMap<(ActorId, Arc<str>), Inheritance>,
    /// Of the tables of the hooks `camera` and `view_model`.
    layouts: [Layout; 2],
    hooks: Hooks,
    /// What the last frame's hooks took.
    spent: Duration,
}

impl Behaviours {
    /// The errors of scripts that do not load are the program's to report, since its XML depends on them.
    pub(crate) fn load(library: Arc<Library>) -> Result<Self> {
        let (shared, sandbox) = (Rc::new(Shared::new(library.clone())), Sandbox::new(library, Realm::View)?);
        let lua = sandbox.lua();
        let mut api = Api::new(lua, &shared);
        [api_self::add, api_world::add, api_model::add, api_draw::add, api_shader::add, api_sound::add]
            .iter()
            .for_each(|add| add(&mut api));
        let tables = api.finish()?;
        tables.raw_get::<Table>("world")?.set_metatable(Some(api_world::refusing_the_rest(lua)?))?;
        API_TABLES.iter().try_for_each(|name| sandbox.globals().raw_set(*name, tables.raw_get::<Table>(*name)?))?;
        install_fields(&sandbox, &shared, tables.raw_get("Actor")?)?;

        let (declared, _) = view_behaviours::load(&sandbox, &tables.raw_get("Self")?)?;
        let classes: Vec<_> = declared.iter().map(|it| Class::new(lua, it).map(Rc::new)).collect::<Result<_>>()?;
        let mut listeners =
            Vec::from_iter(classes.iter().flat_map(|class| class.subscriptions.iter().map(move |it| (it, class))));
        listeners.sort_by_key(|((_, priority), _)| Reverse(*priority));
        let mut subscribers = FxHashMap::<_, Vec<_>>::default();
        listeners
            .into_iter()
            .for_each(|((event, _), class)| subscribers.entry(event.clone()).or_default().push(class.clone()));
        shared.instances.borrow_mut().classes = classes;
        let layouts = [Layout::of::<CameraPose>(lua)?, Layout::of::<ViewModel>(lua)?];
        let (events, inherited, spent) = Default::default();
        Ok(Self { events, subscribers, inherited, layouts, hooks: Hooks::new(sandbox, shared), spent })
    }

    /// Takes over each `self.state` and the timers from the version that this replaces.
    pub(crate) fn inherit(&mut self, old: &mut Self) {
        (self.events, self.inherited) = (std::mem::take(&mut old.events), std::mem::take(&mut old.inherited));
        for instance in old.all().iter().filter(|instance| instance.has_started.get()) {
            let state = instance.state(old.hooks.sandbox.lua()).map_or(Value::Nil, Value::Table);
            let (state, loss) = to_data_leniently(&state, "self.state");
            if let Some(loss) = loss {
                let message = format!("{loss}; the reload went on without it");
                self.hooks.shared.report(
                    &ScriptError { message, ..instance.class.declared_at.clone() },
                    Severity::Warning,
                    "",
                );
            }
            let inheritance = (state, instance.timers.take(), instance.is_ticking.get());
            self.inherited.insert((instance.key, instance.class.name.clone()), inheritance);
        }
    }

    /// Starts over, with no `removed` hooks: for a new match, or one that was restored.
    pub(crate) fn reset(&mut self) {
        (self.events, self.inherited) = Default::default();
        self.hooks.shared.instances.borrow_mut().clear();
    }

    /// The names of the events that some behaviour subscribes to.
    pub(crate) fn events(&self) -> impl Iterator<Item = &str> {
        self.subscribers.keys().map(|name| &**name)
    }

    /// Keeps an emitted event for the next frame.
    pub(crate) fn notice(&mut self, event: &Event) {
        if let Event::Emitted { name, data, .. } = event
            && self.subscribers.contains_key(name)
            && self.events.len() < limits::PENDING_EVENTS
        {
            self.events.push_back((name.clone(), data.clone()));
        }
    }

    pub(crate) fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.hooks.shared.diagnostics.take()
    }

    pub(crate) fn spent(&self) -> Duration {
        self.spent
    }

    pub(crate) fn take_printed(&self) -> Vec<String> {
        self.hooks.sandbox.take_printed()
    }

    fn all(&self) -> Rc<[Rc<Instance>]> {
        self.hooks.shared.instances.borrow().all.clone()
    }

    /// Fills a scene that has been begun, with the hooks before and after its actors are drawn.
    pub(crate) fn compose(
        &mut self,
        world: &mut WorldView,
        frame: &MatchFrame,
        assets: &AssetCatalog,
        input: &CameraInput,
    ) {
        self.spent = Duration::ZERO;
        frame.sim.introduce_to(&self.hooks.sandbox);
        self.lend(world, frame, assets, input, |this| this.before_drawing(frame, input));
        let (view, scene) = (&world.transient, &mut world.scene);
        scene.camera = view.camera.for_scene(input.aspect);
        scene.first_person_fov = view.view_models.first().map(|it| widened(it.fov, input.aspect));
        world.draw_actors(frame, assets);
        self.lend(world, frame, assets, input, |this| {
            this.tick(frame, "late_frame");
            Ok(())
        });
        world.finish(frame, assets);
        self.hooks.end_frame();
    }

    /// Lends the world view's parts to the API while `work` calls hooks.
    fn lend(
        &mut self,
        world: &mut WorldView,
        frame: &MatchFrame,
        assets: &AssetCatalog,
        input: &CameraInput,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) {
        let (shared, start) = (self.hooks.shared.clone(), Instant::now());
        shared.context.replace(Some(Box::new(Context {
            frame: frame.share(),
            input: *input,
            assets: assets.clone(),
            meshes: world.meshes.clone(),
            scene: std::mem::take(&mut world.scene),
            view: std::mem::take(&mut world.transient),
            running: None,
            shared: shared.clone(),
            calls: 0,
        })));
        if let Err(error) = as_engine(self.hooks.sandbox.clone().lua(), || work(self)) {
            shared.report(&ScriptError { file: "the view scripts".into(), ..error.into() }, Severity::Error, "");
        }
        shared
            .context
            .take()
            .into_iter()
            .for_each(|context| (world.scene, world.transient) = (context.scene, context.view));
        self.spent += start.elapsed();
    }

    fn with<R>(&self, work: impl FnOnce(&mut Context) -> R) -> R {
        work(self.hooks.shared.context.borrow_mut().as_mut().expect("the view is on loan"))
    }

    fn before_drawing(&mut self, frame: &MatchFrame, input: &CameraInput) -> Result<()> {
        self.start_and_finish(frame)?;
        self.deliver_events()?;
        let (lua, seconds) = (self.hooks.sandbox.lua(), self.with(|it| it.view.seconds));
        for (key, marker) in self.with(|it| std::mem::take(&mut it.view.markers)) {
            let arguments = [marker.name.as_deref().into_lua(lua)?, marker.clip.as_deref().into_lua(lua)?];
            let instances = self.hooks.shared.instances.borrow().of(key).to_vec();
            instances.iter().for_each(|instance| _ = self.hooks.call(instance, "marker", &arguments));
        }
        for instance in self.all().iter().filter(|it| !it.timers.borrow().is_empty()) {
            self.hooks.fire_timers(instance, seconds * time_scale(frame, instance))?;
        }
        self.tick(frame, "frame");
        self.pose_view(frame, input, seconds)
    }

    fn start_and_finish(&mut self, frame: &MatchFrame) -> Result<()> {
        let changes = self.hooks.shared.instances.borrow_mut().update(&self.hooks.sandbox, frame)?;
        changes.removed.iter().for_each(|instance| _ = self.hooks.call(instance, "removed", &[]));
        let (lua, mut inherited) = (self.hooks.sandbox.lua(), std::mem::take(&mut self.inherited));
        let has_lost_any = !changes.removed.is_empty() || !inherited.is_empty();
        let mut heirs = Vec::new();
        for instance in &changes.added {
            let Some((state, timers, is_ticking)) = inherited.remove(&(instance.key, instance.class.name.clone()))
            else {
                self.hooks.call(instance, "spawn", &[]);
                instance.has_started.set(!instance.is_suspended.get());
                continue;
            };
            let (kept, state) =
                (self.hooks.sandbox.on_behalf_of(instance.class.owner, || state.into_lua(lua))?, instance.state(lua)?);
            kept.as_table()
                .map_or(Ok(()), |kept| kept.for_each(|key: Value, value: Value| state.raw_set(key, value)))?;
            instance.timers.replace(timers);
            instance.is_ticking.set(is_ticking);
            instance.has_started.set(true);
            heirs.push(instance);
        }
        heirs.into_iter().for_each(|instance| _ = self.hooks.call(instance, "reloaded", &[]));
        for instance in changes.with_new_model.iter().filter(|it| it.class.hooks.contains_key("model_changed")) {
            let model = self.with(|context| context.model_info(lua, instance.actor.get()))?;
            self.hooks.call(instance, "model_changed", &[model.into_lua(lua)?]);
        }
        changes.animated.iter().for_each(|instance| _ = self.hooks.call(instance, "animated", &[]));
        if has_lost_any {
            let instances = self.hooks.shared.instances.borrow();
            self.with(|it| {
                it.view
                    .sounds
                    .handles
                    .stop_loops(|(key, name)| instances.of(*key).iter().all(|it| it.class.name != *name))
            });
        }
        Ok(())
    }

    fn deliver_events(&mut self) -> Result<()> {
        let all = self.all();
        for (name, data) in std::mem::take(&mut self.events) {
            for class in self.subscribers.get(&name).into_iter().flatten() {
                // Each class gets its own copy, so that no mod can spoil another's.
                let arguments =
                    [self.hooks.sandbox.on_behalf_of(class.owner, || data.into_lua(self.hooks.sandbox.lua()))?];
                all.iter()
                    .filter(|it| Rc::ptr_eq(&it.class, class))
                    .for_each(|it| _ = self.hooks.call(it, &name, &arguments));
            }
        }
        Ok(())
    }

    fn tick(&self, frame: &MatchFrame, hook: &str) {
        let seconds = self.with(|it| it.view.seconds);
        for instance in self.all().iter().filter(|it| it.is_ticking.get() && it.class.hooks.contains_key(hook)) {
            self.hooks.call(instance, hook, &[Value::Number((seconds * time_scale(frame, instance)).into())]);
        }
    }

    /// The camera is edited by the player and all that they carry, and each view model by the player and by itself.
    fn pose_view(&self, frame: &MatchFrame, input: &CameraInput, seconds: f32) -> Result<()> {
        let (world, mut camera) = (frame.sim.world(), ViewCamera::new(frame, input));
        let instances_of = |ids: &[ActorId]| {
            let instances = self.hooks.shared.instances.borrow();
            Vec::from_iter(
                ids.iter().filter_map(|id| world.get(*id)).flat_map(|live| instances.of(frame.key(live))).cloned(),
            )
        };
        if let Some(player) = camera.player {
            let mut family = world.family(player);
            family.sort_by_key(|id| *id != player);
            let pose = self.hooks.edit(&instances_of(&family), &self.layouts[0], camera.pose, seconds)?;
            camera.settle(&world, pose, input);
        }
        self.with(|it| it.view.camera = camera);

        let mut view_models = Vec::new();
        for viewer in camera.viewer.iter().filter_map(|id| world.get(*id)) {
            for held in viewer.children.iter().filter_map(|id| world.get(*id)).filter(|it| it.actor.visible) {
                if held.actor.parent.as_ref().is_some_and(|it| it.tag.as_deref() == Some(HAND_TAG)) {
                    let (mesh, fov) =
                        (held.archetype.look.mesh.as_ref().and_then(|it| it.mesh.clone()), camera.pose.fov);
                    let plain = ViewModel {
                        actor: held.id,
                        position: Vec3::ZERO,
                        angles: Vec3::ZERO,
                        fov,
                        mesh,
                        visible: true,
                    };
                    view_models.push(self.hooks.edit(
                        &instances_of(&[viewer.id, held.id]),
                        &self.layouts[1],
                        plain,
                        seconds,
                    )?);
                }
            }
        }
        self.with(|it| it.view.view_models = view_models);
        Ok(())
    }
}

fn time_scale(frame: &MatchFrame, instance: &Instance) -> f32 {
    let world = frame.sim.world();
    world.get(instance.actor.get()).map_or(1.0, |live| world.time_scale(live))
}
