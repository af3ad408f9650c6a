//! Undo and redo.

use std::collections::VecDeque;

use super::Revision;

/// The oldest steps are forgotten beyond these.
const MOST_STEPS: usize = 500;
const MOST_BYTES: usize = 256 << 20;

struct Step {
    description: String,
    revision: Revision,
    gesture: Option<u64>,
}

#[derive(Default)]
pub struct History {
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
}

impl History {
    /// The revisions of one `gesture`, such as the drag of a slider, make one step.
    pub fn record(&mut self, description: String, mut revision: Revision, gesture: Option<u64>) {
        if revision.file().is_none() {
            return;
        }
        self.undone.clear();
        if let Some(last) = self.done.back_mut().filter(|last| gesture.is_some() && last.gesture == gesture)
            && last.revision.absorb(&mut revision)
        {
            last.description = description;
            return;
        }
        self.done.push_back(Step { description, revision, gesture });
        let mut bytes: usize = self.done.iter().map(|step| step.revision.bytes()).sum();
        while self.done.len() > MOST_STEPS || self.done.len() > 1 && bytes > MOST_BYTES {
            bytes -= self.done.pop_front().map_or(0, |step| step.revision.bytes());
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Returns the description of the step.
    pub fn undo(&mut self) -> Result<String, String> {
        revert("undo", &mut self.done, &mut self.undone)
    }

    pub fn redo(&mut self) -> Result<String, String> {
        revert("redo", &mut self.undone, &mut self.done)
    }
}

/// A step that cannot be reverted is dropped, or it would bar the way to all before it.
fn revert(verb: &str, from: &mut VecDeque<Step>, to: &mut VecDeque<Step>) -> Result<String, String> {
    let Step { description, revision, .. } = from.pop_back().ok_or_else(|| format!("there is nothing to {verb}"))?;
    let revision = revision.revert().map_err(|why| format!("cannot {verb} \"{description}\": {why}; it is skipped"))?;
    to.push_back(Step { description: description.clone(), revision, gesture: None });
    Ok(description)
}
