//! Fields, keys of `self.state` and members of modules that are read and never set, or set and never read.

use brushfire_content::{NameIndex, Record, did_you_mean, suggestion};
use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::Judge;
use super::spelling::slip_of;
use crate::facts::{Reference, Role, Symbol};
use crate::symbols::Module;

/// The engine reads it in the data of any event.
const CANCELLED: &str = "cancelled";

/// What all the mods do with the fields that no record declares. A table may pass as several records, so only the
/// name counts.
#[derive(Default)]
struct OwnFields<'a> {
    read: FxHashSet<&'a str>,
    written: FxHashSet<&'a str>,
}

pub(super) fn check(judge: &mut Judge) {
    let (project, mut own, mut states) = (judge.project, OwnFields::default(), FxHashMap::<&str, Vec<&str>>::default());
    for Reference { symbol, name, role, .. } in project.references() {
        match (symbol, role) {
            (Symbol::Field(record), _) if record.field(name).is_some() => {}
            (Symbol::Field(_), Role::Uses) => _ = own.read.insert(name),
            (Symbol::Field(_), Role::Defines) => _ = own.written.insert(name),
            (Symbol::State(class), Role::Defines) => states.entry(class).or_default().push(name),
            _ => {}
        }
    }
    let states: FxHashMap<_, NameIndex<&str>> =
        states.into_iter().map(|(class, keys)| (class, keys.into_iter().collect())).collect();
    let reads = project.references().filter(|it| matches!(it.symbol, Symbol::State(_)) && it.role != Role::Defines);
    let keys_read = FxHashSet::from_iter(reads.map(|it| &*it.name));
    let declarations = &project.environment.declarations;
    let records = declarations.records.iter().chain(declarations.events.iter().map(|it| &it.data));
    let declared: NameIndex<&str> = records.flat_map(|it| it.names()).chain([CANCELLED]).collect();
    let keys: NameIndex<&str> = judge.own.untyped.keys.iter().map(|key| &**key).collect();

    for Reference { symbol, name, role, at } in judge.references() {
        let problem = match (symbol, role) {
            _ if judge.is_full(at) => None,
            (Symbol::Field(record), _) if record.field(name).is_some() || name == CANCELLED => None,
            // Of an event that is not declared, whose data may be anything that any mod has made.
            (Symbol::Field(record), Role::Uses) if record.fields.is_empty() && record.origin.owner.is_none() => {
                let is_set = judge.any_has(|it| &it.keys, name) || judge.any_has(|it| &it.fields_written, name);
                let is_set =
                    is_set || own.written.contains(&**name) || declared.contains(name) || judge.lacks_optional_mod();
                (!is_set).then(|| format!("nothing sets the field `{name}`{}", nearest(name, keys.near(name))))
            }
            (Symbol::Field(record), Role::Uses) => unset_field(judge, &own, record, name),
            (Symbol::Field(record), Role::Defines) if !judge.is_in_test(at) => unread_field(judge, &own, record, name),
            (Symbol::State(class), Role::Uses) => unset_key(judge, class, states.get(&**class), name),
            (Symbol::State(class), Role::Defines) if !keys_read.contains(&**name) => {
                let is_read = judge.any_has(|it| &it.fields_read, name) || judge.any_has(|it| &it.words, name);
                let others = states.get(&**class).into_iter().flat_map(|it| it.near(name));
                let meant = slip_of(name, others.filter(|it| keys_read.contains(it))).filter(|_| !is_read);
                meant.map(|meant| format!("nothing reads `{name}` from the state; did you mean `{meant}`?"))
            }
            (Symbol::Export(file), _) => missing_export(judge, file, name),
            _ => None,
        };
        problem.into_iter().for_each(|problem| judge.warn(at, name, problem));
    }
    // The table is unknown, but a field that nobody reads and that is nearly a declared one is a slip.
    for (name, at) in judge.own.blind_writes.iter().filter(|(name, _)| name.len() > 4 && !declared.contains(name)) {
        let is_read = own.read.contains(&**name)
            || judge.any_has(|it| &it.fields_read, name)
            || judge.any_has(|it| &it.words, name);
        if !is_read
            && !judge.is_full(at)
            && !judge.is_in_test(at)
            && let Some(meant) = slip_of(name, declared.near(name))
        {
            judge.warn(at, name, format!("nothing reads the field `{name}`; did you mean `{meant}`?"));
        }
    }
}

fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    did_you_mean(name, known).map(|it| format!("; did you mean `{it}`?")).unwrap_or_default()
}

fn hint(record: &Record, name: &str) -> String {
    let near = nearest(name, record.names().chain([CANCELLED]));
    if near.is_empty() { suggestion(name, record.names()) } else { near }
}

fn unset_field(judge: &Judge, own: &OwnFields, record: &Record, name: &str) -> Option<String> {
    let is_set = own.written.contains(name)
        || judge.may_have(|it| &it.fields_written, name)
        || judge.may_have(|it| &it.keys, name);
    // A record that extends this one may be what is really given.
    let mut kin =
        judge.project.environment.declarations.records.iter().filter(|it| it.root.as_ref() == Some(&record.name));
    let is_doubtful = judge.lacks_optional_mod() && slip_of(name, record.names()).is_none();
    (!is_set && !is_doubtful && !kin.any(|it| it.field(name).is_some()))
        .then(|| format!("`{name}` is not a field of {}, and nothing sets it{}", record.noun(), hint(record, name)))
}

fn unread_field(judge: &Judge, own: &OwnFields, record: &Record, name: &str) -> Option<String> {
    let is_read =
        own.read.contains(name) || judge.may_have(|it| &it.fields_read, name) || judge.may_have(|it| &it.words, name);
    let is_slip = slip_of(name, record.names().chain([CANCELLED])).is_some();
    // With no declaration, its readers may be mods that are yet to be written.
    let is_doubtful = judge.lacks_optional_mod() || record.fields.is_empty() && record.origin.owner.is_none();
    (!is_read && (is_slip || !is_doubtful))
        .then(|| format!("`{name}` is not a field of {}, and nothing reads it{}", record.noun(), hint(record, name)))
}

fn unset_key(judge: &Judge, class: &str, written: Option<&NameIndex<&str>>, name: &str) -> Option<String> {
    let is_shared = judge.any_has(|it| &it.shared_states, class);
    let is_set_elsewhere = || {
        judge.any_has(|it| &it.fields_written, name)
            || judge.any_has(|it| &it.keys, name)
            || judge.any_has(|it| &it.words, name)
    };
    if written.is_some_and(|it| it.contains(name))
        || judge.may_have(|it| &it.state_written, name)
        || is_shared && is_set_elsewhere()
    {
        return None;
    }
    let schema = judge.project.environment.definitions.find_schema(class, None).ok();
    let hint = match schema.and_then(|it| it.index_of(name)) {
        Some(_) => format!("; it is a property, read as `props.{name}`"),
        None => suggestion(name, written.map_or(Vec::new(), |it| it.near(name))),
    };
    Some(format!("`{name}` is read from the state of `{}`, and never written{hint}", class.rsplit(['.', ':']).next()?))
}

fn missing_export(judge: &Judge, file: &str, name: &str) -> Option<String> {
    let Module::Table(members) = &judge.project.environment.symbols.get(file)?.module else { return None };
    if members.is_open || members.by_name.contains_key(name) || judge.own.untyped.fields_written.contains(name) {
        return None;
    }
    let mut known = Vec::from_iter(members.by_name.keys().map(|it| &**it));
    known.sort_unstable();
    let module = judge.project.library().script(file)?.1.module_path();
    Some(format!("there is no `{name}` in the module `{module}`{}", suggestion(name, known)))
}
