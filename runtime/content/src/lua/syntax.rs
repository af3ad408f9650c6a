//! Parsing that no script can crash. The parser recurses freely, so the tokens are first measured for depth.

use std::hash::{Hash, Hasher};

use full_moon::LuaVersion;
use full_moon::ast::Ast;
use full_moon::tokenizer::{
    InterpolatedStringKind, Lexer, LexerResult, Position, Symbol, Token, TokenReference, TokenType,
};
use xxhash_rust::xxh3::Xxh3Default;

use crate::limits;

pub(super) enum Unparsable {
    /// The line and column of the first error. The Luau compiler gives the message.
    Malformed(u32, u32),
    /// The line and column at which the limit is passed.
    TooDeep(u32, u32),
}

/// The line and column at which `token` starts.
pub(super) fn place(token: &Token) -> (u32, u32) {
    (token.start_position().line() as u32, token.start_position().character() as u32)
}

/// The name that an identifier spells.
pub(super) fn name(token: &TokenReference) -> &str {
    if let TokenType::Identifier { identifier } = token.token_type() { identifier } else { "" }
}

/// Hands `inspect` the syntax tree, and a hash of the tokens without comments and white space.
/// The tree is visited and dropped on a thread whose stack is large enough for it.
pub(super) fn parse<T: Send>(text: &str, inspect: impl FnOnce(&Ast, u64) -> T + Send) -> Result<T, Unparsable> {
    crate::workers::run(|| {
        let fingerprint = survey(text)?;
        let ast = full_moon::parse_fallible(text, LuaVersion::luau())
            .into_result()
            .map_err(|errors| malformed(errors.first().map(|error| error.range().0)))?;
        Ok(inspect(&ast, fingerprint))
    })
}

fn malformed(position: Option<Position>) -> Unparsable {
    let position = position.unwrap_or_default();
    Unparsable::Malformed(position.line() as u32, position.character() as u32)
}

fn survey(text: &str) -> Result<u64, Unparsable> {
    let mut lexer = Lexer::new_lazy(text, LuaVersion::luau());
    let (mut hasher, mut nesting) = (Xxh3Default::new(), Nesting::default());
    loop {
        let token = match lexer.process_next() {
            Some(LexerResult::Ok(token)) => token,
            Some(LexerResult::Fatal(errors) | LexerResult::Recovered(_, errors)) => {
                return Err(malformed(errors.first().map(|error| error.position())));
            }
            None => return Err(malformed(None)),
        };
        match token.token_type() {
            TokenType::Eof => return Ok(hasher.finish()),
            kind if kind.is_trivia() => continue,
            kind => nesting.step(kind).ok_or_else(|| malformed(Some(token.start_position())))?,
        }
        text.as_bytes().get(token.start_position().bytes()..token.end_position().bytes()).hash(&mut hasher);
        if nesting.depth > limits::LUA_DEPTH {
            let (line, column) = place(&token);
            return Err(Unparsable::TooDeep(line, column));
        }
    }
}

/// An open block, bracket, interpolated string or `if` expression.
#[derive(Default)]
struct Level {
    /// What ends it: `else` for an `if` expression, nothing for a string.
    closer: Option<Symbol>,
    /// In the expression so far. Each makes the tree one deeper.
    operators: usize,
    /// Each `<` may have opened type arguments, which a comma does not close.
    angles: usize,
}

/// An upper bound on the depth of the syntax tree at the current token.
#[derive(Default)]
struct Nesting {
    top: Level,
    outer: Vec<Level>,
    depth: usize,
    /// Whether the last token leaves an expression to come, so that an `if` starts one rather than a statement.
    expects_value: bool,
}

impl Nesting {
    /// `None` if the token closes something that is not open.
    fn step(&mut self, token: &TokenType) -> Option<()> {
        use Symbol::*;
        let expects_value = std::mem::take(&mut self.expects_value);
        let symbol = match token {
            TokenType::Symbol { symbol } => *symbol,
            TokenType::InterpolatedString { kind, .. } => {
                if matches!(kind, InterpolatedStringKind::Middle | InterpolatedStringKind::End) {
                    self.close(None)?;
                }
                if matches!(kind, InterpolatedStringKind::Begin | InterpolatedStringKind::Middle) {
                    self.open(None);
                    self.expects_value = true;
                }
                return Some(());
            }
            _ => return Some(()),
        };
        let (in_if_expression, closes_angle) = (self.top.closer == Some(Else), self.top.angles > 0);
        match symbol {
            LeftParen => self.open(Some(RightParen)),
            LeftBrace => self.open(Some(RightBrace)),
            LeftBracket => self.open(Some(RightBracket)),
            If => self.open(Some(if expects_value { Else } else { End })),
            Function | Do => self.open(Some(End)),
            Repeat => self.open(Some(Until)),
            RightParen | RightBrace | RightBracket | End | Until => self.close(Some(symbol))?,
            Else if in_if_expression => {
                self.close(Some(Else))?;
                self.add_operator();
            }
            Local | Return | Then | Else | ElseIf | While | For => {
                self.depth -= std::mem::take(&mut self.top.operators) + std::mem::take(&mut self.top.angles);
            }
            Comma | Semicolon | Equal | PlusEqual | MinusEqual | StarEqual | SlashEqual | DoubleSlashEqual
            | PercentEqual | CaretEqual | TwoDotsEqual => self.depth -= std::mem::take(&mut self.top.operators),
            LessThan => (self.top.angles, self.depth) = (self.top.angles + 1, self.depth + 1),
            GreaterThan if closes_angle => {
                (self.top.angles, self.depth) = (self.top.angles - 1, self.depth - 1);
                self.add_operator();
            }
            // Type arguments hold neither, so any `<` so far was a comparison.
            And | Or => {
                self.top.operators += std::mem::take(&mut self.top.angles);
                self.add_operator();
            }
            Dot | Colon | Nil | True | False | Break | In | AtSign => {}
            _ => self.add_operator(),
        }
        self.expects_value = match symbol {
            Then | Else => in_if_expression,
            RightParen | RightBrace | RightBracket | End | Do | Repeat | Semicolon | Nil | True | False | Break
            | Ellipsis | QuestionMark => false,
            GreaterThan => !closes_angle,
            _ => true,
        };
        Some(())
    }

    fn add_operator(&mut self) {
        self.top.operators += 1;
        self.depth += 1;
    }

    fn open(&mut self, closer: Option<Symbol>) {
        self.outer.push(std::mem::replace(&mut self.top, Level { closer, ..Level::default() }));
        self.depth += 1;
    }

    fn close(&mut self, closer: Option<Symbol>) -> Option<()> {
        let below = self.outer.pop().filter(|_| self.top.closer == closer)?;
        let closed = std::mem::replace(&mut self.top, below);
        self.depth -= 1 + closed.operators + closed.angles;
        Some(())
    }
}
