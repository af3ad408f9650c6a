//! An XML Schema, with which an editor completes and checks `mod.xml`, actors, patches and worlds.

use quick_xml::escape::escape;

use crate::definitions::bind::axes;
use crate::{Choice, Definitions, Kind, Library, Property};

/// The schema of what the mod `referrer` may write.
pub fn xsd(library: &Library, definitions: &Definitions, referrer: &str) -> String {
    let (mut types, mut elements, mut natives, mut names) = (String::new(), String::new(), String::new(), Vec::new());
    for schema in super::schemas_in_reach(definitions, referrer) {
        let qualified = schema.qualified_name();
        let remove = attribute("remove", "Boolean", "Drops this component from what the actor inherits");
        types += &complex_type(Some(&format!("component.{qualified}")), &Group::of(&schema.properties), &remove);
        let bare = Some(&schema.name).filter(|name| {
            schema.owner.is_some()
                && definitions.find_schema(name, Some(referrer)).is_ok_and(|found| found.owner == schema.owner)
        });
        for name in bare.into_iter().chain([&qualified]) {
            let doc = annotation(&schema.doc);
            let element = format!("<xs:element name=\"{name}\" type=\"component.{qualified}\">{doc}</xs:element>\n");
            elements += &element;
            natives.extend(schema.owner.is_none().then_some(element));
            names.push(name.clone());
        }
    }
    let manifests = || library.mods.iter().map(|each| &each.manifest);
    let densities = manifests().flat_map(|manifest| &manifest.densities).map(|(name, _)| name.as_str());
    let materials = manifests().flat_map(|manifest| &manifest.materials).map(|(name, ..)| name.as_str());
    let actors =
        definitions.actors().map(|actor| &*actor.id).filter(|id| definitions.find_actor(id, Some(referrer)).is_ok());
    let suggestions = [
        ("ActorId", suggested(actors)),
        ("ComponentName", suggested(names.iter().map(String::as_str))),
        ("ModId", suggested(library.mods.iter().map(|each| &*each.id))),
        ("Density", suggested(densities.chain(["Infinite"]))),
        ("Material", suggested(materials)),
    ];
    for (name, body) in suggestions {
        types += &format!("<xs:simpleType name=\"{name}\">{body}</xs:simpleType>\n");
    }
    let group = |name, elements| format!("<xs:group name=\"{name}\"><xs:choice>\n{elements}</xs:choice></xs:group>\n");
    let groups = group("components", elements) + &group("natives", natives);
    include_str!("dialect.xsd").replace("</xs:schema>", &format!("{groups}{types}</xs:schema>"))
}

/// The properties under one dotted prefix.
#[derive(Default)]
struct Group<'a> {
    /// The property that the prefix itself spells.
    property: Option<&'a Property>,
    children: Vec<(&'a str, Group<'a>)>,
}

impl<'a> Group<'a> {
    fn of(properties: &'a [Property]) -> Self {
        let mut root = Self::default();
        for property in properties {
            for spelling in property.spellings() {
                spelling.split('.').fold(&mut root, Self::child).property = Some(property);
            }
        }
        root
    }

    fn child(&mut self, name: &'a str) -> &mut Self {
        let position = self.children.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            self.children.push((name, Self::default()));
            self.children.len() - 1
        });
        &mut self.children[position].1
    }

    /// An attribute for each property at any depth, by its dotted name from here.
    fn attributes(&self, prefix: &str) -> String {
        let one = |(name, child): &(&str, Group)| {
            let own = child.property.map(|property| typed("attribute", &format!("{prefix}{name}"), property));
            own.unwrap_or_default() + &child.attributes(&format!("{prefix}{name}."))
        };
        self.children.iter().map(one).collect()
    }
}

