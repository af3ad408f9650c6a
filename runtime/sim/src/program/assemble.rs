//! Runs the scripts, resolves the XML against what they declare, and makes a host of both.

use std::cmp::Reverse;
use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{
    BASE, ComponentSchema, Declarations, Definitions, Diagnostic, DiagnosticCause, Game, Library, Severity,
    did_you_mean,
};
use brushfire_luau::{OwnsVm, Realm, Sandbox, ScriptError, refuse};
use mlua::Value;
use rustc_hash::FxHashMap;

use crate::api::{self, Declared, HostRef};
use crate::hash::digest;
use crate::host::{Behaviour, Host, Scripts};
use crate::natives::{Movement, Native, Physics};
use crate::view_behaviours::{self, Survey};
use crate::{Catalog, limits, natives};

/// The logic's VM with its API, before all the scripts have run.
pub(super) struct LoadingVm {
    pub sandbox: Rc<Sandbox>,
    host_ref: Rc<HostRef>,
}

impl OwnsVm for LoadingVm {}

impl LoadingVm {
    pub fn new(library: Arc<Library>) -> mlua::Result<Self> {
        let sandbox = Sandbox::new(library, Realm::Logic)?;
        let host_ref = api::install(&sandbox)?;
        sandbox.declared().replace(crate::catalog::declarations::of_engine());
        Ok(Self { sandbox, host_ref })
    }
}

/// The behaviours' `check` functions, each with its place among the components.
type Checks = Vec<(usize, mlua::Function)>;

pub(super) fn assemble(
    library: &Arc<Library>,
    standby: Option<LoadingVm>,
    diagnostics: &mut Vec<Diagnostic>,
) -> mlua::Result<(Rc<Host>, Checks, Survey)> {
    if library.get(BASE).is_none() {
        diagnostics.extend(library.left_out.iter().flat_map(|it| it.diagnostics.iter().cloned()));
        return refuse("nothing can run without `base`");
    }
    let LoadingVm { sandbox, host_ref } = standby.map_or_else(|| LoadingVm::new(library.clone()), Ok)?;
    sandbox.continue_with(library.clone());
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
    let Game { start, statistics, icon, backdrop, .. } = &library.game;
    let no_map = start.as_ref().and_then(|map| catalog.require_map(map).err());
    let no_behaviour =
        statistics.as_ref().filter(|_| errors.is_empty()).and_then(|name| catalog.components(name).err());
    diagnostics.extend(no_map.and_then(|problem| library.game_warning("start", problem)));
    diagnostics.extend(no_behaviour.and_then(|problem| library.game_warning("statistics", problem)));
    for (attribute, image) in [("icon", icon), ("backdrop", backdrop)] {
        let missing = image.as_ref().filter(|image| library.files.find_image(image).is_none());
        let problem = missing.map(|image| library.files.explain_missing(brushfire_content::AssetKind::Texture, image));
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
