//! The fields that scripts read and write on an actor handle.

use brushfire_luau::{choose, insane, is_sane, unknown};
use brushfire_physics::Contents;
use brushfire_physics::movement::Mode;
use glam::Vec3;

use super::{ActorId, LiveActor, World};
use crate::{Data, TICK_SECONDS, limits, rotation};

macro_rules! fields {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field { $($variant,)* }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            pub const NAMES: &[&str] = &[$($name,)*];
        }
    };
}

fields! {
    Alive = "alive", Position = "position", Velocity = "velocity", Angles = "angles", Spin = "spin",
    Visible = "visible", Collides = "collides", Owner = "owner", Name = "name", Movement = "movement",
    Id = "id", Type = "type", Age = "age", Parent = "parent", Eye = "eye", Forward = "forward", Center = "center",
    Mins = "mins", Maxs = "maxs", Mass = "mass", OnGround = "on_ground", Ground = "ground", Crouched = "crouched",
    WaterLevel = "water_level", Liquid = "liquid", IsPlayer = "is_player", IsBot = "is_bot",
    Identity = "identity", Team = "team", Vehicle = "vehicle", Climbing = "climbing",
}

const MODES: [(&str, Mode); 5] = [
    ("walk", Mode::Walk),
    ("fly", Mode::Fly),
    ("noclip", Mode::Noclip),
    ("dead", Mode::Dead),
    ("frozen", Mode::Frozen),
];
/// The most harmful first, for where they overlap.
const LIQUIDS: [(&str, Contents); 3] =
    [("lava", Contents::LAVA), ("slime", Contents::SLIME), ("water", Contents::WATER)];

