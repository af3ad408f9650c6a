//! Copies the world out.

use brushfire_content::Severity;
use mlua::Value;

use super::{Copied, Host};
use crate::script::{Copier, Loss};
use crate::snapshot::{Record, StoredBodies};
use crate::world::Dormant;
use crate::{ActorId, Live, Snapshot, limits};

/// State that a snapshot lacks.
pub(super) struct Omission {
    pub actor: ActorId,
    pub component: usize,
    pub loss: Loss,
}

impl Host {
    pub fn snapshot(&self) -> Snapshot {
        let (snapshot, omissions) = self.copy_world();
        self.report_omissions(omissions);
        snapshot
    }

    pub(super) fn copy_world(&self) -> (Snapshot, Vec<Omission>) {
        let (world, mut recorder) = (self.world.borrow(), Recorder::new(self));
        let snapshot = Snapshot {
            header: world.swept_header(),
            records: world.actors().map(|live| recorder.living(live)).collect(),
            dormant: world.dormant.iter().map(|dormant| recorder.dormant(dormant)).collect(),
            bodies: StoredBodies::Live(Box::new(world.bodies.clone())),
            actions: self.catalog.actions.clone(),
            program: self.fingerprint,
        };
        (snapshot, recorder.omissions)
    }

    pub(super) fn records<'a>(&self, actors: impl Iterator<Item = &'a Live>) -> Vec<Record> {
        let mut recorder = Recorder::new(self);
        let records = actors.map(|live| recorder.living(live)).collect();
        self.report_omissions(recorder.omissions);
        records
    }

    fn report_omissions(&self, omissions: Vec<Omission>) {
        for Omission { actor, component, loss } in omissions {
            let actor = self.world.borrow().get(actor).map(Live::describe).unwrap_or_default();
            let message = format!("{}; it is left out (on {actor})", loss.message);
            self.report_on(component, Severity::Error, &loss.message, message);
            self.behaviour(component).into_iter().for_each(|it| it.state_was_faulted.set(true));
        }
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

    fn living(&mut self, live: &Live) -> Record {
        let states = live.bindings.iter().map(|binding| {
            let (state, loss) = self.host.copy_state_among(binding, &mut self.copier, &mut self.copied);
            self.omissions.extend(loss.map(|loss| Omission { actor: live.id, component: binding.component, loss }));
            state
        });
        Record { id: live.id, actor: live.actor.clone(), states: states.collect() }
    }

    /// No script runs on these states, and each was whole when it was last copied.
    fn dormant(&mut self, Dormant { id, actor, states }: &Dormant) -> Record {
        let states = states.iter().map(|key| {
            let state = self.host.lua().registry_value(key).unwrap_or(Value::Nil);
            self.copier.copy(&state, "self.state", &mut 0, limits::DATA_VALUES).0
        });
        Record { id: *id, actor: actor.clone(), states: states.collect() }
    }
}
