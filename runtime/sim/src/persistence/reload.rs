//! Moves a running world to a new program: all of it, or none.

use std::rc::Rc;

use brushfire_content::{Diagnostic, Severity};

use super::capture::{self, Omission};
use super::renames::Renames;
use super::restore;
use crate::host::Host;
use crate::systems::{dormancy, entities, placement, spawning};
use crate::world::BehaviourRecord;
use crate::{ActorId, Archetype, LiveActor};

/// What an edit takes from an actor, which the old code must clean up after.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Departure {
    Actor,
    Behaviour(usize),
}

/// Takes over the world of the program that ran before. On an error that one is left as it was.
pub fn take_over(host: &Host, old: &Host) -> Result<(), Diagnostic> {
    let mut geometry = old.world.borrow().geometry.clone();
    let renames = Renames::between(&old.catalog.definitions, &host.catalog.definitions);
    let mut settings = old.world.borrow().settings().clone();
    renames.apply_to_settings(&mut settings, old);
    let placements = placement::plan(host, &settings, &mut geometry)?;
    let mut departures = Vec::new();
    for live in old.world.borrow().actors() {
        let archetype = Archetype::build(&host.catalog, &renames.applied_to(&live.actor.spawn_args));
        // A map or terrain that no longer loads would drop everyone into the void.
        if let Some(ground) = archetype.as_ref().filter(|_| old.world.borrow().is_level_geometry(live.id.slot)) {
            geometry.load_ground(&host.catalog.library.files, ground)?;
        }
        departures.extend(departures_of(host, old, live, archetype).into_iter().map(|departure| (live.id, departure)));
    }

    let (mut snapshot, omissions) = capture::copy_world(old);
    refuse_losses(host, old, &omissions, &departures)?;
    let mut undo = None;
    if !departures.is_empty() {
        finish_departures(old, &departures);
        undo = Some(std::mem::replace(&mut snapshot, capture::copy_world(old).0));
    }
    renames.apply(&mut snapshot);
    snapshot.header.settings = settings;
    let world = restore::revive_world(host, &snapshot, &placements, geometry, true);
    let world = world.and_then(|world| restore::check_state_fits(host).map(|()| world));
    if let (Err(_), Some(undo)) = (&world, undo) {
        restore::restore(old, &undo)?;
    }
    restore::resume(host, world?, &snapshot, placements);

    for dormant in &host.world.borrow().header.dormant_behaviours {
        let name = &dormant.running.name;
        if let Some(was) = old.catalog.component(name).filter(|_| host.catalog.component(name).is_none()) {
            let message = format!("{name} is no longer declared, so actors go without it until it is again");
            host.report(name, old.diagnostic_on(was, Severity::Warning, message));
        }
    }
    renames.warnings(&host.catalog.definitions, &snapshot).for_each(|warning| host.report("renamed", warning));
    let level = |host: &Host| host.world.borrow().level().map(std::sync::Arc::as_ptr);
    if level(host) != level(old) {
        entities::report_entities(host);
    }
    entities::report_layers(host);
    Ok(())
}

/// An actor whose file is merely gone gets no hooks, so that it can come back exactly as it was.
fn departures_of(host: &Host, old: &Host, live: &LiveActor, next: Option<Rc<Archetype>>) -> Vec<Departure> {
    let Some(next) = next else {
        let is_on_purpose = live.archetype.definition.as_ref().is_some_and(|definition| {
            definition.is_instance() || host.catalog.library.get(&definition.owner).is_none()
        });
        let is_player = old.world.borrow().players().contains(&live.id);
        return Vec::from_iter((is_on_purpose && !is_player).then_some(Departure::Actor));
    };
    let is_kept = |record: &BehaviourRecord| {
        host.catalog.component(&record.name).is_some_and(|it| next.component(&[it]).is_some())
    };
    let behaviours = live.actor.behaviours.iter().zip(&live.bindings);
    behaviours.filter(|it| !is_kept(it.0)).map(|(_, binding)| Departure::Behaviour(binding.component)).collect()
}

fn finish_departures(host: &Host, departures: &[(ActorId, Departure)]) {
    for &(id, departure) in departures {
        if let Departure::Behaviour(component) = departure {
            spawning::finish_dropped(host, id, component);
            dormancy::forget_if_cleaned_up(host, id, component);
        }
    }
    let actors = departures.iter().filter(|it| it.1 == Departure::Actor);
    dormancy::set_aside(host, &actors.map(|it| it.0).collect::<Vec<_>>(), &[]);
}

/// A field that cannot be kept is a mistake in a script, and the fix has to get in somehow. So an edit of that
/// mod's scripts goes ahead without the field, but only once its author has been told of it.
fn refuse_losses(
    host: &Host,
    old: &Host,
    omissions: &[Omission],
    departures: &[(ActorId, Departure)],
) -> Result<(), Diagnostic> {
    let departing: rustc_hash::FxHashSet<_> = departures.iter().collect();
    let scripts = |host: &Host, id: &str| -> Vec<_> {
        let scripts = host.catalog.library.get(id).into_iter().flat_map(|it| &it.scripts);
        scripts.map(|script| script.outline.fingerprint).collect()
    };
    let mut refusal = None;
    let mut checked = vec![false; old.scripts.behaviours.len()];
    for Omission { actor, component, loss } in omissions {
        let Some(behaviour) = old.behaviour(*component) else { continue };
        let is_dropped = departing.contains(&(*actor, Departure::Behaviour(*component)));
        if !loss.is_cut_short && (is_dropped || std::mem::replace(&mut checked[*component], true)) {
            continue;
        }
        let owner = old.catalog.mod_id(behaviour.owner);
        let actor = old.world.borrow().get(*actor).map(LiveActor::describe).unwrap_or_default();
        let was_reported = behaviour.state_loss_reported.replace(true);
        let sequel = if loss.is_cut_short {
            "make it smaller from the console, or start another match"
        } else if was_reported && scripts(old, owner) != scripts(host, owner) {
            let message = format!("{}; the reload went on without it (on {actor})", loss.message);
            host.report("omitted", old.diagnostic_on(*component, Severity::Warning, message));
            continue;
        } else {
            "the next edit of this mod's scripts reloads without that field"
        };
        let message = format!("a reload would lose state: {} (on {actor}); {sequel}", loss.message);
        refusal.get_or_insert_with(|| old.diagnostic_on(*component, Severity::Error, message));
    }
    refusal.map_or(Ok(()), Err)
}
