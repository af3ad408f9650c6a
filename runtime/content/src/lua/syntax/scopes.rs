//! Which local variables are in scope at a point of a script, and what the parser reports there.

use rustc_hash::FxHashMap;

use super::{Chain, Expression, Token};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Local {
    /// How many functions enclose its declaration.
    pub depth: usize,
    /// The byte at which it is declared, which tells it from all others. For a method's `self`, that of `function`.
    pub id: u32,
}

#[derive(Default)]
pub struct Scope<'a> {
    locals: FxHashMap<&'a str, Local>,
    /// In order, each with the local that it hides.
    declared: Vec<(&'a str, Option<Local>)>,
    /// The byte of the `function` keyword of each enclosing function, outermost first.
    pub functions: Vec<u32>,
    /// The byte at which the innermost block starts.
    pub block: u32,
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

/// A local or a parameter, as it is declared.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub name: Token<'a>,
    /// The text of its type.
    pub annotation: Option<&'a str>,
}

/// The head of a function, such as `function Gun:fire(shot)`.
pub struct FunctionHeader<'a, 'p> {
    pub keyword: Token<'a>,
    /// Empty if it has no name.
    pub path: &'p [Token<'a>],
    pub is_method: bool,
    pub parameters: &'p [Binding<'a>],
    pub is_variadic: bool,
    pub returns: Option<&'a str>,
}

/// Is told of the parts of a script as each ends, so of a call's arguments before the call.
#[allow(unused_variables)]
pub trait Visitor<'a> {
    /// A name is read or assigned to.
    fn mention(&mut self, scope: &Scope<'a>, name: Token<'a>) {}
    /// A name is about to be assigned to, or is declared with `function name()`.
    fn assign(&mut self, scope: &Scope<'a>, name: Token<'a>) {}
    /// A name or a field has been assigned to. `+=` and its kin are compound.
    fn assigned(&mut self, scope: &Scope<'a>, target: &Chain<'a>, value: &Expression<'a>, is_compound: bool) {}
    /// A local gets its first value, before it comes into scope.
    fn declare(&mut self, scope: &Scope<'a>, local: &Binding<'a>, value: &Expression<'a>) {}
    /// The head of a `for … in`.
    fn iterate(&mut self, variables: &[Binding<'a>], subject: &Expression<'a>) {}
    /// Before its body.
    fn function(&mut self, scope: &Scope<'a>, header: &FunctionHeader<'a, '_>) {}
    /// Of any function, which is still the last in `scope`.
    fn function_end(&mut self, scope: &Scope<'a>) {}
    /// The first value of a `return`.
    fn returned(&mut self, scope: &Scope<'a>, keyword: Token<'a>, value: &Expression<'a>) {}
    /// A name is read, with any fields and calls after it.
    fn chain(&mut self, scope: &Scope<'a>, chain: &Chain<'a>) {}
    /// The script allows for a chain being nil, as in `if jit then` and `table.unpack or unpack`.
    fn test(&mut self, chain: &Chain<'a>) {}
    /// With `==` or `~=`, and not against nil.
    fn compare(&mut self, left: &Expression<'a>, right: &Expression<'a>) {}
    fn string(&mut self, token: Token<'a>) {}
    /// Of a table's constructor.
    fn key(&mut self, name: Token<'a>) {}
    fn type_alias(&mut self, name: Token<'a>) {}
}

impl Visitor<'_> for () {}
