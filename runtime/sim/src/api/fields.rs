//! `actor.field` and `actor.field = value`.

use brushfire_luau::{ActorFields, ActorId, Data, describe, refuse, short_text, to_data_leniently, unknown};
use glam::Vec3;
use mlua::{Result, Value};

use super::HostRef;
use crate::limits;
use crate::world::Field;

impl HostRef {
    fn field(&self, name: &str) -> Result<Field> {
        if let Some(field) = Field::named(name) {
            return Ok(field);
        }
        let mut known: Vec<_> = self.method_names.get().into_iter().flatten().map(String::as_str).collect();
        known.extend(Field::NAMES);
        known.sort_unstable();
        refuse(unknown("actor field or method", name, known))
    }
}

impl ActorFields for HostRef {
    const NAMES: &[&str] = Field::NAMES;

    #[inline(always)]
    fn read_vector(&self, id: ActorId, field: usize) -> Option<Vec3> {
        self.world.get()?.try_borrow().ok()?.read_vector(id, Field::ALL[field])
    }

    fn read_quickly(&self, id: ActorId, field: usize) -> Option<Data> {
        self.world.get()?.try_borrow().ok()?.read(id, Field::ALL[field]).ok()
    }

    #[inline(always)]
    fn write_vector(&self, id: ActorId, field: usize, value: Vec3) -> bool {
        let world = self.world.get().and_then(|world| world.try_borrow_mut().ok());
        world.is_some_and(|mut world| world.write_vector(id, Field::ALL[field], value).is_ok())
    }

    fn read(&self, id: ActorId, name: &str) -> Result<Data> {
        self.host()?.world.borrow().read(id, self.field(name)?).or_else(refuse)
    }

    fn write(&self, id: ActorId, name: &str, value: &Value) -> Result<()> {
        let (host, field) = (self.host()?, self.field(name)?);
        if let (Value::String(text), Field::Name | Field::Team | Field::Movement) = (value, field) {
            let text = short_text(text, limits::NAME_BYTES).or_else(|why| refuse(format!("`{name}`: {why}")))?;
            host.check_text(id, |live| live.actor.name.as_deref(), Some(&*text).filter(|_| field == Field::Name))?;
            host.check_text(id, |live| live.actor.team.as_deref(), Some(&*text).filter(|_| field == Field::Team))?;
        }
        let mut world = host.world.borrow_mut();
        let result = match value {
            Value::Vector(it) => world.write_vector(id, field, Vec3::new(it.x(), it.y(), it.z())),
            Value::Table(_) => world.write(id, field, None, describe(value)),
            _ => {
                let (data, problem) = to_data_leniently(value, "");
                world.write(id, field, problem.is_none().then_some(data), describe(value))
            }
        };
        result.or_else(refuse)
    }
}
