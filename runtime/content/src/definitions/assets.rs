//! The files that definitions refer to.

use std::cell::LazyCell;

use brushfire_formats::name::shader_name;
use rustc_hash::FxHashSet;

use super::Definitions;
use crate::diagnostic::DiagnosticLimit;
use crate::{Asset, AssetKind, Diagnostic, Files, Kind, Library, Severity, Source, Value};

/// A reference to an asset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AssetUse {
    pub kind: AssetKind,
    /// As written.
    pub path: String,
    /// The value in XML or, for a default, the behaviour that declares it.
    pub source: Source,
}

impl Files {
    /// Finds the file, or the shader's script, behind a reference.
    pub fn finder(&self) -> impl Fn(&AssetUse) -> Option<Asset> {
        let shaders = LazyCell::new(|| self.shader_names());
        move |used| {
            let shader = || shaders.get(&shader_name(&used.path)).cloned();
            self.find(used.kind, &used.path).or_else(|| (used.kind == AssetKind::Texture).then(shader)?)
        }
    }
}

impl Definitions {
    /// Every reference to a file or shader, each once.
    pub fn asset_uses(&self) -> Vec<AssetUse> {
        let (mut uses, mut seen) = (Vec::new(), FxHashSet::default());
        for component in self.all_actors().flat_map(|actor| &actor.components) {
            for (property, setting) in component.schema.properties.iter().zip(&component.values) {
                let Some(source) = setting.source.as_ref().or(component.schema.source.as_ref()) else { continue };
                each_asset(&property.kind, &setting.value, &mut |kind, path| {
                    if seen.insert((kind, path, source)) {
                        uses.push(AssetUse { kind, path: path.to_owned(), source: source.clone() });
                    }
                });
            }
        }
        uses
    }

    /// A warning for each reference that the library's files cannot satisfy.
    pub fn missing_assets(&self, library: &Library) -> Vec<Diagnostic> {
        let find = library.files.finder();
        let explain = |used: &AssetUse| library.files.explain_missing(used.kind, &used.path);
        let warning = |used: AssetUse| library.diagnostic(Severity::Warning, &used.source, explain(&used));
        let (missing, mut limit) =
            (self.asset_uses().into_iter().filter(|used| find(used).is_none()), DiagnosticLimit::default());
        missing.filter(|used| limit.admits(&used.source.file)).map(warning).collect()
    }
}

fn each_asset<'a>(kind: &Kind, value: &'a Value, visit: &mut impl FnMut(AssetKind, &'a str)) {
    match (kind, value) {
        // `*3` is a brush model of whichever map is loaded.
        (Kind::Asset(kind), Value::Text(path)) if !path.is_empty() && !path.starts_with('*') => visit(*kind, path),
        (Kind::List(kind), Value::List(items)) => items.iter().for_each(|item| each_asset(kind, item, visit)),
        (Kind::Records(properties), Value::List(records)) => {
            for record in records {
                let Value::Record(fields) = record else { continue };
                let present = properties.iter().filter_map(|property| Some((property, fields.get(&property.name)?)));
                present.for_each(|(property, value)| each_asset(&property.kind, value, visit));
            }
        }
        _ => {}
    }
}
