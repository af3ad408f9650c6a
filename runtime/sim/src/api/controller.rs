//! The methods of an actor that obeys commands.

use brushfire_luau::{Finite, Name, describe, options, refuse, take, take_number, take_vector, unknown};
use mlua::{FromLua, Result, Table, Value};

use super::{Functions, edit, readable};
use crate::host::Host;
use crate::{ActorId, Camera, Input, LiveActor, PlayerController};

const AXES: [&str; 5] = ["forward", "right", "up", "yaw", "pitch"];

pub(super) fn add_methods(methods: &Functions) -> Result<()> {
    methods.add("holding", |host, (id, action): (ActorId, Name)| {
        let input = readable(&host.world.borrow(), id)?.input();
        Ok(input.actions.holds(host.catalog.action(&action).or_else(refuse)?))
    })?;
    methods.add("input", |host, id: ActorId| {
        let Input { forward, right, up, yaw, pitch, .. } = readable(&host.world.borrow(), id)?.input();
        host.lua().create_table_from(AXES.into_iter().zip([forward, right, up, yaw, pitch]))
    })?;
    methods.add("steer", |host, (id, changes): (ActorId, Table)| {
        edit(host, id, |live| {
            let controller = steered(live)?;
            controller.next.input = updated_input(host, controller.next.input, &changes)?;
            Ok(())
        })
    })?;
    methods.add("set_camera", |host, (id, camera): (ActorId, Option<Table>)| {
        let camera = camera.map(|camera| read_camera(host, &camera)).transpose()?;
        edit(host, id, |live| {
            live.actor.controller.iter_mut().for_each(|controller| controller.camera = camera);
            Ok(())
        })
    })
}

/// The controller of an actor that scripts may steer. A `Controller` gets one when it is first steered.
pub(super) fn steered(live: &mut LiveActor) -> Result<&mut PlayerController> {
    let actor = &mut live.actor;
    if actor.controller.is_none() && actor.walker.is_some() {
        let facing = Input { pitch: actor.angles.x, yaw: actor.angles.y, ..Input::default() };
        actor.controller =
            Some(Box::new(PlayerController { is_bot: true, next: facing.into(), ..PlayerController::default() }));
    }
    let controller = actor.controller.as_deref_mut().filter(|controller| controller.is_bot);
    controller.map_or_else(|| refuse("only a bot, or a Controller that is not a player, can be steered"), Ok)
}

/// Applies a table of axes and actions. What it does not name stays as it was.
pub(crate) fn updated_input(host: &Host, mut input: Input, changes: &Table) -> Result<Input> {
    changes.for_each(|name: Value, value: Value| {
        let name = Name::from_lua(name, host.lua())?;
        if let Some(axis) = AXES.iter().position(|axis| **axis == *name) {
            let axes = [&mut input.forward, &mut input.right, &mut input.up, &mut input.yaw, &mut input.pitch];
            *axes[axis] = take::<Finite>(host.lua(), (&name, value))?.0 as f32;
            return Ok(());
        }
        let known = || AXES.into_iter().chain(host.catalog.actions.iter().map(String::as_str));
        let action = host.catalog.action(&name).or_else(|_| refuse(unknown("input", &name, known())))?;
        let Value::Boolean(held) = value else {
            return refuse(format!("`{}`: expected a boolean, got {}", &*name, describe(&value)));
        };
        input.actions.set(action, held);
        Ok(())
    })?;
    Ok(input.sanitised())
}

fn read_camera(host: &Host, table: &Table) -> Result<Camera> {
    let lua = host.lua();
    let [position, angles, fov, follow] = options(Some(table), ["position", "angles", "fov", "follow"])?;
    Ok(Camera {
        position: take_vector(lua, position)?.unwrap_or_default(),
        angles: take_vector(lua, angles)?.unwrap_or_default(),
        fov: take_number(lua, fov)?.map(|fov| fov.clamp(1.0, 170.0) as f32),
        follow: take(lua, follow)?,
    })
}
