//! Fills a world from its settings: the map or the world's instances, the rules, and the map's entities.
//!
//! Each thing to place has a key. Placing again after a reload spawns what has a new key and removes what lost its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Value, same_name};
use brushfire_formats::entities::Entity;
use glam::Vec3;
use mlua::Result;

use super::{Host, Request};
use crate::catalog::unknown;
use crate::form::Recipe;
use crate::natives::{Mesh, Native, Physics, Role, Shape};
use crate::script::{Name, take};
use crate::world::{Geometry, Header, is_sane};
use crate::{ActorId, Level, Match, World};

pub(crate) struct Plan {
    pub level: Option<Arc<Level>>,
    instances: Vec<Request>,
    rules: Vec<Arc<str>>,
}

impl Host {
    /// Starts a new world. On an error the old one is left as it was.
    pub fn begin(&self, settings: &Match) -> Result<(), Diagnostic> {
        let mut geometry = self.world.borrow().geometry.clone();
        let plan = self.plan(settings, &mut geometry)?;
        let header = Header { settings: settings.clone(), random: settings.seed, ..Header::default() };
        self.world.replace(World::new(self.catalog.clone(), header, geometry));
        self.lua().expire_registry_values();
        self.place(plan);
        self.or_report(self.lua().create_table()).inspect(|data| self.emit("started", data));
        Ok(())
    }

    pub fn plan(&self, settings: &Match, geometry: &mut Geometry) -> Result<Plan, Diagnostic> {
        let refusal = |message: String| Diagnostic::error(settings.map.as_deref().unwrap_or("the match"), message);
        let mut rules = Vec::from_iter(self.mode(settings).map_err(refusal)?);
        rules.extend(self.mutators(settings).map_err(refusal)?);
        let (instances, level) = match settings.map.as_deref() {
            Some(map) => self.plan_map(map, geometry)?,
            None => (Vec::new(), None),
        };
        geometry.level = level.clone();
        Ok(Plan { level, instances, rules })
    }

    fn plan_map(
        &self,
        map: &str,
        geometry: &mut Geometry,
    ) -> Result<(Vec<Request>, Option<Arc<Level>>), Diagnostic> {
        let (files, path) = (&self.catalog.library.files, Path::new(map));
        let extension = path.extension().map(|it| it.to_string_lossy().to_lowercase()).unwrap_or_default();
        let name = if extension == "xml" { path.file_stem().unwrap_or_default().to_string_lossy() } else { map.into() };
        if let Some(world) = self.catalog.definitions.world(&name) {
            let request = |it: &brushfire_content::Instance| Request {
                name: it.name.as_deref().map(Arc::from),
                ..placed(Request::of(&it.actor.id), format!("instance {}", it.actor.id))
            };
            let forms = world.instances.iter().filter_map(|it| self.catalog.form(&it.actor.id));
            let maps = forms.filter_map(|form| form.physics.clone().filter(|it| it.shape == Shape::Bsp)?.mesh);
            // A map that is missing is a missing asset: its actor warns of it.
            let level = maps.filter(|mesh| !mesh.starts_with('*')).find_map(|mesh| geometry.load(files, &mesh).ok());
            return Ok((world.instances.iter().map(request).collect(), level));
        }
        let Some(mesh) = files.find_map(map).map(Arc::<str>::from) else {
            return Err(Diagnostic::error(map, unknown("map", map, self.catalog.maps().iter().map(String::as_str))));
        };
        let level = geometry.load(files, &mesh)?;
        let mesh = ("Mesh".to_string(), Value::Text(mesh));
        let physics = BTreeMap::from([mesh.clone(), ("Shape".into(), Value::Text("BSP".into()))]);
        let overrides = [(Physics::NAME.into(), Some(physics)), (Mesh::NAME.into(), Some([mesh].into()))].into();
        let request = Request { recipe: Recipe { overrides, ..Recipe::default() }, ..Request::default() };
        Ok((vec![placed(request, "map".into())], Some(level)))
    }

    pub(super) fn mode(&self, settings: &Match) -> Result<Option<Arc<str>>, String> {
        match &settings.mode {
            Some(name) => self.find_rules(Role::Mode, name).map(Some),
            None => Ok(self.catalog.rules(Role::Mode).into_iter().rfind(|(_, rules)| rules.default).map(|it| it.0)),
        }
    }

    fn mutators(&self, settings: &Match) -> Result<Vec<Arc<str>>, String> {
        let chosen = settings.mutators.iter().map(|name| self.find_rules(Role::Mutator, name));
        let chosen = chosen.collect::<Result<Vec<_>, _>>()?;
        let all = self.catalog.rules(Role::Mutator).into_iter();
        Ok(all
            .filter(|(id, rules)| chosen.contains(id) || rules.default && settings.default_mutators)
            .map(|it| it.0)
            .collect())
    }

