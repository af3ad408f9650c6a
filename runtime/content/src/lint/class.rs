//! What the linter gathers about one behaviour or screen.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lua::syntax::Token;
use crate::{ComponentSchema, Kind};

/// A behaviour, as one script shows it.
#[derive(Default)]
pub(super) struct Class<'a> {
    pub name: &'a str,
    /// The local that holds it.
    pub variable: &'a str,
    /// `None` for a screen, or if the script failed before declaring it.
    pub schema: Option<&'a ComponentSchema>,
    /// By their dotted names. A group of them has no kind.
    pub properties: FxHashMap<&'a str, Option<&'a Kind>>,
    pub hooks: Vec<Token<'a>>,
    /// The hooks declared with a dot whose first parameter is not `self`, each with that parameter.
    pub selfless: FxHashMap<&'a str, &'a str>,
    /// From `self`, other than what the engine puts there.
    pub fields_read: Vec<Token<'a>>,
    /// As methods, or by a timer.
    pub called: Vec<Token<'a>>,
    pub subscribed: FxHashSet<&'a str>,
}

impl<'a> Class<'a> {
    pub fn new(name: &'a str, variable: &'a str, schema: Option<&'a ComponentSchema>) -> Self {
        let properties = schema.into_iter().flat_map(|schema| &schema.properties).flat_map(|property| {
            let groups = property.name.match_indices('.').map(|(dot, _)| (&property.name[..dot], None));
            groups.chain([(&*property.name, Some(&property.kind))])
        });
        Self { name, variable, schema, properties: properties.collect(), ..Self::default() }
    }
}
