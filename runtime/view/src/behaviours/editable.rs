//! The tables that the hooks `camera` and `view_model` edit, one after another.

use brushfire_luau::{Finite, Name, Vector, refuse, take, take_name, unknown};
use mlua::{IntoLua, Lua, LuaString, Result, Table, Value};

use crate::world::{CameraPose, ViewModel};

pub trait Editable: Sized {
    const HOOK: &str;
    const FIELDS: &[&str];
    fn write(&self, fields: &Fields) -> Result<()>;
    /// What a script may only read stays as it is in `self`.
    fn read(&self, lua: &Lua, fields: &Fields) -> Result<Self>;
}

/// What all the tables of one hook share.
pub struct Layout {
    /// Made once, since every field is read back after every hook.
    keys: Vec<(&'static str, LuaString)>,
    /// Makes a misspelt field an error.
    metatable: Table,
}

impl Layout {
    pub fn of<T: Editable>(lua: &Lua) -> Result<Self> {
        let refusal = lua.create_function(|_, (_, name): (Value, Name)| {
            refuse::<()>(unknown(&format!("{} field", T::HOOK), &name, T::FIELDS.iter().copied()))
        })?;
        let metatable = lua.create_table_from([("__index", &refusal), ("__newindex", &refusal)])?;
        metatable.raw_set("__metatable", false)?;
        let keys = T::FIELDS.iter().map(|name| Ok((*name, lua.create_string(name)?)));
        Ok(Self { keys: keys.collect::<Result<_>>()?, metatable })
    }

    pub fn table(&self, lua: &Lua) -> Result<Fields<'_>> {
        let table = lua.create_table_with_capacity(0, self.keys.len())?;
        table.set_metatable(Some(self.metatable.clone())).map(|()| Fields { table, layout: self })
    }
}

pub struct Fields<'a> {
    pub table: Table,
    layout: &'a Layout,
}

impl Fields<'_> {
    fn key(&self, name: &str) -> Option<&LuaString> {
        self.layout.keys.iter().find(|(known, _)| *known == name).map(|(_, key)| key)
    }

    fn set(&self, name: &str, value: impl IntoLua) -> Result<()> {
        self.table.raw_set(self.key(name), value)
    }

    fn get<'a>(&self, name: &'a str) -> (&'a str, Value) {
        (name, self.table.raw_get(self.key(name)).unwrap_or(Value::Nil))
    }

    fn flag(&self, name: &str) -> Result<bool> {
        self.table.raw_get(self.key(name))
    }

    fn vector(&self, lua: &Lua, name: &str) -> Result<glam::Vec3> {
        Ok(take::<Vector>(lua, self.get(name))?.0)
    }

    fn number(&self, lua: &Lua, name: &str) -> Result<f32> {
        Ok(take::<Finite>(lua, self.get(name))?.0 as f32)
    }
}

impl Editable for CameraPose {
    const HOOK: &str = "camera";
    const FIELDS: &[&str] =
        &["position", "angles", "fov", "shake", "shake_offset", "detached", "clearance", "crosshair", "third_person"];

    fn write(&self, fields: &Fields) -> Result<()> {
        let vectors = [
            ("position", self.position),
            ("angles", self.angles),
            ("shake", self.shake),
            ("shake_offset", self.shake_offset),
        ];
        vectors.into_iter().try_for_each(|(name, value)| fields.set(name, Vector(value)))?;
        [("fov", self.fov), ("clearance", self.clearance)]
            .into_iter()
            .try_for_each(|(name, value)| fields.set(name, value))?;
        let flags = [("detached", self.detached), ("crosshair", self.crosshair), ("third_person", self.third_person)];
        flags.into_iter().try_for_each(|(name, value)| fields.set(name, value))
    }

    fn read(&self, lua: &Lua, fields: &Fields) -> Result<Self> {
        if fields.flag("third_person")? != self.third_person {
            return refuse("`third_person`: it is the player's choice; set `detached`, and move `position`");
        }
        Ok(Self {
            position: fields.vector(lua, "position")?,
            angles: fields.vector(lua, "angles")?,
            fov: fields.number(lua, "fov")?,
            shake: fields.vector(lua, "shake")?,
            shake_offset: fields.vector(lua, "shake_offset")?,
            detached: fields.flag("detached")?,
            clearance: fields.number(lua, "clearance")?,
            crosshair: fields.flag("crosshair")?,
            third_person: self.third_person,
        })
    }
}

impl Editable for ViewModel {
    const HOOK: &str = "view_model";
    const FIELDS: &[&str] = &["actor", "position", "angles", "fov", "mesh", "visible"];

    fn write(&self, fields: &Fields) -> Result<()> {
        fields.set("actor", self.actor)?;
        fields.set("position", Vector(self.position))?;
        fields.set("angles", Vector(self.angles))?;
        fields.set("fov", self.fov)?;
        fields.set("mesh", self.mesh.as_deref().unwrap_or_default())?;
        fields.set("visible", self.visible)
    }

    fn read(&self, lua: &Lua, fields: &Fields) -> Result<Self> {
        Ok(Self {
            actor: self.actor,
            position: fields.vector(lua, "position")?,
            angles: fields.vector(lua, "angles")?,
            fov: fields.number(lua, "fov")?,
            mesh: take_name(lua, fields.get("mesh"))?.filter(|path| !path.is_empty()),
            visible: fields.flag("visible")?,
        })
    }
}
