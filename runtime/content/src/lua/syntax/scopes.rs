//! Which local variables are in scope at a point of a script, and what the parser reports there.

use rustc_hash::FxHashMap;

use super::{Chain, Token};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Local {
    /// How many functions enclose its declaration.
    pub depth: usize,
    /// The byte at which it is declared, which tells it from all others. For a method's `self`, that of `function`.
    pub id: u32,
}

#[derive(Default)]
pub(crate) struct Scope<'a> {
    locals: FxHashMap<&'a str, Local>,
    /// In order, each with the local that it hides.
    declared: Vec<(&'a str, Option<Local>)>,
    /// The byte of the `function` keyword of each enclosing function, outermost first.
    pub functions: Vec<u32>,
}

impl<'a> Scope<'a> {
    pub fn local(&self, name: &str) -> Option<Local> {
        self.locals.get(name).copied()
    }

    /// The innermost first.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.declared.iter().rev().map(|(name, _)| *name)
    }

    pub fn declare(&mut self, name: &'a str, id: u32) {
        let hidden = self.locals.insert(name, Local { depth: self.functions.len(), id });
        self.declared.push((name, hidden));
    }

    pub fn mark(&self) -> usize {
        self.declared.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for (name, hidden) in self.declared.drain(mark..).rev() {
            match hidden {
                Some(hidden) => self.locals.insert(name, hidden),
                None => self.locals.remove(name),
            };
        }
    }
}

/// The head of a statement such as `function Gun:fire(shot)`.
pub(crate) struct FunctionHeader<'a, 'p> {
    pub keyword: Token<'a>,
    pub path: &'p [Token<'a>],
    pub is_method: bool,
    pub first_parameter: Option<Token<'a>>,
}

/// Is told of the parts of a script as each ends, so of a call's arguments before the call.
#[allow(unused_variables)]
pub(crate) trait Visitor<'a> {
    /// A name is read or assigned to.
    fn mention(&mut self, scope: &Scope<'a>, name: Token<'a>) {}
    /// A name is assigned to, or declared with `function name()`.
    fn assign(&mut self, scope: &Scope<'a>, name: Token<'a>) {}
    fn assign_field(&mut self, scope: &Scope<'a>, target: &Chain<'a>) {}
    /// A local gets its first value, before it comes into scope.
    fn declare(&mut self, scope: &Scope<'a>, name: Token<'a>, value: &Chain<'a>) {}
    /// Before its body.
    fn function(&mut self, scope: &Scope<'a>, declaration: &FunctionHeader<'a, '_>) {}
    /// Of any function, which is still the last in `scope`.
    fn function_end(&mut self, scope: &Scope<'a>) {}
    /// A name is read, with any fields and calls after it.
    fn chain(&mut self, scope: &Scope<'a>, chain: &Chain<'a>) {}
    /// The script allows for a chain being nil, as in `if jit then` and `table.unpack or unpack`.
    fn test(&mut self, chain: &Chain<'a>) {}
    /// The text of a string, or the name of a method that is called.
    fn word(&mut self, word: &'a str) {}
}

impl Visitor<'_> for () {}
