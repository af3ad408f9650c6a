//! `brushfire inspect`: what is in a map or model, where an actor's values come from, and where a shader is defined.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use brushfire_content::{ActorDef, Diagnostic, FileError, Library, Value as Setting, printable};
use brushfire_formats::model::Model;
use brushfire_render::ShaderIndex;
use brushfire_sim::Program;
use clap::Args;
use serde_json::{Map, Value, json};

use crate::options::{Common, usable};
use crate::{Verdict, output};

#[derive(Args)]
pub struct Arguments {
    /// The path of a map or model, the id of an actor, or the name of a shader
    #[arg(required = true)]
    what: Vec<String>,
}

/// Loads each part only if something asks for it.
struct Inspector {
    library: Arc<Library>,
    shaders: OnceCell<ShaderIndex>,
    program: OnceCell<Option<(Program, usize)>>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let inspector = Inspector { library: common.library()?, shaders: OnceCell::new(), program: OnceCell::new() };
    let mut all_found = true;
    for what in &arguments.what {
        match inspector.describe(what) {
            Ok(facts) if common.json => output::line(Value::Object(facts)),
            Ok(facts) => print_for_people(&facts),
            Err(error) => {
                output::failure(&error);
                all_found = false;
            }
        }
    }
    Ok(all_found && inspector.program.get().into_iter().flatten().all(|(_, errors)| *errors == 0))
}

impl Inspector {
    fn describe(&self, what: &str) -> Result<Map<String, Value>> {
        match Path::new(what).extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
            Some("bsp" | "map") => self.map(what),
            _ if Model::is_named(what) => self.model(what),
            _ if what.contains(':') => self.actor(what),
            _ => self.actor(what).or_else(|error| self.shader(what).ok_or(error)),
        }
    }

    fn shaders(&self) -> &ShaderIndex {
        self.shaders.get_or_init(|| ShaderIndex::new(&self.library.files))
    }

    fn map(&self, path: &str) -> Result<Map<String, Value>> {
        let map = self.library.files.map(path)?;
        let mut classnames = BTreeMap::<&str, usize>::new();
        for classname in map.entities.iter().filter_map(|entity| entity.get("classname")) {
            *classnames.entry(classname).or_default() += 1;
        }
        let missing = self.shaders().missing_textures(&self.library.files, &map);
        Ok(facts(path, &map.counts(), [("classnames", json!(classnames)), ("missing_textures", json!(missing))]))
    }

    fn model(&self, path: &str) -> Result<Map<String, Value>> {
        let files = &self.library.files;
        let model = match files.asset(path) {
            Some(asset) => files.model(&asset, &|_| {}),
            None if Path::new(path).is_file() => model_on_disk(path),
            None => bail!(FileError::NotFound(path.into())),
        };
        let model = match model.map_err(|why| Diagnostic::error(path, why))? {
            Model::Md3(model) => return Ok(facts(path, &model.counts(), [("tags", json!(model.tag_names))])),
            Model::Glb(model) => model,
        };
        model.warnings.iter().for_each(|warning| output::remark(Diagnostic::warning(path, warning)));
        let rounded = |number: f32| output::number((f64::from(number) * 1e3).round() / 1e3);
        let clips = model.skeleton.clips.iter().map(|clip| (clip.name.clone(), rounded(clip.duration)));
        let (mins, maxs) = model.bounds();
        let rest = [
            ("mins", json!(mins.to_array().map(rounded))),
            ("maxs", json!(maxs.to_array().map(rounded))),
            ("materials", model.surfaces.iter().map(|surface| json!(surface.material.name)).collect()),
            ("tags", model.skeleton.node_names().collect()),
            ("clips", clips.collect()),
        ];
        Ok(facts(path, &model.counts(), rest))
    }

    fn shader(&self, name: &str) -> Option<Map<String, Value>> {
        let source = self.shaders().source(name)?;
        Some(Map::from_iter([("shader".into(), json!(name)), ("source".into(), json!(source.to_string()))]))
    }

    fn actor(&self, id: &str) -> Result<Map<String, Value>> {
        let build = || usable(Program::build_around(self.library.clone(), |_| true)).ok();
        let (program, _) = self.program.get_or_init(build).as_ref().context("the game cannot load")?;
        Ok(actor_facts(program.definitions().find_actor(id, None).map_err(|problem| anyhow!(problem))?))
    }
}

fn model_on_disk(path: &str) -> Result<Model, String> {
    let read = |path: &Path| match path.is_file() {
        true => std::fs::read(path).map_err(|error| format!("which cannot be read: {error}")),
        false => Err("which is not there".to_owned()),
    };
    let (bytes, folder) = (std::fs::read(path).map_err(|error| error.to_string())?, Path::new(path).with_file_name(""));
    Model::parse(path, &bytes, &|name| read(&folder.join(name.replace('\\', "/")))).map_err(|why| why.to_string())
}

fn facts<const N: usize>(path: &str, counts: &[(&str, usize)], rest: [(&str, Value); N]) -> Map<String, Value> {
    let counts = counts.iter().map(|(name, count)| (*name, json!(count)));
    [("path", json!(path))].into_iter().chain(counts).chain(rest).map(|(key, value)| (key.into(), value)).collect()
}

fn actor_facts(actor: &ActorDef) -> Map<String, Value> {
    let mut components = Map::new();
    for component in &actor.components {
        let schema = &component.schema;
        let properties = schema.properties.iter().zip(&component.values).map(|(property, setting)| {
            let source = setting.source.as_ref().map_or("default".into(), ToString::to_string);
            (property.name.clone(), json!({ "value": setting_json(&setting.value), "source": source }))
        });
        let has_namesake = actor.components.iter().filter(|other| other.schema.name == schema.name).count() > 1;
        let name = if has_namesake { schema.qualified_name() } else { schema.name.clone() };
        components.insert(name, Value::Object(properties.collect()));
    }
    let facts = [
        ("id", json!(actor.id)),
        ("source", json!(actor.source.to_string())),
        ("type", json!(actor.tag)),
        ("extends", json!(actor.ancestors)),
        ("classnames", json!(actor.classnames)),
        ("components", Value::Object(components)),
    ];
    facts.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

fn setting_json(setting: &Setting) -> Value {
    // By way of text, so that 0.1 is not widened to 0.10000000149.
    let parts =
        |parts: &[f32]| parts.iter().map(|part| output::number(part.to_string().parse().unwrap_or_default())).collect();
    match setting {
        Setting::None => Value::Null,
        Setting::Bool(value) => json!(value),
        Setting::Number(value) => output::number(*value),
        Setting::Text(text) => json!(text),
        Setting::Vector(vector) => parts(&vector.to_array()),
        Setting::Color(color) => parts(&color.to_array()),
        Setting::List(items) => items.iter().map(setting_json).collect(),
        Setting::Record(fields) => fields.iter().map(|(name, value)| (name.clone(), setting_json(value))).collect(),
    }
}

fn print_for_people(facts: &Map<String, Value>) {
    let mut heading = facts.clone();
    let components = heading.shift_remove("components");
    output::line(output::pairs(&heading));
    for (name, properties) in components.iter().filter_map(Value::as_object).flatten() {
        output::line(format_args!("  {name}"));
        for (property, setting) in properties.as_object().into_iter().flatten().filter(|(_, it)| !it["value"].is_null())
        {
            let assignment = format!("{property} = {}", setting["value"]);
            output::line(format_args!(
                "    {assignment:<52} {}",
                printable(setting["source"].as_str().unwrap_or_default())
            ));
        }
    }
}
