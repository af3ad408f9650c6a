//! `declare` and `field`, with which a script says what its events and messages hold.
//!
//! They are here rather than in the logic's API so that a screen can require a module that uses them.

mod fields;
mod validator;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{
    Declaration, Declarations, Declarer, Definitions, EventSchema, Library, MessageSchema, Mod, NameSet, Record,
    Registry, Signature, Source,
};
use mlua::{FromLua, FromLuaMulti, Function, IntoLuaMulti, Lua, Result, Table, Value};

pub use self::fields::is_identifier;
pub use self::fields::read_naming;
use self::fields::text;
pub use self::validator::Validator;
use crate::{Name, ScriptError, charge, limits, options, refuse, take, take_name, unknown};

const DECLARATION_STEPS: usize = 1_000;

#[derive(Default)]
pub struct Declared {
    declarations: RefCell<Declarations>,
    /// What the ids in records are checked against, once the XML has been read.
    pub definitions: OnceCell<Arc<Definitions>>,
    is_sealed: Cell<bool>,
}

impl Declared {
    /// Call with the engine's before the scripts run, and again afterwards to get them all.
    pub fn replace(&self, declarations: Declarations) -> Declarations {
        self.declarations.replace(declarations)
    }

    pub(crate) fn seal(&self) {
        self.is_sealed.set(true);
    }
}

/// `declare` as one mod has it.
struct Declaring {
    declared: Rc<Declared>,
    library: Arc<Library>,
    owner: usize,
}

pub(crate) fn install(
    lua: &Lua,
    library: &Arc<Library>,
    shared: &Table,
    environments: &[Table],
) -> Result<Rc<Declared>> {
    let declared = Rc::<Declared>::default();
    shared.raw_set("field", fields::library(lua)?)?;
    for (owner, environment) in environments.iter().enumerate() {
        let declaring = Rc::new(Declaring { declared: declared.clone(), library: library.clone(), owner });
        let functions = [
            ("record", declaring.function(lua, Declaring::record)?),
            ("event", declaring.function(lua, Declaring::event)?),
            ("message", declaring.function(lua, Declaring::message)?),
            ("names", declaring.function(lua, Declaring::names)?),
        ];
        environment.raw_set("declare", lua.create_table_from(functions)?)?;
    }
    Ok(declared)
}

