//! `world` and actor handles: the logic as screens and view scripts may read it.

use std::sync::Arc;

use brushfire_luau::{Name, charge, refuse};
use brushfire_session::MatchFrame;
use brushfire_sim::{ActorId, Archetype, LiveActor, Sim, props_table};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Result, Table};

/// The work budget's price of a call.
const CALL_STEPS: usize = 10;

pub struct Reader<'a> {
    pub frame: Option<MatchFrame<'a>>,
    /// The mod whose hook is running.
    pub mod_id: Option<&'a str>,
}

/// An API that can take these functions, by names such as `world.find`.
pub trait ReadingApi {
    fn add_reading<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        name: &'static str,
        body: fn(&Reader, &Lua, A) -> Result<R>,
    );
}

pub fn add(api: &mut impl ReadingApi) {
    api.add_reading("world.player", |reader, _, ()| {
        Ok(reader.frame.and_then(|frame| frame.player.filter(|id| frame.sim.world().get(*id).is_some())))
    });
    api.add_reading("world.players", |reader, _, ()| {
        Ok(reader.frame.map_or(Vec::new(), |frame| frame.sim.world().players().to_vec()))
    });
    api.add_reading("world.time", |reader, _, ()| Ok(reader.frame.map_or(0.0, |frame| frame.time)));
    api.add_reading("world.map", |reader, _, ()| Ok(reader.frame.and_then(|it| it.sim.world().settings().map.clone())));
    api.add_reading("world.find", |reader, lua, query| reader.search(Sim::find, lua, query));
    api.add_reading("world.first", |reader, lua, query| reader.search(Sim::first, lua, query));
    api.add_reading("world.nearest", |reader, lua, query| reader.search(Sim::nearest, lua, query));
    api.add_reading("world.definition", |reader, lua, (id, component): (Name, Name)| {
        let archetype = reader.sim()?.catalog().archetype(&reader.definition(&id)?);
        archetype.map_or(Ok(None), |archetype| reader.props(lua, &archetype, &component))
    });

    api.add_reading("Actor.props", |reader, lua, (id, component): (ActorId, Name)| {
        reader.read(id, |live| reader.props(lua, &live.archetype, &component))
    });
    api.add_reading("Actor.has", |reader, _, (id, component): (ActorId, Name)| {
        reader.read(id, |live| Ok(live.archetype.component(reader.components(&component)?).is_some()))
    });
    api.add_reading("Actor.is", |reader, _, (id, name): (ActorId, Name)| {
        reader.read(id, |live| Ok(live.archetype.is(&reader.definition(&name)?)))
    });
    api.add_reading("Actor.modifier", |reader, _, (id, figure): (ActorId, Name)| {
        reader.read(id, |live| Ok(live.actor.modifier(&figure)))
    });
    api.add_reading("Actor.tally", |reader, _, (id, name): (ActorId, Name)| {
        reader.read(id, |live| Ok(live.actor.tallies.get(&*name).copied().unwrap_or(0.0)))
    });
    api.add_reading("Actor.children", |reader, _, (id, component): (ActorId, Option<Name>)| {
        let (world, wanted) = (reader.sim()?.world(), component.map(|name| reader.components(&name)).transpose()?);
        reader.read(id, |live| {
            let fits = |child: &&LiveActor| wanted.is_none_or(|wanted| child.archetype.component(wanted).is_some());
            charge(live.children.len());
            Ok(live.children.iter().filter_map(|id| world.get(*id)).filter(fits).map(|it| it.id).collect::<Vec<_>>())
        })
    });
}

impl<'a> Reader<'a> {
    pub fn sim(&self) -> Result<&'a Sim> {
        charge(CALL_STEPS);
        self.frame.map_or_else(|| refuse("no match is running"), |frame| Ok(frame.sim))
    }

    pub fn read<R>(&self, id: ActorId, read: impl FnOnce(&LiveActor) -> Result<R>) -> Result<R> {
        self.sim()?.world().get(id).map_or_else(|| refuse("this actor has been removed; test `.alive` first"), read)
    }

    /// The full id of the actor that the running mod means.
    fn definition(&self, name: &str) -> Result<Arc<str>> {
        self.sim()?.catalog().find(name, self.mod_id).map(|it| it.id.clone()).or_else(refuse)
    }

    pub fn components(&self, name: &str) -> Result<&'a [usize]> {
        self.sim()?.catalog().components(name).or_else(refuse)
    }

    fn props(&self, lua: &Lua, archetype: &Archetype, component: &str) -> Result<Option<Table>> {
        let component = archetype.component(self.components(component)?);
        component.map(|component| props_table(lua, component)).transpose()
    }

    /// With no match running, nothing is found.
    fn search<R: Default>(
        &self,
        search: fn(&Sim, &Lua, Option<&str>, Option<Table>) -> Result<R>,
        lua: &Lua,
        query: Option<Table>,
    ) -> Result<R> {
        charge(CALL_STEPS);
        self.frame.map_or(Ok(R::default()), |frame| search(frame.sim, lua, self.mod_id, query))
    }
}
