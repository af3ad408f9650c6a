//! One component of an actor, with the values of its properties.

use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{ComponentSchema, Value};
use brushfire_luau::unknown;

pub struct Component {
    /// Its place in [`crate::Catalog::schemas`].
    pub index: usize,
    pub schema: Arc<ComponentSchema>,
    /// Parallel to the schema's properties.
    pub values: Vec<Value>,
}

impl Component {
    pub(crate) fn new(index: usize, schema: &Arc<ComponentSchema>, values: Vec<Value>) -> Rc<Self> {
        Rc::new(Self { index, schema: schema.clone(), values })
    }

    pub fn value(&self, property: &str) -> Result<&Value, String> {
        Ok(&self.values[property_index(&self.schema, property)?])
    }
}

pub(crate) fn property_index(schema: &ComponentSchema, property: &str) -> Result<usize, String> {
    let names = || schema.properties.iter().map(|it| it.name.as_str());
    schema.index_of(property).ok_or_else(|| unknown(&format!("{} property", schema.name), property, names()))
}
