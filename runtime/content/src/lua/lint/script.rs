//! Follows names through one script.

use full_moon::ast::{
    Expression, FunctionArgs, FunctionCall, FunctionDeclaration, LocalAssignment, Parameter, VarExpression,
};
use full_moon::tokenizer::TokenReference;
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::Census;
use super::chain::{Chain, Step, literal, named_options, word};
use super::hooks::Class;
use super::{Environment, Findings};
use crate::lua::scopes::{Listener, Scope, self_id};
use crate::lua::{Api, Entry, syntax};
use crate::{
    AssetKind, AssetUse, Choice, Diagnostic, Kind, Mod, Script, Severity, Source, did_you_mean, limits, suggestion,
};

/// What other Lua hosts offer and this one does not.
const WITHHELD: [&str; 12] = [
    "io",
    "os",
    "debug",
    "package",
    "load",
    "loadstring",
    "loadfile",
    "dofile",
    "getfenv",
    "setfenv",
    "collectgarbage",
    "buffer",
];
const KEEP_IN_STATE: &str = "reloads and saves would lose that; keep it in `self.state`";

/// What an expression is known to be.
#[derive(Clone)]
enum Known<'a> {
    /// The table that `behaviour` returned, by its position in [`Linter::classes`].
    Class(usize),
    /// The `self` of one of its hooks.
    This(usize),
    /// Its `self.props`, or a group of them: the prefix is empty or ends in a dot.
    Props(usize, String),
    /// The value of a `prop.flags`.
    Flags(&'a [Choice]),
    /// A table or type of the API, or a member of one.
    Api(&'a Entry),
    /// A table of the standard library.
    Standard(&'a str),
}

pub(super) struct Linter<'a> {
    pub environment: &'a Environment<'a>,
    pub api: &'a Api,
    subject: &'a Mod,
    script: &'a Script,
    pub own: &'a Census,
    /// Of the subject's scripts and every other mod's. The globals are the subject's alone.
    pub everyone: &'a Census,
    pub unparsed: &'a [&'a str],
    pub classes: Vec<Class<'a>>,
    /// By the id of a local.
    locals: FxHashMap<usize, Known<'a>>,
    /// The lines on which hooks start.
    hook_lines: FxHashSet<u32>,
    reported: FxHashSet<(u32, u32)>,
    findings: Findings,
}

