//! Restores a snapshot whose mode, mutators or map are no longer there.

use brushfire_content::Diagnostic;

use crate::systems::{placement, spawning};
use crate::{MatchSettings, Sim, Snapshot};

impl Sim {
    /// As [`Self::restore`], with the default mode and `other_map` in place of those that are missing, and without
    /// such mutators. Returns what it changed, as clauses.
    pub fn restore_anyway(&mut self, snapshot: &Snapshot, other_map: Option<&str>) -> Result<Vec<String>, Diagnostic> {
        let (mut snapshot, mut changes) = (snapshot.clone(), Vec::new());
        let (settings, mut geometry) = (&mut snapshot.header.settings, self.world().geometry.clone());
        let mut lacks = |part: MatchSettings| placement::plan(&self.host, &part, &mut geometry).is_err();
        let lost_mode =
            settings.mode.take_if(|it| lacks(MatchSettings { mode: Some(it.clone()), ..Default::default() }));
        if let Some(mode) = lost_mode {
            changes.push(format!("the default mode takes the place of `{mode}`"));
        }
        let lost = settings
            .mutators
            .extract_if(.., |it| lacks(MatchSettings { mutators: vec![it.clone()], ..Default::default() }));
        changes.extend(lost.map(|mutator| format!("the mutator `{mutator}` is off")));
        let lost_map = settings.map.take_if(|it| lacks(MatchSettings { map: Some(it.clone()), ..Default::default() }));
        if let Some(map) = &lost_map {
            settings.map = other_map.map(String::from);
            changes.push(format!("`{}` takes the place of the map `{map}`", other_map.unwrap_or("empty space")));
        }
        self.restore(&snapshot)?;
        if lost_map.is_some() {
            // Where they stood means nothing on this map, so the mode finds them new places.
            let players = self.world().players().to_vec();
            for player in players {
                spawning::announce(&self.host, "joined", player, &[("placed", false)]);
            }
        }
        Ok(changes)
    }
}
