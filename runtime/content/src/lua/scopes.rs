//! Walks a syntax tree, knowing which local variables are in scope.

use full_moon::ast::luau::{ConstAssignment, ConstFunction, TypeFunction};
use full_moon::ast::{
    AnonymousFunction, Assignment, Ast, Block, CompoundAssignment, FunctionBody, FunctionCall, FunctionDeclaration,
    GenericFor, LocalAssignment, LocalFunction, NumericFor, Parameter, Prefix, Repeat, Var, VarExpression,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use rustc_hash::FxHashMap;

use super::syntax::{name, place};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Local {
    /// How many functions enclose its declaration.
    pub depth: usize,
    /// The byte at which it is declared, which tells it from all others.
    pub id: usize,
}

/// What is in scope at one point.
#[derive(Default)]
pub(super) struct Scope {
    /// For each name, its declarations, innermost last.
    locals: FxHashMap<String, Vec<Local>>,
    /// The line of the `function` keyword of each enclosing function, outermost first.
    pub functions: Vec<u32>,
}

impl Scope {
    pub fn local(&self, name: &str) -> Option<Local> {
        self.locals.get(name)?.last().copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.locals.iter().filter(|(_, declarations)| !declarations.is_empty()).map(|(name, _)| name.as_str())
    }
}

/// Is told of the parts of a script, in order.
#[allow(unused_variables)]
pub(super) trait Listener {
    /// A name is read or assigned to.
    fn mention(&mut self, scope: &Scope, name: &TokenReference) {}
    /// A name is assigned to, or declared with `function name()`.
    fn assign(&mut self, scope: &Scope, name: &TokenReference) {}
    fn assign_field(&mut self, scope: &Scope, target: &VarExpression) {}
    /// Just before the statement's names come into scope.
    fn declare(&mut self, scope: &Scope, statement: &LocalAssignment) {}
    /// Before its body.
    fn function(&mut self, scope: &Scope, declaration: &FunctionDeclaration) {}
    fn call(&mut self, scope: &Scope, call: &FunctionCall) {}
    fn index(&mut self, scope: &Scope, chain: &VarExpression) {}
    fn generic_for(&mut self, statement: &GenericFor) {}
}

pub(super) fn walk(ast: &Ast, listener: &mut impl Listener) {
    let mut walker = Walker {
        listener,
        scope: Scope::default(),
        blocks: Vec::new(),
        waiting: Vec::new(),
        repeats: Vec::new(),
        next: None,
    };
    walker.visit_ast(ast);
}

/// The byte at which a method's implicit `self` counts as declared.
pub(super) fn self_id(declaration: &FunctionDeclaration) -> usize {
    declaration.function_token().token().start_position().bytes()
}

type Names = Vec<(String, usize)>;

fn names<'a>(tokens: impl IntoIterator<Item = &'a TokenReference>) -> Names {
    tokens.into_iter().map(|token| (name(token).to_owned(), token.token().start_position().bytes())).collect()
}

struct Walker<'a, L> {
    listener: &'a mut L,
    scope: Scope,
    /// The names that each open block has declared.
    blocks: Vec<Vec<String>>,
    /// Parameters and loop variables, with the block at which they come into scope. The pointers only identify.
    waiting: Vec<(*const Block, Names)>,
    /// The bodies of open `repeat` loops, whose locals last through the `until`.
    repeats: Vec<*const Block>,
    /// The line of the function whose body comes next, and its `self` if it is a method.
    next: Option<(u32, Option<usize>)>,
}

