//! Copies the world out.

use brushfire_content::Severity;
use brushfire_luau::{Copier, Loss};
use mlua::Value;

use crate::host::{Copied, Host};
use crate::snapshot::{Record, StoredBodies};
use crate::{Actor, ActorId, LiveActor, Snapshot, limits};

/// State that a snapshot lacks.
pub(super) struct Omission {
    pub actor: ActorId,
    pub component: usize,
    pub loss: Loss,
}

pub fn snapshot(host: &Host) -> Snapshot {
    let (snapshot, omissions) = copy_world(host);
    report_omissions(host, omissions);
    snapshot
}

pub(super) fn copy_world(host: &Host) -> (Snapshot, Vec<Omission>) {
    let (world, mut recorder) = (host.world.borrow(), Recorder::new(host));
    let snapshot = Snapshot {
        header: world.swept_header(),
        records: world.actors().map(|live| recorder.living(live)).collect(),
        dormant: world.dormant.iter().map(|dormant| recorder.dormant(dormant)).collect(),
        bodies: StoredBodies::Live(Box::new(world.bodies.clone())),
        actions: host.catalog.actions.clone(),
        program: host.scripts.fingerprint,
    };
    (snapshot, recorder.omissions)
}

fn report_omissions(host: &Host, omissions: Vec<Omission>) {
    for Omission { actor, component, loss } in omissions {
        let actor = host.world.borrow().get(actor).map(LiveActor::describe).unwrap_or_default();
        let message = format!("{}; it is left out (on {actor})", loss.message);
        host.report_on(component, Severity::Error, &loss.message, message);
        host.behaviour(component).into_iter().for_each(|it| it.state_was_faulted.set(true));
    }
}

/// Makes records whose states share what the actors share.
struct Recorder<'a> {
    host: &'a Host,
    copier: Copier,
    copied: Copied,
    omissions: Vec<Omission>,
}

impl<'a> Recorder<'a> {
    fn new(host: &'a Host) -> Self {
        Self { host, copier: Copier::sharing_text(), copied: Copied::default(), omissions: Vec::new() }
    }

    fn living(&mut self, live: &LiveActor) -> Record {
        let states = live.bindings.iter().map(|binding| {
            let (state, loss) =
                self.host.copy_state_among(live.id, binding.component, &mut self.copier, &mut self.copied);
            self.omissions.extend(loss.map(|loss| Omission { actor: live.id, component: binding.component, loss }));
            state
        });
        Record { id: live.id, actor: live.actor.clone(), states: states.collect() }
    }

    /// No script runs on these states, and each was whole when it was last copied.
    fn dormant(&mut self, (id, actor): &(ActorId, Actor)) -> Record {
        let instances = self.host.instances.borrow();
        let states = instances.dormant.get(id).into_iter().flatten().map(|key| {
            let state = self.host.lua().registry_value(key).unwrap_or(Value::Nil);
            self.copier.copy(&state, "self.state", &mut 0, limits::DATA_VALUES).0
        });
        Record { id: *id, actor: actor.clone(), states: states.collect() }
    }
}
