//! What the keys of a map's entity mean to the actor that it becomes, and what is wrong with them.

use brushfire_content::{
    ActorDef, ComponentSchema, Definitions, Diagnostic, Kind, MapSource, Property, Severity, Value, apply_layers,
    did_you_mean, limits,
};
use brushfire_formats::entities::Entity;
use brushfire_formats::numbers::{self, NumberError};
use rustc_hash::FxHashSet;

use crate::limits::MAGNITUDE;
use crate::natives::{Mesh, Native, Physics};

/// Classes that the compiler or the renderer reads, and that need no actor.
const BUILT_IN_CLASSES: [&str; 13] = [
    "worldspawn",
    "light",
    "info_null",
    "func_group",
    "func_detail",
    "func_detail_wall",
    "func_detail_fence",
    "func_detail_illusionary",
    "func_illusionary_visblocker",
    "_skybox",
    "misc_model",
    "misc_portal_surface",
    "misc_portal_camera",
];
/// Keys that mean something on any entity.
const COMMON_KEYS: [&str; 9] =
    ["classname", "origin", "angle", "angles", "model", "target", "targetname", "team", "spawnflags"];

/// It works on any entity, whether its actor has that component or not.
pub const SCALE: &str = "TransformComponent.Scale";

/// A key names a behaviour's property. Map editors write keys such as `color` and `radius` for their own ends, so a
/// native property answers only to its full name, and to `model` when that is a brush model.
pub(crate) fn answers_to(schema: &ComponentSchema, property: &Property, key: &str, text: &str) -> bool {
    if let Some((component, name)) = key.split_once('.') {
        return component.eq_ignore_ascii_case(&schema.name) && name.eq_ignore_ascii_case(&property.name);
    }
    if schema.owner.is_none() {
        let takes_model = [Physics::NAME, Mesh::NAME].contains(&schema.name.as_str()) && property.name == "Mesh";
        return takes_model && key == "model" && text.starts_with('*');
    }
    property.map_key().eq_ignore_ascii_case(key)
}

fn properties(definition: &ActorDef) -> impl Iterator<Item = (&ComponentSchema, &Property)> {
    definition.components.iter().flat_map(|it| it.schema.properties.iter().map(|property| (&*it.schema, property)))
}

/// Whether the key only tells a compiler how to light the map.
pub(crate) fn is_for_the_compiler(key: &str, definition: &ActorDef) -> bool {
    (key.starts_with('_') || ["gridsize", "ambient", "minlight", "lightmapscale"].contains(&key))
        && !properties(definition).any(|(schema, property)| answers_to(schema, property, key, ""))
}

/// Reads a key as XML would be read in the mod `owner`, but for the habits of maps.
pub(crate) fn read(
    definitions: &Definitions,
    owner: Option<&str>,
    kind: &Kind,
    key: &str,
    text: &str,
) -> Result<Value, String> {
    let number = numbers::number(text).ok().filter(|number| number.abs() <= f64::from(MAGNITUDE));
    match (kind, number) {
        // Maps count in seconds, and say "never" with -1.
        (Kind::Duration, Some(seconds)) => Ok(Value::Number(seconds)),
        (Kind::Bool, Some(number)) => Ok(Value::Bool(number != 0.0)),
        (Kind::Integer { .. }, Some(number)) => definitions.parse_value(kind, &number.trunc().to_string(), owner),
        // Maps are full of flags that mean something only to another game.
        (Kind::Flags(choices), Some(mask)) => {
            let known = choices.iter().filter_map(|choice| choice.code).fold(0, |all, code| all | code);
            definitions.parse_value(kind, &(mask as i64 & known).to_string(), owner)
        }
        // This is how editors store a line break. A name must stay as its `targetname` has it.
        (Kind::Text, _) if key != "target" => definitions.parse_value(kind, &text.replace("\\n", "\n"), owner),
        _ => definitions.parse_value(kind, text, owner),
    }
}

/// A property that a key of an entity sets.
pub struct Assignment<'a> {
    /// The place of the key among the entity's.
    pub key: usize,
    pub schema: &'a ComponentSchema,
    pub property: &'a Property,
    pub value: Value,
}