impl Field {
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }

    fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl World {
    /// What `actor.NAME` gives a script.
    pub fn field(&self, id: ActorId, name: &str) -> Result<Data, String> {
        self.read(id, Field::named(name).ok_or_else(|| unknown("actor field", name, Field::NAMES.iter().copied()))?)
    }

    /// The fields that tick hooks read most, without the cost of [`Data`].
    #[inline]
    pub(crate) fn read_vector(&self, id: ActorId, field: Field) -> Option<Vec3> {
        let actor = &self.lingering(id)?.actor;
        match field {
            Field::Position if actor.parent.is_none() => Some(actor.position),
            Field::Velocity if actor.parent.is_none() => Some(actor.velocity),
            _ => None,
        }
    }

    pub fn read(&self, id: ActorId, field: Field) -> Result<Data, String> {
        match self.lingering(id) {
            Some(live) => Ok(self.read_live(live, field)),
            None if field == Field::Alive => Ok(Data::Bool(false)),
            None => Err(gone(field)),
        }
    }

    fn read_live(&self, live: &LiveActor, field: Field) -> Data {
        let (actor, carrier) = (&live.actor, self.carrier(live));
        let walker = actor.walker.as_deref();
        let handle = |id: Option<ActorId>| id.map_or(Data::Nil, Data::Actor);
        let text = |text: Option<&str>| text.map_or(Data::Nil, |text| Data::Text(text.into()));
        match field {
            Field::Alive => Data::Bool(!live.removed),
            Field::Position => Data::Vector(self.position(live)),
            Field::Velocity => Data::Vector(carrier.actor.velocity),
            Field::Angles => Data::Vector(self.angles(live)),
            Field::Spin => Data::Vector(actor.spin.map(f32::to_degrees)),
            Field::Visible => Data::Bool(actor.visible),
            Field::Collides => Data::Bool(actor.collides),
            Field::Owner => handle(actor.owner),
            Field::Name => actor.name.clone().map_or(Data::Nil, Data::Text),
            Field::Movement => {
                text(MODES.iter().find(|it| walker.is_some_and(|walker| walker.mode == it.1)).map(|it| it.0))
            }
            Field::Id => Data::Text(live.archetype.id()),
            Field::Type => text(live.archetype.definition.as_ref().and_then(|definition| definition.tag.as_deref())),
            Field::Age => Data::Number(self.tick().saturating_sub(actor.born) as f64 * TICK_SECONDS),
            Field::Parent => handle(actor.parent.as_ref().map(|parent| parent.actor)),
            Field::Eye => Data::Vector(carrier.actor.position + Vec3::Z * carrier.eye_height()),
            Field::Forward => Data::Vector(rotation(self.angles(live)) * Vec3::X),
            Field::Center => Data::Vector(self.bounds(live).center()),
            Field::Mins => Data::Vector(self.bounds(live).mins),
            Field::Maxs => Data::Vector(self.bounds(live).maxs),
            Field::Mass => self.bodies.mass(live.id.slot).map_or(Data::Nil, |mass| Data::Number(mass.into())),
            Field::OnGround => Data::Bool(live.on_ground()),
            Field::Ground => handle(walker.and_then(|walker| self.actor_of_collider(walker.ground?))),
            Field::Crouched => Data::Bool(walker.is_some_and(|walker| walker.crouched)),
            Field::WaterLevel => Data::Number(walker.map_or(0, |walker| walker.water_level).into()),
            Field::Liquid => {
                let liquid = walker.filter(|walker| walker.water_level > 0).map_or(Contents::empty(), |it| it.liquid);
                text(LIQUIDS.iter().find(|it| liquid.intersects(it.1)).map(|it| it.0))
            }
            Field::IsPlayer => Data::Bool(self.players().contains(&live.id)),
            Field::Identity => {
                actor.controller.as_ref().and_then(|it| it.identity.clone()).map_or(Data::Nil, Data::Text)
            }
            Field::Team => actor.team.clone().map_or(Data::Nil, Data::Text),
            Field::Vehicle => handle(actor.seat.as_ref().map(|seat| seat.vehicle)),
            Field::Climbing => Data::Bool(walker.is_some_and(|walker| walker.ladder.is_some())),
            Field::IsBot => Data::Bool(actor.controller.as_ref().is_some_and(|controller| controller.is_bot)),
        }
    }

    /// The actor that a physics id stands for. Scripts see the map and terrain as no actor.
    pub fn actor_of_collider(&self, slot: u32) -> Option<ActorId> {
        self.at(slot).filter(|_| !self.is_level_geometry(slot)).map(|live| live.id)
    }

    #[inline]
    pub(crate) fn write_vector(&mut self, id: ActorId, field: Field, value: Vec3) -> Result<(), String> {
        if self.lingering(id).is_none() {
            return Err(gone(field));
        }
        match field {
            Field::Position | Field::Velocity | Field::Angles | Field::Spin if !is_sane(value) => {
                return Err(format!("`{}`: {}", field.name(), insane(value)));
            }
            Field::Position => self.set_position(id, value),
            Field::Velocity => self.set_velocity(id, value),
            Field::Angles => self.set_angles(id, value),
            Field::Spin => self.set_spin(id, value.map(f32::to_radians)),
            _ => return Err(mismatch(field, "a vector")),
        }
        Ok(())
    }

    /// `value` is None for what is not plain data, and `type_name` is what Lua calls it.
    pub(crate) fn write(
        &mut self,
        id: ActorId,
        field: Field,
        value: Option<Data>,
        type_name: &str,
    ) -> Result<(), String> {
        let live = self.lingering(id).ok_or_else(|| gone(field))?;
        match (field, value) {
            (Field::Visible, Some(Data::Bool(visible))) => {
                if let Some(live) = self.edit(id) {
                    live.actor.visible = visible;
                }
            }
            (Field::Collides, Some(Data::Bool(collides))) => {
                self.edit_and_reindex(id, |live| live.actor.collides = collides)
            }
            (Field::Owner, Some(Data::Actor(owner))) => {
                self.edit_and_reindex(id, |live| live.actor.owner = Some(owner))
            }
            (Field::Owner, Some(Data::Nil)) => self.edit_and_reindex(id, |live| live.actor.owner = None),
            (Field::Name, Some(Data::Text(name))) => self.edit_and_reindex(id, |live| live.actor.name = Some(name)),
            (Field::Name, Some(Data::Nil)) => self.edit_and_reindex(id, |live| live.actor.name = None),
            (Field::Team, Some(Data::Text(team))) => self.edit_and_reindex(id, |live| live.actor.team = Some(team)),
            (Field::Team, Some(Data::Nil)) => self.edit_and_reindex(id, |live| live.actor.team = None),
            (Field::Movement, Some(Data::Text(name))) => {
                let mode = choose("movement", &name, &MODES)?;
                if live.actor.walker.is_none() {
                    return Err(format!("{} has no `movement`, because its shape is not Controller", live.describe()));
                }
                self.edit_and_reindex(id, |live| live.actor.walker.iter_mut().for_each(|walker| walker.mode = mode));
            }
            _ => return Err(mismatch(field, type_name)),
        }
        Ok(())
    }
}

/// Whatever falls for ever stops at the edge of what a coordinate can hold.
#[inline]
pub(crate) fn bounded(vector: Vec3) -> Vec3 {
    if is_sane(vector) {
        vector
    } else if vector.is_nan() {
        Vec3::ZERO
    } else {
        vector.clamp(Vec3::splat(-limits::MAGNITUDE), Vec3::splat(limits::MAGNITUDE))
    }
}

#[cold]
fn gone(field: Field) -> String {
    format!("cannot use `{}` of an actor that has been removed; test `.alive` first", field.name())
}

#[cold]
fn mismatch(field: Field, found: &str) -> String {
    let wanted = match field {
        Field::Position | Field::Velocity | Field::Angles | Field::Spin => "a vector",
        Field::Visible | Field::Collides => "a boolean",
        Field::Owner => "an actor or nil",
        Field::Name | Field::Team => "a string or nil",
        Field::Movement => "a string",
        _ => return format!("`{}` of an actor can be read but not set", field.name()),
    };
    format!("`{}`: expected {wanted}, got {found}", field.name())
}
