//! All that can be found wrong with a mod without playing it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use brushfire_content::lint::Environment;
use brushfire_content::lua::Api;
use brushfire_content::{
    AssetUse, Diagnostic, DiagnosticCause, Kind, Library, Mod, Property, Scanner, Setting, Severity, ship,
    sort_diagnostics,
};
use brushfire_luau::{Realm, Sandbox};
use brushfire_render::ShaderIndex;
use brushfire_session::testing::TEST_DEFINITIONS;
use brushfire_sim::{API_DEFINITIONS, Program, TICK_SECONDS};
use brushfire_view::{SCREENS_API_DEFINITIONS, check_screens};

use crate::options::Common;
use crate::{maps, media};

pub struct Examination {
    /// With every installed mod, as a game would have it.
    pub everything: Arc<Library>,
    /// With only the mods that were named and what they depend on.
    program: Option<Program>,
    id: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Named in any mod's XML, or outright in this one's Lua.
    pub assets: Vec<AssetUse>,
}

impl Examination {
    pub fn of(common: &Common, path: &Path) -> Result<Self> {
        let mut setup = common.setup()?;
        setup.mods.push(path.into());
        let everything = Scanner::new(setup).scan_at_once();
        let library = Arc::new(everything.requested_only());
        let (program, mut diagnostics) = Program::examine(library.clone());
        diagnostics.extend(check_screens(library.clone()));
        let mut assets = Vec::new();
        let subject = library.at(path);
        if let Some((program, subject)) = program.as_ref().zip(subject) {
            let among_others = clashes(&everything, &library, subject, &diagnostics);
            diagnostics.retain(|it| it.is_error() || concerns(subject, it));
            diagnostics.extend(among_others);
            assets = check_scripts(program, subject, &mut diagnostics)?;

            let definitions = program.definitions();
            let missing = assets.iter().filter(|used| library.files.find(used.kind, &used.path).is_none());
            let explain = |used: &AssetUse| library.files.explain_missing(used.kind, &used.path);
            diagnostics.extend(missing.map(|used| library.diagnostic(Severity::Warning, &used.source, explain(used))));
            diagnostics.extend(definitions.missing_assets(&library).into_iter().filter(|it| subject.owns(&it.file)));
            assets.extend(definitions.asset_uses());
            let shaders = ShaderIndex::new(&library.files);
            let in_shaders = shaders.errors().iter().chain(shaders.warnings());
            diagnostics.extend(in_shaders.filter(|it| subject.owns(&it.file)).cloned());
            diagnostics.extend(sub_tick_durations(program, subject));
            diagnostics.extend(ship::case_mismatches(&library, subject, &assets));
            diagnostics.extend(ship::invalid_names(subject));
            diagnostics.extend(maps::check_maps(&library, subject));
            diagnostics.extend(maps::check_entities(program, subject));
            diagnostics.extend(media::check(program, subject, &assets, &shaders));
            diagnostics.extend(ship::misplaced_files(subject));
        }
        diagnostics.extend(library.left_out.iter().flat_map(|it| it.diagnostics.iter().cloned()));
        sort_diagnostics(&mut diagnostics);
        Ok(Self { everything, program, id: subject.map(|it| it.id.clone()), diagnostics, assets })
    }

    /// As much of a program as could be made, and the mod in it.
    pub fn loaded(&self) -> Option<(&Program, &Mod)> {
        let program = self.program.as_ref()?;
        Some((program, program.library().get(self.id.as_ref()?)?))
    }
}

/// A duration shorter than a tick is nearly always seconds that lack their `s`.
fn sub_tick_durations(program: &Program, subject: &Mod) -> Vec<Diagnostic> {
    let components = program.definitions().actors().flat_map(|actor| &actor.components);
    let settings = components.flat_map(|it| it.schema.properties.iter().zip(&it.values));
    let warning = |(property, setting): (&Property, &Setting)| {
        let source = setting.source.as_ref().filter(|it| property.kind == Kind::Duration && subject.owns(&it.file))?;
        let seconds = setting.value.as_number().filter(|seconds| *seconds > 0.0 && *seconds < TICK_SECONDS)?;
        let written = (seconds * 1e3) as f32;
        let message = format!("`{}` is {written} ms, less than a tick; did you mean `{written}s`?", property.name);
        Some(program.library().diagnostic(Severity::Warning, source, message))
    };
    settings.filter_map(warning).collect()
}