/// Keys that cannot be read are left out.
pub fn assignments<'a>(definitions: &'a Definitions, entity: &Entity) -> Vec<Assignment<'a>> {
    let Some(definition) = entity.classname().and_then(|it| definitions.by_classname(&it.to_lowercase())) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (place, (key, text)) in entity.pairs.iter().enumerate() {
        for (schema, property) in properties(definition).filter(|(schema, it)| answers_to(schema, it, key, text)) {
            let value = read(definitions, Some(&definition.owner), &property.kind, key, text);
            found.extend(value.map(|value| Assignment { key: place, schema, property, value }));
        }
    }
    found
}

/// Something wrong with an entity.
struct Mistake {
    entity: usize,
    /// The place of the key among the entity's.
    key: Option<usize>,
    message: String,
    /// A value is not used, as opposed to a name that nothing here answers to.
    is_in_a_value: bool,
}

/// The mistakes in a map's source, at its lines.
pub fn check_source(definitions: &Definitions, source: &MapSource) -> Vec<Diagnostic> {
    let warning = |Mistake { entity, key, message, .. }| {
        let line = key.map_or(source.entities[entity].line, |key| source.key_lines[entity][key]);
        Diagnostic::warning(&source.file, message).at(line, 0)
    };
    mistakes(definitions, &source.entities).take(limits::DIAGNOSTICS_PER_FILE).map(warning).collect()
}

/// The mistakes in a compiled map, which has no lines. Other games' maps are full of names that mean nothing here, so
/// those count only `with_names`.
pub fn check_compiled(definitions: &Definitions, file: &str, entities: &[Entity], with_names: bool) -> Vec<Diagnostic> {
    let warning = |Mistake { entity, message, .. }| {
        let place = entities[entity].get("origin").or(entities[entity].get("model")).unwrap_or("0 0 0");
        Diagnostic::warning(file, format!("{message} (entity {entity}, at {})", quoted(place)))
    };
    let found = mistakes(definitions, entities).filter(|mistake| with_names || mistake.is_in_a_value);
    found.take(limits::DIAGNOSTICS_PER_FILE).map(warning).collect()
}

/// The mistakes in what the layers of a map do to its entities.
pub fn check_layers(definitions: &Definitions, name: &str, entities: &[Entity]) -> Vec<Diagnostic> {
    let (placed, mut warnings) = apply_layers(definitions.layers_of(name), entities);
    let all = Vec::from_iter(placed.iter().map(|it| it.entity().clone()));
    for Mistake { entity, key, message, .. } in mistakes(definitions, &all) {
        let source = key.and_then(|key| placed[entity].source_of(&all[entity].pairs[key].0));
        warnings.extend(source.map(|source| Diagnostic::new(Severity::Warning, source, message)));
    }
    warnings
}

pub(crate) fn has_mistakes(definitions: &Definitions, entities: &[Entity]) -> bool {
    mistakes(definitions, entities).next().is_some()
}

fn mistakes<'a>(definitions: &'a Definitions, entities: &'a [Entity]) -> impl Iterator<Item = Mistake> {
    let instances = definitions.instances().filter_map(|it| it.name.as_deref());
    let names: FxHashSet<&str> = entities.iter().filter_map(|it| it.get("targetname")).chain(instances).collect();
    let (mut unknown_classes, mut said) = (FxHashSet::default(), FxHashSet::default());
    let all = entities.iter().enumerate().flat_map(move |(index, entity)| {
        let mistake = |key, message, is_in_a_value| Mistake { entity: index, key, message, is_in_a_value };
        let Some(class) = entity.classname().map(str::to_lowercase) else {
            return vec![mistake(None, "this entity has no `classname`, so it is left out".into(), false)];
        };
        let definition = definitions.by_classname(&class);
        if definition.is_none() && !BUILT_IN_CLASSES.contains(&&*class) && !class.starts_with("light_") {
            let key = entity.pairs.iter().rposition(|(key, _)| key == "classname");
            let is_first = unknown_classes.insert(class.clone());
            return Vec::from_iter(is_first.then(|| mistake(key, unknown_class(definitions, &class), false)));
        }
        let check = |(place, (key, text)): (usize, &(String, String))| {
            let in_value = placement_problem(key, text).or_else(|| value_problem(definitions, definition?, key, text));
            // The compiler reports a spotlight's.
            let in_name = || match key == "target" && !class.starts_with("light") {
                true => dangling(text, &names),
                false => misspelt(definition.filter(|_| !class.starts_with("light"))?, key, text),
            };
            let is_in_a_value = in_value.is_some();
            Some(mistake(Some(place), format!("{class}: {}", in_value.or_else(in_name)?), is_in_a_value))
        };
        entity.pairs.iter().enumerate().filter_map(check).collect()
    });
    // A map from another game repeats a key of that game's on every entity of a class.
    all.filter(move |mistake| mistake.is_in_a_value || mistake.key.is_none() || said.insert(mistake.message.clone()))
}

