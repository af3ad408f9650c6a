//! The most work that a shader can do for one pixel. Both sides of a branch count, as they do on the hardware.

use wgpu::naga::{
    BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Span, Statement,
};

use super::Problem;

pub const MOST: u64 = 10_000;
const MOST_TURNS: u64 = 1_024;
const SAMPLE: u64 = 40;
const FUNCTION: u64 = 4;
const UNBOUNDED: &str = "this loop has no constant bound; write it as `for (var i = 0; i < 8; i++)`, with numbers or \
    consts, at most 1024 turns, and no other change to its counter";

/// Of each function of the module, in order. One comes after all that it calls.
pub fn of_functions(module: &Module) -> Result<Vec<u64>, Problem> {
    let mut costs = Vec::new();
    for (_, function) in module.functions.iter() {
        let variables =
            function.local_variables.iter().map(|(_, it)| module.types[it.ty].inner.size(module.to_ctx()) / 16);
        let cost = Meter { module, function, costs: &costs }.block(&function.body)?;
        costs.push(cost.saturating_add(variables.map(u64::from).sum()));
    }
    Ok(costs)
}

struct Meter<'a> {
    module: &'a Module,
    function: &'a Function,
    costs: &'a [u64],
}

type Value = Handle<Expression>;

fn inner_blocks(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

fn all_statements(block: &Block) -> Vec<&Statement> {
    block.iter().flat_map(|it| [it].into_iter().chain(inner_blocks(it).into_iter().flat_map(all_statements))).collect()
}

impl Meter<'_> {
    fn block(&self, block: &Block) -> Result<u64, Problem> {
        block
            .span_iter()
            .try_fold(0u64, |sum, (statement, span)| Ok(sum.saturating_add(self.statement(statement, *span)?)))
    }

    fn statement(&self, statement: &Statement, span: Span) -> Result<u64, Problem> {
        let within = inner_blocks(statement)
            .into_iter()
            .try_fold(1u64, |sum, it| self.block(it).map(|it| sum.saturating_add(it)))?;
        Ok(match statement {
            Statement::Emit(range) => range.clone().map(|it| self.expression(it)).sum(),
            Statement::Call { function, .. } => self.costs[function.index()].saturating_add(1),
            Statement::Loop { body, continuing, .. } => {
                let turns = self.turns(body, continuing);
                within.saturating_mul(
                    turns.ok_or_else(|| (span.to_range().map_or(0, |it| it.start), UNBOUNDED.into()))?.max(1),
                )
            }
            _ => within,
        })
    }

    fn expression(&self, value: Value) -> u64 {
        match self.function.expressions[value] {
            Expression::ImageSample { .. } | Expression::ImageLoad { .. } => SAMPLE,
            Expression::Math { .. } => FUNCTION,
            _ => 1,
        }
    }

    fn constant(&self, value: Value) -> Option<Literal> {
        let expression = match &self.function.expressions[value] {
            Expression::Constant(it) => &self.module.global_expressions[self.module.constants[*it].init],
            other => other,
        };
        if let Expression::Literal(literal) = expression { Some(*literal) } else { None }
    }

    fn variable(&self, pointer: Value) -> Option<Handle<LocalVariable>> {
        if let Expression::LocalVariable(it) = self.function.expressions[pointer] { Some(it) } else { None }
    }

    /// Takes `variable op constant` apart, if these statements read the variable anew.
    fn operation(&self, value: Value, among: &[Statement]) -> Option<(Handle<LocalVariable>, BinaryOperator, Literal)> {
        let Expression::Binary { op, left, right } = self.function.expressions[value] else { return None };
        let Expression::Load { pointer } = self.function.expressions[left] else { return None };
        let is_fresh =
            among.iter().any(|it| matches!(it, Statement::Emit(range) if range.clone().any(|it| it == left)));
        Some((self.variable(pointer).filter(|_| is_fresh)?, op, self.constant(right)?))
    }

    /// The most turns of a loop that tests a counter first, and changes it nowhere but at the end of a turn.
    fn turns(&self, body: &Block, continuing: &Block) -> Option<u64> {
        let first = body.iter().position(|it| !matches!(it, Statement::Emit(_)))?;
        let Statement::If { condition, reject, .. } = &body[first] else { return None };
        let (counter, comparison, limit) =
            self.operation(*condition, &body[..first]).filter(|_| matches!(reject[..], [Statement::Break]))?;
        let stored = |it: &Statement| match it {
            Statement::Store { pointer, value } if self.variable(*pointer) == Some(counter) => Some(*value),
            _ => None,
        };
        let step = continuing.iter().find_map(stored)?;
        let (_, change, by) = self.operation(step, continuing).filter(|it| it.0 == counter)?;
        let is_lent = |it: &&Statement| matches!(it, Statement::Call { arguments, .. } if arguments.iter().any(|it| self.variable(*it) == Some(counter)));
        let (everywhere, inside) =
            (all_statements(&self.function.body), [body, continuing].map(all_statements).concat());
        if everywhere.iter().any(is_lent) || inside.into_iter().filter_map(stored).count() > 1 {
            return None;
        }
        let starts = everywhere.into_iter().filter_map(stored).filter(|it| *it != step);
        let starts = starts.chain(self.function.local_variables[counter].init).map(|it| number(self.constant(it)?));
        let starts = starts.collect::<Option<Vec<_>>>()?;
        // A variable with no value of its own may be reached before any of the stores.
        let unset = self.function.local_variables[counter].init.is_none().then_some(0.0);
        starts
            .into_iter()
            .chain(unset)
            .try_fold(0, |most, start| Some(count(start, (comparison, limit), (change, by))?.max(most)))
    }
}

fn number(literal: Literal) -> Option<f64> {
    match literal {
        Literal::I32(it) => Some(it.into()),
        Literal::U32(it) => Some(it.into()),
        Literal::F32(it) => Some(it.into()),
        _ => None,
    }
}

/// Runs the counter as the device would. One that would wrap around has no bound.
fn count(
    mut counter: f64,
    (comparison, limit): (BinaryOperator, Literal),
    (change, by): (BinaryOperator, Literal),
) -> Option<u64> {
    let (end, step) = (number(limit)?, number(by)?);
    for turns in 0..=MOST_TURNS {
        let goes_on = match comparison {
            BinaryOperator::Less => counter < end,
            BinaryOperator::LessEqual => counter <= end,
            BinaryOperator::Greater => counter > end,
            BinaryOperator::GreaterEqual => counter >= end,
            _ => return None,
        };
        if !goes_on {
            return Some(turns);
        }
        counter = match change {
            BinaryOperator::Add => counter + step,
            BinaryOperator::Subtract => counter - step,
            _ => return None,
        };
        counter = match limit {
            // A device may take a tiny step for none.
            Literal::F32(_) if step.abs() > 1e-6 => f64::from(counter as f32),
            Literal::U32(_) if counter == f64::from(counter as u32) => counter,
            Literal::I32(_) if counter == f64::from(counter as i32) => counter,
            _ => return None,
        };
    }
    None
}
