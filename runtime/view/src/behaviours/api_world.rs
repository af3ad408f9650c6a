//! `view`, the fields of actors as they are drawn, and what view scripts have of `world` beyond what screens do.

use brushfire_luau::{ActorFields, Finite, Name, Vector, refuse, unknown};
use brushfire_sim::world::Field;
use brushfire_sim::{ActorId, Data, angles_of_rotation, read_effect, rotation};
use glam::Vec3;
use mlua::{IntoLua, Lua, Result, Table, Value};

use super::context::{Api, Context, Shared};
use crate::reading;
use crate::world::widened;

pub fn add(api: &mut Api) {
    reading::add(api);
    api.add("world.trace", |context, lua, query: Table| context.frame.sim.trace(lua, &query));
    api.add("world.contains", |context, _, (point, filling): (Vector, Name)| {
        context.frame.sim.contains(point, &filling)
    });
    api.add("world.effect", |context, lua, (name, options): (Option<Name>, Option<Table>)| {
        let Some(name) = name else { return Ok(()) };
        context.spend()?;
        let world = context.frame.sim.world();
        let effect = read_effect(lua, &world, context.mod_id(), &name, options)?;
        context.view.effects.start(&world, &effect, 0.0);
        Ok(())
    });
    api.add("Actor.state", |context, lua, (id, name): (ActorId, Name)| {
        let (reader, instances) = (context.reader(), context.shared.instances.borrow());
        let (key, wanted) = (reader.read(id, |live| Ok(context.frame.frame().key(live)))?, reader.components(&name)?);
        match instances.of(key).iter().find(|instance| wanted.contains(&instance.component)) {
            Some(instance) => instance.state(lua).map(Value::Table),
            None => context.frame.sim.state(id, &name).or_else(refuse)?.as_ref().into_lua(lua),
        }
    });

    api.add("view.camera", |context, _, ()| {
        let pose = context.view.camera.pose;
        Ok((Vector(pose.position), Vector(pose.angles), pose.fov))
    });
    api.add("view.ray", |context, _, (x, y): (Finite, Finite)| {
        let (pose, aspect) = (context.view.camera.pose, context.input.aspect);
        let across = (widened(pose.fov, aspect).to_radians() / 2.0).tan();
        let ray = Vec3::new(1.0, (1.0 - 2.0 * x.0 as f32) * across, (1.0 - 2.0 * y.0 as f32) * across / aspect);
        Ok((Vector(pose.position), Vector(rotation(pose.angles) * ray.normalize())))
    });
    api.add("view.is_first_person", |context, _, id: ActorId| {
        let root = context.frame.sim.world().root(id);
        Ok(context.view.camera.viewer == Some(root))
    });
}

/// The metatable of `world`, for a script or a module that was written for the logic.
pub fn refusing_the_rest(lua: &Lua) -> Result<Table> {
    let refusal = lua.create_function(|_, (_, name): (Value, Name)| {
        refuse::<()>(format!(
            "a view script has no `world.{}`: it only reads the world, which the logic changes",
            &*name
        ))
    })?;
    lua.create_table_from([("__index", refusal)])
}

impl Context {
    /// Places are as they are drawn in this frame, and the player's aim is straight from the mouse.
    fn field(&self, id: ActorId, field: Field) -> std::result::Result<Data, String> {
        let (frame, world) = (self.frame.frame(), self.frame.sim.world());
        let value = world.read(id, field)?;
        let (&Data::Vector(vector), Some(live)) = (&value, world.get(id)) else { return Ok(value) };
        let carrier = world.carrier(live);
        let angles = || match (frame.player == Some(carrier.id), world.angles(live)) {
            (_, own) if own != carrier.actor.angles => own,
            (true, _) => self.input.angles,
            (false, _) => angles_of_rotation(frame.pose(carrier).rotation),
        };
        Ok(Data::Vector(match field {
            Field::Position | Field::Eye | Field::Center | Field::Mins | Field::Maxs => {
                vector + (frame.pose(carrier).position - carrier.actor.position)
            }
            Field::Angles => angles(),
            Field::Forward => rotation(angles()) * Vec3::X,
            _ => vector,
        }))
    }
}

impl ActorFields for Shared {
    const NAMES: &[&str] = Field::NAMES;

    fn read_quickly(&self, id: ActorId, field: usize) -> Option<Data> {
        self.context.try_borrow().ok()?.as_ref()?.field(id, Field::ALL[field]).ok()
    }

    fn read(&self, id: ActorId, name: &str) -> Result<Data> {
        let Some(field) = Field::named(name) else {
            return refuse(format!(
                "in a view script, {}",
                unknown("actor field or method", name, Field::NAMES.iter().copied())
            ));
        };
        self.with(|context| context.field(id, field).or_else(refuse))
    }

    fn write(&self, _: ActorId, _: &str, _: &Value) -> Result<()> {
        refuse("a view script cannot change an actor; do that in a script of the logic")
    }
}
