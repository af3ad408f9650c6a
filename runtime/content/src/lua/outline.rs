//! What the Lua host needs to know about a script before it runs it.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use full_moon::ast::{Call, Expression, GenericFor, Prefix, Suffix};
use full_moon::tokenizer::TokenReference;
use serde::{Deserialize, Serialize};

use super::scopes::{self, Listener, Scope};
use super::syntax::{self, Unparsable};
use crate::files::tree::hash_of;

/// A script that does not parse has an empty outline: the Luau compiler reports its error.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    pub parsed: bool,
    /// Of the tokens, without comments and white space.
    pub fingerprint: u64,
    /// For every function, each assignment in it, or in a function nested in it, to a local declared outside it.
    pub outer_writes: Vec<OuterWrite>,
    /// The bytes of the expression list of each `for … in … do`, except a lone call of `ipairs` or `pairs`, in order.
    pub bare_loops: Vec<Range<usize>>,
    /// The line and column at which the script is nested past the limit.
    pub too_deep: Option<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OuterWrite {
    /// The line of the `function` keyword.
    pub function_line: u32,
    pub variable: String,
    pub line: u32,
    pub column: u32,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let outline = syntax::parse(text, |ast, fingerprint| {
            let mut outline = Self { parsed: true, fingerprint, ..Self::default() };
            scopes::walk(ast, &mut outline);
            outline
        });
        outline.unwrap_or_else(|why| {
            let too_deep = if let Unparsable::TooDeep(line, column) = why { Some((line, column)) } else { None };
            Self { fingerprint: hash_of(text), too_deep, ..Self::default() }
        })
    }
}

impl Listener for Outline {
    fn assign(&mut self, scope: &Scope, name: &TokenReference) {
        let (variable, (line, column)) = (syntax::name(name), syntax::place(name));
        let Some(local) = scope.local(variable) else { return };
        let write = |&function_line| OuterWrite { function_line, variable: variable.to_owned(), line, column };
        self.outer_writes.extend(scope.functions[local.depth..].iter().map(write));
    }

    fn generic_for(&mut self, statement: &GenericFor) {
        let expressions = statement.expressions();
        if expressions.len() == 1 && expressions.iter().all(is_ordered_iterator) {
            return;
        }
        // Everything between `in` and `do`, less the white space and comments at either end.
        let last = full_moon::node::Node::tokens(expressions).map(|token| token.token().end_position().bytes()).max();
        let first =
            full_moon::node::Node::tokens(expressions).map(|token| token.token().start_position().bytes()).min();
        self.bare_loops.extend(first.zip(last).map(|(first, last)| first..last));
    }
}

fn is_ordered_iterator(expression: &Expression) -> bool {
    let Expression::FunctionCall(call) = expression else { return false };
    matches!(call.prefix(), Prefix::Name(function) if matches!(syntax::name(function), "ipairs" | "pairs"))
        && matches!(call.suffixes().collect::<Vec<_>>()[..], [Suffix::Call(Call::AnonymousCall(_))])
}

/// An outline that is worked out on first use, and shared by its clones. A game never pays for its mods' tests.
#[derive(Clone)]
pub struct LazyOutline(Arc<(Arc<str>, OnceLock<Outline>)>);

impl LazyOutline {
    pub fn new(text: Arc<str>) -> Self {
        Self(Arc::new((text, OnceLock::new())))
    }

    pub(super) fn known(text: Arc<str>, outline: Outline) -> Self {
        Self(Arc::new((text, outline.into())))
    }
}

impl Deref for LazyOutline {
    type Target = Outline;

    fn deref(&self) -> &Outline {
        let (text, outline) = &*self.0;
        outline.get_or_init(|| Outline::of(text))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::limits::LUA_DEPTH;

    #[test]
    fn finds_writes_to_outer_locals_for_every_enclosing_function() {
        let outline = Outline::of(
            "local count, step = 0, nil
            function M:tick(dt)
                local own = 1
                dt, self, own, global = 0, 0, 0, 0
                each(function() own += 1; count = 2 end)
                function step() end
                for count = 1, 2 do count = 3 end
                repeat local count until (function() count = 4 end)()
                local count = function() count = 5 end
            end
            count = 6",
        );
        let writes: Vec<_> = outline.outer_writes.iter().map(|w| (w.function_line, &*w.variable, w.line)).collect();
        let expected = [
            (5, "own", 5),
            (2, "count", 5),
            (5, "count", 5),
            (2, "step", 6),
            (8, "count", 8),
            (2, "count", 9),
            (9, "count", 9),
        ];
        assert_eq!(writes, expected);
        assert_eq!(outline.outer_writes[0].column, 33);
    }

    #[test]
    fn finds_loops_that_need_an_order() {
        let text = "-- é\nfor k in pairs(t) do end for k in  t[1] --\n do for _ in next, f(x) do end end for k in pairs(t).x do end";
        let loops: Vec<&str> = Outline::of(text).bare_loops.into_iter().map(|range| &text[range]).collect();
        assert_eq!(loops, ["t[1]", "next, f(x)", "pairs(t).x"]);
    }

    #[test]
    fn only_tokens_change_the_fingerprint() {
        let of = |text| Outline::of(text).fingerprint;
        assert_eq!(of("local a = 'é' .. 1"), of("--[[ x ]]\nlocal  a='é'..1 -- y"));
        assert_ne!(of("local a = 'é' .. 1"), of("local a = 'é' .. 2"));
        assert_ne!(of("f(`a{1}b`)"), of("f(`a{1}c`)"));
    }

    #[test]
    fn ordinary_luau_parses_however_long() {
        let block = "do local a: Map<K, V>? if a then a = if b < c then `{if d then 1 else 2}` elseif e then 3 else 4 else f(a > if g then 1 else 2) end
            type T = <A>(A) -> A; n += 1; while n > if a then 1 else 2 do continue end end\n";
        assert!(Outline::of(&block.repeat(2 * LUA_DEPTH)).parsed);
    }

    #[test]
    fn no_kind_of_nesting_overflows_the_stack() {
        let forms = [
            ("x = ", "(", "1", ")"),
            ("x = ", "{", "1", "}"),
            ("x = ", "f(", "1", ")"),
            ("x = ", "- ", "1", ""),
            ("x = ", "a .. ", "1", ""),
            ("x = ", "a + ", "1", ""),
            ("x = ", "`{", "1", "}`"),
            ("x = ", "if a then 1 else ", "1", ""),
            ("x = ", "function() return ", "1", " end"),
            ("", "if a then ", "f()", " end"),
            ("type T = ", "A<B, ", "C", "> "),
            ("type T = ", "() -> ", "C", ""),
        ];
        for (start, open, middle, close) in forms {
            let nested =
                |depth: usize| Outline::of(&format!("{start}{}{middle}{}", open.repeat(depth), close.repeat(depth)));
            assert!(nested(LUA_DEPTH - 1).parsed, "{open}");
            assert!(nested(20_000).too_deep.is_some(), "{open}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_tokens_give_an_outline(text in r"((for k in|do|end|if|then|else|function|local|a|é|=|<|>|,|\(|\)|`|\{|\}|'|--|\n) ){0,20}") {
            let outline = Outline::of(&text);
            prop_assert!(outline.bare_loops.into_iter().all(|range| text.get(range).is_some()));
        }
    }
}
