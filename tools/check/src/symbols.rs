//! What must be known of a script before it is followed from the top: by itself, and by those that require it.

use std::sync::Arc;

use brushfire_content::lua::syntax::scopes::{Binding, FunctionHeader, Scope, Visitor};
use brushfire_content::lua::syntax::{self, Chain, Expression, Step, Table, Token, literal, read_type};
use brushfire_content::{Field, Signature, Type};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone)]
pub(crate) struct Export {
    pub line: u32,
    pub column: u32,
    /// Known if it is declared with `function`.
    pub signature: Option<Arc<Signature>>,
}

#[derive(Clone, Default)]
pub(crate) struct Members {
    pub by_name: FxHashMap<String, Export>,
    /// The script may put others in it.
    pub is_open: bool,
    /// How often the table is named with no field after it. Returning it is once.
    bare_uses: usize,
}

/// What a script returns.
#[derive(Clone, Default)]
pub(crate) enum Module {
    #[default]
    Nothing,
    Table(Members),
    Function(Arc<Signature>),
    Unknown,
}

#[derive(Default)]
pub(crate) struct Symbols {
    pub parses: bool,
    /// The globals that are assigned to.
    pub globals: FxHashSet<String>,
    /// The names passed to `send` and its kin.
    pub sent: FxHashSet<String>,
    /// Declared with a colon, on any table.
    pub methods: FxHashSet<String>,
    /// Called on `self`, or named to a timer.
    pub self_calls: FxHashSet<String>,
    /// `Gun:subscribe("shot")`, as `Gun.shot`.
    subscriptions: FxHashSet<String>,
    /// The fields that are read from or written to a name, as in `Gun.helper`.
    fields: FxHashSet<String>,
    /// The names, and the members of names, that the script allows to be nil.
    tested: FxHashSet<String>,
    aliases: FxHashSet<String>,
    pub module: Module,
    /// The id of the local that is returned.
    pub exported_local: Option<u32>,
    /// The file-level tables, by the ids of their locals.
    tables: FxHashMap<u32, Members>,
    /// Of the last function with no name that began at file level.
    anonymous: Option<Arc<Signature>>,
}

impl Symbols {
    pub fn of(text: &str) -> Self {
        let mut symbols = Self::default();
        symbols.parses = syntax::parse(text, &mut symbols).error.is_none();
        if let Some(members) = symbols.exported_local.and_then(|id| symbols.tables.remove(&id)) {
            symbols.module = Module::Table(Members { is_open: members.is_open || members.bare_uses > 1, ..members });
        }
        if !symbols.parses {
            symbols.module = Module::Unknown;
        }
        symbols.tables = FxHashMap::default();
        symbols
    }

    pub fn subscribes(&self, variable: &str, event: &str) -> bool {
        self.subscriptions.contains(&format!("{variable}.{event}"))
    }

    pub fn add_subscriptions(&mut self, other: &Self) {
        self.subscriptions.extend(other.subscriptions.iter().cloned());
    }

    pub fn has_field(&self, variable: &str, name: &str) -> bool {
        self.fields.contains(&format!("{variable}.{name}"))
    }

    /// Whether the script finds out first if this is there, as one written for several Luas does.
    pub fn tests_for(&self, name: &str, member: Option<&str>) -> bool {
        self.tested.contains(&format!("{name}.{}", member.unwrap_or_default()))
    }

    /// Reads an annotation. The script's own types hide those of the same name, and nothing is known of them.
    pub fn annotated(&self, annotation: Option<&str>) -> Field {
        let field = read_type(annotation.unwrap_or("any"));
        let is_own = |kind: &Type| matches!(kind, Type::Named(name) if self.aliases.contains(&**name));
        match &field.kind {
            Type::List(item) if is_own(item) => read_type("any"),
            // One that is written out lists only the fields that the function happens to read.
            Type::Record(_) => read_type("any"),
            kind if is_own(kind) => read_type("any"),
            _ => field,
        }
    }

    pub fn signature(&self, header: &FunctionHeader) -> Arc<Signature> {
        let parameter = |it: &Binding| Field { name: it.name.text.into(), ..self.annotated(it.annotation) };
        let receiver = header.is_method.then(|| Field::new("self", Type::Any));
        let parameters = receiver.into_iter().chain(header.parameters.iter().map(parameter)).collect();
        Signature { parameters, is_variadic: header.is_variadic, returns: Some(self.annotated(header.returns)) }.into()
    }

