//! The mods' code and definitions, loaded and checked, and not yet running.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{
    BASE, ComponentSchema, Declarations, Definitions, Diagnostic, DiagnosticCause, Game, Library, Mod, Origin,
    Severity, did_you_mean, sort_diagnostics,
};
use brushfire_luau::{OwnsVm, Realm, Sandbox, ScriptError, Transfer, refuse};
use mlua::Value;
use rustc_hash::FxHashMap;

use crate::api::{self, Declared};
use crate::hash::digest;
use crate::host::{Behaviour, Host, Scripts};
use crate::natives::{Movement, Native, Physics};
use crate::view_behaviours::{self, Survey};
use crate::{Catalog, definition_checks, limits, natives};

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
    pub fn build_around(mut library: Arc<Library>, may_go: impl Fn(&Mod) -> bool) -> Build {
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
            return Build { program: program.filter(|_| !failed), library, diagnostics };
        }
    }

    /// Every problem that one pass can find, with as much of a program as could be made. Not for running after an error.
    pub fn examine(library: Arc<Library>) -> (Option<Self>, Vec<Diagnostic>) {
        Self::make(library, false)
    }

    /// The same, with what the behaviours' own `check` functions say of their actors.
    pub fn check(library: Arc<Library>) -> (Option<Self>, Vec<Diagnostic>) {
        Self::make(library, true)
    }

    fn make(library: Arc<Library>, runs_checks: bool) -> (Option<Self>, Vec<Diagnostic>) {
        let mut diagnostics = library.diagnostics.clone();
        let made = Transfer::make(|| {
            let (host, checks, views) =
                assemble(&library, &mut diagnostics).map_err(|error| ScriptError::from(error).message)?;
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

/// The behaviours' `check` functions, each with its place among the components.
type Checks = Vec<(usize, mlua::Function)>;

fn assemble(library: &Arc<Library>, diagnostics: &mut Vec<Diagnostic>) -> mlua::Result<(Rc<Host>, Checks, Survey)> {
    if library.get(BASE).is_none() {
        diagnostics.extend(library.left_out.iter().flat_map(|it| it.diagnostics.iter().cloned()));
        return refuse("nothing can run without `base`");
    }
    let sandbox = Sandbox::new(library.clone(), Realm::Logic)?;
    let host_ref = api::install(&sandbox)?;
    sandbox.declared().replace(crate::catalog::declarations::of_engine());
    let kept = || {
        let mut kept: Vec<_> = host_ref.declared.borrow().iter().map(|it| Value::Table(it.class.clone())).collect();
        kept.extend(host_ref.declared.borrow().iter().filter_map(|it| it.check.clone().map(Value::Function)));
        kept.extend(host_ref.commands.borrow().iter().map(|it| Value::Function(it.run.clone())));
        kept
    };
    let (mut errors, views) = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("loader".into()).stack_size(limits::COMPILER_STACK);
        let views = thread.spawn_scoped(scope, || view_behaviours::survey(library))?;
        std::io::Result::Ok((sandbox.run_scripts(kept), views.join().unwrap_or_else(|panic| resume_unwind(panic))))
    })?;
    let mut views = views.or_else(|error| refuse(error.message))?;
    errors.append(&mut views.errors);

    let mut schemas = natives::schemas().to_vec();
    diagnostics.extend(library.apply_defaults(&mut schemas));
    let mut behaviours: Vec<_> = schemas.iter().map(|_| None).collect();
    let (mut listeners, mut checks) = (Vec::new(), Checks::new());
    for Declared { schema, owner, predicted, audience, class, check, mut subscriptions } in host_ref.declared.take() {
        checks.extend(check.map(|check| (behaviours.len(), check)));
        let name = schema.qualified_name().into();
        let behaviour = Behaviour::new(sandbox.lua(), name, owner, predicted, audience, &class)?;
        for (event, priority, _) in &subscriptions {
            listeners.push((Reverse(*priority), behaviours.len(), event.clone()));
        }
        let has_loaded = |place: &ScriptError| errors.iter().all(|(_, error)| error.file != place.file);
        subscriptions.retain(|(event, _, place)| behaviour.hook(event).is_none() && has_loaded(place));
        for (event, _, place) in subscriptions {
            let nearest = did_you_mean(&event, behaviour.hooks.iter().map(|hook| &*hook.name));
            let hint = nearest.map(|hook| format!("; its hook is called `{hook}`")).unwrap_or_default();
            let message = format!("{} subscribes to `{event}`, but has no hook of that name{hint}", schema.name);
            errors.push((owner, ScriptError { message, ..place }));
        }
        behaviours.push(Some(behaviour));
        schemas.push(Arc::new(schema));
    }
    for (schema, _) in &views.schemas {
        let twin = schemas.iter().find(|it| (&it.owner, &it.name) == (&schema.owner, &schema.name));
        if let Some((here, there)) = schema.source.as_ref().zip(twin.and_then(|it| it.source.as_ref())) {
            let message = format!("this mod already declares `{}`, at {}:{}", schema.name, there.file, there.line);
            errors.push((0, ScriptError::at(&here.file, here.line, message)));
        } else {
            behaviours.push(None);
            schemas.push(Arc::new(schema.clone()));
        }
    }
    listeners.sort();
    let mut subscribers = FxHashMap::<_, Vec<usize>>::default();
    listeners.into_iter().for_each(|(_, component, event)| subscribers.entry(event).or_default().push(component));
    diagnostics.extend(errors.iter().map(|(_, error)| error.diagnostic(library, Severity::Error, "")));

    let (definitions, mut problems) = Definitions::resolve(library, &schemas);
    // A script that failed may be the one that declares the component, and then the XML is not at fault.
    problems.retain(|problem| !follows_from(problem, &errors, library));
    diagnostics.extend(problems);
    diagnostics.extend(unset_movement(&schemas, &definitions));
    let scripts: Vec<_> = library.mods.iter().flat_map(|it| &it.scripts).filter(|it| Realm::Logic.runs(it)).collect();
    let scripts: Vec<_> = scripts.iter().map(|script| (&script.path, script.outline.fingerprint)).collect();
    let (described, commands) = host_ref.commands.take().into_iter().map(|it| (it.command, (it.owner, it.run))).unzip();
    let declarations = sandbox.declared().replace(Declarations::default());
    let catalog = Catalog::new(library.clone(), definitions, declarations, schemas, described);
    sandbox.declared().definitions.get_or_init(|| catalog.definitions.clone());
    let Game { start, statistics, icon, backdrop, .. } = library.game();
    let no_map = start.and_then(|map| catalog.require_map(&map).err());
    let no_behaviour = statistics.filter(|_| errors.is_empty()).and_then(|name| catalog.components(&name).err());
    diagnostics.extend(no_map.and_then(|problem| library.game_warning("start", problem)));
    diagnostics.extend(no_behaviour.and_then(|problem| library.game_warning("statistics", problem)));
    for (attribute, image) in [("icon", icon), ("backdrop", backdrop)] {
        let missing = image.filter(|image| library.files.find_image(image).is_none());
        let problem = missing.map(|image| library.files.explain_missing(brushfire_content::AssetKind::Texture, &image));
        diagnostics.extend(problem.and_then(|problem| library.game_warning(attribute, problem)));
    }
    if catalog.actions.len() > limits::ACTIONS {
        return refuse(format!("together they declare over {} actions, which is the limit", limits::ACTIONS));
    }
    let fingerprint = digest(&(catalog.definitions.fingerprint(), scripts, &catalog.actions));
    let answerers = Scripts::answerers_among(&behaviours);
    let scripts = Scripts { fingerprint, subscribers, behaviours, answerers, commands, sandbox };
    let host = Rc::new(Host::new(scripts, catalog));
    host.lua().set_app_data(Rc::downgrade(&host));
    host_ref.world.get_or_init(|| host.world.clone());
    host_ref.host.get_or_init(|| Rc::downgrade(&host));
    Ok((host, checks, views))
}

/// The engine has no figures of its own for walking, so a game that gives none would stand still without a word.
fn unset_movement(schemas: &[Arc<ComponentSchema>], definitions: &Definitions) -> Option<Diagnostic> {
    let movement = schemas.iter().find(|it| it.owner.is_none() && it.name == Movement::NAME)?;
    let unset = movement.properties.iter().find(|it| it.default == brushfire_content::Value::None)?;
    let settings =
        definitions.actors().flat_map(|actor| &actor.components).filter(|it| it.schema.name == Physics::NAME);
    let shape = settings.flat_map(|it| &it.values).find(|it| it.value.as_text() == Some("Controller"))?;
    let message = format!("no `mod.xml` gives walkers a `{}`; add it to `<Defaults><{}>`", unset.name, Movement::NAME);
    Some(Diagnostic::new(Severity::Warning, shape.source.as_ref()?, message))
}

/// Whether `problem` is about a component that one of the failed scripts would have declared.
fn follows_from(problem: &Diagnostic, errors: &[(usize, ScriptError)], library: &Library) -> bool {
    let Some(DiagnosticCause::UnknownComponent { name }) = problem.cause.as_deref() else { return false };
    let mut failed = errors.iter().filter_map(|(_, error)| library.script(&error.file));
    failed.any(|(_, script)| script.declares(name))
}