impl<'a> Linter<'a> {
    pub fn new(
        environment: &'a Environment<'a>,
        subject: &'a Mod,
        script: &'a Script,
        own: &'a Census,
        everyone: &'a Census,
        unparsed: &'a [&'a str],
    ) -> Self {
        let api = match &script.path {
            path if path.starts_with("tests/") => environment.tests,
            path if path.starts_with("scripts/screens/") => environment.screens,
            _ => environment.logic,
        };
        let (classes, locals, hook_lines, reported, findings) = Default::default();
        Self {
            environment,
            api,
            subject,
            script,
            own,
            everyone,
            unparsed,
            classes,
            locals,
            hook_lines,
            reported,
            findings,
        }
    }

    pub fn finish(mut self) -> Findings {
        std::mem::take(&mut self.classes).iter().for_each(|class| self.judge(class));
        self.findings
    }

    pub fn source(&self, token: &TokenReference) -> Source {
        let (line, column) = syntax::place(token);
        Source { file: self.script.file.clone(), line, column }
    }

    /// Only the first problem at a place is kept.
    pub fn report(&mut self, severity: Severity, at: &Source, message: String) {
        if self.reported.len() < limits::DIAGNOSTICS_PER_FILE && self.reported.insert((at.line, at.column)) {
            self.findings.diagnostics.push(Diagnostic::new(severity, at, message).quoting(&self.script.text));
        }
    }

    pub fn error(&mut self, token: &TokenReference, message: String) {
        self.report(Severity::Error, &self.source(token), message);
    }

    fn in_hook(&self, scope: &Scope) -> bool {
        scope.functions.iter().any(|line| self.hook_lines.contains(line))
    }

    fn is_mods_global(&self, name: &str) -> bool {
        self.everyone.globals.contains(name) || self.own.globals.contains(name)
    }

    fn root(&self, scope: &Scope, name: &str) -> Option<Known<'a>> {
        match scope.local(name) {
            Some(local) => self.locals.get(&local.id).cloned(),
            None if self.is_mods_global(name) => None,
            None => (self.api.global(name).map(Known::Api))
                .or_else(|| self.environment.standard.get_key_value(name).map(|(name, _)| Known::Standard(name))),
        }
    }

    /// Checks each step for as long as its type is known, and returns the type at the end.
    fn follow(&mut self, scope: &Scope, root: &TokenReference, steps: &[Step]) -> Option<Known<'a>> {
        let mut known = self.root(scope, word(root))?;
        for step in steps {
            known = match (step, known) {
                (Step::Field(name), known) => self.field(known, name)?,
                (Step::Method(name, arguments), Known::This(class) | Known::Class(class)) => {
                    self.behaviour_call(class, name, arguments);
                    return None;
                }
                (Step::Method(name, arguments), known) => {
                    let method = self.field(known, name)?;
                    self.api_call(method, arguments)?
                }
                (Step::Call(arguments), known) => self.api_call(known, arguments)?,
                (Step::Computed, _) => return None,
            };
        }
        Some(known)
    }

    fn field(&mut self, of: Known<'a>, token: &TokenReference) -> Option<Known<'a>> {
        let name = word(token);
        match of {
            Known::This(class) if name == "props" => Some(Known::Props(class, String::new())),
            Known::This(class) => {
                let member = self.api.type_named("Self")?.member(name);
                if member.is_none() {
                    let at = self.source(token);
                    self.classes[class].fields_read.push((name.to_owned(), at));
                }
                self.api.type_named(&member?.signature).map(Known::Api)
            }
            Known::Props(class, prefix) => {
                let schema = self.classes[class].schema?;
                let inside = || schema.properties.iter().filter_map(|property| property.name.strip_prefix(&prefix));
                if inside().any(|rest| rest.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'))) {
                    return Some(Known::Props(class, format!("{prefix}{name}.")));
                } else if inside().all(|rest| rest != name) {
                    let mut here: Vec<&str> = inside().filter_map(|rest| rest.split('.').next()).collect();
                    here.dedup();
                    self.error(
                        token,
                        format!("`{}` has no property `{prefix}{name}`{}", schema.name, suggestion(name, here)),
                    );
                }
                let property = schema.properties.iter().find(|it| it.name.strip_prefix(&prefix) == Some(name))?;
                if let Kind::Flags(flags) = &property.kind { Some(Known::Flags(flags)) } else { None }
            }
            Known::Flags(flags) => {
                let names = || flags.iter().map(|flag| flag.name.as_str());
                if names().all(|known| known != name) {
                    self.error(token, format!("there is no flag `{name}`{}", suggestion(name, names())));
                }
                None
            }
            Known::Api(entry) if entry.members.is_empty() || entry.is_open => None,
            Known::Api(entry) => {
                let Some(member) = entry.member(name) else {
                    self.error(
                        token,
                        format!("`{}` has no `{name}`{}", entry.name, suggestion(name, entry.member_names())),
                    );
                    return None;
                };
                Some(Known::Api(self.api.type_named(&member.signature).unwrap_or(member)))
            }
            Known::Standard(table) => {
                let members = &self.environment.standard[table];
                if !members.is_empty() && !members.contains(name) {
                    self.error(
                        token,
                        format!("`{table}` has no `{name}`{}", suggestion(name, members.iter().map(String::as_str))),
                    );
                }
                None
            }
            Known::Class(_) => None,
        }
    }

    /// Checks a literal first argument, whose meaning its parameter's name gives, and returns the result's type.
    fn api_call(&mut self, function: Known<'a>, arguments: &FunctionArgs) -> Option<Known<'a>> {
        let Known::Api(function) = function else { return None };
        // A test may well pass something wrong on purpose.
        if let Some(token) = literal(arguments, 0).filter(|_| !self.script.path.starts_with("tests/")) {
            let (name, definitions) = (word(token), self.environment.definitions);
            let parameter = function.signature.trim_start_matches('(').trim_start_matches("self, ").split(':').next();
            let is_absent = |(owner, _): (&str, &str)| {
                self.subject.manifest.requires.iter().any(|need| need.id == owner)
                    && self.environment.library.get(owner).is_none()
            };
            let problem = match (&*function.name, parameter) {
                ("sound", _) if !name.starts_with('*') => {
                    self.findings.assets.push(AssetUse {
                        kind: AssetKind::Sound,
                        path: name.to_owned(),
                        source: self.source(token),
                    });
                    None
                }
                ("spawn" | "effect" | "definition", Some("id")) if !name.split_once(':').is_some_and(is_absent) => {
                    definitions.find_actor(name, Some(&self.subject.id)).err()
                }
                (_, Some("component" | "behaviour")) => self.unknown_component(name),
                _ => None,
            };
            problem.into_iter().for_each(|problem| self.error(token, problem));
        }
        if !self.script.path.starts_with("tests/") {
            self.check_options(function, arguments);
        }
        let result = function.signature.rsplit_once(") -> ").or_else(|| function.signature.rsplit_once("): "))?.1;
        self.api.type_named(result).map(Known::Api)
    }

    fn unknown_component(&self, name: &str) -> Option<String> {
        let known = || self.environment.definitions.schemas().iter().map(|schema| &*schema.name);
        (!name.contains('.') && self.unparsed.is_empty() && known().all(|known| known != name))
            .then(|| format!("there is no component `{name}`{}", suggestion(name, known())))
    }

    fn check_options(&mut self, function: &Entry, arguments: &FunctionArgs) {
        let Some((position, known)) = self.api.options(function) else { return };
        for (key, value) in named_options(arguments, position) {
            let name = word(key);
            if !known.contains(&name) {
                self.error(key, format!("there is no option `{name}`{}", suggestion(name, known.iter().copied())));
            } else if let ("with", Expression::String(token)) = (name, value) {
                self.unknown_component(word(token)).into_iter().for_each(|problem| self.error(token, problem));
            }
        }
    }

    /// The class that `chain` declares, if it is a call of `behaviour`, `screen` or `widget`.
    fn declared_class(&mut self, scope: &Scope, chain: &Chain, variable: &str) -> Option<Known<'a>> {
        let (declarer @ ("behaviour" | "screen" | "widget"), None, [Step::Call(arguments)]) =
            (word(chain.root), scope.local(word(chain.root)), &chain.steps[..])
        else {
            return None;
        };
        let name = word(literal(arguments, 0)?);
        let mut schemas = self.environment.definitions.schemas().iter().filter(|_| declarer == "behaviour");
        let schema = schemas.find(|schema| schema.name == name && schema.owner.as_ref() == Some(&self.subject.id));
        self.classes.push(Class::new(name, variable, schema.map(|schema| &**schema)));
        Some(Known::Class(self.classes.len() - 1))
    }
}

