//! The properties that a script overrides, with `actor:set`, `actor:add` and the `props` of a spawn.

use brushfire_content::lua::syntax::{Expression, Table, Token, TokenKind};
use brushfire_content::{AssetKind, Kind, Naming, Property, Type, sets};

use super::reader::Reader;
use super::value::{Props, Value, type_of};
use crate::facts::{Role, Symbol, Usage};

impl<'a> Reader<'a> {
    pub fn overrides(&mut self, props: Props<'a>, table: &Table<'a>) {
        for (key, value) in table.fields.iter().filter(|_| !self.is_test()).collect::<Vec<_>>() {
            match (self.overridden(&props, *key, key.word()), value) {
                (Some(Value::Props(group)), Expression::Table(inner)) => self.overrides(group, inner),
                (Some(Value::Property(.., property)), _) => self.expect_setting(property, value),
                _ => {}
            }
        }
    }

    /// `actor:set("Component.property", value)`.
    pub fn set(&mut self, path: Token<'a>, value: Option<&Expression<'a>>) {
        let (environment, user, text) = (self.environment, self.user(), path.word());
        let mut splits = text.match_indices('.').take(2).map(|(dot, _)| (&text[..dot], &text[dot + 1..]));
        let found = splits.find_map(|(component, property)| Some((environment.component(component, user)?, property)));
        match found.filter(|_| !self.is_test()) {
            Some((schema, name)) => {
                self.facts.untyped.words.insert(schema.name.clone());
                if let Some((Value::Property(.., property), value)) =
                    self.overridden(&Props::of(schema), path, name).zip(value)
                {
                    self.expect_setting(property, value);
                }
            }
            None if let Some((component, _)) =
                text.split_once('.').filter(|_| text.starts_with(char::is_uppercase)) =>
            {
                let kind = TokenKind::Name;
                self.refer(Symbol::name_of(sets::COMPONENT), Role::Uses, Token { kind, text: component, ..path });
            }
            None => {}
        }
    }

    /// A property as an override names it: as XML would, in any case or by an alias.
    fn overridden(&mut self, props: &Props<'a>, at: Token<'a>, name: &'a str) -> Option<Value<'a>> {
        let path = format!("{}{name}", props.group);
        let found =
            props.properties.iter().find(|it| it.spellings().any(|spelling| spelling.eq_ignore_ascii_case(&path)));
        let token = Token { kind: TokenKind::Name, text: name, ..at };
        self.pending.keys.remove(&at.start);
        match found {
            Some(property) => Some(Value::Property(props.schema, property.name.clone(), property)),
            None => self.property(props.clone(), token),
        }
    }

    /// A string may stand for any kind of value, as in XML, so only names are checked.
    fn expect_setting(&mut self, property: &Property, value: &Expression<'a>) {
        let naming = match (&property.kind, type_of(&property.kind, &property.naming)) {
            (Kind::Asset(AssetKind::Sound), _) => Naming::of(sets::SOUND),
            (Kind::Asset(AssetKind::Texture), _) => Naming::of(sets::IMAGE),
            (_, Type::Text(naming)) => Naming::clone(&naming),
            _ => return,
        };
        value.alternatives().iter().for_each(|part| self.name(&naming, self.value(part), &Usage::default()));
    }
}
