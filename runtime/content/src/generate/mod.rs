//! What is written from the one schema: the XSD, Lua type stubs, entity definitions and the reference pages.

mod declared;
mod fgd;
mod reference;
mod stubs;
#[cfg(test)]
mod tests;
mod xsd;

use std::sync::Arc;

use crate::{AssetKind, Choice, ComponentSchema, Definitions, Kind, Property, Value};
pub use declared::{Markdown, declarations_page, spell_field, undescribed_declarations};
pub use fgd::fgd;
pub use reference::{api_page, code, components_page, property_notes, prose, undescribed};
pub use stubs::stubs;
pub use xsd::xsd;

/// The components that the mod `referrer` may name.
pub fn schemas_in_reach<'a>(
    definitions: &'a Definitions,
    referrer: &'a str,
) -> impl Iterator<Item = &'a Arc<ComponentSchema>> {
    let schemas = definitions.schemas().iter();
    schemas.filter(move |schema| definitions.find_schema(&schema.qualified_name(), Some(referrer)).is_ok())
}

/// As XML spells it; `None` if it is unset or empty.
pub fn default_of(property: &Property) -> Option<String> {
    let is_spelt = !matches!(property.default, Value::Record(_));
    Some(property.kind.spell(&property.default)).filter(|text| is_spelt && !text.is_empty())
}

/// A few plain words for a type.
pub fn describe_kind(kind: &Kind) -> String {
    /// A bound this large is there to keep arithmetic finite, and tells a reader nothing.
    const HUGE: f64 = 1e6;
    let ranged = |noun: &str, min: Option<f64>, max: Option<f64>| match (
        min.filter(|min| *min > -HUGE),
        max.filter(|max| *max < HUGE),
    ) {
        (Some(min), Some(max)) => format!("{noun}, {min} to {max}"),
        (Some(min), None) => format!("{noun}, {min} or more"),
        (None, Some(max)) => format!("{noun}, at most {max}"),
        (None, None) => noun.into(),
    };
    let listed = |choices: &[Choice]| {
        let spelt = |choice: &Choice| {
            let name = if choice.name.is_empty() { "nothing" } else { &choice.name };
            choice.code.map_or_else(|| name.to_owned(), |code| format!("{name} ({code})"))
        };
        choices.iter().map(spelt).collect::<Vec<_>>().join(", ")
    };
    match kind {
        Kind::Bool => "true or false".into(),
        Kind::Number { min, max } => ranged("number", *min, *max),
        Kind::Integer { min, max } => ranged("whole number", *min, *max),
        Kind::Duration => "duration".into(),
        Kind::Text => "text".into(),
        Kind::Vector => "vector".into(),
        Kind::Color => "colour".into(),
        Kind::Choice(choices) => format!("one of {}", listed(choices)),
        Kind::Flags(choices) => format!("any of {}", listed(choices)),
        Kind::Asset(AssetKind::Model) => "model".into(),
        Kind::Asset(AssetKind::Texture) => "texture".into(),
        Kind::Asset(AssetKind::Sound) => "sound".into(),
        Kind::Asset(AssetKind::Any) => "file".into(),
        Kind::Actor => "actor".into(),
        Kind::Density => "density".into(),
        Kind::Material => "physics material".into(),
        Kind::List(item) => format!("list: {}", describe_kind(item)),
        Kind::Records(_) => "repeated element".into(),
    }
}
