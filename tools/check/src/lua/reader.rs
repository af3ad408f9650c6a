//! What is kept while a script is read, and how findings are noted.

use std::sync::Arc;

use brushfire_content::lua::syntax::scopes::Scope;
use brushfire_content::lua::syntax::{Expression, Token};
use brushfire_content::{ComponentSchema, Diagnostic, Mod, Property, Severity, Source, Type, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Text;
use super::value::Value;
use crate::environment::{Environment, ModSymbols};
use crate::facts::{Facts, Reference, Role, Symbol};
use crate::realms::Realm;

/// A behaviour or a screen, as one script shows it.
pub(super) struct Class<'a> {
    pub name: &'a str,
    /// For a behaviour, its qualified name.
    pub id: String,
    /// The local that holds it.
    pub variable: &'a str,
    pub is_screen: bool,
    /// `None` for a screen, or if the script failed before declaring it.
    pub schema: Option<&'a Arc<ComponentSchema>>,
    /// Each with its first parameter, if that is mistaken for something other than `self`.
    pub hooks: Vec<(Token<'a>, Option<&'a str>)>,
    /// The line of each hook, by its name and the block that declares it.
    pub declared: FxHashMap<(&'a str, u32), u32>,
    /// From `self`, other than what the engine puts there.
    pub fields_read: Vec<Token<'a>>,
    /// As methods, or by a timer.
    pub called: Vec<Token<'a>>,
}

/// What becomes of a hook's result.
#[derive(Clone)]
pub(super) enum Answer {
    Unknown,
    Taken(Type),
    /// With the end of a message that says so.
    Dropped(String),
}

pub(super) struct Local<'a> {
    pub value: Value<'a>,
    /// Its type holds whatever is assigned to it.
    pub is_annotated: bool,
}

/// The tokens that have no known meaning yet, by their first bytes. A call that ends later may give them one.
#[derive(Default)]
pub(super) struct Pending<'a> {
    pub strings: FxHashMap<u32, &'a str>,
    pub keys: FxHashMap<u32, &'a str>,
    /// Uses of a whole `self` or `self.state`, each with its class's id.
    pub states: FxHashMap<u32, String>,
}

pub(super) struct Reader<'a> {
    pub environment: &'a Environment,
    pub script: &'a Text<'a>,
    pub realm: &'static Realm,
    pub classes: Vec<Class<'a>>,
    /// By their ids.
    pub locals: FxHashMap<u32, Local<'a>>,
    /// Of the chains, by their first bytes.
    pub values: FxHashMap<u32, Value<'a>>,
    /// By the byte at which each starts.
    pub hooks: FxHashMap<u32, (&'a str, Answer)>,
    /// For each list of properties, by its address: the dotted names, of which a group's has no property.
    pub property_paths: FxHashMap<usize, FxHashMap<&'a str, Option<&'a Property>>>,
    /// For each field of a record or a state, the byte at which it was last read with no test for nil.
    pub bare_reads: FxHashMap<&'a str, u32>,
    pub pending: Pending<'a>,
    reported: FxHashSet<(u32, u32)>,
    pub facts: Facts,
}

impl<'a> Reader<'a> {
    pub fn new(environment: &'a Environment, script: &'a Text<'a>) -> Self {
        let (classes, locals, values, hooks, property_paths, bare_reads, pending, reported, facts) = Default::default();
        let realm = Realm::of(script.path);
        Self {
            environment,
            script,
            realm,
            classes,
            locals,
            values,
            hooks,
            property_paths,
            bare_reads,
            pending,
            reported,
            facts,
        }
    }

    pub fn user(&self) -> &'a Mod {
        &self.environment.library.mods[self.script.owner]
    }

    pub fn mod_symbols(&self) -> &'a ModSymbols {
        &self.environment.mods[self.script.owner]
    }

    /// A test may well pass something wrong on purpose.
    pub fn is_test(&self) -> bool {
        self.script.path.starts_with("tests/")
    }

    pub fn in_hook(&self, scope: &Scope) -> bool {
        scope.functions.iter().any(|start| self.hooks.contains_key(start))
    }

    pub fn is_mods_global(&self, name: &str) -> bool {
        self.mod_symbols().globals.contains(name) || self.script.symbols.globals.contains(name)
    }

    pub fn resolve(&self, kind: &Type) -> Type {
        self.environment.resolve(kind, self.realm, self.user())
    }

    /// Of an expression that has been read.
    pub fn value(&self, expression: &Expression<'a>) -> Option<Value<'a>> {
        match expression {
            Expression::Chain(chain) => self.values.get(&chain.root.start).cloned(),
            Expression::String(token) if !token.text.contains('\\') => Some(Value::String(*token)),
            Expression::Table(table) => Some(Value::Table(table.clone())),
            Expression::Number(_) => Value::of(Type::Number { finite: false }),
            Expression::OneOf(parts) if let [only] = &parts[..] => self.value(only),
            _ => None,
        }
    }

    /// The string that an argument is, written out or in a local.
    pub fn constant(&self, argument: Option<&Expression<'a>>) -> Option<Token<'a>> {
        if let Value::String(token) = self.value(argument?)? { Some(token) } else { None }
    }

    pub fn source(&self, token: Token) -> Source {
        Source { file: self.script.file.clone(), line: token.line, column: token.column }
    }

    pub fn refer(&mut self, symbol: Symbol, role: Role, token: Token) {
        self.pending.strings.remove(&token.start);
        self.pending.keys.remove(&token.start);
        self.facts.references.push(Reference { symbol, name: token.word().into(), role, at: self.source(token) });
    }

    /// Whether the script has as many mistakes as are reported, so that looking for more is wasted.
    pub fn is_full(&self) -> bool {
        self.reported.len() >= limits::DIAGNOSTICS_PER_FILE
    }

    /// Only the first problem at a place is kept. `message` is not worked out once the script is full.
    pub fn report(&mut self, severity: Severity, at: Token, message: impl FnOnce() -> String) {
        if !self.is_full() && self.reported.insert((at.line, at.column)) {
            self.facts.diagnostics.push(Diagnostic::new(severity, &self.source(at), message()));
        }
    }

    pub fn error(&mut self, at: Token, message: impl FnOnce() -> String) {
        self.report(Severity::Error, at, message);
    }

    pub fn warn(&mut self, at: Token, message: impl FnOnce() -> String) {
        self.report(Severity::Warning, at, message);
    }

    pub fn finish(mut self) -> Facts {
        std::mem::take(&mut self.classes).iter().for_each(|class| self.check_class(class));
        let (Pending { strings, keys, states }, untyped) = (self.pending, &mut self.facts.untyped);
        untyped.words.extend(strings.into_values().map(str::to_owned));
        untyped.keys.extend(keys.into_values().map(str::to_owned));
        untyped.shared_states.extend(states.into_values());
        self.facts
    }
}
