//! Reads a script in one pass, and tells a [`Visitor`] what it finds.
//!
//! No tree is built: a lossless one takes a kilobyte for each token, and a script may be megabytes of data. The grammar
//! is Luau's and plain Lua's together. Judging a script is left to Luau's compiler, so this accepts more than either.

mod annotation;
mod dialect;
mod expressions;
mod lexer;
mod rewrite;
pub mod scopes;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

pub use self::annotation::read_type;
use self::dialect::Jumps;
pub use self::expressions::{Chain, Expression, Step, Table, literal};
use self::lexer::Lexer;
pub use self::lexer::{Token, TokenKind, is_keyword};
use self::rewrite::{Edits, Work};
use self::scopes::{Scope, Visitor};
use crate::limits;

/// Why a script does not parse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: u32,
    pub column: u32,
    /// `None` where Luau's compiler has the better words.
    pub message: Option<String>,
    pub is_too_deep: bool,
}

pub struct ParseResult {
    /// A hash of the tokens, without comments and white space.
    pub fingerprint: u64,
    /// Up to the error, if there is one.
    pub(crate) edits: Edits,
    pub error: Option<SyntaxError>,
}

pub fn parse<'a>(text: &'a str, visitor: &mut (impl Visitor<'a> + Send)) -> ParseResult {
    // The parser recurses, and those threads have the stack for it.
    crate::workers::run(|| {
        let mut lexer = Lexer::new(text);
        let token = lexer.token();
        let (scope, edits, work, jumps, hasher, depth, last_division) = Default::default();
        let mut parser =
            Parser { lexer, token, previous: token, visitor, scope, edits, work, jumps, hasher, depth, last_division };
        let error = parser.chunk().err().map(|error| *error);
        ParseResult { fingerprint: parser.hasher.finish(), edits: parser.edits, error }
    })
}

/// Up to the end, or to a string or comment that is never closed.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    // For each open brace, whether it is an interpolated string's.
    let (mut lexer, mut braces) = (Lexer::new(text), Vec::new());
    let next = move || {
        let mut token = lexer.token();
        if token.text == "}" && braces.pop() == Some(true) {
            token = lexer.resume_template();
        }
        let is_template = token.kind == TokenKind::Template;
        braces.extend((token.text == "{" || is_template && token.text.ends_with('{')).then_some(is_template));
        token
    };
    std::iter::repeat_with(next).take_while(|token| token.kind != TokenKind::End)
}

type Parsed<T = ()> = Result<T, Box<SyntaxError>>;

struct Parser<'a, 'l> {
    lexer: Lexer<'a>,
    /// The next to be taken.
    token: Token<'a>,
    previous: Token<'a>,
    visitor: &'l mut dyn Visitor<'a>,
    scope: Scope<'a>,
    edits: Edits,
    /// Of the innermost loop or function.
    work: Work,
    /// Of the innermost function.
    jumps: Jumps<'a>,
    hasher: Xxh3Default,
    /// Blocks, brackets and operators that are open.
    depth: usize,
    /// The last `//`, which may have been meant as a comment.
    last_division: Option<Token<'a>>,
}

impl<'a> Parser<'a, '_> {
    fn advance(&mut self) -> Token<'a> {
        Some(self.token.text.as_bytes()).hash(&mut self.hasher);
        self.work.add(&self.token);
        self.previous = std::mem::replace(&mut self.token, self.lexer.token());
        self.previous
    }

    /// The tokens after the next, for ever.
    fn ahead(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let mut lexer = self.lexer;
        std::iter::repeat_with(move || lexer.token())
    }

    fn peek(&self) -> Token<'a> {
        self.lexer.clone().token()
    }

    fn at(&self, text: &str) -> bool {
        self.token.text == text
    }

    fn accept(&mut self, text: &str) -> bool {
        let is_there = self.at(text);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, text: &str) -> Parsed<Token<'a>> {
        if self.at(text) { Ok(self.advance()) } else { self.unexpected(self.token) }
    }

    fn name(&mut self) -> Parsed<Token<'a>> {
        if self.token.kind == TokenKind::Name { Ok(self.advance()) } else { self.unexpected(self.token) }
    }

    /// One or more, with commas between.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        item(self)?;
        while self.accept(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Counts the last token as open.
    fn deepen(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth <= limits::LUA_DEPTH {
            return Ok(());
        }
        let Token { line, column, .. } = self.previous;
        let message = format!("blocks, brackets and operators may be nested {} deep at most", limits::LUA_DEPTH);
        Err(Box::new(SyntaxError { line, column, message: Some(message), is_too_deep: true }))
    }

    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.deepen()?;
        let result = inside(self)?;
        self.depth -= 1;
        Ok(result)
    }
}

fn refuse<T>(Token { line, column, .. }: Token, message: Option<&str>) -> Parsed<T> {
    Err(Box::new(SyntaxError { line, column, message: message.map(str::to_owned), is_too_deep: false }))
}