/// Whether a problem lies in the mod, or between it and another.
fn concerns(subject: &Mod, diagnostic: &Diagnostic) -> bool {
    subject.owns(&diagnostic.file)
        || matches!(diagnostic.cause.as_deref(), Some(DiagnosticCause::Clash { mods }) if mods.contains(&subject.id))
}

/// What goes wrong only beside the other installed mods. That is no fault of the mod's alone, so it only warns.
fn clashes(everything: &Arc<Library>, alone: &Library, subject: &Mod, known: &[Diagnostic]) -> Vec<Diagnostic> {
    if everything.mods.len() == alone.mods.len() {
        return Vec::new();
    }
    let places: BTreeSet<_> = known.iter().map(|it| (&it.file, it.line, it.column)).collect();
    let is_new = |found: &Diagnostic| !places.contains(&(&found.file, found.line, found.column));
    let found = Program::examine(everything.clone()).1.into_iter().filter(|it| concerns(subject, it) && is_new(it));
    found.map(|it| Diagnostic { severity: Severity::Warning, ..it }).collect()
}

/// Adds the mistakes in the mod's Lua to those that loading it found, and returns the assets that it names.
fn check_scripts(program: &Program, subject: &Mod, diagnostics: &mut Vec<Diagnostic>) -> Result<Vec<AssetUse>> {
    let (library, definitions) = (program.library(), program.definitions());
    let sandbox = Sandbox::new(library.clone(), Realm::Logic).map_err(|error| anyhow::anyhow!("{error}"))?;
    let uncompiled = subject.tests.iter().filter_map(|test| sandbox.compile(test, sandbox.mod_globals(0)).err());
    diagnostics.extend(uncompiled.map(|error| error.diagnostic(library, Severity::Error, "")));
    diagnostics.extend(subject.unreadable_tests().cloned());
    for error in diagnostics.iter_mut() {
        let syntax = library.script(&error.file).and_then(|(_, script)| script.outline.error.as_ref());
        error.column = syntax.filter(|it| it.line == error.line).map_or(error.column, |it| it.column);
    }

    let [logic, tests, screens] = apis();
    let environment = Environment {
        library,
        definitions,
        standard: &standard_library(&sandbox),
        tests: &logic.clone().joined(&tests),
        logic: &logic,
        screens: &screens,
        hooks: program.hooks(),
    };
    let findings = brushfire_content::lint::lint(subject, &environment);
    // Where a script failed to load on a line that the linter also faults, the linter knows the column and the cause.
    let errors = findings.diagnostics.iter().filter(|found| found.is_error());
    let lines: BTreeSet<_> = errors.map(|found| (&found.file, found.line)).collect();
    diagnostics.retain(|it| !lines.contains(&(&it.file, it.line)));
    diagnostics.extend(findings.diagnostics);
    Ok(findings.assets)
}

/// What the logic, tests and screens can call.
pub fn apis() -> [Api; 3] {
    [API_DEFINITIONS, TEST_DEFINITIONS, SCREENS_API_DEFINITIONS].map(Api::parse)
}

/// The globals of a VM that has no API yet, each with its members.
fn standard_library(sandbox: &Sandbox) -> BTreeMap<String, BTreeSet<String>> {
    let entries = |table: &mlua::Table| table.pairs::<String, mlua::Value>().flatten().collect::<Vec<_>>();
    let members = |value: mlua::Value| value.as_table().into_iter().flat_map(entries).map(|(name, _)| name).collect();
    let shared = entries(&sandbox.globals()).into_iter().map(|(name, value)| (name, members(value)));
    shared.chain(entries(sandbox.mod_globals(0)).into_iter().map(|(name, _)| (name, BTreeSet::new()))).collect()
}
