//! The mods' code and definitions, loaded and checked, and not yet running.

mod assemble;
mod standby;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{BASE, Declarations, Definitions, Diagnostic, Library, Mod, Origin, sort_diagnostics};
use brushfire_luau::{OwnsVm, ScriptError, Transfer};

use self::assemble::{LoadingVm, assemble};
pub use self::standby::StandbyVm;
use crate::definition_checks;
use crate::host::{Behaviour, Host};

pub struct Program {
    host: Transfer<LoadedHost>,
    library: Arc<Library>,
    definitions: Arc<Definitions>,
    declarations: Arc<Declarations>,
    hooks: HookNames,
    implied: Vec<String>,
}

/// Of each behaviour, by its qualified name.
pub type HookNames = BTreeMap<String, Vec<Arc<str>>>;

struct LoadedHost(Rc<Host>);

impl OwnsVm for LoadedHost {}

/// The outcome of a build that may go on without some mods.
pub struct Build {
    /// None if a mod that had to stay has an error.
    pub program: Option<Program>,
    /// The program's, or else the one that failed.
    pub library: Arc<Library>,
    /// There can be errors beside a program: those of a mod that the user named, and that was left out.
    pub diagnostics: Vec<Diagnostic>,
}

impl Program {
    /// Fails on any error in a mod that is in play.
    pub fn build(library: Arc<Library>) -> Result<Self, Vec<Diagnostic>> {
        match Self::examine(library) {
            (Some(program), diagnostics) if !diagnostics.iter().any(Diagnostic::is_error) => Ok(program),
            (_, diagnostics) => Err(diagnostics),
        }
    }

    /// Leaves out each broken mod for which `may_go` holds, with whatever needs it, so that the others still run.
    pub fn build_around(library: Arc<Library>, may_go: impl Fn(&Mod) -> bool) -> Build {
        Self::rebuild_around(library, &mut StandbyVm::default(), may_go)
    }

    /// The same, going on from what `standby` has done if the files allow that.
    pub fn rebuild_around(mut library: Arc<Library>, standby: &mut StandbyVm, may_go: impl Fn(&Mod) -> bool) -> Build {
        loop {
            let (program, mut diagnostics) = Self::make(library.clone(), standby.take_for(&library), false);
            let failed = diagnostics.iter().any(Diagnostic::is_error);
            if failed && let Some(fewer) = library.without_broken(&diagnostics, |it| it.id != BASE && may_go(it)) {
                library = Arc::new(fewer);
                continue;
            }
            for left_out in &library.left_out {
                match left_out.origin {
                    Origin::Installed => diagnostics.extend(left_out.warnings()),
                    _ => diagnostics.extend(left_out.diagnostics.iter().cloned()),
                }
            }
            return Build { program: program.filter(|_| !failed), library, diagnostics };
        }
    }

    /// Every problem that one pass can find, with as much of a program as could be made. Not for running after an error.
    pub fn examine(library: Arc<Library>) -> (Option<Self>, Vec<Diagnostic>) {
        Self::make(library, None, false)
    }

    /// The same, with what the behaviours' own `check` functions say of their actors.
    pub fn check(library: Arc<Library>) -> (Option<Self>, Vec<Diagnostic>) {
        Self::make(library, None, true)
    }

    fn make(
        library: Arc<Library>,
        standby: Option<Transfer<LoadingVm>>,
        runs_checks: bool,
    ) -> (Option<Self>, Vec<Diagnostic>) {
        let mut diagnostics = library.diagnostics.clone();
        let made = Transfer::make(|| {
            let (host, checks, views) = assemble(&library, standby.map(Transfer::unpack), &mut diagnostics)
                .map_err(|error| ScriptError::from(error).message)?;
            // A check would only repeat, less clearly, what an error in a file has led to.
            if runs_checks && !diagnostics.iter().any(Diagnostic::is_error) {
                diagnostics.extend(definition_checks::run(&host, &checks));
            }
            let names = |it: &Behaviour| (it.name.to_string(), it.hooks.iter().map(|hook| hook.name.clone()).collect());
            let of_views = views.schemas.into_iter().map(|(schema, hooks)| (schema.qualified_name(), hooks));
            let hooks = host.scripts.behaviours.iter().flatten().map(names).chain(of_views).collect();
            let facts = (host.catalog.definitions.clone(), host.catalog.declarations.clone(), hooks, views.implied);
            Ok((LoadedHost(host), facts))
        });
        let made = made.map_err(|problem| diagnostics.push(Diagnostic::error("the mods", problem)));
        diagnostics.retain(|it| !library.is_silenced(it));
        sort_diagnostics(&mut diagnostics);
        let program = |(host, (definitions, declarations, hooks, implied))| Self {
            host,
            library,
            definitions,
            declarations,
            hooks,
            implied,
        };
        (made.ok().map(program), diagnostics)
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    pub fn definitions(&self) -> &Arc<Definitions> {
        &self.definitions
    }

    pub fn declarations(&self) -> &Arc<Declarations> {
        &self.declarations
    }

    pub fn hooks(&self) -> &HookNames {
        &self.hooks
    }

    /// The qualified names of the view's behaviours that run without any XML.
    pub fn implied(&self) -> &[String] {
        &self.implied
    }

    pub(crate) fn into_host(self) -> Rc<Host> {
        self.host.unpack().0
    }
}
