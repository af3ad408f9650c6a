//! Follows names through one script.

use rustc_hash::{FxHashMap, FxHashSet};

use super::class::Class;
use super::mod_symbols::ModSymbols;
use super::symbols::Symbols;
use super::{Environment, Findings};
use crate::lua::foreign::{Unsupported, is_foreign_global};
use crate::lua::syntax::scopes::{FunctionHeader, Scope, Visitor};
use crate::lua::syntax::{Chain, Expression, Step, Token, literal};
use crate::lua::{Api, ApiEntry};
use crate::{
    AssetKind, AssetUse, Choice, Diagnostic, DiagnosticCause, Kind, Mod, Script, Severity, Source, did_you_mean,
    limits, suggestion,
};

/// Of the locals in scope, so many are candidates for a misspelt name. A function can have no more.
const NEAREST_LOCALS: usize = 200;
const KEEP_IN_STATE: &str = "reloads and saves would lose that; keep it in `self.state`";

/// What an expression is known to be.
#[derive(Clone)]
enum KnownType<'a> {
    /// The table that `behaviour` returned, by its position in [`Linter::classes`].
    Class(usize),
    /// The `self` of one of its hooks.
    This(usize),
    /// Its `self.props`, or a group of them: the prefix is empty or ends in a dot.
    Props(usize, String),
    /// The value of a `prop.flags`.
    Flags(&'a [Choice]),
    /// A table or type of the API, or a member of one.
    Api(&'a ApiEntry),
    /// A table of the standard library.
    Standard(&'a str),
}

pub(super) struct Linter<'a> {
    pub environment: &'a Environment<'a>,
    pub api: &'a Api,
    subject: &'a Mod,
    script: &'a Script,
    pub own: &'a Symbols<'a>,
    pub mod_symbols: &'a ModSymbols<'a>,
    pub classes: Vec<Class<'a>>,
    /// By the id of a local.
    locals: FxHashMap<u32, KnownType<'a>>,
    /// The bytes at which hooks start.
    hook_starts: FxHashSet<u32>,
    reported: FxHashSet<(u32, u32)>,
    findings: Findings,
}

impl<'a> Linter<'a> {
    pub fn new(
        environment: &'a Environment<'a>,
        subject: &'a Mod,
        script: &'a Script,
        own: &'a Symbols<'a>,
        mod_symbols: &'a ModSymbols<'a>,
    ) -> Self {
        let api = match &script.path {
            path if path.starts_with("tests/") => environment.tests,
            path if path.starts_with("scripts/screens/") => environment.screens,
            _ => environment.logic,
        };
        let (classes, locals, hook_starts, reported, findings) = Default::default();
        Self { environment, api, subject, script, own, mod_symbols, classes, locals, hook_starts, reported, findings }
    }

    pub fn finish(mut self) -> Findings {
        std::mem::take(&mut self.classes).iter().for_each(|class| self.check_class(class));
        self.findings
    }

    fn source(&self, token: Token<'a>) -> Source {
        Source { file: self.script.file.clone(), line: token.line, column: token.column }
    }

    /// Whether the script has as many mistakes as are reported, so that looking for more is wasted.
    pub fn is_full(&self) -> bool {
        self.reported.len() >= limits::DIAGNOSTICS_PER_FILE
    }

    /// Only the first problem at a place is kept.
    fn add(&mut self, diagnostic: Diagnostic) {
        if !self.is_full() && self.reported.insert((diagnostic.line, diagnostic.column)) {
            self.findings.diagnostics.push(diagnostic.quoting(&self.script.text));
        }
    }

    pub fn report(&mut self, severity: Severity, at: Token<'a>, message: String) {
        self.add(Diagnostic::new(severity, &self.source(at), message));
    }

    pub fn error(&mut self, at: Token<'a>, message: String) {
        self.report(Severity::Error, at, message);
    }

    fn in_hook(&self, scope: &Scope<'a>) -> bool {
        scope.functions.iter().any(|start| self.hook_starts.contains(start))
    }

    fn is_mods_global(&self, name: &str) -> bool {
        self.mod_symbols.everyone.globals.contains(name) || self.own.globals.contains(name)
    }

    fn root(&self, scope: &Scope<'a>, name: &str) -> Option<KnownType<'a>> {
        match scope.local(name) {
            Some(local) => self.locals.get(&local.id).cloned(),
            None if self.is_mods_global(name) => None,
            None => (self.api.global(name).map(KnownType::Api))
                .or_else(|| self.environment.standard.get_key_value(name).map(|(name, _)| KnownType::Standard(name))),
        }
    }

    /// Checks each step for as long as its type is known, and returns the type at the end.
    fn follow(&mut self, scope: &Scope<'a>, root: Token<'a>, steps: &[Step<'a>]) -> Option<KnownType<'a>> {
        let mut known = self.root(scope, root.word()).filter(|_| !self.is_full())?;
        for step in steps {
            known = match (step, known) {
                (Step::Field(name), known) => self.field(known, *name)?,
                (Step::Method(name, arguments), KnownType::This(class) | KnownType::Class(class)) => {
                    self.behaviour_call(class, *name, arguments);
                    return None;
                }
                (Step::Method(name, arguments), known) => {
                    let method = self.field(known, *name)?;
                    self.api_call(method, arguments)?
                }
                (Step::Call(arguments), known) => self.api_call(known, arguments)?,
                (Step::Computed, _) => return None,
            };
        }
        Some(known)
    }

    fn field(&mut self, of: KnownType<'a>, token: Token<'a>) -> Option<KnownType<'a>> {
        let name = token.word();
        match of {
            KnownType::This(class) if name == "props" => Some(KnownType::Props(class, String::new())),
            KnownType::This(class) => {
                let member = self.api.type_named("Self")?.member(name);
                if member.is_none() {
                    self.classes[class].fields_read.push(token);
                }
                self.api.type_named(&member?.signature).map(KnownType::Api)
            }
            KnownType::Props(class, prefix) => {
                let (Class { schema, properties, .. }, path) = (&self.classes[class], format!("{prefix}{name}"));
                let schema = (*schema)?;
                match properties.get(&*path) {
                    Some(Some(Kind::Flags(flags))) => return Some(KnownType::Flags(flags)),
                    Some(Some(_)) => return None,
                    Some(None) => return Some(KnownType::Props(class, path + ".")),
                    None => {}
                }
                let inside = schema.properties.iter().filter_map(|property| property.name.strip_prefix(&prefix));
                let mut here: Vec<&str> = inside.filter_map(|rest| rest.split('.').next()).collect();
                here.dedup();
                self.error(token, format!("`{}` has no property `{path}`{}", schema.name, suggestion(name, here)));
                None
            }
            KnownType::Flags(flags) => {
                let names = || flags.iter().map(|flag| flag.name.as_str());
                if names().all(|known| known != name) {
                    self.error(token, format!("there is no flag `{name}`{}", suggestion(name, names())));
                }
                None
            }
            KnownType::Api(entry) if entry.members.is_empty() || entry.is_open => None,
            KnownType::Api(entry) => {
                let Some(member) = entry.member(name) else {
                    let hint = suggestion(name, entry.member_names());
                    self.error(token, format!("`{}` has no `{name}`{hint}", entry.name));
                    return None;
                };
                Some(KnownType::Api(self.api.type_named(&member.signature).unwrap_or(member)))
            }
            KnownType::Standard(table) => {
                let members = &self.environment.standard[table];
                if !members.is_empty() && !members.contains(name) && !self.own.tests_for(table, Some(name)) {
                    let hint = suggestion(name, members.iter().map(String::as_str));
                    self.error(token, format!("`{table}` has no `{name}`{hint}"));
                }
                None
            }
            KnownType::Class(_) => None,
        }
    }

    /// Checks a literal first argument, whose meaning its parameter's name gives, and returns the result's type.
    fn api_call(&mut self, function: KnownType<'a>, arguments: &[Expression<'a>]) -> Option<KnownType<'a>> {
        let KnownType::Api(function) = function else { return None };
        // A test may well pass something wrong on purpose.
        if let Some(token) = literal(arguments, 0).filter(|_| !self.script.path.starts_with("tests/")) {
            let (name, definitions) = (token.word(), self.environment.definitions);
            let parameter = function.signature.trim_start_matches('(').trim_start_matches("self, ").split(':').next();
            let is_absent = |(owner, _): (&str, &str)| {
                self.subject.manifest.requires.iter().any(|need| need.id == owner)
                    && self.environment.library.get(owner).is_none()
            };
            match (&*function.name, parameter) {
                ("sound", _) if !name.starts_with('*') => {
                    let source = self.source(token);
                    self.findings.assets.push(AssetUse { kind: AssetKind::Sound, path: name.to_owned(), source });
                }
                ("spawn" | "effect" | "definition", Some("id")) if !name.split_once(':').is_some_and(is_absent) => {
                    if let Err(why) = definitions.find_actor(name, Some(&self.subject.id)) {
                        self.error(token, why);
                    }
                }
                (_, Some("component" | "behaviour")) => self.check_component(token),
                _ => {}
            }
        }
        if !self.script.path.starts_with("tests/") {
            self.check_options(function, arguments);
        }
        let result = function.signature.rsplit_once(") -> ").or_else(|| function.signature.rsplit_once("): "))?.1;
        self.api.type_named(result).map(KnownType::Api)
    }

    fn check_component(&mut self, token: Token<'a>) {
        let (name, ModSymbols { components, unparsed, .. }) = (token.word(), self.mod_symbols);
        if !name.contains('.') && unparsed.is_empty() && !components.contains(name) {
            let message = format!("there is no component `{name}`{}", suggestion(name, components.near(name)));
            let cause = DiagnosticCause::UnknownComponent { name: name.to_owned() };
            self.add(Diagnostic::new(Severity::Error, &self.source(token), message).caused_by(cause));
        }
    }

    fn check_options(&mut self, function: &ApiEntry, arguments: &[Expression<'a>]) {
        let Some((position, known)) = self.api.options(function) else { return };
        let Some(Expression::Table(options)) = arguments.get(position) else { return };
        for &(key, value) in options {
            let name = key.word();
            if !known.contains(&name) {
                self.error(key, format!("there is no option `{name}`{}", suggestion(name, known.iter().copied())));
            } else if let ("with", Some(token)) = (name, value) {
                self.check_component(token);
            }
        }
    }

    /// The class that `chain` declares, if it is a call of `behaviour`, `screen` or `widget`.
    fn declared_class(&mut self, scope: &Scope<'a>, chain: &Chain<'a>, variable: &'a str) -> Option<KnownType<'a>> {
        let (declarer @ ("behaviour" | "screen" | "widget"), None, [Step::Call(arguments)]) =
            (chain.root.word(), scope.local(chain.root.word()), &chain.steps[..])
        else {
            return None;
        };
        let name = literal(arguments, 0)?.word();
        let schema = self.mod_symbols.behaviours.get(name).copied().filter(|_| declarer == "behaviour");
        self.classes.push(Class::new(name, variable, schema));
        Some(KnownType::Class(self.classes.len() - 1))
    }

    fn is_defined(&self, scope: &Scope<'a>, name: &str) -> bool {
        scope.local(name).is_some()
            || self.is_mods_global(name)
            || self.root(scope, name).is_some()
            || self.mod_symbols.unparsed.contains(name)
    }

    /// A library that was written for other Luas has functions that the mod never calls, so those only get a warning.
    fn report_unsupported(&mut self, scope: &Scope<'a>, chain: &Chain<'a>, usage: &Unsupported) {
        let name = chain.root.text;
        if self.own.tests_for(name, None) || self.own.tests_for(name, chain.member()) && !is_foreign_global(name) {
            return;
        }
        let is_sure = !chain.steps.is_empty() && (scope.functions.is_empty() || self.in_hook(scope));
        let severity = if is_sure { Severity::Error } else { Severity::Warning };
        self.report(severity, chain.root, usage.message());
    }
}

impl<'a> Visitor<'a> for Linter<'a> {
    fn mention(&mut self, scope: &Scope<'a>, token: Token<'a>) {
        let name = token.word();
        if self.is_full() || self.is_defined(scope, name) || is_foreign_global(name) {
            return;
        }
        let globals = self.api.globals().map(|entry| &*entry.name);
        let standard = self.environment.standard.keys().map(String::as_str).filter(|name| !name.starts_with("__"));
        let globals = globals.chain(standard).chain(self.mod_symbols.globals.near(name));
        let hint = if name == "self" {
            "; declare the function with a colon, as in `function Name:hook()`".into()
        } else if let Some(nearest) = did_you_mean(name, scope.names().take(NEAREST_LOCALS).chain(globals)) {
            format!("; did you mean `{nearest}`?")
        } else {
            "; declare it with `local`, above this line".into()
        };
        self.error(token, format!("`{name}` is not defined{hint}"));
    }

    fn assign(&mut self, scope: &Scope<'a>, token: Token<'a>) {
        let name = token.word();
        match scope.local(name) {
            Some(local) if local.depth == 0 && self.in_hook(scope) => {
                self.error(token, format!("a hook assigns to the file-level variable `{name}`, and {KEEP_IN_STATE}"));
            }
            Some(local) => drop(self.locals.remove(&local.id)),
            None if self.in_hook(scope) && !self.is_full() => {
                let hint = did_you_mean(name, scope.names().take(NEAREST_LOCALS))
                    .map(|nearest| format!("did you mean `{nearest}`?"));
                let hint = hint.unwrap_or_else(|| "declare it with `local`, or keep it in `self.state`".into());
                self.error(token, format!("a hook assigns to the global `{name}`, and globals are frozen; {hint}"));
            }
            None => {}
        }
    }

    fn assign_field(&mut self, scope: &Scope<'a>, target: &Chain<'a>) {
        let (root, Some((last, path))) = (target.root, target.steps.split_last()) else { return };
        let (token, name) = if let Step::Field(token) = last { (*token, token.word()) } else { (root, "…") };
        let is_shared = scope.local(root.word()).map_or(self.is_mods_global(root.word()), |local| local.depth == 0);
        let is_plain = path.iter().all(|step| matches!(step, Step::Field(_) | Step::Computed));
        let message = match self.follow(scope, root, path) {
            Some(KnownType::This(_)) if name == "state" => "`self.state` cannot be replaced; assign to its fields",
            Some(KnownType::This(_)) => {
                &format!("a hook assigns to `self.{name}`, and `self` is frozen; write `self.state.{name}`")
            }
            Some(KnownType::Props(..)) => {
                "`self.props` is frozen; keep what changes in `self.state`, or use `actor:set`"
            }
            _ if is_shared && is_plain && self.in_hook(scope) => {
                let table = root.word();
                return self.error(root, format!("a hook changes the file-level table `{table}`, and {KEEP_IN_STATE}"));
            }
            _ => return,
        };
        self.error(token, message.into());
    }

    fn declare(&mut self, scope: &Scope<'a>, name: Token<'a>, value: &Chain<'a>) {
        if Unsupported::of(value).is_some() && scope.local(value.root.text).is_none() {
            return;
        }
        let known =
            self.declared_class(scope, value, name.text).or_else(|| self.follow(scope, value.root, &value.steps));
        self.locals.extend(known.map(|known| (name.start, known)));
    }

    fn function(&mut self, scope: &Scope<'a>, declaration: &FunctionHeader<'a, '_>) {
        let [table, hook] = *declaration.path else { return };
        let Some(KnownType::Class(class)) = self.root(scope, table.text) else { return };
        let receiver = match declaration.first_parameter {
            _ if declaration.is_method => Some(declaration.keyword.start),
            Some(first) if first.text == "self" => Some(first.start),
            Some(first) if !first.text.starts_with('_') => {
                self.classes[class].selfless.insert(hook.text, first.text);
                None
            }
            _ => None,
        };
        self.classes[class].hooks.push(hook);
        if let Some(receiver) = receiver {
            self.locals.insert(receiver, KnownType::This(class));
            self.hook_starts.insert(declaration.keyword.start);
        }
    }

    fn chain(&mut self, scope: &Scope<'a>, chain: &Chain<'a>) {
        let name = chain.root.text;
        if scope.local(name).is_none()
            && let Some(usage) = Unsupported::of(chain)
            && !(is_foreign_global(name) && self.is_defined(scope, name))
        {
            return self.report_unsupported(scope, chain, &usage);
        }
        self.follow(scope, chain.root, &chain.steps);
        if let Some(Step::Method(method, arguments)) = chain.steps.last()
            && method.text == "send"
            && self.script.path.starts_with("scripts/")
        {
            literal(arguments, 0).inspect(|message| self.check_message(*message));
        }
    }
}
