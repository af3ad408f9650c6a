//! A name under the cursor.

use std::ops::Range;
use std::sync::Arc;

use brushfire_check::Symbol;
use brushfire_content::{ActorDef, ComponentSchema, Property};

#[derive(Clone)]
pub struct Target {
    pub symbol: Symbol,
    pub name: String,
    /// The bytes of the name.
    pub span: Range<usize>,
    /// In XML, the actor that is being defined or patched.
    pub actor: Option<Arc<ActorDef>>,
    /// In XML, the property that this is the value of.
    pub value_of: Option<Box<Target>>,
}

impl Target {
    pub fn new(symbol: Symbol, name: &str, span: Range<usize>) -> Self {
        Self { symbol, name: name.into(), span, actor: None, value_of: None }
    }

    /// If it is a property: its component, its path as that spells it, and itself.
    pub fn property(&self) -> Option<(&Arc<ComponentSchema>, String, &Property)> {
        let Symbol::Property { schema, prefix } = &self.symbol else { return None };
        let path = format!("{prefix}{}", self.name);
        let is_it = |known: &str, property: &Property| {
            let start = &known[..known.len() - property.name.len()];
            property.spellings().any(|spelling| format!("{start}{spelling}").eq_ignore_ascii_case(&path))
        };
        let (path, property) = schema.paths().into_iter().find(|(known, property)| is_it(known, property))?;
        Some((schema, path, property))
    }
}