    /// Players name rules by id, or by the last part of it.
    fn find_rules(&self, role: Role, name: &str) -> Result<Arc<str>, String> {
        let ids: Vec<_> = self.catalog.rules(role).into_iter().map(|it| it.0).collect();
        fn short(id: &str) -> &str {
            id.rsplit(['/', ':']).next().unwrap_or(id)
        }
        let found = ids.iter().rfind(|id| same_name(id, name) || same_name(short(id), name));
        let what = if role == Role::Mode { "mode" } else { "mutator" };
        found.cloned().ok_or_else(|| unknown(what, name, ids.iter().map(|id| short(id))))
    }

    pub(super) fn place(&self, plan: Plan) {
        let with_entities = self.world.borrow().settings().entities;
        let entities = plan.level.as_deref().filter(|_| with_entities).map(|level| self.bound_entities(level));
        let entities = entities.unwrap_or_default();
        let rules: Vec<_> = plan.rules.iter().map(|id| placed(Request::of(id), format!("rules {id}"))).collect();
        let requests = plan.instances.iter().chain(&rules).chain(&entities);
        let wanted: BTreeSet<_> = requests.filter_map(|request| request.recipe.placement.clone()).collect();

        let is_stale =
            |live: &&crate::Live| live.actor.recipe.placement.as_ref().is_some_and(|key| !wanted.contains(key));
        let stale: Vec<_> = self.world.borrow().actors().filter(is_stale).map(|live| live.id).collect();
        stale.into_iter().for_each(|id| self.remove(id));

        let known = std::mem::replace(&mut self.world.borrow_mut().header.placed, wanted);
        let is_new = |request: &Request| request.recipe.placement.as_ref().is_some_and(|key| !known.contains(key));
        let create = |request: Request| self.or_report(self.create(request));
        // Everything exists before its hooks run, so that they find their targets. The rules alone start early,
        // to have their say about each entity.
        let mut waiting: Vec<ActorId> = plan.instances.into_iter().filter(is_new).filter_map(create).collect();
        let rules: Vec<_> = rules.into_iter().filter(is_new).filter_map(create).collect();
        rules.into_iter().for_each(|id| self.start(id));
        let entities = entities.into_iter().filter(is_new).filter_map(|request| self.or_report(self.vet(request))?);
        waiting.extend(entities.filter_map(create));
        waiting.into_iter().for_each(|id| self.start(id));
        self.report_shapes();
    }

    fn bound_entities(&self, level: &Level) -> Vec<Request> {
        let mut digest = xxhash_rust::xxh3::Xxh3::new();
        for (key, value) in level.bsp.entities.iter().flat_map(|entity| &entity.pairs) {
            digest.update(format!("{key:?}{value:?}").as_bytes());
        }
        let request = |entity: &Entity| {
            let classname = entity.get("classname")?.to_lowercase();
            let id = &self.catalog.definitions.by_classname(&classname)?.id;
            Some(placed(entity_request(entity, id), format!("entity {:x} {classname} {id}", digest.digest())))
        };
        level.bsp.entities.iter().filter_map(request).collect()
    }

    /// Lets scripts leave an entity out, or put another actor in its place.
    fn vet(&self, mut request: Request) -> Result<Option<Request>> {
        let lua = self.lua();
        let keys = lua.create_table_from(request.recipe.keys.iter().flat_map(|keys| keys.iter().cloned()))?;
        let event = lua.create_table()?;
        event.raw_set("classname", keys.raw_get::<String>("classname")?.to_lowercase())?;
        event.raw_set("definition", request.recipe.definition.as_deref())?;
        event.raw_set("keys", keys)?;
        if !self.poll("map_entity", &event) {
            return Ok(None);
        }
        let name: Name = take(lua, ("definition", event.raw_get("definition")?))?;
        request.recipe.definition = Some(self.catalog.find(&name, None).map_err(mlua::Error::runtime)?.id.clone());
        Ok(Some(request))
    }
}

fn placed(mut request: Request, key: String) -> Request {
    request.recipe.placement = Some(key.into());
    request
}

fn entity_request(entity: &Entity, definition: &Arc<str>) -> Request {
    let numbers = |key| -> Option<Vec3> {
        let mut numbers = entity.get(key)?.split_whitespace().map(|number| number.parse().unwrap_or(0.0));
        Some(Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(0.0)))).filter(|it| is_sane(*it))
    };
    // On a brush model, the angle is the way that it moves and not how it is turned.
    let is_brush_model = entity.get("model").is_some_and(|model| model.starts_with('*'));
    let angles = numbers("angles").or(numbers("angle").map(|angle| Vec3::new(0.0, angle.x, 0.0)));
    let mut request = Request::of(definition);
    request.recipe.keys =
        Some(Arc::new(entity.pairs.iter().map(|(key, value)| (key.to_lowercase(), value.clone())).collect()));
    Request {
        position: Some(numbers("origin").unwrap_or_default()),
        angles: angles.filter(|_| !is_brush_model),
        name: entity.get("targetname").map(Arc::from),
        ..request
    }
}
