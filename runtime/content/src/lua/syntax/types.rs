//! Passes over Luau's types and attributes, which have no bearing on what a script does. Only their text is kept.

use super::{Parsed, Parser, TokenKind};

/// How far ahead the end of a `<<` is looked for.
const LONGEST_TYPE_ARGUMENTS: usize = 200;

impl<'a> Parser<'a, '_> {
    pub(super) fn type_statement(&mut self) -> Parsed {
        self.accept("export");
        self.expect("type")?;
        if self.accept("function") {
            self.name()?;
            return self.type_function();
        }
        let name = self.name()?;
        self.visitor.type_alias(name);
        self.generics()?;
        self.expect("=")?;
        self.any_type()
    }

    /// Only the analyser runs it, so the visitor hears nothing of it.
    fn type_function(&mut self) -> Parsed {
        let mut no_visitor = ();
        let mut inner = Parser {
            visitor: &mut no_visitor,
            scope: Default::default(),
            edits: Default::default(),
            work: Default::default(),
            jumps: Default::default(),
            hasher: self.hasher.clone(),
            ..*self
        };
        inner.function_body(self.previous, &[], false)?;
        (self.lexer, self.token, self.previous, self.hasher) = (inner.lexer, inner.token, inner.previous, inner.hasher);
        Ok(())
    }

    pub(super) fn annotation(&mut self) -> Parsed<Option<&'a str>> {
        if !self.accept(":") {
            return Ok(None);
        }
        let first = self.token;
        self.any_type().map(|()| Some(self.lexer.between(first, self.previous)))
    }

    pub(super) fn generics(&mut self) -> Parsed {
        if self.at("<") { self.group() } else { Ok(()) }
    }

    pub(super) fn attributes(&mut self) -> Parsed {
        while self.accept("@") {
            if self.at("[") { self.group()? } else { self.name().map(drop)? }
        }
        Ok(())
    }

    /// The `<<T>>` of `f<<T>>()`, which is told from a shift by what is in it and after it.
    pub(super) fn type_arguments(&mut self) -> Parsed {
        if self.shift() != Some("<<") {
            return Ok(());
        }
        let (mut tokens, mut open) = (self.ahead().take(LONGEST_TYPE_ARGUMENTS), 1);
        while let Some(token) = tokens.next() {
            match (token.kind, token.text) {
                (_, "<") => open += 1,
                (_, ">") if open > 1 => open -= 1,
                (_, ">") => {
                    let starts_operand = |next: super::Token| {
                        next.line == token.line && matches!(next.kind, TokenKind::Name | TokenKind::Number)
                    };
                    return if tokens.next().is_some_and(starts_operand) { Ok(()) } else { self.group() };
                }
                (TokenKind::Name | TokenKind::String, _) | (_, "nil" | "true" | "false" | "..." | "->") => {}
                (TokenKind::Symbol, symbol) if "(){}[],.:?|&".contains(symbol) => {}
                _ => break,
            }
        }
        Ok(())
    }

    /// A type, or a list of them in brackets.
    pub(super) fn any_type(&mut self) -> Parsed {
        let _leads = self.accept("|") || self.accept("&");
        loop {
            self.simple_type()?;
            while self.accept("?") {}
            if !self.accept("|") && !self.accept("&") {
                return Ok(());
            }
        }
    }

    fn simple_type(&mut self) -> Parsed {
        self.accept("...");
        match (self.token.kind, self.token.text) {
            (TokenKind::String, _) | (_, "nil" | "true" | "false") => _ = self.advance(),
            (_, "{") => self.group()?,
            (_, "(" | "<") => {
                self.generics()?;
                self.group()?;
                if self.accept("->") {
                    self.nested(Self::any_type)?;
                }
            }
            _ => {
                if self.name()?.text == "typeof" {
                    return self.group();
                } else if self.accept(".") {
                    self.name()?;
                }
                self.accept("...");
                self.generics()?;
            }
        }
        Ok(())
    }

    /// From an opening bracket to its closing one.
    fn group(&mut self) -> Parsed {
        let closer = match self.token.text {
            "(" => ")",
            "[" => "]",
            "{" => "}",
            "<" => ">",
            _ => return self.unexpected(self.token),
        };
        self.advance();
        self.up_to(closer)?;
        self.expect(closer).map(drop)
    }

    fn up_to(&mut self, closer: &str) -> Parsed {
        self.deepen()?;
        while !self.at(closer) {
            match (self.token.kind, self.token.text) {
                (TokenKind::End | TokenKind::Unfinished, _) | (_, ")" | "]" | "}") => {
                    return self.unexpected(self.token);
                }
                (_, "(" | "[" | "{") => self.group()?,
                // Elsewhere it may be a comparison, inside a `typeof`.
                (_, "<") if closer == ">" => self.group()?,
                (TokenKind::Template, text) if text.ends_with('{') => {
                    self.advance();
                    self.up_to("}")?;
                    self.resume_template()?;
                }
                _ => _ = self.advance(),
            }
        }
        self.depth -= 1;
        Ok(())
    }
}
