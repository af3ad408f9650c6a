//! From text to a value of a given kind.

use glam::Vec3;

use super::names::{NameResolver, Referrer};
use crate::diagnostic::{quoted, suggestion};
use crate::{INFINITE_DENSITY, Kind, Property, Value, scalars};

impl NameResolver {
    pub(super) fn parse(&self, kind: &Kind, text: &str, referrer: Referrer) -> Result<Value, String> {
        let text = text.trim();
        Ok(match kind {
            Kind::Bool => Value::Bool(scalars::boolean(text)?),
            Kind::Number { .. } | Kind::Integer { .. } => scalars::ranged(kind, text)?,
            Kind::Duration => Value::Number(scalars::duration(text)?),
            Kind::Asset(_) | Kind::Actor if text.is_empty() => Value::None,
            Kind::Text | Kind::Asset(_) => Value::Text(text.into()),
            Kind::Vector => Value::Vector(Vec3::from_slice(&scalars::numbers(kind, text, 3..=3)?)),
            Kind::Color => Value::Color(scalars::color(text)?),
            Kind::Choice(choices) => Value::Text(scalars::choice(choices, text)?.name.as_str().into()),
            Kind::Flags(choices) => Value::List(scalars::flags(choices, text)?),
            Kind::Actor => match self.actor(text, referrer) {
                Ok(id) => Value::Text(id.clone()),
                Err(error) if error.absent => Value::None,
                Err(error) => return Err(error.message),
            },
            Kind::Density => Value::Number(self.density(text)?),
            Kind::Material => self.material(text)?,
            Kind::List(item) => {
                if matches!(**item, Kind::Number { .. } | Kind::Duration | Kind::Density) {
                    scalars::check_commas(item, text)?;
                }
                // Where an item can hold a space, only commas and line ends split the list.
                let spaced = matches!(**item, Kind::Number { .. } | Kind::Integer { .. } | Kind::Bool | Kind::Actor);
                let items = text.split(|c: char| c == ',' || c == '\n' || (spaced && c.is_whitespace()));
                let items = items.filter(|text| !text.trim().is_empty()).map(|text| self.parse(item, text, referrer));
                Value::List(items.filter(|item| *item != Ok(Value::None)).collect::<Result<_, _>>()?)
            }
            Kind::Records(_) if text.is_empty() => Value::List(Vec::new()),
            Kind::Records(_) => return Err(kind.mismatch(text)),
        })
    }

    /// Gives the actors in a behaviour's defaults their full ids, so that they mean the same in any mod.
    pub(super) fn qualify_defaults(&self, property: &mut Property, referrer: Referrer) -> Result<(), String> {
        match &mut property.kind {
            Kind::Records(fields) => {
                return fields.iter_mut().try_for_each(|field| self.qualify_defaults(field, referrer));
            }
            Kind::Actor => {}
            Kind::List(item) if **item == Kind::Actor => {}
            _ => return Ok(()),
        }
        let qualified = self.parse(&property.kind, &property.default.to_string(), referrer);
        property.default = qualified.map_err(|why| format!("the default of `{}`: {why}", property.name))?;
        Ok(())
    }

    fn density(&self, text: &str) -> Result<f64, String> {
        const INFINITE: &str = "Infinite";
        if text.eq_ignore_ascii_case(INFINITE) {
            return Ok(INFINITE_DENSITY);
        } else if !text.starts_with(char::is_alphabetic) {
            return scalars::not_negative(text);
        }
        let found = self.densities.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|(_, density)| *density).ok_or_else(|| {
            let known = self.densities.iter().map(|(name, _)| name.as_str()).chain([INFINITE]);
            format!("there is no density named {}{}", quoted(text), suggestion(text, known))
        })
    }

    fn material(&self, text: &str) -> Result<Value, String> {
        let Some((_, restitution, friction)) =
            self.materials.iter().rev().find(|(name, ..)| name.eq_ignore_ascii_case(text))
        else {
            let known = self.materials.iter().map(|(name, ..)| name.as_str());
            return Err(format!("there is no physics material named {}{}", quoted(text), suggestion(text, known)));
        };
        let fields = [("restitution", restitution), ("friction", friction)];
        Ok(Value::Record(fields.map(|(name, value)| (name.to_owned(), Value::Number(*value))).into()))
    }
}
