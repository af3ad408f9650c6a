//! All that can be found wrong with some mods without playing them.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use brushfire_content::{
    AssetUse, Diagnostic, DiagnosticCause, Library, Mod, Scanner, Setup, Severity, ship, sort_diagnostics,
};
use brushfire_luau::{Realm, Sandbox, ScriptError};
use brushfire_render::{CAMERA_PREFIX, ShaderIndex};
use brushfire_sim::Program;
use brushfire_view::check_screens;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::environment::Environment;
use crate::models::Models;
use crate::project::Project;
use crate::{maps, media, rules};

/// Keeps what is slow to find out from one examination to the next.
#[derive(Default)]
pub struct Examiner {
    models: Arc<Models>,
    media: media::ReportCache,
    /// With the stamp of the assets that it was made from.
    shaders: Option<(u64, Arc<ShaderIndex>)>,
    /// What compiling each mod's map sources gave, with the same stamp.
    maps: FxHashMap<String, (u64, Vec<Diagnostic>)>,
}

pub struct Examination {
    /// With every installed mod, as a game would have it.
    pub everything: Arc<Library>,
    /// With only the mods that were named and what they depend on.
    program: Option<Program>,
    pub project: Option<Project>,
    subjects: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Named in any mod's XML, or outright in the subjects' Lua.
    pub assets: Vec<AssetUse>,
}

impl Examination {
    /// Of the mod at `path`.
    pub fn of(mut setup: Setup, path: &Path) -> Self {
        setup.mods.push(path.into());
        let everything = Scanner::new(setup).scan_at_once();
        let subjects = Vec::from_iter(everything.at(path).map(|it| it.id.clone()));
        Examiner::default().examine(everything, subjects)
    }

    /// As much of a program as could be made, and the first subject in it.
    pub fn loaded(&self) -> Option<(&Program, &Mod)> {
        let program = self.program.as_ref()?;
        Some((program, program.library().get(self.subjects.first()?)?))
    }
}

impl Examiner {
    /// `subjects` are the ids of the mods to examine. Of the others, only errors are reported.
    pub fn examine(&mut self, everything: Arc<Library>, subjects: Vec<String>) -> Examination {
        let library = Arc::new(everything.requested_and(&subjects));
        let (program, mut diagnostics) = Program::check(library.clone());
        diagnostics.extend(check_screens(library.clone()));
        let mut examination =
            Examination { everything, program: None, project: None, subjects, diagnostics, assets: Vec::new() };
        if let Some(program) = program.as_ref().filter(|_| !examination.subjects.is_empty())
            && let Err(error) = self.examine_loaded(program, &mut examination)
        {
            examination.diagnostics.push(Diagnostic::error("the mods", ScriptError::from(error).message));
        }
        let diagnostics = &mut examination.diagnostics;
        diagnostics.extend(library.left_out.iter().flat_map(|it| it.diagnostics.iter().cloned()));
        diagnostics.retain(|it| !library.is_silenced(it));
        sort_diagnostics(diagnostics);
        Examination { program, ..examination }
    }

    fn examine_loaded(&mut self, program: &Program, examination: &mut Examination) -> mlua::Result<()> {
        let Examination { everything, subjects: ids, diagnostics, assets, .. } = examination;
        let library = program.library();
        let subjects = Vec::from_iter(library.mods.iter().enumerate().filter(|(_, it)| ids.contains(&it.id)));
        let concerns_any = |found: &Diagnostic| subjects.iter().any(|(_, subject)| concerns(subject, found));
        let among_others = clashes(everything, library, diagnostics);
        diagnostics.retain(|it| it.is_error() || concerns_any(it));
        diagnostics.extend(among_others.into_iter().filter(concerns_any));

        let sandbox = Sandbox::new(library.clone(), Realm::Logic)?;
        let levels = Vec::from_iter(subjects.iter().flat_map(|(_, subject)| maps::entities(library, subject)));
        let project = Project::read(Environment::new(program, &sandbox, ids), ids, &levels, self.models.clone());
        let (has_loaded, in_xml) = (!diagnostics.iter().any(Diagnostic::is_error), program.definitions().asset_uses());
        let missing_in_xml = program.definitions().missing_assets(library);
        diagnostics.extend(missing_in_xml.into_iter().filter(concerns_any));
        for (owner, subject) in subjects.iter().copied() {
            diagnostics.extend(test_errors(&sandbox, subject));
            let rules::Findings { diagnostics: found, assets: mut named } = rules::judge(&project, owner, has_loaded);
            merge(library, diagnostics, found);
            let find = library.files.finder();
            let explain = |used: &AssetUse| library.files.explain_missing(used.kind, &used.path);
            let missing = named.iter().filter(|used| find(used).is_none() && !used.path.starts_with(CAMERA_PREFIX));
            diagnostics.extend(missing.map(|used| library.diagnostic(Severity::Warning, &used.source, explain(used))));
            assets.extend(named.iter().cloned());
            named.extend(in_xml.iter().cloned());
            diagnostics.extend(self.examine_files(program, subject, &named));
        }
        diagnostics.extend(maps::check_entities(program.definitions(), &levels));
        diagnostics.extend(maps::check_layers(program.library(), program.definitions()));
        assets.extend(in_xml);
        examination.project = Some(project);
        Ok(())
    }

