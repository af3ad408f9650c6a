//! Blocks, statements and functions.

use super::scopes::{Binding, FunctionHeader};
use super::{Chain, Expression, Parsed, Parser, Step, Token, TokenKind};

impl<'a> Parser<'a, '_> {
    pub(super) fn chunk(&mut self) -> Parsed {
        self.shebang();
        self.statements(false)?;
        if self.token.kind == TokenKind::End { self.jumps.finish() } else { self.unexpected(self.token) }
    }

    pub(super) fn at_block_end(&self) -> bool {
        self.token.kind == TokenKind::End || matches!(self.token.text, "end" | "else" | "elseif" | "until")
    }

    fn statements(&mut self, is_loop_body: bool) -> Parsed {
        let mut block = self.jumps.open_block(self.token, is_loop_body);
        while !self.at_block_end() {
            if self.at("::") || self.at(";") {
                self.labels(&mut block)?;
                continue;
            }
            block.last_statement = self.token.start;
            let is_last = self.at("return");
            self.statement()?;
            self.accept(";");
            if is_last && !self.at_block_end() {
                return self.unexpected(self.token);
            }
        }
        self.jumps.close_block(block);
        Ok(())
    }

    /// Whatever `inside` declares goes out of scope after it.
    fn scoped(&mut self, inside: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let (outside, outer_block) = (self.scope.mark(), std::mem::replace(&mut self.scope.block, self.token.start));
        self.nested(inside)?;
        self.scope.block = outer_block;
        self.scope.forget_since(outside);
        Ok(())
    }

    fn block(&mut self) -> Parsed {
        self.scoped(|parser| parser.statements(false))
    }

    fn statement(&mut self) -> Parsed {
        self.attributes()?;
        match self.token.text {
            "if" => self.conditional(),
            "while" | "for" | "repeat" => self.any_loop(),
            "do" => {
                self.advance();
                self.block()?;
                self.expect("end").map(drop)
            }
            "function" => self.function_statement(),
            "local" => self.local(),
            "return" => {
                let keyword = self.advance();
                if self.at_block_end() || self.at(";") {
                    return Ok(());
                }
                let first = self.expression()?;
                self.visitor.returned(&self.scope, keyword, &first);
                if self.accept(",") { self.expressions() } else { Ok(()) }
            }
            "break" => {
                self.break_statement();
                Ok(())
            }
            // None of these is reserved, so each may also be a variable.
            "const" if self.name_follows() => self.local(),
            "goto" if self.name_follows() => self.goto(),
            "type" | "export" if self.name_follows() => self.type_statement(),
            "continue" if !goes_on_as_variable(self.peek()) => {
                self.advance();
                Ok(())
            }
            _ => self.assignment_or_call(),
        }
    }

    fn name_follows(&self) -> bool {
        self.peek().kind == TokenKind::Name || self.peek().text == "function"
    }

    fn conditional(&mut self) -> Parsed {
        self.advance();
        self.branches(Self::block)?;
        if self.accept("else") {
            self.block()?;
        }
        self.expect("end").map(drop)
    }

    /// What follows an `if` and each `elseif`, in a statement or an expression.
    pub(super) fn branches(&mut self, mut body: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        loop {
            self.condition()?;
            self.expect("then")?;
            body(self)?;
            if !self.accept("elseif") {
                return Ok(());
            }
        }
    }

    fn any_loop(&mut self) -> Parsed {
        let keyword = self.advance();
        let variables = if keyword.text == "for" { self.for_header()? } else { Vec::new() };
        let (outer_work, outer_loop) = (std::mem::take(&mut self.work), self.jumps.in_loop.replace(keyword.start));
        if keyword.text == "while" {
            self.condition()?;
        }
        let opener = if keyword.text == "repeat" { keyword } else { self.expect("do")? };
        self.scoped(|parser| {
            variables.iter().for_each(|it| parser.scope.declare(it.name.text, it.name.start));
            parser.statements(true)?;
            // The body's locals last through the `until`.
            if keyword.text == "repeat" {
                parser.expect("until")?;
                parser.condition()
            } else {
                parser.expect("end").map(drop)
            }
        })?;
        self.jumps.in_loop = outer_loop;
        self.edits.charge(opener, std::mem::replace(&mut self.work, outer_work));
        Ok(())
    }

    /// Returns the loop's variables.
    fn for_header(&mut self) -> Parsed<Vec<Binding<'a>>> {
        let variables = self.bindings()?;
        if self.accept("=") {
            return self.expressions().map(|()| variables);
        }
        self.expect("in")?;
        let (first, subject) = (self.token, self.expression()?);
        self.visitor.iterate(&variables, &subject);
        let is_ordered = matches!(&subject, Expression::Chain(chain) if chain.calls("ipairs") || chain.calls("pairs"));
        let has_more = self.accept(",");
        if has_more {
            self.expressions()?;
        }
        if has_more || !is_ordered {
            self.edits.order_loop(first, self.previous);
        }
        Ok(variables)
    }

    fn bindings(&mut self) -> Parsed<Vec<Binding<'a>>> {
        let mut bindings = Vec::new();
        self.list(|parser| {
            let name = parser.name()?;
            parser.local_attribute()?;
            parser.annotation().map(|annotation| bindings.push(Binding { name, annotation }))
        })?;
        Ok(bindings)
    }

    fn local(&mut self) -> Parsed {
        self.advance();
        if self.accept("function") {
            let (keyword, name) = (self.previous, self.name()?);
            self.scope.declare(name.text, name.start);
            return self.function_body(keyword, &[name], false);
        }
        let bindings = self.bindings()?;
        let mut unassigned = bindings.iter();
        if self.accept("=") {
            self.list(|parser| {
                let value = parser.expression()?;
                unassigned.next().into_iter().for_each(|it| parser.visitor.declare(&parser.scope, it, &value));
                Ok(())
            })?;
        }
        unassigned.for_each(|binding| self.visitor.declare(&self.scope, binding, &Expression::Other));
        bindings.iter().for_each(|it| self.scope.declare(it.name.text, it.name.start));
        Ok(())
    }

    fn function_statement(&mut self) -> Parsed {
        let (keyword, mut path) = (self.advance(), vec![self.name()?]);
        while self.accept(".") {
            path.push(self.name()?);
        }
        let is_method = self.accept(":");
        if is_method {
            path.push(self.name()?);
        }
        self.visitor.mention(&self.scope, path[0]);
        if let [name] = path[..] {
            self.visitor.assign(&self.scope, name);
        }
        self.function_body(keyword, &path, is_method)
    }

    /// From the end of its name, which `path` is. A method's has a colon.
    pub(super) fn function_body(&mut self, keyword: Token<'a>, path: &[Token<'a>], is_method: bool) -> Parsed {
        self.generics()?;
        self.expect("(")?;
        let (mut parameters, mut is_variadic) = (Vec::new(), false);
        if !self.at(")") {
            self.list(|parser| {
                is_variadic = parser.accept("...");
                let name = (!is_variadic).then(|| parser.name()).transpose()?;
                let annotation = parser.annotation()?;
                parameters.extend(name.map(|name| Binding { name, annotation }));
                Ok(())
            })?;
        }
        self.expect(")")?;
        let returns = self.annotation()?;
        let header = FunctionHeader { keyword, path, is_method, parameters: &parameters, is_variadic, returns };
        self.visitor.function(&self.scope, &header);
        let (opener, outer_work, outer_jumps) =
            (self.previous, std::mem::take(&mut self.work), std::mem::take(&mut self.jumps));
        self.scope.functions.push(keyword.start);
        self.scoped(|parser| {
            if is_method {
                parser.scope.declare("self", keyword.start);
            }
            parameters.iter().for_each(|it| parser.scope.declare(it.name.text, it.name.start));
            parser.statements(false)
        })?;
        self.expect("end")?;
        self.visitor.function_end(&self.scope);
        self.scope.functions.pop();
        self.edits.charge(opener, std::mem::replace(&mut self.work, outer_work));
        std::mem::replace(&mut self.jumps, outer_jumps).finish()
    }

    fn assignment_or_call(&mut self) -> Parsed {
        let first = self.chain()?.0;
        if matches!(first.steps.last(), Some(Step::Call(_) | Step::Method(..))) {
            self.report(&first);
            return Ok(());
        } else if !is_assignment(self.token.text) {
            return self.incomplete_statement(first.root);
        }
        let mut targets = vec![first];
        while self.accept(",") {
            targets.push(self.chain()?.0);
        }
        if !is_assignment(self.token.text) {
            return self.unexpected(self.token);
        }
        for target in targets.iter().filter(|it| it.root.kind == TokenKind::Name && it.steps.is_empty()) {
            self.visitor.assign(&self.scope, target.root);
        }
        let (is_compound, mut unassigned) = (self.advance().text != "=", targets.iter());
        let assign = |parser: &mut Self, target: &Chain<'a>, value: &Expression<'a>| {
            if target.root.kind == TokenKind::Name {
                parser.visitor.assigned(&parser.scope, target, value, is_compound);
            }
        };
        self.list(|parser| {
            let value = parser.expression()?;
            unassigned.next().into_iter().for_each(|target| assign(parser, target, &value));
            Ok(())
        })?;
        unassigned.for_each(|target| assign(self, target, &Expression::Other));
        Ok(())
    }
}

fn is_assignment(symbol: &str) -> bool {
    matches!(symbol, "," | "=" | "+=" | "-=" | "*=" | "/=" | "//=" | "%=" | "^=" | "..=")
}

fn goes_on_as_variable(next: Token) -> bool {
    next.kind == TokenKind::String || is_assignment(next.text) || matches!(next.text, "." | ":" | "[" | "(" | "{")
}