fn unknown_class(definitions: &Definitions, class: &str) -> String {
    let known = definitions.actors().flat_map(|actor| &actor.classnames).map(String::as_str).chain(BUILT_IN_CLASSES);
    let hint = match did_you_mean(class, known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "give an actor that `classname` to bind it".into(),
    };
    format!("no actor stands for the class {}, so its entities are left out, with any brushes; {hint}", quoted(class))
}

/// In the keys that the engine itself reads.
fn placement_problem(key: &str, text: &str) -> Option<String> {
    let (count, wanted) = match key {
        "origin" | "angles" => (3, "three numbers such as `0 0 24`"),
        "angle" => (1, "a number"),
        _ => return None,
    };
    let read = if count == 1 { numbers::number(text).map(|it| vec![it]) } else { numbers::numbers(text, 3..=3) };
    match read {
        Ok(parts) if parts.iter().all(|part| part.abs() <= f64::from(MAGNITUDE)) => comma_note(key, text, &parts),
        Ok(_) => Some(format!("the key `{key}` is ignored: {} is too large", quoted(text))),
        Err(NumberError::Ambiguous) => {
            Some(format!("the commas in `{key}` are ambiguous; write decimals with a point"))
        }
        Err(NumberError::Malformed) => Some(format!("the key `{key}` should be {wanted}, but is {}", quoted(text))),
    }
}

fn value_problem(definitions: &Definitions, definition: &ActorDef, key: &str, text: &str) -> Option<String> {
    let mut answering = properties(definition).filter(|(schema, property)| answers_to(schema, property, key, text));
    answering.find_map(|(_, property)| match read(definitions, Some(&definition.owner), &property.kind, key, text) {
        Err(problem) => Some(format!("the key `{key}` is ignored: {problem}")),
        Ok(Value::Number(read)) => match numbers::number(text).ok()? {
            written if written == read => comma_note(key, text, &[read]),
            _ => Some(format!("the key `{key}` takes a whole number, so {} is read as {read}", quoted(text))),
        },
        Ok(_) => None,
    })
}

/// The editor and other engines stop reading a number at a comma.
fn comma_note(key: &str, text: &str, read: &[f64]) -> Option<String> {
    let read = || read.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
    text.contains(',').then(|| format!("`{key}` is read as `{}`; write it so, as other tools misread commas", read()))
}

fn dangling(target: &str, names: &FxHashSet<&str>) -> Option<String> {
    if target.is_empty() || names.contains(target) {
        return None;
    }
    let hint = did_you_mean(target, names.iter().copied()).map(|nearest| format!("; did you mean `{nearest}`?"));
    Some(format!("its `target` is {}, but no entity has that `targetname`{}", quoted(target), hint.unwrap_or_default()))
}

/// Editors, other games and scripts have keys of their own, so only a near miss is taken for a mistake.
fn misspelt(definition: &ActorDef, key: &str, text: &str) -> Option<String> {
    let is_answered = properties(definition).any(|(schema, property)| answers_to(schema, property, key, text));
    if is_answered || COMMON_KEYS.contains(&key) || key.starts_with('_') || key.eq_ignore_ascii_case(SCALE) {
        return None;
    } else if key.contains('.') {
        return Some(format!("the key {} is ignored: `{}` has no such property", quoted(key), definition.id));
    }
    let own = properties(definition).filter(|(schema, _)| schema.owner.is_some()).map(|(_, it)| it.map_key());
    let nearest = did_you_mean(key, own.chain(COMMON_KEYS).filter(|known| known.len().abs_diff(key.len()) <= 1))?;
    let is_numbered = key.ends_with(|c: char| c.is_ascii_digit());
    (!is_numbered).then(|| format!("nothing reads the key {}; did you mean `{nearest}`?", quoted(key)))
}

fn quoted(text: &str) -> String {
    format!("`{}`", &text[..text.floor_char_boundary(80)])
}
