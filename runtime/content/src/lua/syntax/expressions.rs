//! Expressions, of which only what the visitors ask about is kept.

use std::sync::Arc;

use super::{Parsed, Parser, Token, TokenKind, refuse};

/// No function of the API takes more.
const ARGUMENTS_KEPT: usize = 8;
const FIELDS_KEPT: usize = 64;
/// Luau's compiler refuses more.
const MOST_STEPS: usize = 1_000;
const UNARY_PRIORITY: u8 = 12;

pub enum Expression<'a> {
    Chain(Chain<'a>),
    String(Token<'a>),
    Number(Token<'a>),
    Bool(Token<'a>),
    Table(Arc<Table<'a>>),
    /// Its keyword.
    Function(Token<'a>),
    Nil,
    /// Its value is that of one of these, as with `a or b`.
    OneOf(Vec<Expression<'a>>),
    /// `...`
    Rest,
    Other,
}

impl<'a> Expression<'a> {
    /// The expressions whose value it may have.
    pub fn alternatives(&self) -> &[Self] {
        if let Self::OneOf(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    fn into_alternatives(self) -> Vec<Self> {
        if let Self::OneOf(parts) = self { parts } else { vec![self] }
    }

    /// Where it starts, if that was kept.
    pub fn token(&self) -> Option<Token<'a>> {
        match self {
            Self::String(token) | Self::Number(token) | Self::Bool(token) | Self::Function(token) => Some(*token),
            Self::Chain(chain) => Some(chain.root),
            Self::Table(table) => Some(table.opener),
            Self::OneOf(parts) => parts.iter().find_map(Self::token),
            Self::Nil | Self::Rest | Self::Other => None,
        }
    }

    /// Whether it may stand for any number of values.
    pub fn spreads(&self) -> bool {
        match self {
            Self::Chain(chain) => matches!(chain.steps.last(), Some(Step::Call(_) | Step::Method(..))),
            Self::Rest => true,
            _ => false,
        }
    }
}

/// A table's constructor.
pub struct Table<'a> {
    pub opener: Token<'a>,
    /// Those written as `name = value`.
    pub fields: Vec<(Token<'a>, Expression<'a>)>,
    /// The strings that have no key.
    pub items: Vec<Token<'a>>,
    /// It has no named fields but those.
    pub is_whole: bool,
}

impl<'a> Table<'a> {
    pub fn field(&self, name: &str) -> Option<&Expression<'a>> {
        self.fields.iter().find(|(key, _)| key.word() == name).map(|(_, value)| value)
    }
}

/// Such as `self.actor:has("Homing")`: a name, and the steps that follow it.
pub struct Chain<'a> {
    /// Inside the parser it may also be a `(`.
    pub root: Token<'a>,
    pub steps: Vec<Step<'a>>,
}

impl<'a> Chain<'a> {
    /// The field that its first step reads.
    pub fn member(&self) -> Option<&'a str> {
        if let Step::Field(name) = self.steps.first()? { Some(name.word()) } else { None }
    }

    /// Whether it is a lone call of this name.
    pub fn calls(&self, name: &str) -> bool {
        self.root.text == name && matches!(self.steps[..], [Step::Call(_)])
    }
}

pub enum Step<'a> {
    Field(Token<'a>),
    Method(Token<'a>, Vec<Expression<'a>>),
    Call(Vec<Expression<'a>>),
    /// An index that only running the script would tell.
    Computed,
}

/// The argument at `position`, if it is a string literal with no escapes.
pub fn literal<'a>(arguments: &[Expression<'a>], position: usize) -> Option<Token<'a>> {
    match arguments.get(position)? {
        Expression::String(token) if !token.text.contains('\\') => Some(*token),
        _ => None,
    }
}

/// How tightly an operator holds what is to its left, and to its right.
fn priorities(operator: &str) -> Option<(u8, u8)> {
    Some(match operator {
        "or" => (1, 1),
        "and" => (2, 2),
        "<" | ">" | "<=" | ">=" | "==" | "~=" => (3, 3),
        "|" => (4, 4),
        "~" => (5, 5),
        "&" => (6, 6),
        "<<" | ">>" => (7, 7),
        ".." => (9, 8),
        "+" | "-" => (10, 10),
        "*" | "/" | "//" | "%" => (11, 11),
        "^" => (14, 13),
        _ => return None,
    })
}

impl<'a> Parser<'a, '_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression<'a>> {
        self.operation(0)
    }

    pub(super) fn expressions(&mut self) -> Parsed {
        self.list(|parser| parser.expression().map(drop))
    }

    pub(super) fn condition(&mut self) -> Parsed {
        self.expression().map(|condition| self.test(condition.alternatives()))
    }

    /// Notes that all that matters of a value is whether there is one.
    fn test(&mut self, alternatives: &[Expression<'a>]) {
        for value in alternatives {
            let Expression::Chain(chain) = value else { continue };
            self.visitor.test(chain);
            if chain.calls("next") {
                self.edits.test_emptiness(chain.root);
            }
        }
    }

    /// Takes operators for as long as they hold tighter than `limit`.
    fn operation(&mut self, limit: u8) -> Parsed<Expression<'a>> {
        let (first, depth) = (self.token, self.depth);
        let mut left = if matches!(first.text, "not" | "-" | "#" | "~") { self.unary()? } else { self.operand()? };
        loop {
            let operator = self.shift().unwrap_or(self.token.text);
            let Some((_, right_priority)) = priorities(operator).filter(|(left, _)| *left > limit) else { break };
            let symbol = self.advance();
            match operator {
                "<<" | ">>" => _ = self.advance(),
                "//" => self.last_division = Some(symbol),
                _ => {}
            }
            let symbol = symbol.start..self.previous.end();
            self.deepen()?;
            let right = self.operation(right_priority)?;
            self.edits.bitwise(operator, first, symbol, self.previous);
            left = self.combine(operator, left, right);
        }
        self.depth = depth;
        Ok(left)
    }

    fn combine(&mut self, operator: &str, left: Expression<'a>, right: Expression<'a>) -> Expression<'a> {
        match (operator, left, right) {
            ("and", left, right) => {
                self.test(left.alternatives());
                Expression::OneOf(right.into_alternatives())
            }
            ("or", left, right) => {
                let mut parts = left.into_alternatives();
                if let Some(Expression::Chain(chain)) = parts.last() {
                    self.visitor.test(chain);
                }
                parts.extend(right.into_alternatives());
                Expression::OneOf(parts)
            }
            ("==" | "~=", value @ Expression::Chain(_), Expression::Nil) => {
                self.test(&[value]);
                Expression::Other
            }
            ("==" | "~=", left, right) => {
                self.visitor.compare(&left, &right);
                Expression::Other
            }
            _ => Expression::Other,
        }
    }

    fn unary(&mut self) -> Parsed<Expression<'a>> {
        let operator = self.advance();
        let operand = self.nested(|parser| parser.operation(UNARY_PRIORITY))?;
        match operator.text {
            "not" => self.test(operand.alternatives()),
            "~" => self.edits.bitwise_not(operator, self.previous),
            _ => {}
        }
        Ok(Expression::Other)
    }

    fn operand(&mut self) -> Parsed<Expression<'a>> {
        self.attributes()?;
        let value = match (self.token.kind, self.token.text) {
            (TokenKind::Number, _) => self.number().map(|()| Expression::Number(self.previous))?,
            (TokenKind::String, _) => Expression::String(self.string()),
            (TokenKind::Template, _) => self.template().map(|()| Expression::Other)?,
            (_, "nil" | "true" | "false" | "...") => {
                self.work.spreads |= self.at("...");
                match self.advance().text {
                    "nil" => Expression::Nil,
                    "..." => Expression::Rest,
                    _ => Expression::Bool(self.previous),
                }
            }
            (_, "{") => self.table()?,
            (_, "function") => {
                let keyword = self.advance();
                self.function_body(keyword, &[], false).map(|()| Expression::Function(keyword))?
            }
            (_, "if") => self.choice()?,
            _ => match self.chain()? {
                (chain, None) => {
                    self.report(&chain);
                    Expression::Chain(chain)
                }
                (chain, Some(inner)) if chain.steps.is_empty() => Expression::OneOf(inner.into_alternatives()),
                _ => Expression::Other,
            },
        };
        if self.at("::") && !self.at_label() {
            self.advance();
            self.any_type()?;
            return Ok(Expression::Other);
        }
        Ok(value)
    }

    fn string(&mut self) -> Token<'a> {
        self.visitor.string(self.token);
        self.advance()
    }

    fn template(&mut self) -> Parsed {
        while self.advance().text.ends_with('{') {
            self.nested(Self::expression)?;
            self.resume_template()?;
        }
        Ok(())
    }

    pub(super) fn resume_template(&mut self) -> Parsed {
        if self.at("}") {
            self.token = self.lexer.resume_template();
        }
        if self.token.kind == TokenKind::Template && self.token.text.starts_with('}') {
            Ok(())
        } else {
            self.unexpected(self.token)
        }
    }

    /// An `if` expression.
    fn choice(&mut self) -> Parsed<Expression<'a>> {
        self.advance();
        self.nested(|parser| {
            let mut parts = Vec::new();
            let mut part = |parser: &mut Self| parser.expression().map(|it| parts.extend(it.into_alternatives()));
            parser.branches(&mut part)?;
            parser.expect("else")?;
            part(parser).map(|()| Expression::OneOf(parts))
        })
    }

    fn table(&mut self) -> Parsed<Expression<'a>> {
        let mut table = Table { opener: self.advance(), fields: Vec::new(), items: Vec::new(), is_whole: true };
        self.deepen()?;
        while !self.at("}") {
            let mut key = (self.token.kind == TokenKind::Name && self.peek().text == "=").then(|| self.advance());
            if key.is_some() {
                self.advance();
            } else if self.at("[") {
                key = literal(&[self.bracketed("]")?], 0);
                table.is_whole &= key.is_some();
                self.expect("=")?;
            }
            key.inspect(|key| self.visitor.key(*key));
            match (key, self.expression()?) {
                (Some(_), _) if table.fields.len() == FIELDS_KEPT => table.is_whole = false,
                (Some(key), value) => table.fields.push((key, value)),
                (None, Expression::String(item)) if table.items.len() < FIELDS_KEPT => table.items.push(item),
                (None, _) => {}
            }
            if !self.accept(",") && !self.accept(";") {
                break;
            }
        }
        self.depth -= 1;
        self.expect("}").map(|_| Expression::Table(table.into()))
    }

    fn bracketed(&mut self, closer: &str) -> Parsed<Expression<'a>> {
        self.advance();
        let inner = self.nested(Self::expression)?;
        self.expect(closer).map(|_| inner)
    }

    /// If it starts with brackets rather than a name, what is in them comes too.
    pub(super) fn chain(&mut self) -> Parsed<(Chain<'a>, Option<Expression<'a>>)> {
        let (root, mut steps) = (self.token, Vec::new());
        let inner = if self.at("(") {
            Some(self.bracketed(")")?)
        } else {
            self.name()?;
            self.visitor.mention(&self.scope, root);
            None
        };
        while steps.len() < MOST_STEPS {
            self.type_arguments()?;
            steps.push(match self.token.text {
                "." => {
                    self.advance();
                    Step::Field(self.name()?)
                }
                "[" => match self.bracketed("]")? {
                    Expression::String(name) => Step::Field(name),
                    _ => Step::Computed,
                },
                ":" => {
                    self.advance();
                    let name = self.name()?;
                    self.type_arguments()?;
                    Step::Method(name, self.arguments()?)
                }
                text if matches!(text, "(" | "{") || self.token.kind == TokenKind::String => {
                    Step::Call(self.arguments()?)
                }
                _ => return Ok((Chain { root, steps }, inner)),
            });
        }
        refuse(self.token, None)
    }

    pub(super) fn report(&mut self, chain: &Chain<'a>) {
        if chain.root.kind == TokenKind::Name {
            self.visitor.chain(&self.scope, chain);
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Expression<'a>>> {
        if self.token.kind == TokenKind::String {
            return Ok(vec![Expression::String(self.string())]);
        } else if self.at("{") {
            return Ok(vec![self.table()?]);
        }
        self.expect("(")?;
        let mut arguments = Vec::new();
        if !self.at(")") {
            self.deepen()?;
            self.list(|parser| {
                let argument = parser.expression()?;
                arguments.extend((arguments.len() < ARGUMENTS_KEPT).then_some(argument));
                Ok(())
            })?;
            self.depth -= 1;
        }
        self.expect(")").map(|_| arguments)
    }
}
