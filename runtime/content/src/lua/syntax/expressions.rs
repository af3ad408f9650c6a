//! Expressions, of which only what the visitors ask about is kept.

use super::{Parsed, Parser, Token, TokenKind, refuse};

/// No function of the API has its name or options later than this, or takes more options.
const ARGUMENTS_KEPT: usize = 4;
const FIELDS_KEPT: usize = 64;
/// Luau's compiler refuses more.
const MOST_STEPS: usize = 1_000;
const UNARY_PRIORITY: u8 = 12;

pub(crate) enum Expression<'a> {
    Chain(Chain<'a>),
    String(Token<'a>),
    /// Its `name = value` fields, with those values that are strings.
    Table(Vec<(Token<'a>, Option<Token<'a>>)>),
    Function,
    Nil,
    /// Its value is that of one of its parts, as with `a or b`. These are the parts that are chains.
    OneOf(Vec<Chain<'a>>),
    Other,
}

impl<'a> Expression<'a> {
    fn into_chains(self) -> Vec<Chain<'a>> {
        match self {
            Self::Chain(chain) => vec![chain],
            Self::OneOf(chains) => chains,
            _ => Vec::new(),
        }
    }
}

/// Such as `self.actor:has("Homing")`: a name, and the steps that follow it.
pub(crate) struct Chain<'a> {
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

pub(crate) enum Step<'a> {
    Field(Token<'a>),
    Method(Token<'a>, Vec<Expression<'a>>),
    Call(Vec<Expression<'a>>),
    /// An index that only running the script would tell.
    Computed,
}

/// The argument at `position`, if it is a string literal with no escapes.
pub(crate) fn literal<'a>(arguments: &[Expression<'a>], position: usize) -> Option<Token<'a>> {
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
        self.expression().map(|condition| self.test(condition))
    }

    /// Notes that all that matters of a value is whether there is one.
    fn test(&mut self, value: Expression<'a>) {
        for chain in value.into_chains() {
            self.visitor.test(&chain);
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
                self.test(left);
                Expression::OneOf(right.into_chains())
            }
            ("or", left, right) => {
                let mut chains = left.into_chains();
                chains.last().into_iter().for_each(|chain| self.visitor.test(chain));
                chains.extend(right.into_chains());
                Expression::OneOf(chains)
            }
            ("==" | "~=", value @ Expression::Chain(_), Expression::Nil) => {
                self.test(value);
                Expression::Other
            }
            _ => Expression::Other,
        }
    }

    fn unary(&mut self) -> Parsed<Expression<'a>> {
        let operator = self.advance();
        let operand = self.nested(|parser| parser.operation(UNARY_PRIORITY))?;
        match operator.text {
            "not" => self.test(operand),
            "~" => self.edits.bitwise_not(operator, self.previous),
            _ => {}
        }
        Ok(Expression::Other)
    }

    fn operand(&mut self) -> Parsed<Expression<'a>> {
        self.attributes()?;
        let value = match (self.token.kind, self.token.text) {
            (TokenKind::Number, _) => self.number().map(|()| Expression::Other)?,
            (TokenKind::String, _) => Expression::String(self.string()),
            (TokenKind::Template, _) => self.template().map(|()| Expression::Other)?,
            (_, "nil" | "true" | "false" | "...") => {
                self.work.spreads |= self.at("...");
                if self.advance().text == "nil" { Expression::Nil } else { Expression::Other }
            }
            (_, "{") => self.table()?,
            (_, "function") => {
                let keyword = self.advance();
                self.function_body(keyword, None).map(|()| Expression::Function)?
            }
            (_, "if") => self.choice().map(|()| Expression::Other)?,
            _ => match self.chain()? {
                (chain, None) => {
                    self.report(&chain);
                    Expression::Chain(chain)
                }
                (chain, Some(inner)) if chain.steps.is_empty() => Expression::OneOf(inner.into_chains()),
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
        self.visitor.word(self.token.word());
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
    fn choice(&mut self) -> Parsed {
        self.advance();
        self.nested(|parser| {
            parser.branches(Self::expression)?;
            parser.expect("else")?;
            parser.expression().map(drop)
        })
    }

    fn table(&mut self) -> Parsed<Expression<'a>> {
        self.advance();
        self.deepen()?;
        let mut fields = Vec::new();
        while !self.at("}") {
            let key = (self.token.kind == TokenKind::Name && self.peek().text == "=").then(|| self.advance());
            if key.is_some() {
                self.advance();
            } else if self.at("[") {
                self.bracketed("]")?;
                self.expect("=")?;
            }
            let value = if let Expression::String(text) = self.expression()? { Some(text) } else { None };
            fields.extend(key.filter(|_| fields.len() < FIELDS_KEPT).map(|key| (key, value)));
            if !self.accept(",") && !self.accept(";") {
                break;
            }
        }
        self.depth -= 1;
        self.expect("}").map(|_| Expression::Table(fields))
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
                    self.visitor.word(name.text);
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
