//! Copies the world out.

use brushfire_content::Severity;
use brushfire_luau::{Copier, Loss};
use mlua::Value;

use crate::host::{Copied, Host};
use crate::snapshot::{Record, StoredBodies};
use crate::world::Binding;
use crate::{Actor, ActorId, LiveActor, Snapshot, limits};

/// State that a snapshot lacks.
pub(super) struct Omission {
    pub actor: ActorId,
    pub component: usize,
    pub loss: Loss,
}

pub fn snapshot(host: &Host) -> Snapshot {
    let (snapshot, omissions) = copy_world(host);
    for Omission { actor, component, loss } in omissions {
        let actor = host.world.borrow().get(actor).map(LiveActor::describe).unwrap_or_default();
        let message = format!("{}; it is left out (on {actor})", loss.message);
        host.report_on(component, Severity::Error, &loss.message, message);
        host.behaviour(component).into_iter().for_each(|it| it.state_loss_reported.set(true));
    }
    snapshot
}

/// For a copy that nobody has asked for, and whose losses are not worth an error.
pub fn quiet_snapshot(host: &Host) -> Snapshot {
    copy_world(host).0
}

pub(super) fn copy_world(host: &Host) -> (Snapshot, Vec<Omission>) {
    let (world, instances) = (host.world.borrow(), host.instances.borrow());
    // One copier for all, so that the states share what the actors share.
    let (mut copier, mut copied, mut omissions) = (Copier::sharing_text(), Copied::default(), Vec::new());
    let living = |live: &LiveActor| {
        let states = live.bindings.iter().map(|&Binding { component, .. }| {
            let (state, loss) = host.copy_state_among(live.id, component, &mut copier, &mut copied);
            omissions.extend(loss.map(|loss| Omission { actor: live.id, component, loss }));
            state
        });
        Record { id: live.id, actor: live.actor.clone(), states: states.collect() }
    };
    let records = world.actors().map(living).collect();
    // No script runs on these states, and each was whole when it was last copied.
    let dormant = |(id, actor): &(ActorId, Actor)| {
        let states = instances.dormant.get(id).into_iter().flatten().map(|key| {
            let state = host.lua().registry_value(key).unwrap_or(Value::Nil);
            copier.copy(&state, "self.state", &mut 0, limits::DATA_VALUES).0
        });
        Record { id: *id, actor: actor.clone(), states: states.collect() }
    };
    let snapshot = Snapshot {
        header: world.swept_header(),
        records,
        dormant: world.dormant.iter().map(dormant).collect(),
        bodies: StoredBodies::Live(Box::new(world.bodies.clone())),
        actions: host.catalog.actions.clone(),
        program: host.scripts.fingerprint,
    };
    (snapshot, omissions)
}