impl Listener for Linter<'_> {
    fn mention(&mut self, scope: &Scope, token: &TokenReference) {
        let name = word(token);
        let is_defined = self.root(scope, name).is_some() || scope.local(name).is_some() || self.is_mods_global(name);
        if is_defined || self.unparsed.iter().any(|text| text.contains(name)) {
            return;
        }
        let globals = self.api.globals().map(|entry| &*entry.name);
        let globals = globals.chain(self.environment.standard.keys().chain(&self.everyone.globals).map(String::as_str));
        let hint = if WITHHELD.contains(&name) {
            "; scripts have no access to files, processes, the clock or the VM".into()
        } else if name == "self" {
            "; declare the function with a colon, as in `function Name:hook()`".into()
        } else if let Some(nearest) = did_you_mean(name, scope.names().chain(globals)) {
            format!("; did you mean `{nearest}`?")
        } else {
            "; declare it with `local`, above this line".into()
        };
        self.error(token, format!("`{name}` is not defined{hint}"));
    }

    fn assign(&mut self, scope: &Scope, token: &TokenReference) {
        let name = word(token);
        match scope.local(name) {
            Some(local) if local.depth == 0 && self.in_hook(scope) => {
                self.error(token, format!("a hook assigns to the file-level variable `{name}`, and {KEEP_IN_STATE}"));
            }
            Some(local) => drop(self.locals.remove(&local.id)),
            None if self.in_hook(scope) => {
                let hint = did_you_mean(name, scope.names()).map(|nearest| format!("did you mean `{nearest}`?"));
                let hint = hint.unwrap_or_else(|| "declare it with `local`, or keep it in `self.state`".into());
                self.error(token, format!("a hook assigns to the global `{name}`, and globals are frozen; {hint}"));
            }
            None => {}
        }
    }

    fn assign_field(&mut self, scope: &Scope, target: &VarExpression) {
        let Some(Chain { root, steps }) = Chain::new(target.prefix(), target.suffixes()) else { return };
        let Some((last, path)) = steps.split_last() else { return };
        let (token, name) = if let Step::Field(token) = last { (*token, word(token)) } else { (root, "…") };
        let is_shared = scope.local(word(root)).map_or(self.is_mods_global(word(root)), |local| local.depth == 0);
        let is_plain = path.iter().all(|step| matches!(step, Step::Field(_) | Step::Computed));
        match self.follow(scope, root, path) {
            Some(Known::This(_)) if name == "state" => {
                self.error(token, "`self.state` cannot be replaced; assign to its fields".into())
            }
            Some(Known::This(_)) => self.error(
                token,
                format!("a hook assigns to `self.{name}`, and `self` is frozen; write `self.state.{name}`"),
            ),
            Some(Known::Props(..)) => self
                .error(token, "`self.props` is frozen; keep what changes in `self.state`, or use `actor:set`".into()),
            _ if is_shared && is_plain && self.in_hook(scope) => {
                self.error(root, format!("a hook changes the file-level table `{}`, and {KEEP_IN_STATE}", word(root)));
            }
            _ => {}
        }
    }

    fn declare(&mut self, scope: &Scope, statement: &LocalAssignment) {
        for (name, value) in statement.names().iter().zip(statement.expressions()) {
            let Some(chain) = Chain::of(value) else { continue };
            let known =
                self.declared_class(scope, &chain, word(name)).or_else(|| self.follow(scope, chain.root, &chain.steps));
            self.locals.extend(known.map(|known| (name.token().start_position().bytes(), known)));
        }
    }

    fn function(&mut self, scope: &Scope, declaration: &FunctionDeclaration) {
        let path: Vec<&TokenReference> =
            declaration.name().names().iter().chain(declaration.name().method_name()).collect();
        let [table, hook] = path[..] else { return };
        let Some(Known::Class(class)) = self.root(scope, word(table)) else { return };
        let receiver = match declaration.body().parameters().iter().next() {
            _ if declaration.name().method_name().is_some() => Some(self_id(declaration)),
            Some(Parameter::Name(first)) if word(first) == "self" => Some(first.token().start_position().bytes()),
            Some(Parameter::Name(first)) if !word(first).starts_with('_') => {
                self.classes[class].selfless.push((word(hook).to_owned(), word(first).to_owned()));
                None
            }
            _ => None,
        };
        let at = self.source(hook);
        self.classes[class].hooks.push((word(hook).to_owned(), at));
        if let Some(receiver) = receiver {
            self.locals.insert(receiver, Known::This(class));
            self.hook_lines.insert(syntax::place(declaration.function_token()).0);
        }
    }

    fn call(&mut self, scope: &Scope, call: &FunctionCall) {
        let Some(chain) = Chain::new(call.prefix(), call.suffixes()) else { return };
        self.follow(scope, chain.root, &chain.steps);
        if let Some(Step::Method(method, arguments)) = chain.steps.last()
            && word(method) == "send"
            && self.script.path.starts_with("scripts/")
        {
            literal(arguments, 0).inspect(|message| self.check_message(message));
        }
    }

    fn index(&mut self, scope: &Scope, chain: &VarExpression) {
        Chain::new(chain.prefix(), chain.suffixes()).and_then(|chain| self.follow(scope, chain.root, &chain.steps));
    }
}
