//! The sorted order of a table's keys, and `next`, which follows it.
//!
//! To find one key takes a look at them all. So a large table that `next` keeps coming back to gets an index, until the
//! outermost hook ends. A key that has been cleared is dropped from it when it is met. To hear of new keys, the table
//! is given a metatable, the watcher; the functions that would show that, or go around it, take it off again.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ops::Bound;
use std::rc::Rc;

use mlua::{Lua, Result, Table, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::costs;
use super::creation::CreationOrder;
use crate::{ActorId, describe, meter, refuse, table_layout};

/// A table with no more keys is as quickly searched.
const FEW_KEYS: usize = 16;
/// An index costs about as much as so many searches.
const SEARCHES_BEFORE_INDEX: usize = 2;
const MOST_TABLES: usize = 16;
const STEPS_PER_INDEXED_KEY: usize = 4;
/// A field that only the watcher has. No script can make this key.
const MARK: mlua::LightUserData = mlua::LightUserData(std::ptr::null_mut());

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(i64),
    Text(SmallVec<[u8; 16]>),
    Boolean(bool),
    Vector([i64; 3]),
    Actor(ActorId),
    /// A table or function, by its [`CreationOrder`].
    Object(u32),
}

/// Bits that sort as the number does.
fn sortable(number: f64) -> i64 {
    let bits = (number + 0.0).to_bits().cast_signed();
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// Whether a script gave it one.
pub fn has_own_metatable(table: &Table) -> bool {
    table.metatable().is_some_and(|metatable| !metatable.raw_get(MARK).unwrap_or(false))
}

/// A table that `next` has searched lately.
struct Recent {
    table: Table,
    searches: usize,
    index: Option<Index>,
}

struct Index {
    /// Each with its place in `originals`.
    keys: BTreeMap<Key, usize>,
    /// The keys as Lua has them, in a list: mlua can hold only so many values itself.
    originals: Table,
    /// Its table was frozen, and needs no watching.
    is_final: bool,
}

impl Index {
    fn add(&mut self, key: Key, original: Value) -> Result<()> {
        meter::spend(STEPS_PER_INDEXED_KEY).or_else(refuse)?;
        self.originals.raw_push(original)?;
        self.keys.insert(key, self.originals.raw_len());
        Ok(())
    }

    fn next(&mut self, table: &Table, after: Option<&Key>) -> Result<(Value, Value)> {
        let later = (after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded);
        while let Some((key, place)) = self.keys.range::<Key, _>(later).next() {
            let original: Value = self.originals.raw_get(*place)?;
            match table.raw_get(&original)? {
                Value::Nil => _ = self.keys.remove(&key.clone()),
                value => return Ok((original, value)),
            }
        }
        Ok((Value::Nil, Value::Nil))
    }
}

pub struct KeyOrder {
    creation: Rc<CreationOrder>,
    pub(super) watcher: Table,
    /// The last to be used is last.
    recent: RefCell<Vec<Recent>>,
    /// A weak set of the globals under which Luau runs its built-in `rawset` and `table.insert`, rather than ours.
    quick_globals: Table,
    is_watching: Cell<bool>,
}

impl KeyOrder {
    /// Adds `next` and `sorted_keys` to `natives`.
    pub fn install(lua: &Lua, natives: &Table) -> Result<Rc<Self>> {
        let (watcher, quick_globals) = (lua.create_table_from([(MARK, true)])?, lua.create_table()?);
        quick_globals.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        let (creation, recent, is_watching) = Default::default();
        let order = Rc::new(Self { creation, watcher, recent, quick_globals, is_watching });

        let it = order.clone();
        let assign = move |_: &Lua, (table, key, value): (Table, Value, Value)| it.assign(&table, key, value);
        order.watcher.raw_set("__newindex", lua.create_function(assign)?)?;
        let it = order.clone();
        let next = move |lua: &Lua, (table, after): (Value, Value)| match &table {
            Value::Table(table) => it.next(lua, table, &after),
            other => refuse(format!("`next` takes a table, not {}", describe(other))),
        };
        natives.raw_set("next", lua.create_function(next)?)?;
        let it = order.clone();
        natives.raw_set("sorted_keys", lua.create_function(move |lua, table: Table| it.sorted_keys(lua, &table))?)?;
        natives.raw_set("watcher", &order.watcher)?;
        Ok(order)
    }

    /// Lets Luau look library functions up once, and inline its built-ins, for the code that has these globals.
    pub fn make_quick(&self, globals: &Table) -> Result<()> {
        globals.set_safeenv(!self.is_watching.get());
        self.quick_globals.raw_set(globals, true)
    }

    /// Gives an order to the tables and functions that `load` makes.
    pub fn while_loading<R>(&self, lua: &Lua, load: impl FnOnce() -> R) -> R {
        let creation = self.creation.clone();
        meter::observing_creation(lua, Rc::new(move |address| creation.note(address)), load)
    }

    /// Keeps that order only for those that live as long as the VM.
    pub fn finish_loading(&self, permanent: &FxHashSet<*const c_void>) {
        self.creation.keep(|address| permanent.contains(address));
    }

    /// Drops every index, so that what a hook costs does not depend on those before it.
    #[inline(always)]
    pub fn forget(&self) {
        if !self.recent.borrow().is_empty() {
            self.forget_all();
        }
    }

    /// Keeps the indexes as they are, whatever `work` loops over.
    pub fn set_aside<R>(&self, work: impl FnOnce() -> R) -> R {
        let (recent, was_watching) = (self.recent.take(), self.is_watching.get());
        let result = work();
        self.recent.replace(recent);
        self.set_watching(was_watching);
        result
    }

    #[cold]
    fn forget_all(&self) {
        self.recent.take().iter().for_each(|recent| self.unwatch(&recent.table));
        self.set_watching(false);
    }

    fn set_watching(&self, is_watching: bool) {
        if self.is_watching.replace(is_watching) != is_watching {
            // Nothing in it can fail.
            let _ = self.quick_globals.for_each(|globals: Table, _: bool| {
                globals.set_safeenv(!is_watching);
                Ok(())
            });
        }
    }

    fn is_watched(&self, table: &Table) -> bool {
        table.metatable().is_some_and(|metatable| metatable == self.watcher)
    }

    fn unwatch(&self, table: &Table) {
        if self.is_watched(table) {
            // It fails only on a frozen table, and freezing takes the watcher off.
            let _ = table.set_metatable(None);
        }
    }

    fn key(&self, value: &Value) -> Result<Key> {
        Ok(match value {
            Value::Integer(number) => Key::Number(sortable(*number as f64)),
            Value::Number(number) => Key::Number(sortable(*number)),
            Value::String(text) => {
                let bytes = text.as_bytes();
                meter::spend(bytes.len() / 16).or_else(refuse)?;
                Key::Text(SmallVec::from_slice(&bytes))
            }
            Value::Boolean(value) => Key::Boolean(*value),
            Value::Vector(it) => Key::Vector([it.x(), it.y(), it.z()].map(|part| sortable(part.into()))),
            _ if let Some(id) = ActorId::of(value) => Key::Actor(id),
            _ if let Some(place) = self.creation.place(value.to_pointer()) => Key::Object(place),
            _ => {
                let kind = describe(value);
                return refuse(format!(
                    "a table with {kind} as a key has no fixed order to loop in; keep a list instead"
                ));
            }
        })
    }

    fn index(&self, lua: &Lua, table: &Table) -> Result<Index> {
        let mut index = Index { keys: BTreeMap::new(), originals: lua.create_table()?, is_final: false };
        table.for_each(|key: Value, _: bool| index.add(self.key(&key)?, key))?;
        meter::charge(costs::empty_slots(table_layout::capacity(table), index.keys.len()));
        Ok(index)
    }

    fn sorted_keys(&self, lua: &Lua, table: &Table) -> Result<Table> {
        let (Index { keys, originals, .. }, sorted) = (self.index(lua, table)?, lua.create_table()?);
        keys.into_values().try_for_each(|place| sorted.raw_push(originals.raw_get::<Value>(place)?))?;
        Ok(sorted)
    }

    /// Returns the key that follows, and how many the table has.
    fn search(&self, table: &Table, after: Option<&Key>) -> Result<(Value, usize)> {
        let (mut best, mut count) = (None::<(Key, Value)>, 0);
        table.for_each(|original: Value, _: bool| {
            let key = self.key(&original)?;
            if after.is_none_or(|after| *after < key) && best.as_ref().is_none_or(|(best, _)| key < *best) {
                best = Some((key, original));
            }
            count += 1;
            meter::spend(1).or_else(refuse)
        })?;
        meter::charge(costs::empty_slots(table_layout::capacity(table), count));
        Ok((best.map_or(Value::Nil, |(_, original)| original), count))
    }

    fn next(&self, lua: &Lua, table: &Table, after: &Value) -> Result<(Value, Value)> {
        meter::charge(STEPS_PER_INDEXED_KEY);
        let after = Some(after).filter(|after| !after.is_nil()).map(|after| self.key(after)).transpose()?;
        let mut recent = self.recent.borrow_mut();
        if let Some(place) = recent.iter().position(|recent| recent.table == *table) {
            recent[place..].rotate_left(1);
        }
        let mut known = recent.last_mut().filter(|recent| recent.table == *table);
        if let Some(known) = &mut known
            && let Some(index) = self.current_index(lua, known)?
        {
            return index.next(table, after.as_ref());
        }
        let (key, count) = self.search(table, after.as_ref())?;
        if let Some(known) = known {
            known.searches += 1;
        } else if count > FEW_KEYS {
            if recent.len() == MOST_TABLES {
                self.unwatch(&recent.remove(0).table);
            }
            recent.push(Recent { table: table.clone(), searches: 1, index: None });
        }
        let value = table.raw_get(&key)?;
        Ok((key, value))
    }

    /// Makes one if it is time to, and drops one whose table may have gained keys unseen.
    fn current_index<'a>(&self, lua: &Lua, recent: &'a mut Recent) -> Result<Option<&'a mut Index>> {
        let table = &recent.table;
        if recent.index.as_ref().is_some_and(|index| !index.is_final && !self.is_watched(table)) {
            (recent.index, recent.searches) = (None, 0);
        }
        let is_final = table.is_readonly();
        if recent.index.is_none() && recent.searches >= SEARCHES_BEFORE_INDEX && (is_final || !table.has_metatable()) {
            recent.index = Some(Index { is_final, ..self.index(lua, table)? });
            if !is_final {
                table.set_metatable(Some(self.watcher.clone()))?;
                self.set_watching(true);
            }
        }
        Ok(recent.index.as_mut())
    }

    /// The watcher's `__newindex`.
    fn assign(&self, table: &Table, key: Value, value: Value) -> Result<()> {
        meter::charge(STEPS_PER_INDEXED_KEY);
        let is_new = !value.is_nil();
        table.raw_set(&key, value)?;
        let mut recent = self.recent.borrow_mut();
        let index = recent.iter_mut().find(|recent| recent.table == *table).and_then(|recent| recent.index.as_mut());
        // It is for `next` to refuse a key that has no order.
        if is_new && index.is_none_or(|index| self.key(&key).and_then(|sorted| index.add(sorted, key)).is_err()) {
            self.unwatch(table);
        }
        Ok(())
    }
}
