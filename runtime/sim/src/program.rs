//! The mods' code and definitions, loaded and checked, and not yet running.

use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{BASE, Definitions, Diagnostic, Library, Mod, Origin, Severity, tidy};
use mlua::Value;

use crate::api::{self, Declared};
use crate::host::{Behaviour, Host};
use crate::script::{Fault, Parcel, Realm, Sandbox};
use crate::{Catalog, limits, natives};

pub struct Program(Parcel<Rc<Host>>);

/// The outcome of a build that may go on without some mods.
pub struct Built {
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
    pub fn build_around(mut library: Arc<Library>, may_go: impl Fn(&Mod) -> bool) -> Built {
        loop {
            let (program, mut diagnostics) = Self::examine(library.clone());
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
            return Built { program: program.filter(|_| !failed), library, diagnostics };
        }
    }

    /// Every problem that one pass can find, with as much of a program as could be made. Not for running after an error.
    pub fn examine(library: Arc<Library>) -> (Option<Self>, Vec<Diagnostic>) {
        let mut diagnostics = library.diagnostics.clone();
        let host = Parcel::pack(|| assemble(&library, &mut diagnostics).map_err(Fault::from));
        let host = host.map_err(|fault| diagnostics.push(Diagnostic::error("the mods", fault.message)));
        tidy(&mut diagnostics);
        (host.ok().map(Self), diagnostics)
    }

    pub fn library(&self) -> &Arc<Library> {
        self.0.peek(|host| &host.catalog.library)
    }

    pub fn definitions(&self) -> &Definitions {
        self.0.peek(|host| &host.catalog.definitions)
    }

    /// The names of a behaviour's hooks, by its qualified name.
    pub fn hooks(&self, behaviour: &str) -> Vec<Arc<str>> {
        self.0.peek(|host| {
            let behaviour = host.catalog.component(behaviour).and_then(|component| host.behaviour(component));
            behaviour.iter().flat_map(|it| &it.hooks).map(|hook| hook.name.clone()).collect()
        })
    }

    pub(crate) fn into_host(self) -> Rc<Host> {
        self.0.unpack()
    }
}

fn assemble(library: &Arc<Library>, diagnostics: &mut Vec<Diagnostic>) -> mlua::Result<Rc<Host>> {
    if library.get(BASE).is_none() {
        diagnostics.extend(library.left_out.iter().flat_map(|it| it.diagnostics.iter().cloned()));
        return crate::script::refuse("nothing can run without `base`");
    }
    let sandbox = Sandbox::new(library.clone(), Realm::Logic)?;
    let link = api::install(&sandbox)?;
    let mut faults =
        sandbox.run_scripts(|| link.declared.borrow().iter().map(|it| Value::Table(it.class.clone())).collect());

    let mut schemas = natives::schemas().to_vec();
    let mut behaviours: Vec<_> = schemas.iter().map(|_| None).collect();
    for Declared { schema, owner, predicted, audience, class, subscriptions } in link.declared.take() {
        let events = subscriptions.iter().map(|(event, priority, _)| (event.clone(), *priority)).collect();
        let behaviour =
            Behaviour::new(sandbox.lua(), schema.qualified_name().into(), owner, predicted, audience, &class, events)?;
        let is_whole = |place: &Fault| faults.iter().all(|(_, fault)| fault.file != place.file);
        let unheard =
            subscriptions.into_iter().filter(|(event, _, place)| behaviour.hook(event).is_none() && is_whole(place));
        let unheard = unheard.map(|(event, _, place)| {
            (
                owner,
                Fault {
                    message: format!("{} subscribes to `{event}`, but has no hook of that name", schema.name),
                    ..place
                },
            )
        });
        faults.extend(unheard.collect::<Vec<_>>());
        behaviours.push(Some(behaviour));
        schemas.push(Arc::new(schema));
    }
    diagnostics.extend(faults.iter().map(|(_, fault)| fault.diagnostic(library, Severity::Error, "")));

    let (definitions, mut problems) = Definitions::resolve(library, &schemas);
    // A script that failed may be the one that declares the component, and then the XML is not at fault.
    problems.retain(|problem| !follows_from(problem, &faults, library));
    diagnostics.extend(problems);
    let scripts: Vec<_> = library.mods.iter().flat_map(|it| &it.scripts).filter(|it| Realm::Logic.runs(it)).collect();
    let scripts: Vec<_> = scripts.iter().map(|script| (&script.path, script.outline.fingerprint)).collect();
    let catalog = Catalog::new(library.clone(), definitions, schemas);
    if catalog.actions.len() > limits::ACTIONS {
        return crate::script::refuse(format!(
            "together they declare over {} actions, which is the limit",
            limits::ACTIONS
        ));
    }
    let fingerprint = crate::snapshot::digest(&(catalog.definitions.fingerprint(), scripts, &catalog.actions));
    let host = Rc::new(Host::new(sandbox, catalog, behaviours, fingerprint));
    link.host.get_or_init(|| Rc::downgrade(&host));
    Ok(host)
}

/// Whether `problem` is about a component that one of the failed scripts would have declared.
fn follows_from(problem: &Diagnostic, faults: &[(usize, Fault)], library: &Library) -> bool {
    let Some(name) = problem.message.split('`').nth(1).and_then(|name| name.rsplit('.').next()) else { return false };
    let failed =
        faults.iter().flat_map(|(owner, fault)| library.mods[*owner].scripts.iter().filter(|it| it.file == fault.file));
    let declarations = [format!("behaviour(\"{name}\""), format!("behaviour('{name}'")];
    problem.message.contains("no component")
        && failed.into_iter().any(|it| declarations.iter().any(|call| it.text.contains(call)))
}
