//! The methods that tie actors together: joints between rigid bodies, and seats on vehicles.

use brushfire_luau::{Name, choose, options, refuse, take, take_number, take_vector};
use brushfire_physics::bodies::{JointKind, JointSpec};
use glam::{Quat, Vec3};
use mlua::{Result, Table};

use super::{Functions, readable};
use crate::host::Host;
use crate::world::{JointRecord, Seat};
use crate::{ActorId, World, rotation};

const KINDS: [(&str, JointKind); 6] = [
    ("ball", JointKind::Ball),
    ("hinge", JointKind::Hinge),
    ("slider", JointKind::Slider),
    ("rope", JointKind::Rope),
    ("spring", JointKind::Spring),
    ("fixed", JointKind::Fixed),
];
/// Larger figures would make the solver's overflow.
const LARGEST: f64 = 1e12;

pub(super) fn add_methods(methods: &Functions) -> Result<()> {
    methods.add("set_joint", |host, (id, settings): (ActorId, Option<Table>)| {
        let joint = settings.map(|settings| read_joint(host, id, &settings)).transpose()?.flatten();
        host.world.borrow_mut().edit_and_reindex(id, |live| live.actor.joint = joint.map(Box::new));
        Ok(())
    })?;
    methods.add("ride", |host, (id, vehicle, settings): (ActorId, Option<ActorId>, Option<Table>)| {
        let [offset, drives] = options(settings.as_ref(), ["offset", "drives"])?;
        let (offset, drives) = (take_vector(host.lua(), offset)?.unwrap_or_default(), take(host.lua(), drives)?);
        readable(&host.world.borrow(), id)?;
        host.world.borrow_mut().seat(id, vehicle.map(|vehicle| Seat { vehicle, offset, drives })).or_else(refuse)
    })
}

/// None while predicting, where there are no rigid bodies.
fn read_joint(host: &Host, id: ActorId, settings: &Table) -> Result<Option<JointRecord>> {
    let (lua, world) = (host.lua(), host.world.borrow());
    let names =
        ["one", "other", "kind", "min", "max", "speed", "force", "length", "stiffness", "damping", "break_force"];
    let [one, other, kind, min, max, speed, force, length, stiffness, damping, break_force] =
        options(Some(settings), names)?;
    let (one, other): (ActorId, Option<ActorId>) = (take(lua, one)?, take(lua, other)?);
    let kind = choose("kind of joint", &take::<Name>(lua, kind)?, &KINDS).or_else(refuse)?;
    let number = |option| Ok::<_, mlua::Error>(take_number(lua, option)?.map(|it| it.clamp(-LARGEST, LARGEST) as f32));
    let size = |option| Ok::<_, mlua::Error>(number(option)?.map(|it| it.max(0.0)));
    let in_radians = |figure: f32| if kind == JointKind::Slider { figure } else { figure.to_radians() };
    let limits = match (number(min)?, number(max)?) {
        (None, None) => None,
        (Some(min), Some(max)) if min <= max => Some([min, max].map(in_radians)),
        _ => return refuse("a joint's limits are a `min` and a `max` that is no less"),
    };
    let (speed, force) = (number(speed)?.map(in_radians), size(force)?.unwrap_or(LARGEST as f32));
    if limits.is_some() && !matches!(kind, JointKind::Ball | JointKind::Hinge | JointKind::Slider) {
        return refuse("only a ball, a hinge or a slider has a `min` and a `max`");
    } else if speed.is_some() && !matches!(kind, JointKind::Hinge | JointKind::Slider) {
        return refuse("only a hinge or a slider has a motor with a `speed`");
    } else if Some(one) == other {
        return refuse("a body cannot be joined to itself");
    } else if !world.is_authoritative() {
        return Ok(None);
    }
    let live = readable(&world, id)?;
    let (poses, place) = ([pose(&world, Some(one))?, pose(&world, other)?], world.position(live));
    // A rope or a spring runs between the bodies' middles.
    let has_length = matches!(kind, JointKind::Rope | JointKind::Spring);
    let ends = if has_length { [poses[0].0, other.map_or(place, |_| poses[1].0)] } else { [place; 2] };
    let (anchors, axes, span) = match live.actor.joint.as_deref() {
        Some(old) if (old.one, old.other, old.spec.kind) == (one, other, kind) => {
            (old.spec.anchors, old.spec.axes, old.spec.length)
        }
        _ => (
            [0, 1].map(|end| poses[end].1.inverse() * (ends[end] - poses[end].0)),
            poses.map(|(_, turn)| turn.inverse() * rotation(world.angles(live))),
            ends[0].distance(ends[1]),
        ),
    };
    let spec = JointSpec {
        kind,
        anchors,
        axes,
        limits,
        motor: speed.map(|speed| [speed, force]),
        length: size(length)?.unwrap_or(span),
        stiffness: size(stiffness)?.unwrap_or(0.0),
        damping: size(damping)?.unwrap_or(0.0),
        break_force: size(break_force)?,
    };
    Ok(Some(JointRecord { one, other, spec }))
}

/// Of a rigid body, or with None of the world.
fn pose(world: &World, body: Option<ActorId>) -> Result<(Vec3, Quat)> {
    let Some(body) = body else { return Ok((Vec3::ZERO, Quat::IDENTITY)) };
    let live = readable(world, body)?;
    match world.place_of(body).filter(|_| live.archetype.is_rigid_body()) {
        Some(place) => Ok(place),
        None => refuse(format!("{} is not a rigid body: a Box or a Sphere with a Density", live.describe())),
    }
}
