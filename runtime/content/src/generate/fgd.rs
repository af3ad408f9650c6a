//! Entity definitions for level editors, in the FGD format.

use std::fmt::Write;

use brushfire_formats::glb::UNITS_PER_METRE;
use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::files::names::has_extension;
use crate::{ActorDef, Definitions, Kind, MediaType, Property, Value};

/// The size of the box for an actor that has none of its own.
const MARKER: Vec3 = Vec3::splat(16.0);

/// A class for each `classname` that an actor is bound to, with its behaviours' properties as keys.
/// `base_of` names the base class, if any, that a class inherits more keys from.
pub fn fgd(definitions: &Definitions, base_of: impl Fn(&str) -> Option<&'static str>) -> String {
    let mut classnames: Vec<&String> = definitions.actors().flat_map(|actor| &actor.classnames).collect();
    classnames.sort();
    classnames.dedup();
    // The format has no way to quote a name.
    classnames.retain(|name| is_word(name));
    let mut text = String::new();
    for (classname, actor) in classnames.iter().filter_map(|name| Some((name, definitions.by_classname(name)?))) {
        let base = base_of(classname).map(|base| format!(" base({base})")).unwrap_or_default();
        let header = match corners(actor).filter(|_| *classname != "worldspawn") {
            Some(corners) => {
                let [mins, maxs] = corners.map(|Vec3 { x, y, z }| format!("{x} {y} {z}"));
                format!("@PointClass{base} size({mins}, {maxs}){}", model(actor).unwrap_or_default())
            }
            None => format!("@SolidClass{base}"),
        };
        let _ = writeln!(text, "\n{header} = {classname} : {}\n[", quoted(&actor.id));
        let mut seen = FxHashSet::default();
        // Keys reach a native component only by its full name, which editors do not allow.
        for component in actor.components.iter().filter(|component| component.schema.owner.is_some()) {
            for (property, setting) in component.schema.properties.iter().zip(&component.values) {
                let key = property.map_key();
                if is_word(key) && seen.insert(key.to_lowercase()) {
                    text.extend(entry(key, property, &setting.value));
                }
            }
        }
        text += "]\n";
    }
    text
}

/// TrenchBroom's `model(…)`. It takes a glTF's metres for units, so the scale makes up for that.
fn model(actor: &ActorDef) -> Option<String> {
    let path = actor.component("MeshRenderComponent")?.get("Mesh")?.value.as_text()?;
    let scale = match actor.component("TransformComponent").and_then(|it| it.get("Scale")).map(|it| &it.value) {
        Some(Value::Vector(scale)) => *scale,
        _ => Vec3::ONE,
    };
    let Vec3 { x, y, z } = scale * if has_extension(path, &["glb", "gltf"]) { UNITS_PER_METRE } else { 1.0 };
    MediaType::Model
        .reads(path)
        .then(|| format!(" model({{ \"path\": {}, \"scale\": \"{x} {y} {z}\" }})", quoted(path)))
}

/// Of its box, from its origin; or `None` if it takes its form from brushes.
fn corners(actor: &ActorDef) -> Option<[Vec3; 2]> {
    let set = |name: &str| {
        let setting = actor.component("PhysicsComponent")?.get(name)?;
        setting.source.is_some().then_some(&setting.value)
    };
    let vector = |name| if let Some(Value::Vector(vector)) = set(name) { Some(*vector) } else { None };
    let size = match (set("Shape").and_then(Value::as_text), set("Mesh"), vector("RigidBodyTransform.Scale")) {
        (Some("Sphere"), _, Some(scale)) => Vec3::splat(scale.x),
        (_, _, Some(scale)) => scale,
        (Some("BSP" | "Trigger"), None, _) => return None,
        _ => MARKER,
    };
    let (center, half) = (vector("RigidBodyTransform.Position").unwrap_or_default(), size.abs() / 2.0);
    Some([center - half, center + half])
}

fn entry(key: &str, property: &Property, value: &Value) -> Option<String> {
    let (title, doc) = (quoted(&property.name), quoted(&property.doc));
    let line = |kind: &str, default: String| format!("\t{key}({kind}) : {title} : {default} : {doc}");
    let with = |head: String, rows: Vec<String>| format!("{head} =\n\t[\n\t\t{}\n\t]", rows.join("\n\t\t"));
    let text = match &property.kind {
        Kind::Records(_) => return None,
        Kind::Flags(choices) if key == "spawnflags" => {
            let is_set =
                |name: &str| matches!(value, Value::List(set) if set.iter().any(|it| it.as_text() == Some(name)));
            let row = |it: &crate::Choice| {
                Some(format!("{} : {} : {}", it.code?, quoted(&it.name), u8::from(is_set(&it.name))))
            };
            with(format!("\t{key}(flags)"), choices.iter().filter_map(row).collect())
        }
        Kind::Choice(choices) => {
            let rows = choices.iter().map(|choice| format!("{0} : {0}", quoted(&choice.name)));
            with(line("choices", quoted(&value.to_string())), rows.collect())
        }
        Kind::Bool => {
            let default = u8::from(*value == Value::Bool(true)).to_string();
            with(line("choices", default), vec!["0 : \"No\"".into(), "1 : \"Yes\"".into()])
        }
        _ if key == "target" => line("target_destination", String::new()),
        Kind::Integer { .. } => line("integer", value.to_string()),
        // Maps count in seconds, as the value does.
        Kind::Number { .. } | Kind::Duration if value.as_number().is_some() => {
            line("float", quoted(&value.to_string()))
        }
        _ => line("string", quoted(&value.to_string())),
    };
    Some(text + "\n")
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The format has no escapes.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'").replace('\\', "/").replace(char::is_control, " "))
}
