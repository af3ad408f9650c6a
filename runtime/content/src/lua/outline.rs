//! What the Lua host needs to know about a script before it runs it.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::foreign::{Unsupported, is_standard_library};
use super::syntax::scopes::{FunctionHeader, Scope, Visitor};
use super::syntax::{self, Chain, Expression, SyntaxError, Token};
use crate::files::tree::hash_of;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub error: Option<SyntaxError>,
    /// Of the tokens, without comments and white space.
    pub fingerprint: u64,
    /// What to compile, if that is not the script as it stands. It has the same lines.
    pub rewritten: Option<String>,
    writes: Vec<OuterWrite>,
    /// Those that have any of `writes` in them, by their numbers.
    functions: Vec<Function>,
    /// Each with its line.
    unsupported_uses: Vec<(u32, Unsupported)>,
    /// The lines that assign to a member of `string`, `table` or the like.
    library_writes: Vec<u32>,
}

/// An assignment in a function to a local that is declared outside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OuterWrite {
    pub variable: String,
    pub line: u32,
    /// How many functions enclose the local.
    depth: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Function {
    number: usize,
    /// How many functions enclose it.
    depth: usize,
    writes: Range<usize>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut reader = Reader::default();
        let reading = syntax::parse(text, &mut reader);
        Self {
            fingerprint: if reading.error.is_none() { reading.fingerprint } else { hash_of(text) },
            error: reading.error,
            rewritten: reading.edits.apply(text),
            ..reader.outline
        }
    }

    /// Better words for an error that Luau raised on `line`, if it comes of what other Luas allow.
    pub fn explain(&self, line: u32, error: &str) -> Option<String> {
        if error.contains("frozen") && self.library_writes.contains(&line) {
            let advice = "keep the function in a local, or in a module of your own";
            return Some(format!("the standard library is frozen, since all mods share it; {advice}"));
        }
        let member = error.strip_prefix("attempt to index nil with '").map(|rest| rest.trim_end_matches('\''));
        let is_cause = |usage: &Unsupported| match member {
            Some(member) => usage.name.split_once('.').is_some_and(|(_, name)| name == member),
            None => error.contains("nil"),
        };
        let (_, usage) = self.unsupported_uses.iter().rfind(|(at, usage)| *at == line && is_cause(usage))?;
        Some(if member.is_some() { usage.message() } else { format!("{error}; {}", usage.message()) })
    }

    /// The assignments in a function, or in any nested in it, to locals outside it. Functions are numbered from 0 in
    /// the order in which they end, as in Luau's bytecode.
    pub fn outer_writes(&self, number: usize) -> impl Iterator<Item = &OuterWrite> {
        let found = self.functions.binary_search_by_key(&number, |function| function.number);
        found.into_iter().map(|index| &self.functions[index]).flat_map(|function| {
            self.writes[function.writes.clone()].iter().filter(|write| write.depth <= function.depth)
        })
    }
}

#[derive(Default)]
struct Reader<'a> {
    outline: Outline,
    /// The byte at which each of the outline's `writes` is.
    places: Vec<u32>,
    functions_ended: usize,
    /// The missing globals that have been read. A local of the same name is likely a copy, as in `local os = os`.
    missing_globals: FxHashSet<&'a str>,
}

impl Reader<'_> {
    fn write_member(&mut self, table: Token) {
        if is_standard_library(table.text) {
            self.outline.library_writes.push(table.line);
        }
    }
}

impl<'a> Visitor<'a> for Reader<'a> {
    fn chain(&mut self, scope: &Scope<'a>, chain: &Chain<'a>) {
        let Token { text, line, .. } = chain.root;
        if (scope.local(text).is_none() || self.missing_globals.contains(text))
            && let Some(usage) = Unsupported::of(chain)
        {
            self.missing_globals.insert(text);
            self.outline.unsupported_uses.push((line, usage));
        }
    }

    fn assigned(&mut self, scope: &Scope<'a>, target: &Chain<'a>, _: &Expression<'a>, _: bool) {
        if !target.steps.is_empty() {
            self.write_member(target.root);
            self.chain(scope, target);
        }
    }

    fn function(&mut self, _: &Scope<'a>, header: &FunctionHeader<'a, '_>) {
        if let [table, _, ..] = header.path {
            self.write_member(*table);
        }
    }

    fn assign(&mut self, scope: &Scope<'a>, name: Token<'a>) {
        if let Some(local) = scope.local(name.text).filter(|local| local.depth < scope.functions.len()) {
            let write = OuterWrite { variable: name.text.to_owned(), line: name.line, depth: local.depth };
            self.outline.writes.push(write);
            self.places.push(name.start);
        }
    }

    fn function_end(&mut self, scope: &Scope<'a>) {
        let Some((start, outer)) = scope.functions.split_last() else { return };
        let writes = self.places.partition_point(|place| place < start)..self.places.len();
        if !writes.is_empty() {
            self.outline.functions.push(Function { number: self.functions_ended, depth: outer.len(), writes });
        }
        self.functions_ended += 1;
    }
}

/// An outline that is worked out on first use, and shared by its clones. A game never pays for its mods' tests.
#[derive(Clone)]
pub struct LazyOutline(Arc<(Arc<str>, OnceLock<Outline>)>);

impl LazyOutline {
    pub fn new(text: Arc<str>) -> Self {
        Self(Arc::new((text, OnceLock::new())))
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
    use super::*;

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
        let of = |number| outline.outer_writes(number).map(|it| (&*it.variable, it.line)).collect::<Vec<_>>();
        let expected: [&[_]; 5] = [
            &[("own", 5), ("count", 5)],
            &[("step", 6)],
            &[("count", 8)],
            &[("count", 9)],
            &[("count", 5), ("step", 6), ("count", 9)],
        ];
        assert_eq!([0, 1, 2, 3, 4].map(of), expected);
    }

    #[test]
    fn only_tokens_change_the_fingerprint() {
        let of = |text| Outline::of(text).fingerprint;
        assert_eq!(of("local a = 'é' .. 1"), of("--[[ x ]]\nlocal  a='é'..1 -- y"));
        assert_ne!(of("local a = 'é' .. 1"), of("local a = 'é' .. 2"));
        assert_ne!(of("f(`a{1}b`)"), of("f(`a{1}c`)"));
    }
}
