//! `screen` and `widget`: what scripts declare while they load.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_luau::{Finite, Name, Sandbox, ScriptError, options, refuse, take};
use mlua::{Function, Lua, Result, Table, Value};

pub enum Role {
    Screen { visible: bool, modal: bool, pauses: bool },
    Widget { slot: Arc<str> },
}

/// A screen or a widget.
pub struct Layer {
    /// `mod:name`.
    pub name: String,
    /// Its mod's place in the load order.
    pub owner: usize,
    pub role: Role,
    /// A screen's z, or a widget's place in its slot.
    pub order: f64,
    /// The names of the layers that it stands in for.
    replaces: Vec<String>,
    pub declared_at: ScriptError,
    class: Table,
    /// What its hooks get as `self`.
    pub this: Table,
    pub state: Table,
    /// A hook failed, and it is left out until the next reload.
    pub suspended: Cell<bool>,
}

impl Layer {
    pub fn hook(&self, name: &str) -> Option<Function> {
        self.class.raw_get::<Option<Function>>(name).ok().flatten().filter(|_| !self.suspended.get())
    }

    pub fn hook_names(&self) -> Vec<String> {
        self.class.pairs::<String, Function>().flatten().map(|(name, _)| name).collect()
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.replaces.iter().any(|replaced| replaced == name)
    }
}

/// None once loading is over.
#[derive(Clone)]
pub struct Declared(Rc<RefCell<Option<Vec<Layer>>>>);

pub fn install(sandbox: &Sandbox) -> Result<Declared> {
    let declared = Declared(Rc::new(RefCell::new(Some(Vec::new()))));
    for (owner, it) in sandbox.library().mods.iter().enumerate() {
        for (global, read) in [("screen", read_screen as ReadOptions), ("widget", read_widget)] {
            let (declared, id) = (declared.clone(), it.id.clone());
            let declare = move |lua: &Lua, (name, table): (Name, Option<Table>)| {
                let (role, order, replaces) = read(lua, &name, table.as_ref())?;
                let (class, this, state) = (lua.create_table()?, lua.create_table()?, lua.create_table()?);
                declared.add(Layer {
                    name: format!("{id}:{}", &*name),
                    owner,
                    role,
                    order: order.map_or(0.0, |order| order.0),
                    replaces: replaces.iter().map(|name| name.to_string()).collect(),
                    declared_at: ScriptError::here(lua, ""),
                    class: class.clone(),
                    this,
                    state,
                    suspended: Cell::new(false),
                })?;
                Ok(class)
            };
            sandbox.mod_globals(owner).raw_set(global, sandbox.lua().create_function(declare)?)?;
        }
    }
    Ok(declared)
}

/// The role, the order, and the name of what it replaces.
type Options = (Role, Option<Finite>, Option<Name>);
type ReadOptions = fn(&Lua, &Name, Option<&Table>) -> Result<Options>;

fn read_screen(lua: &Lua, _: &Name, table: Option<&Table>) -> Result<Options> {
    let [z, replaces, visible, modal, pauses] = options(table, ["z", "replaces", "visible", "modal", "pauses"])?;
    let role = Role::Screen { visible: take(lua, visible)?, modal: take(lua, modal)?, pauses: take(lua, pauses)? };
    Ok((role, take(lua, z)?, take(lua, replaces)?))
}

fn read_widget(lua: &Lua, name: &Name, table: Option<&Table>) -> Result<Options> {
    let [order, replaces, slot] = options(table, ["order", "replaces", "slot"])?;
    let slot = take::<Option<Name>>(lua, slot)?.unwrap_or(name.clone()).0;
    Ok((Role::Widget { slot }, take(lua, order)?, take(lua, replaces)?))
}

impl Declared {
    fn add(&self, mut layer: Layer) -> Result<()> {
        const MOST_LAYERS: usize = 4096;
        let mut layers = self.0.borrow_mut();
        let Some(layers) = &mut *layers else {
            return refuse("screens and widgets are declared at the top of a file, not in a hook");
        };
        if let Some(twin) = layers.iter().find(|other| other.name == layer.name) {
            let ScriptError { file, line, .. } = &twin.declared_at;
            return refuse(format!("`{}` is already declared at {file}:{line}", layer.name));
        }
        if layers.len() >= MOST_LAYERS {
            return refuse(format!("there can be at most {MOST_LAYERS} screens and widgets"));
        }
        if let Some(replaced) = layer.replaces.first() {
            let Some(index) = layers.iter().position(|other| other.answers_to(replaced)) else {
                let hint = brushfire_content::suggestion(replaced, layers.iter().map(|other| other.name.as_str()));
                return refuse(format!("there is no `{replaced}` to replace{hint}"));
            };
            let old = layers.remove(index);
            layer.replaces = [old.replaces, vec![old.name]].concat();
        }
        layers.push(layer);
        Ok(())
    }

    pub fn classes(&self) -> Vec<Value> {
        self.0.borrow().iter().flatten().map(|layer| Value::Table(layer.class.clone())).collect()
    }

    pub fn finish(self, lua: &Lua) -> Result<Vec<Layer>> {
        let layers = self.0.take().unwrap_or_default();
        for Layer { class, this, state, .. } in &layers {
            let meta = lua.create_table_from([("__index", class)])?;
            meta.set_readonly(true);
            this.set_metatable(Some(meta))?;
            this.raw_set("state", state)?;
            this.set_readonly(true);
        }
        Ok(layers)
    }
}
