//! Reads the text of a Luau type. What [`Type`] cannot express comes out as [`Type::Any`].

use std::iter::Peekable;
use std::vec::IntoIter;

use super::{Token, TokenKind, tokens};
use crate::{Field, Record, Signature, Type};

const DEEPEST: usize = 12;

/// As a field with no name. It also takes a method as definitions write it: `(self, name: string): boolean`.
pub fn read_type(text: &str) -> Field {
    let mut reader = Reader { tokens: Vec::from_iter(tokens(text)).into_iter().peekable(), depth: 0 };
    reader.union().filter(|_| reader.tokens.next().is_none()).unwrap_or_else(unknown)
}

fn unknown() -> Field {
    Field { optional: true, ..Field::new("", Type::Any) }
}

struct Reader<'a> {
    tokens: Peekable<IntoIter<Token<'a>>>,
    depth: usize,
}

impl Reader<'_> {
    fn accept(&mut self, text: &str) -> bool {
        self.tokens.next_if(|token| token.text == text).is_some()
    }

    fn union(&mut self) -> Option<Field> {
        self.depth = Some(self.depth + 1).filter(|depth| *depth <= DEEPEST)?;
        self.accept("|");
        let mut parts = vec![self.simple()?];
        while self.accept("|") || self.accept("&") {
            parts.push(self.simple()?);
        }
        self.depth -= 1;
        let optional = parts.iter().any(|part| part.optional);
        let names = |part: &Field| if let Type::Choice(names) = &part.kind { Some(names.to_vec()) } else { None };
        let kind = match parts.iter().map(names).collect::<Option<Vec<_>>>() {
            Some(names) => Type::Choice(names.concat().into()),
            None if parts.len() == 1 => parts.remove(0).kind,
            None => Type::Any,
        };
        Some(Field { optional, ..Field::new("", kind) })
    }

    fn simple(&mut self) -> Option<Field> {
        let token = self.tokens.next()?;
        let plain = |kind| Field::new("", kind);
        let mut field = match (token.kind, token.text) {
            (TokenKind::String, _) => plain(Type::Choice([token.word().to_owned()].into())),
            (_, "{") => plain(self.table()?),
            (_, "(") => self.function_or_group()?,
            (_, "any" | "unknown" | "nil") => unknown(),
            (_, "boolean" | "true" | "false") => plain(Type::Bool),
            (_, "number") => plain(Type::Number { finite: false }),
            (_, "string") => plain(Type::Text(Default::default())),
            (_, "vector") => plain(Type::Vector),
            (TokenKind::Name, _) if self.accept(".") => self.tokens.next().map(|_| unknown())?,
            (TokenKind::Name, name) => plain(Type::Named(name.into())),
            _ => return None,
        };
        field.optional |= self.accept("?");
        Some(field)
    }

    /// `name: type`, or a type alone.
    fn entry(&mut self) -> Option<Field> {
        let first = self.union()?;
        if !self.accept(":") {
            return Some(first);
        }
        // The name has been read as a type, and it may be spelt like one.
        let name = match first.kind {
            Type::Named(name) => name.to_string(),
            Type::Number { .. } => "number".into(),
            Type::Text(_) => "string".into(),
            Type::Vector => "vector".into(),
            _ => return None,
        };
        Some(Field { name, ..self.union()? })
    }

    fn table(&mut self) -> Option<Type> {
        let mut record = Record::default();
        while !self.accept("}") {
            if self.accept("[") {
                self.union().filter(|_| self.accept("]") && self.accept(":"))?;
                record.is_open = self.union().map(|_| true)?;
            } else {
                let field = self.entry()?;
                if field.name.is_empty() {
                    return self.accept("}").then(|| Type::List(field.kind.into()));
                }
                record.fields.push(field);
            }
            let _separated = self.accept(",") || self.accept(";");
        }
        Some(if record.fields.is_empty() { Type::Any } else { Type::Record(record.into()) })
    }

    fn function_or_group(&mut self) -> Option<Field> {
        let mut signature = self.bracketed_list()?;
        if !self.accept("->") && !self.accept(":") {
            return Some(signature.parameters.into_iter().next().unwrap_or_else(unknown));
        }
        signature.returns = if self.accept("...") {
            self.union().map(|_| Some(unknown()))?
        } else if self.accept("(") {
            self.bracketed_list()?.parameters.into_iter().next()
        } else {
            Some(self.union()?)
        };
        Some(Field::new("", Type::Function(signature.into())))
    }

    /// From after its opening bracket.
    fn bracketed_list(&mut self) -> Option<Signature> {
        let mut signature = Signature::default();
        while !self.accept(")") {
            if self.accept("...") {
                self.accept(":");
                signature.is_variadic = self.union().map(|_| true)?;
            } else {
                let field = self.entry()?;
                let is_receiver = field.name.is_empty() && field.kind == Type::Named("self".into());
                signature.parameters.push(if is_receiver { Field::new("self", Type::Any) } else { field });
            }
            self.accept(",");
        }
        Some(signature)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::generate::spell_field;

    #[test]
    fn a_type_is_spelt_back_as_it_was_read() {
        for (text, expected) in [
            (
                "{ { position: vector, travel: 'walk' | 'jump' } }?",
                r#"{ { position: vector, travel: "walk" | "jump" } }?"#,
            ),
            ("(self, hook: HookName, ...: any): ...any", "(self: any, hook: HookName, ...any) -> any"),
            ("(string: string, at: Actor?) -> (number?, number?)", "(string: string, at: Actor?) -> number?"),
            ("() -> ()", "() -> ()"),
            ("(Actor | { Actor })?", "any"),
            ("{ [string]: any }", "any"),
            ("Map<K, V>", "any"),
            ("damage.Blow", "any"),
        ] {
            assert_eq!(spell_field(&read_type(text)), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn any_text_gives_a_type(text in r#"(\{|\}|\(|\)|\[|\]|a|:|,|\||\?|->|\.\.\.|'b'|"| ){0,40}"#) {
            spell_field(&read_type(&text));
        }
    }
}
