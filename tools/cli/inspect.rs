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
use serde_json::{Map, Value, json};

use crate::options::{Common, usable};
use crate::{Verdict, output};

/// Loads each part only if something asks for it.
struct Inspector {
    library: Arc<Library>,
    shaders: OnceCell<ShaderIndex>,
    program: OnceCell<Option<(Program, usize)>>,
}

pub fn run(common: &Common, names: &[String]) -> Verdict {
    let inspector = Inspector { library: common.library()?, shaders: OnceCell::new(), program: OnceCell::new() };
    let mut all_found = true;
    for what in names {
        match inspector.describe(what) {
            Ok(facts) if common.json => output::line(facts),
            Ok(facts) => print_for_people(facts),
            Err(error) => {
                output::failure(&error);
                all_found = false;
            }
        }
    }
    Ok(all_found && inspector.program.get().into_iter().flatten().all(|(_, errors)| *errors == 0))
}

impl Inspector {
    fn describe(&self, what: &str) -> Result<Value> {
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

    fn map(&self, path: &str) -> Result<Value> {
        let map = self.library.files.map(path)?;
        let mut classnames = BTreeMap::<&str, usize>::new();
        for classname in map.entities.iter().filter_map(|entity| entity.get("classname")) {
            *classnames.entry(classname).or_default() += 1;
        }
        let missing = self.shaders().missing_textures(&self.library.files, &map);
        Ok(facts(path, &map.counts(), [("classnames", json!(classnames)), ("missing_textures", json!(missing))]))
    }

    fn model(&self, path: &str) -> Result<Value> {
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
            ("shape_keys", model.skeleton.shape_keys.iter().map(|key| json!(key.name)).collect()),
        ];
        Ok(facts(path, &model.counts(), rest))
    }

    fn shader(&self, name: &str) -> Option<Value> {
        let source = self.shaders().source(name)?;
        Some(json!({ "shader": name, "source": source.to_string() }))
    }

    fn actor(&self, id: &str) -> Result<Value> {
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
    Model::parse(path, &bytes, &|name| read(&folder.join(name.replace('\\', "/"))), &[]).map_err(|why| why.to_string())
}

fn facts<const N: usize>(path: &str, counts: &[(&str, usize)], rest: [(&str, Value); N]) -> Value {
    let counts = counts.iter().map(|(name, count)| (*name, json!(count)));
    [("path", json!(path))].into_iter().chain(counts).chain(rest).collect()
}

fn actor_facts(actor: &ActorDef) -> Value {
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
    json!({
        "id": actor.id, "source": actor.source.to_string(), "type": actor.tag, "extends": actor.ancestors,
        "classnames": actor.classnames, "components": components,
    })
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

fn print_for_people(facts: Value) {
    let Value::Object(mut heading) = facts else { return };
    let components = heading.shift_remove("components");
    output::line(output::pairs(&heading));
    for (name, properties) in components.iter().filter_map(Value::as_object).flatten() {
        output::line(format_args!("  {name}"));
        let settings = properties.as_object().into_iter().flatten();
        for (property, setting) in settings.filter(|(_, it)| !it["value"].is_null()) {
            let assignment = format!("{property} = {}", setting["value"]);
            let source = printable(setting["source"].as_str().unwrap_or_default());
            output::line(format_args!("    {assignment:<52} {source}"));
        }
    }
}
