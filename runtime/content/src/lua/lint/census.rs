//! What scripts define and mention, so that one script can be judged against all the others.

use full_moon::ast::{Ast, FunctionCall, MethodCall, VarExpression};
use full_moon::tokenizer::{Token, TokenReference, TokenType};
use full_moon::visitors::Visitor;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chain::{Chain, Step, literal, word};
use crate::lua::scopes::{self, Listener, Scope};

#[derive(Default)]
pub(super) struct Census {
    /// The globals that are assigned to.
    pub globals: FxHashSet<String>,
    /// How often each string literal and method call occurs, other than as an event's name. Any of them may be how
    /// a hook is reached.
    mentions: FxHashMap<String, isize>,
    /// The names passed to `send`.
    pub sent: FxHashSet<String>,
    /// The names passed to `emit`.
    pub emitted: FxHashSet<String>,
    /// The fields that are read from or written to a local, as in `Gun.helper`, with the local's name.
    pub fields: FxHashSet<(String, String)>,
}

impl Census {
    pub fn of(ast: &Ast) -> Self {
        let mut census = Self::default();
        scopes::walk(ast, &mut census);
        census.visit_ast(ast);
        census
    }

    pub fn add(&mut self, other: &Self) {
        self.globals.extend(other.globals.iter().cloned());
        self.sent.extend(other.sent.iter().cloned());
        self.emitted.extend(other.emitted.iter().cloned());
        other.mentions.iter().for_each(|(name, count)| self.count(name, *count));
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentions.get(name).is_some_and(|count| *count > 0)
    }

    fn count(&mut self, name: &str, change: isize) {
        *self.mentions.entry(name.to_owned()).or_default() += change;
    }

    fn note_field(&mut self, chain: &Chain) {
        if let Some(Step::Field(field)) = chain.steps.first() {
            self.fields.insert((word(chain.root).to_owned(), word(field).to_owned()));
        }
    }
}

impl Listener for Census {
    fn assign(&mut self, scope: &Scope, name: &TokenReference) {
        if scope.local(word(name)).is_none() {
            self.globals.insert(word(name).to_owned());
        }
    }

    fn assign_field(&mut self, _: &Scope, target: &VarExpression) {
        if let Some(Chain { root, steps }) = Chain::new(target.prefix(), target.suffixes())
            && let ("_G", [Step::Field(name)]) = (word(root), &steps[..])
        {
            self.globals.insert(word(name).to_owned());
        }
    }

    fn index(&mut self, _: &Scope, chain: &VarExpression) {
        Chain::new(chain.prefix(), chain.suffixes()).inspect(|chain| self.note_field(chain));
    }

    fn call(&mut self, _: &Scope, call: &FunctionCall) {
        let Some(chain) = Chain::new(call.prefix(), call.suffixes()) else { return };
        self.note_field(&chain);
        let (function, arguments) = match chain.steps[..] {
            [.., Step::Field(function), Step::Call(arguments)] | [.., Step::Method(function, arguments)] => {
                (word(function), arguments)
            }
            _ => return,
        };
        let Some(name) = literal(arguments, 0).map(word) else { return };
        match function {
            "send" => drop(self.sent.insert(name.to_owned())),
            "emit" => drop(self.emitted.insert(name.to_owned())),
            _ => {}
        }
        if matches!(function, "emit" | "subscribe") {
            self.count(name, -1);
        }
    }
}

impl Visitor for Census {
    fn visit_string_literal(&mut self, token: &Token) {
        if let TokenType::StringLiteral { literal, .. } = token.token_type() {
            self.count(literal, 1);
        }
    }

    fn visit_method_call(&mut self, call: &MethodCall) {
        self.count(word(call.name()), 1);
    }
}