fn complex_type(name: Option<&str>, group: &Group, more_attributes: &str) -> String {
    let name = name.map_or(String::new(), |name| format!(" name=\"{name}\""));
    let elements: String = group.children.iter().map(|(name, child)| element(name, child)).collect();
    let parts = group.property.into_iter().flat_map(|property| axes(&property.kind));
    let parts: String = parts.map(|axis| attribute(axis, "xs:double", "")).collect();
    format!(
        "<xs:complexType{name} mixed=\"{}\"><xs:choice minOccurs=\"0\" maxOccurs=\"unbounded\">\n{elements}</xs:choice>\n{}{parts}{more_attributes}</xs:complexType>\n",
        group.property.is_some(),
        group.attributes("")
    )
}

fn element(name: &str, group: &Group) -> String {
    let body = match group.property {
        Some(Property { kind: Kind::Records(fields), .. }) => complex_type(None, &Group::of(fields), ""),
        Some(property) if group.children.is_empty() && axes(&property.kind).is_empty() => {
            return typed("element", name, property);
        }
        _ => complex_type(None, group, ""),
    };
    let doc = annotation(&group.property.map(describe).unwrap_or_default());
    format!("<xs:element name=\"{name}\">{doc}{body}</xs:element>\n")
}

fn describe(property: &Property) -> String {
    let default = super::default_of(property).map(|default| format!(" Default: {default}.")).unwrap_or_default();
    format!("{} ({}.{default})", property.doc, super::describe_kind(&property.kind)).trim().to_owned()
}

/// An `xs:attribute` or `xs:element` that holds the property as text.
fn typed(tag: &str, name: &str, property: &Property) -> String {
    let facet =
        |facet, bound: &Option<f64>| bound.map(|it| format!("<xs:{facet} value=\"{it}\"/>")).unwrap_or_default();
    let bounded = |base: &str, min: &Option<f64>, max: &Option<f64>| {
        let facets = facet("minInclusive", min) + &facet("maxInclusive", max);
        format!("<xs:restriction base=\"{base}\">{facets}</xs:restriction>")
    };
    let like = |base| bounded(base, &None, &None);
    let body = match &property.kind {
        Kind::Bool => like("Boolean"),
        Kind::Number { min, max } => bounded("xs:double", min, max),
        Kind::Integer { min, max } => bounded("xs:long", &min.map(f64::ceil), &max.map(f64::floor)),
        Kind::Duration => like("Duration"),
        Kind::Vector => like("Vector"),
        Kind::Actor => like("ActorId"),
        Kind::Density => like("Density"),
        Kind::Material => like("Material"),
        Kind::Choice(choices) => {
            let codes: Vec<String> =
                choices.iter().filter_map(|choice| choice.code).map(|code| code.to_string()).collect();
            enumeration(names(choices).chain(codes.iter().map(String::as_str)))
        }
        Kind::Flags(choices) => suggested(names(choices)),
        Kind::Text | Kind::Color | Kind::Asset(_) | Kind::List(_) | Kind::Records(_) => like("xs:string"),
    };
    let doc = annotation(&describe(property));
    format!("<xs:{tag} name=\"{name}\">{doc}<xs:simpleType>{body}</xs:simpleType></xs:{tag}>\n")
}

fn names(choices: &[Choice]) -> impl Iterator<Item = &str> {
    choices.iter().map(|choice| &*choice.name)
}

fn attribute(name: &str, kind: &str, doc: &str) -> String {
    format!("<xs:attribute name=\"{name}\" type=\"{kind}\">{}</xs:attribute>\n", annotation(doc))
}

fn annotation(doc: &str) -> String {
    if doc.is_empty() {
        String::new()
    } else {
        format!("<xs:annotation><xs:documentation>{}</xs:documentation></xs:annotation>", escape(crate::printable(doc)))
    }
}

fn enumeration<'a>(values: impl Iterator<Item = &'a str>) -> String {
    let values: String =
        values.map(|value| format!("<xs:enumeration value=\"{}\"/>", escape(crate::printable(value)))).collect();
    format!("<xs:restriction base=\"xs:token\">{values}</xs:restriction>")
}

/// Any text, with these values on offer.
fn suggested<'a>(values: impl Iterator<Item = &'a str>) -> String {
    format!("<xs:union memberTypes=\"xs:string\"><xs:simpleType>{}</xs:simpleType></xs:union>", enumeration(values))
}
