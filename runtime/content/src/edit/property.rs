//! Sets one property inside an `<Actor>` or `<Patch>`, in whatever way it is already spelt there.

use super::splice::{OpenFile, Splice, escape};
use crate::definitions::bind::axes;
use crate::xml::{Attribute, Element};
use crate::{ComponentSchema, Kind, Property, Value, suggestion};

pub(super) struct Change<'a> {
    pub property: &'a Property,
    /// As the user typed it.
    pub text: &'a str,
    pub new: &'a Value,
    pub old: &'a Value,
}

/// The position of a property that one text can set.
pub(super) fn writable(schema: &ComponentSchema, name: &str) -> Result<usize, String> {
    let index = schema.index_of(name).ok_or_else(|| {
        let hint = suggestion(name, schema.properties.iter().map(|known| &*known.name));
        format!("`{}` has no property `{name}`{hint}", schema.name)
    })?;
    match schema.properties[index].kind {
        Kind::Records(_) => Err(format!("`{name}` is a list of elements; edit it in its file")),
        _ => Ok(index),
    }
}

/// A place where a value is written.
enum ValueSite<'a> {
    /// With the element that has it.
    Attribute(&'a Element, &'a Attribute),
    Text(&'a Element),
}

/// Every value under `element`, with its dotted name.
fn value_sites<'a>(element: &'a Element, prefix: &str, found: &mut Vec<(String, ValueSite<'a>)>) {
    for attribute in &element.attributes {
        found.push((format!("{prefix}{}", attribute.name), ValueSite::Attribute(element, attribute)));
    }
    for child in &element.children {
        if !child.text.is_empty() || (child.attributes.is_empty() && child.children.is_empty()) {
            found.push((format!("{prefix}{}", child.name), ValueSite::Text(child)));
        }
        value_sites(child, &format!("{prefix}{}.", child.name), found);
    }
}

fn parts(value: &Value) -> Vec<f32> {
    match value {
        Value::Vector(vector) => vector.to_array().into(),
        Value::Color(color) => color.to_array().into(),
        _ => Vec::new(),
    }
}

impl Change<'_> {
    /// The splices that change the value where `component` sets it; none if it does not.
    pub fn replace(&self, file: &OpenFile, component: &Element) -> Option<Vec<Splice>> {
        let mut found = Vec::new();
        value_sites(component, "", &mut found);
        let find = |suffix: &str| {
            let is_it = |name: &str| {
                self.property.spellings().any(|spelling| name.eq_ignore_ascii_case(&[spelling, suffix].concat()))
            };
            found.iter().find(|(name, _)| is_it(name)).map(|(_, spot)| spot)
        };
        let set = |spot: &ValueSite, text: &str| match spot {
            ValueSite::Attribute(_, attribute) => vec![(attribute.span.clone(), escape(text))],
            ValueSite::Text(element) => file.set_text(element, text),
        };
        let names = axes(&self.property.kind);
        let written: Vec<Option<&ValueSite>> = names.iter().map(|axis| find(&format!(".{axis}"))).collect();
        let Some(neighbour) = written.iter().flatten().last() else {
            return find("").map(|whole| set(whole, self.text));
        };
        let (mut splices, old) = (Vec::new(), parts(self.old));
        for (axis, number) in parts(self.new).into_iter().enumerate() {
            let text = number.to_string();
            match (written[axis], neighbour) {
                // `1.0` stays `1.0`.
                (Some(ValueSite::Attribute(_, attribute)), _) if attribute.value.trim().parse() == Ok(number) => {}
                (Some(spot), _) => splices.extend(set(spot, &text)),
                (None, _) if old.get(axis) == Some(&number) => {}
                (None, ValueSite::Attribute(element, beside)) => {
                    let group = &beside.name[..beside.name.len() - 1];
                    splices.push(file.add_attribute(element, &[group, names[axis]].concat(), &text));
                }
                (None, ValueSite::Text(_)) => {
                    let name = format!("{}.{}", self.property.name, names[axis]);
                    splices.push(file.add_attribute(component, &name, &text));
                }
            }
        }
        Some(splices)
    }

    /// The splice that adds the value to `element`, in which its name is `name`.
    pub fn add(&self, file: &OpenFile, element: &Element, name: &str) -> Splice {
        let Some((group, rest)) = name.split_once('.') else { return file.add_attribute(element, name, self.text) };
        match element.children.iter().find(|child| child.name.eq_ignore_ascii_case(group)) {
            Some(child) => self.add(file, child, rest),
            None => file.add_child(element, &format!("<{group} {rest}=\"{}\"/>", escape(self.text))),
        }
    }
}
