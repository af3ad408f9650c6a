//! Stops a behaviour or a mod that uses more than its share, where no one actor is at fault.

use brushfire_content::Severity;
use brushfire_luau::refuse;
use mlua::Result;

use super::{Behaviour, Host};
use crate::world::{BehaviourRecord, text_bytes};
use crate::{ActorId, LiveActor, limits};

impl Host {
    /// Whether the running hook is one that the match needs: that of the rules, a player or something that they carry.
    pub fn may_use_reserves(&self) -> bool {
        let world = self.world.borrow();
        let carrier = self.running_actor().and_then(|id| world.get(world.root(id)));
        carrier.is_none_or(|it| world.players().contains(&it.id) || it.archetype.rules().is_some())
    }

    /// Refuses to let so many more bytes be added to actors, if there is no room.
    pub fn check_memory(&self, bytes: usize) -> Result<()> {
        let total = self.world.borrow().added_bytes + bytes;
        let fits = |reserve| total <= limits::ADDED_MEMORY + reserve;
        if bytes == 0 || fits(0) || fits(limits::ADDED_RESERVE) && self.may_use_reserves() {
            return Ok(());
        }
        let limit = limits::ADDED_MEMORY >> 20;
        refuse(format!(
            "the names, notes, modifiers, tallies and overridden properties of all actors would take over {limit} MiB"
        ))
    }

    /// The same for giving an actor `new` in place of one of its texts.
    pub fn check_text(&self, id: ActorId, old: fn(&LiveActor) -> Option<&str>, new: Option<&str>) -> Result<()> {
        let old = text_bytes(self.world.borrow().get(id).and_then(old));
        self.check_memory(text_bytes(new).saturating_sub(old))
    }

    #[cold]
    pub fn stop_for_work(&self, behaviour: &Behaviour) {
        let Some(component) = self.catalog.component(&behaviour.name) else { return };
        behaviour.stopped.set(true);
        let cause = format!("{} took over {} steps in one tick", behaviour.name, limits::BEHAVIOUR_STEPS_PER_TICK);
        let message = format!("{cause}, over all its actors, and is stopped until the next reload");
        self.report_on(component, Severity::Error, "work", message);
    }

    /// Stops each mod that holds too much memory, and frees its state. Its behaviours start over at the next reload.
    pub fn stop_mods_over_memory(&self) {
        for owner in self.scripts.sandbox.mods_over_memory() {
            let owned =
                |component: &usize| self.behaviour(*component).is_some_and(|it| it.owner == owner && !it.stopped.get());
            let components: Vec<_> = (0..self.scripts.behaviours.len()).filter(owned).collect();
            let busiest = components.iter().max_by_key(|it| self.behaviour(**it).map(|behaviour| behaviour.work.get()));
            let Some(&busiest) = busiest else { continue };
            let cause = format!("the mod `{}` holds over {} MB", self.catalog.mod_id(owner), limits::MOD_MEMORY >> 20);
            let message = format!("{cause}, and is stopped until the next reload; does a table only ever grow?");
            self.report_on(busiest, Severity::Error, "memory", message);
            components.into_iter().for_each(|component| self.stop_and_forget(component));
            self.scripts.sandbox.collect_garbage();
        }
    }

    fn stop_and_forget(&self, component: usize) {
        let Some(behaviour) = self.behaviour(component) else { return };
        behaviour.stopped.set(true);
        let mut world = self.world.borrow_mut();
        for id in world.members(&world.holders[component]) {
            world.edit_and_reindex(id, |live| {
                let Some(index) = live.binding(component) else { return };
                live.actor.behaviours[index] = BehaviourRecord { suspended: true, ..behaviour.fresh() };
                // If even an empty table cannot be had, the state stays, and the VM's own limit still holds.
                let _ = self.lua().create_table().and_then(|empty| self.rebind(id, component, "state", empty));
            });
        }
    }
}