    /// Those of the mod's files that are not XML or Lua.
    fn examine_files(&mut self, program: &Program, subject: &Mod, assets: &[AssetUse]) -> Vec<Diagnostic> {
        let library = program.library();
        let files = library
            .mods
            .iter()
            .flat_map(Mod::all_files)
            .filter(|it| !it.path.ends_with(".lua") && !it.path.ends_with(".xml"));
        let assets_stamp = FxBuildHasher.hash_one(Vec::from_iter(files.map(|it| (it.stamp(), it.path))));
        self.shaders.take_if(|(stamp, _)| *stamp != assets_stamp);
        let (_, shaders) = self.shaders.get_or_insert_with(|| (assets_stamp, ShaderIndex::new(&library.files).into()));
        self.maps.retain(|_, (stamp, _)| *stamp == assets_stamp);
        let (_, of_maps) =
            self.maps.entry(subject.id.clone()).or_insert_with(|| (assets_stamp, maps::check_maps(library, subject)));

        let mut diagnostics = of_maps.clone();
        diagnostics
            .extend(shaders.errors().iter().chain(shaders.warnings()).filter(|it| subject.owns(&it.file)).cloned());
        let in_wgsl = library
            .files
            .list("", "wgsl")
            .into_iter()
            .filter(|path| library.files.origin(path).is_some_and(|it| subject.owns(&it)));
        diagnostics.extend(in_wgsl.filter_map(|path| brushfire_render::ModShader::read(&library.files, &path)?.err()));
        diagnostics.extend(ship::case_mismatches(library, subject, assets));
        diagnostics.extend(ship::invalid_names(subject));
        diagnostics.extend(ship::picture_problem(subject));
        diagnostics.extend(brushfire_view::font_problems(subject));
        diagnostics.extend(media::check(
            &media::Reader { library, shaders, cache: &self.media, assets_stamp },
            subject,
            assets,
        ));
        diagnostics.extend(ship::misplaced_files(subject));
        diagnostics
    }
}

/// Whether a problem lies in the mod, or between it and another.
fn concerns(subject: &Mod, diagnostic: &Diagnostic) -> bool {
    subject.owns(&diagnostic.file)
        || matches!(diagnostic.cause.as_deref(), Some(DiagnosticCause::Clash { mods }) if mods.contains(&subject.id))
}

/// What goes wrong only beside the other installed mods. That is no fault of one mod's alone, so it only warns.
fn clashes(everything: &Arc<Library>, alone: &Library, known: &[Diagnostic]) -> Vec<Diagnostic> {
    if everything.mods.len() == alone.mods.len() {
        return Vec::new();
    }
    let places: BTreeSet<_> = known.iter().map(|it| (&it.file, it.line, it.column)).collect();
    let is_new = |found: &Diagnostic| !places.contains(&(&found.file, found.line, found.column));
    let found = Program::examine(everything.clone()).1.into_iter().filter(is_new);
    found.map(|it| Diagnostic { severity: Severity::Warning, ..it }).collect()
}

fn test_errors(sandbox: &Sandbox, subject: &Mod) -> Vec<Diagnostic> {
    let uncompiled = subject.tests.iter().filter_map(|test| sandbox.compile(test, sandbox.mod_globals(0)).err());
    let uncompiled = uncompiled.map(|error| error.diagnostic(sandbox.library(), Severity::Error, ""));
    uncompiled.chain(subject.unreadable_tests().cloned()).collect()
}

/// Where a script failed to load on a line that the rules also fault, they know the column and the cause.
fn merge(library: &Library, of_loading: &mut Vec<Diagnostic>, mut of_rules: Vec<Diagnostic>) {
    for error in of_loading.iter_mut() {
        let syntax = library.script(&error.file).and_then(|(_, script)| script.outline.error.as_ref());
        error.column = syntax.filter(|it| it.line == error.line).map_or(error.column, |it| it.column);
    }
    let lines = |all: &[Diagnostic]| {
        let errors = all.iter().filter(|it| it.is_error() && library.script(&it.file).is_some());
        BTreeSet::from_iter(errors.map(|it| (it.file.clone(), it.line)))
    };
    let faulted = lines(&of_rules);
    of_loading.retain(|it| !faulted.contains(&(it.file.clone(), it.line)));
    let failed = lines(of_loading);
    of_rules.retain(|it| it.suggested().is_some() || !failed.contains(&(it.file.clone(), it.line)));
    of_loading.extend(of_rules);
}
