//! Expressions such as `self.actor:has("Homing")`, as a name and the steps that follow it.

use full_moon::ast::{Call, Expression, Field, FunctionArgs, Index, Prefix, Suffix, Var};
use full_moon::tokenizer::{TokenReference, TokenType};

pub(super) enum Step<'a> {
    Field(&'a TokenReference),
    Method(&'a TokenReference, &'a FunctionArgs),
    Call(&'a FunctionArgs),
    /// An index that only running the script would tell.
    Computed,
}

pub(super) struct Chain<'a> {
    pub root: &'a TokenReference,
    pub steps: Vec<Step<'a>>,
}

impl<'a> Chain<'a> {
    /// `None` unless it starts with a name.
    pub fn new(prefix: &'a Prefix, suffixes: impl Iterator<Item = &'a Suffix>) -> Option<Self> {
        let Prefix::Name(root) = prefix else { return None };
        let step = |suffix: &'a Suffix| match suffix {
            Suffix::Index(Index::Dot { name, .. }) => Step::Field(name),
            Suffix::Index(Index::Brackets { expression: Expression::String(name), .. }) => Step::Field(name),
            Suffix::Call(Call::MethodCall(call)) => Step::Method(call.name(), call.args()),
            Suffix::Call(Call::AnonymousCall(arguments)) => Step::Call(arguments),
            _ => Step::Computed,
        };
        Some(Self { root, steps: suffixes.map(step).collect() })
    }

    pub fn of(expression: &'a Expression) -> Option<Self> {
        match expression {
            Expression::Var(Var::Name(root)) => Some(Self { root, steps: Vec::new() }),
            Expression::Var(Var::Expression(chain)) => Self::new(chain.prefix(), chain.suffixes()),
            Expression::FunctionCall(call) => Self::new(call.prefix(), call.suffixes()),
            _ => None,
        }
    }
}

/// What a name or a string spells.
pub(super) fn word(token: &TokenReference) -> &str {
    match token.token_type() {
        TokenType::Identifier { identifier } => identifier,
        TokenType::StringLiteral { literal, .. } => literal,
        _ => "",
    }
}

pub(super) fn argument(arguments: &FunctionArgs, position: usize) -> Option<&Expression> {
    if let FunctionArgs::Parentheses { arguments, .. } = arguments { arguments.iter().nth(position) } else { None }
}

/// The `name = value` fields of the argument at `position`, if that is a table written out.
pub(super) fn named_options(
    arguments: &FunctionArgs,
    position: usize,
) -> impl Iterator<Item = (&TokenReference, &Expression)> {
    let table = match (arguments, argument(arguments, position)) {
        (FunctionArgs::TableConstructor(table), _) if position == 0 => Some(table),
        (_, Some(Expression::TableConstructor(table))) => Some(table),
        _ => None,
    };
    let fields = table.into_iter().flat_map(|table| table.fields());
    fields.filter_map(|field| if let Field::NameKey { key, value, .. } = field { Some((key, value)) } else { None })
}

/// The argument at `position`, if it is a string literal with no escapes.
pub(super) fn literal(arguments: &FunctionArgs, position: usize) -> Option<&TokenReference> {
    let token = match (arguments, argument(arguments, position)) {
        (FunctionArgs::String(token), _) if position == 0 => token,
        (_, Some(Expression::String(token))) => token,
        _ => return None,
    };
    (!word(token).contains('\\')).then_some(token)
}
