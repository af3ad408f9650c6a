//! The part of `brushfire check` that reads a mod's models.

use std::collections::{BTreeMap, BTreeSet};

use brushfire_content::{
    ActorDef, AssetKind, AssetUse, Diagnostic, Mod, Provider, Severity, Value, normalize_path, suggestion,
};
use brushfire_formats::model::Model;
use brushfire_sim::Program;

/// The names of the clips of each glTF model, by its normalized path.
type Clips = BTreeMap<String, Vec<String>>;

/// Reads the models that the mod names, and every `.glb` that it ships, since a script may put a name together.
pub fn check(program: &Program, subject: &Mod, uses: &[AssetUse]) -> Vec<Diagnostic> {
    let files = &program.library().files;
    let own = files.filtered(|provider| matches!(provider, Provider::Mod(id) if **id == subject.id));
    let named = uses.iter().filter(|used| used.kind == AssetKind::Model && Model::is_named(&used.path));
    let paths: BTreeSet<_> = named.filter_map(|used| normalize_path(&used.path)).chain(own.list("", "glb")).collect();
    let (mut diagnostics, mut clips) = (Vec::new(), Clips::new());
    for path in paths {
        let Some(asset) = own.asset(&path) else { continue };
        let bytes = asset.read().map_err(|error| error.to_string());
        match bytes.and_then(|bytes| Model::parse(&path, &bytes).map_err(|error| error.to_string())) {
            Ok(Model::Glb(model)) => {
                diagnostics.extend(model.warnings.into_iter().map(|it| Diagnostic::warning(asset.origin(), it)));
                clips.insert(path, model.skeleton.clips.into_iter().map(|clip| clip.name).collect());
            }
            Ok(Model::Md3(_)) => {}
            Err(problem) => diagnostics.push(Diagnostic::error(asset.origin(), problem)),
        }
    }
    diagnostics.extend(program.definitions().actors().filter_map(|actor| missing_clip(program, actor, &clips)));
    diagnostics
}

fn missing_clip(program: &Program, actor: &ActorDef, clips: &Clips) -> Option<Diagnostic> {
    let component = actor.component("MeshRenderComponent")?;
    let (mesh, clip) = (component.get("Mesh")?, component.get("Clip")?);
    let (Value::Text(path), Value::Text(name)) = (&mesh.value, &clip.value) else { return None };
    let known = clips.get(&normalize_path(path)?)?;
    if name.is_empty() || known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
        return None;
    }
    let message = format!("`{path}` has no clip `{name}`{}", suggestion(name, known.iter().map(String::as_str)));
    Some(program.library().diagnostic(Severity::Warning, clip.source.as_ref()?, message))
}
