//! What scripts define and mention, so that one script can be judged against all the others.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lua::syntax::scopes::{Scope, Visitor};
use crate::lua::syntax::{self, Chain, Expression, Step, Token, literal};

#[derive(Default)]
pub(super) struct Symbols<'a> {
    /// The globals that are assigned to.
    pub globals: FxHashSet<&'a str>,
    /// How often each string literal and method call occurs, other than as an event's name. Any of them may be how
    /// a hook is reached.
    mentions: FxHashMap<&'a str, isize>,
    /// The names passed to `send`.
    pub sent: FxHashSet<&'a str>,
    /// The names passed to `emit`.
    pub emitted: FxHashSet<&'a str>,
    /// The fields that are read from or written to a local, as in `Gun.helper`, with the local's name.
    pub fields: FxHashSet<(&'a str, &'a str)>,
    /// The names, and the members of names, that the script allows to be nil.
    tested: FxHashSet<(&'a str, Option<&'a str>)>,
}

impl<'a> Symbols<'a> {
    /// `None` if it does not parse.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut symbols = Self::default();
        syntax::parse(text, &mut symbols).error.is_none().then_some(symbols)
    }

    pub fn add(&mut self, other: &Self) {
        self.globals.extend(&other.globals);
        self.sent.extend(&other.sent);
        self.emitted.extend(&other.emitted);
        other.mentions.iter().for_each(|(name, count)| self.count(name, *count));
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentions.get(name).is_some_and(|count| *count > 0)
    }

    /// Whether the script finds out first if this is there, as one written for several Luas does.
    pub fn tests_for(&self, name: &str, member: Option<&str>) -> bool {
        self.tested.contains(&(name, member))
    }

    fn count(&mut self, name: &'a str, change: isize) {
        *self.mentions.entry(name).or_default() += change;
    }
}

impl<'a> Visitor<'a> for Symbols<'a> {
    fn assign(&mut self, scope: &Scope<'a>, name: Token<'a>) {
        if scope.local(name.text).is_none() {
            self.globals.insert(name.text);
        }
    }

    fn assign_field(&mut self, _: &Scope<'a>, target: &Chain<'a>) {
        if let ("_G", [Step::Field(name)]) = (target.root.text, &target.steps[..]) {
            self.globals.insert(name.word());
        }
    }

    fn chain(&mut self, _: &Scope<'a>, chain: &Chain<'a>) {
        self.fields.extend(chain.member().map(|member| (chain.root.text, member)));
        let (function, arguments) = match &chain.steps[..] {
            [.., Step::Field(function), Step::Call(arguments)] | [.., Step::Method(function, arguments)] => {
                (function.word(), arguments)
            }
            [Step::Call(arguments)] if chain.root.text == "type" => {
                if let [Expression::Chain(subject)] = &arguments[..] {
                    self.test(subject);
                }
                return;
            }
            _ => return,
        };
        let Some(name) = literal(arguments, 0).map(|name| name.word()) else { return };
        match function {
            "send" => _ = self.sent.insert(name),
            "emit" => _ = self.emitted.insert(name),
            _ => {}
        }
        if matches!(function, "emit" | "subscribe") {
            self.count(name, -1);
        }
    }

    fn test(&mut self, chain: &Chain<'a>) {
        if let [] | [Step::Field(_)] = chain.steps[..] {
            self.tested.insert((chain.root.text, chain.member()));
        }
    }

    fn word(&mut self, word: &'a str) {
        self.count(word, 1);
    }
}