    fn table(&mut self, scope: &Scope, name: Token) -> Option<&mut Members> {
        self.tables.get_mut(&scope.local(name.text)?.id)
    }
}

impl Members {
    fn of(table: &Table) -> Self {
        let mut members = Self { is_open: !table.is_whole, ..Self::default() };
        table.fields.iter().for_each(|(key, _)| members.add(*key, None));
        members
    }

    fn add(&mut self, name: Token, signature: Option<Arc<Signature>>) {
        self.by_name.insert(name.word().into(), Export { line: name.line, column: name.column, signature });
    }
}

impl<'a> Visitor<'a> for Symbols {
    fn assign(&mut self, scope: &Scope<'a>, name: Token<'a>) {
        if scope.local(name.text).is_none() {
            self.globals.insert(name.text.into());
        }
        self.table(scope, name).into_iter().for_each(|members| members.is_open = true);
    }

    fn assigned(&mut self, scope: &Scope<'a>, target: &Chain<'a>, _: &Expression<'a>, _: bool) {
        self.fields.extend(target.member().map(|member| format!("{}.{member}", target.root.text)));
        match (&target.steps[..], self.table(scope, target.root)) {
            ([Step::Field(name)], Some(members)) => members.add(*name, None),
            ([Step::Computed], Some(members)) => members.is_open = true,
            ([Step::Field(name)], None) if target.root.text == "_G" => _ = self.globals.insert(name.word().into()),
            _ => {}
        }
    }

    fn declare(&mut self, scope: &Scope<'a>, local: &Binding<'a>, value: &Expression<'a>) {
        if let (Expression::Table(table), []) = (value, &scope.functions[..]) {
            self.tables.insert(local.name.start, Members::of(table));
        }
    }

    fn function(&mut self, scope: &Scope<'a>, header: &FunctionHeader<'a, '_>) {
        self.methods.extend(header.path.last().filter(|_| header.is_method).map(|name| name.text.into()));
        match *header.path {
            [] if scope.functions.is_empty() => self.anonymous = Some(self.signature(header)),
            [table, name] if self.table(scope, table).is_some() => {
                let signature = self.signature(header);
                self.table(scope, table).into_iter().for_each(|members| members.add(name, Some(signature.clone())));
            }
            _ => {}
        }
    }

    fn returned(&mut self, scope: &Scope<'a>, _: Token<'a>, value: &Expression<'a>) {
        if !scope.functions.is_empty() {
            return;
        }
        let is_only = matches!(self.module, Module::Nothing) && scope.block == 0;
        self.module = match value {
            Expression::Table(table) if is_only => Module::Table(Members::of(table)),
            Expression::Function(_) if is_only => self.anonymous.take().map_or(Module::Unknown, Module::Function),
            Expression::Chain(chain) if is_only && chain.steps.is_empty() => {
                self.exported_local = scope.local(chain.root.text).map(|local| local.id);
                Module::Unknown
            }
            _ => Module::Unknown,
        };
    }

    fn chain(&mut self, scope: &Scope<'a>, chain: &Chain<'a>) {
        let root = chain.root.text;
        self.fields.extend(chain.member().map(|member| format!("{root}.{member}")));
        self.table(scope, chain.root).into_iter().for_each(|it| it.bare_uses += usize::from(chain.steps.is_empty()));
        if let ("type", [Step::Call(arguments)]) = (root, &chain.steps[..])
            && let [Expression::Chain(subject)] = &arguments[..]
        {
            self.test(subject);
        }
        for (place, step) in chain.steps.iter().enumerate() {
            let Step::Method(method, arguments) = step else { continue };
            let word = |position| literal(arguments, position).map(|it| it.word().to_owned());
            match method.text {
                "send" | "collect" => self.sent.extend(word(0)),
                "send_to" => self.sent.extend(word(1)),
                "subscribe" => self.subscriptions.extend(word(0).map(|event| format!("{root}.{event}"))),
                "after" | "every" => self.self_calls.extend(word(1)),
                name if root == "self" && place == 0 => _ = self.self_calls.insert(name.into()),
                _ => {}
            }
        }
    }

    fn test(&mut self, chain: &Chain<'a>) {
        if let [] | [Step::Field(_)] = chain.steps[..] {
            self.tested.insert(format!("{}.{}", chain.root.text, chain.member().unwrap_or_default()));
        }
    }

    fn type_alias(&mut self, name: Token<'a>) {
        self.aliases.insert(name.text.into());
    }
}