impl Declaring {
    fn function<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        self: &Rc<Self>,
        lua: &Lua,
        body: fn(&Self, &Lua, Declarer, A) -> Result<R>,
    ) -> Result<Function> {
        let this = self.clone();
        lua.create_function(move |lua, arguments| {
            charge(DECLARATION_STEPS);
            let ScriptError { file, line, .. } = ScriptError::here(lua, "");
            if this.declared.is_sealed.get() {
                return refuse("a script can `declare` only as it loads, outside any hook");
            } else if this.library.script(&file).is_some_and(|(_, script)| !crate::Realm::Logic.runs(script)) {
                return refuse("`declare` this in a script of the logic, not in a screen or a view script");
            }
            let (owner, source) = (Some(this.user().id.clone()), Some(Source { file, line, column: 1 }));
            body(&this, lua, Declarer { owner, source }, arguments)
        })
    }

    fn user(&self) -> &Mod {
        &self.library.mods[self.owner]
    }

    fn add<T: Declaration>(&self, pick: fn(&mut Declarations) -> &mut Registry<T>, new: Arc<T>) -> Result<()> {
        let (declarations, name, noun) = (&mut self.declared.declarations.borrow_mut(), new.name(), T::NOUN);
        let registry = pick(declarations);
        if !is_identifier(name) {
            return refuse(format!("`{name}` cannot name this {noun}: use letters, digits and _"));
        } else if registry.iter().len() >= limits::DECLARATIONS {
            return refuse(format!("the mods may declare {} of a kind at most", limits::DECLARATIONS));
        }
        // One that a dependency has gained since the mod was written must not stop it from loading.
        let is_twin = |it: &&Arc<T>| it.origin().owner.is_none() || it.origin().owner == new.origin().owner;
        match registry.named(name).find(is_twin).map(|twin| twin.origin().source.clone()) {
            Some(Some(Source { file, line, .. })) => {
                refuse(format!("the {noun} `{name}` is already declared at {file}:{line}"))
            }
            Some(None) => refuse(format!("the {noun} `{name}` is the engine's; choose another name")),
            None => Ok(()),
        }?;
        registry.add(new);
        Ok(())
    }

    fn find_record(&self, name: &str) -> Result<Arc<Record>> {
        let records = &self.declared.declarations.borrow().records;
        let known = records.iter().filter(|it| it.origin.is_seen_by(self.user())).map(|it| &*it.name);
        let missing =
            || refuse(format!("{} (a record must be declared before it is used)", unknown("record", name, known)));
        records.seen_by(self.user(), name).cloned().map_or_else(missing, Ok)
    }

    fn fields(&self, table: Option<&Table>) -> Result<Vec<brushfire_content::Field>> {
        table.map_or(Ok(Vec::new()), |table| fields::declared(table, &|name| self.find_record(name)))
    }

    fn record(
        &self,
        lua: &Lua,
        origin: Declarer,
        (name, table, settings): (Name, Table, Option<Table>),
    ) -> Result<Function> {
        let [doc, extends] = options(settings.as_ref(), ["doc", "extends"])?;
        let parent = take_name(lua, extends)?.map(|name| self.find_record(&name)).transpose()?;
        let (own, mut fields) =
            (self.fields(Some(&table))?, parent.as_ref().map_or(Vec::new(), |it| it.fields.clone()));
        fields.retain(|inherited| own.iter().all(|field| field.name != inherited.name));
        fields.extend(own);
        if fields.len() > limits::DECLARED_FIELDS {
            return refuse(format!("a record may have {} fields at most", limits::DECLARED_FIELDS));
        }
        let root = parent.map(|parent| parent.root.clone().unwrap_or_else(|| parent.name.clone()));
        let record =
            Arc::new(Record { name: name.to_string(), doc: text(lua, doc)?, fields, is_open: false, root, origin });
        self.add(|it| &mut it.records, record.clone())?;
        let declared = self.declared.clone();
        lua.create_function(move |_, value: Value| {
            Ok(Validator::new(declared.definitions.get().map(|it| &**it), &record.origin).record(&record, &value).err())
        })
    }

    fn event(&self, lua: &Lua, origin: Declarer, (name, data, settings): (Name, Value, Option<Table>)) -> Result<()> {
        let [doc, mutable, cancellable] = options(settings.as_ref(), ["doc", "mutable", "cancellable"])?;
        let data = match data {
            Value::String(_) => self.find_record(&Name::from_lua(data, lua)?)?,
            _ => {
                let fields = self.fields(take::<Option<Table>>(lua, ("fields", data))?.as_ref())?;
                Arc::new(Record { fields, origin: origin.clone(), ..Record::default() })
            }
        };
        let mutable = match mutable.1 {
            Value::Boolean(all) => data.names().filter(|_| all).map(str::to_owned).collect(),
            _ => fields::names(lua, mutable)?,
        };
        if let Some(stray) = mutable.iter().find(|name| data.field(name).is_none()) {
            return refuse(format!("`mutable`: {}", unknown("field", stray, data.names())));
        }
        let (name, doc, cancellable) = (name.to_string(), text(lua, doc)?, take(lua, cancellable)?);
        self.add(|it| &mut it.events, EventSchema { name, doc, data, mutable, cancellable, origin }.into())
    }

    fn message(
        &self,
        lua: &Lua,
        origin: Declarer,
        (name, table, settings): (Name, Option<Table>, Option<Table>),
    ) -> Result<()> {
        let [doc, returns, to] = options(settings.as_ref(), ["doc", "returns", "to"])?;
        let read = |value: Value| fields::resolved("returns", &value, &|name| self.find_record(name)).map(|it| it.1);
        let returns = Some(returns.1).filter(|it| !it.is_nil()).map(read).transpose()?;
        let signature = Signature { parameters: self.fields(table.as_ref())?, is_variadic: false, returns }.into();
        let (name, doc, to) = (name.to_string(), text(lua, doc)?, fields::names(lua, to)?);
        self.add(|it| &mut it.messages, MessageSchema { name, doc, signature, to, origin }.into())
    }

    fn names(
        &self,
        lua: &Lua,
        origin: Declarer,
        (name, table, settings): (Name, Option<Table>, Option<Table>),
    ) -> Result<()> {
        let [doc, also] = options(settings.as_ref(), ["doc", "also"])?;
        let mut members = Vec::new();
        for pair in table.iter().flat_map(|table| table.pairs::<Value, Value>()) {
            charge(DECLARATION_STEPS / 10);
            members.push(match pair? {
                (Value::Integer(_), member) => (Name::from_lua(member, lua)?.to_string(), String::new()),
                (member, doc) => (Name::from_lua(member, lua)?.to_string(), text(lua, ("description", doc))?),
            });
        }
        members.sort();
        let also = take_name(lua, also)?.map(|set| set.to_string());
        let set = NameSet { name: name.to_string(), doc: text(lua, doc)?, members, also, origin };
        let sets = &mut self.declared.declarations.borrow_mut().names;
        if !is_identifier(&set.name) {
            return refuse(format!("`{}` cannot name a set: use letters, digits and _", set.name));
        }
        sets.add(set);
        Ok(())
    }
}
