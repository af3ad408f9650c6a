//! One client's commands, each held until the tick that it was made for.

use std::collections::VecDeque;

use brushfire_sim::Input;

use crate::limits::LEAD_TICKS;
use crate::wire::commands::UserCmd;
use crate::wire::snapshot::CommandMargin;

/// A silent client's last command is repeated for this many ticks. Then its player lets go of everything.
const REPEATS: u32 = 125;

#[derive(Default)]
pub struct CommandQueue {
    waiting: VecDeque<(u32, UserCmd)>,
    last_command: u32,
    margin: Option<CommandMargin>,
    /// The last one taken, the tick at which the others were drawn for it, and how often it has been repeated.
    current: (Input, f64, u32),
}

impl CommandQueue {
    /// `next` is the tick that will run next.
    pub fn add(&mut self, commands: impl Iterator<Item = (u32, UserCmd)>, next: u32) {
        let last_command = self.last_command;
        for (tick, command) in commands.filter(|(tick, _)| *tick > last_command) {
            let margin = (i64::from(tick) - i64::from(next)).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
            self.margin = self.margin.filter(|least| least.1 <= margin).or(Some((tick, margin)));
            if margin > LEAD_TICKS as i32 {
                break;
            }
            self.waiting.push_back((tick, command));
            self.last_command = tick;
        }
    }

    /// The input for a tick, and the tick at which its sender saw the others. A repeated aim keeps its old view.
    pub fn take(&mut self, tick: u32) -> (Input, f64) {
        let (before, mut missed) = (self.current.0, Input::default());
        self.current.2 = self.current.2.saturating_add(1);
        while let Some((made_for, command)) = self.waiting.pop_front_if(|(made_for, _)| *made_for <= tick) {
            self.current = (command.input(), f64::from(made_for) - command.ticks_behind(), 0);
            missed.actions.0 |= self.current.0.actions.0 & !before.actions.0;
            missed.up = missed.up.max(self.current.0.up - before.up.max(0.0));
        }
        let (mut input, seen, repeats) = self.current;
        if repeats > REPEATS {
            input = Input { forward: 0.0, right: 0.0, up: 0.0, actions: Default::default(), ..input };
        }
        // A tap that came too late still counts, once.
        input.actions.0 |= missed.actions.0;
        input.up = if missed.up > 0.0 { input.up.max(missed.up) } else { input.up };
        (input, seen)
    }

    /// The newest tick that has a command, and the least margin since the last call.
    pub fn take_ack(&mut self) -> (u32, Option<CommandMargin>) {
        (self.last_command, self.margin.take())
    }
}

#[cfg(test)]
mod tests {
    use brushfire_sim::Actions;

    use super::*;

    fn command(forward: f32, actions: u128) -> UserCmd {
        UserCmd::new(Input { forward, actions: Actions(actions), ..Input::default() }, 10.0)
    }

    #[test]
    fn commands_wait_for_their_tick_and_are_never_obeyed_twice() {
        let (mut queue, commands) = (CommandQueue::default(), [(21, command(1.0, 1)), (22, command(-1.0, 0))]);
        queue.add(commands.into_iter(), 20);
        assert_eq!(queue.take_ack(), (22, Some((21, 1))));
        assert_eq!([20, 21, 22].map(|tick| queue.take(tick).0.forward), [0.0, 1.0, -1.0]);
        queue.add(commands.into_iter(), 23);
        assert_eq!((queue.take(23), queue.take_ack()), ((command(-1.0, 0).input(), 12.0), (22, None)));
    }

    #[test]
    fn a_late_tap_counts_once() {
        let mut queue = CommandQueue::default();
        queue.add([(10, command(0.0, 1)), (11, command(0.0, 0))].into_iter(), 20);
        assert_eq!([20, 21].map(|tick| queue.take(tick).0.actions.0), [1, 0]);
        assert_eq!(queue.take_ack().1, Some((10, -10)));
    }

    #[test]
    fn commands_from_too_far_ahead_are_not_kept() {
        let mut queue = CommandQueue::default();
        queue.add((1..1000).map(|tick| (tick, command(1.0, 0))), 1);
        assert_eq!(queue.take_ack().0, 1 + LEAD_TICKS);
    }

    #[test]
    fn a_silent_player_stops() {
        let mut queue = CommandQueue::default();
        queue.add([(1, command(1.0, 1))].into_iter(), 1);
        assert_eq!((1..200).filter(|tick| queue.take(*tick).0.forward > 0.0).count(), 1 + REPEATS as usize);
    }
}