impl<L: Listener> Walker<'_, L> {
    fn declare(&mut self, names: Names) {
        for (name, id) in names {
            self.scope.locals.entry(name.clone()).or_default().push(Local { depth: self.scope.functions.len(), id });
            self.blocks.last_mut().into_iter().for_each(|block| block.push(name.clone()));
        }
    }

    fn close_block(&mut self) {
        for name in self.blocks.pop().unwrap_or_default() {
            self.scope.locals.entry(name).or_default().pop();
        }
    }

    fn assign(&mut self, target: &Var) {
        match target {
            Var::Name(name) => self.listener.assign(&self.scope, name),
            Var::Expression(field) => self.listener.assign_field(&self.scope, field),
            _ => {}
        }
    }

    fn expect_function(&mut self, keyword: &TokenReference) {
        self.next = Some((place(keyword).0, None));
    }
}

impl<L: Listener> Visitor for Walker<'_, L> {
    fn visit_block(&mut self, block: &Block) {
        self.blocks.push(Vec::new());
        if let Some((_, names)) = self.waiting.pop_if(|(awaited, _)| std::ptr::eq(*awaited, block)) {
            self.declare(names);
        }
    }

    fn visit_block_end(&mut self, block: &Block) {
        if !self.repeats.last().is_some_and(|body| std::ptr::eq(*body, block)) {
            self.close_block();
        }
    }

    fn visit_repeat(&mut self, statement: &Repeat) {
        self.repeats.push(statement.block());
    }

    fn visit_repeat_end(&mut self, _: &Repeat) {
        self.repeats.pop();
        self.close_block();
    }

    fn visit_numeric_for(&mut self, statement: &NumericFor) {
        self.waiting.push((statement.block(), names([statement.index_variable()])));
    }

    fn visit_generic_for(&mut self, statement: &GenericFor) {
        self.listener.generic_for(statement);
        self.waiting.push((statement.block(), names(statement.names())));
    }

    fn visit_local_assignment_end(&mut self, statement: &LocalAssignment) {
        self.listener.declare(&self.scope, statement);
        self.declare(names(statement.names()));
    }

    fn visit_const_assignment_end(&mut self, statement: &ConstAssignment) {
        self.declare(names(statement.names()));
    }

    fn visit_local_function(&mut self, function: &LocalFunction) {
        self.declare(names([function.name()]));
        self.expect_function(function.function_token());
    }

    fn visit_const_function(&mut self, function: &ConstFunction) {
        self.declare(names([function.name()]));
        self.expect_function(function.function_token());
    }

    fn visit_type_function(&mut self, function: &TypeFunction) {
        self.expect_function(function.function_token());
    }

    fn visit_anonymous_function(&mut self, function: &AnonymousFunction) {
        self.expect_function(function.function_token());
    }

    fn visit_function_declaration(&mut self, function: &FunctionDeclaration) {
        let (path, is_method) = (function.name().names(), function.name().method_name().is_some());
        if let Some(first) = path.iter().next() {
            self.listener.mention(&self.scope, first);
            if path.len() == 1 && !is_method {
                self.listener.assign(&self.scope, first);
            }
        }
        self.listener.function(&self.scope, function);
        self.next = Some((place(function.function_token()).0, is_method.then(|| self_id(function))));
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let (line, receiver) = self.next.take().unwrap_or_default();
        self.scope.functions.push(line);
        let named = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(name) => Some(name),
            _ => None,
        });
        let receiver = receiver.map(|id| ("self".to_owned(), id));
        self.waiting.push((body.block(), receiver.into_iter().chain(names(named)).collect()));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.scope.functions.pop();
    }

    fn visit_assignment(&mut self, statement: &Assignment) {
        statement.variables().iter().for_each(|target| self.assign(target));
    }

    fn visit_compound_assignment(&mut self, statement: &CompoundAssignment) {
        self.assign(statement.lhs());
    }

    fn visit_var(&mut self, var: &Var) {
        if let Var::Name(name) = var {
            self.listener.mention(&self.scope, name);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.listener.mention(&self.scope, name);
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.listener.call(&self.scope, call);
    }

    fn visit_var_expression(&mut self, chain: &VarExpression) {
        self.listener.index(&self.scope, chain);
    }
}
