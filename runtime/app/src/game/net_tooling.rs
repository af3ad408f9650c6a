//! Carries out the console's instructions about the network.

use std::time::Duration;

use brushfire_net::Hosting;

use super::Game;
use super::online::Errand;
use crate::online::Order;
use crate::session::ONLY_THE_HOST;
use crate::tools::instruction::NetInstruction;

impl Game {
    /// Typing it is the player's own yes.
    pub(super) fn carry_out_net(&mut self, instruction: NetInstruction) -> Result<(), String> {
        let Some(online) = &mut self.online else {
            return match instruction {
                NetInstruction::Join { address, password } => self.run_errand(Errand::Join { address, password }),
                NetInstruction::Host { address, password } => {
                    let (plan, most_players) = (self.plan.clone(), Hosting::USUAL_PLAYERS);
                    self.run_errand(Errand::Host { plan, address, password, most_players })
                }
                _ => Err("this needs a server: `host` or `join` one".into()),
            };
        };
        let mut conditions = online.client.joining().conditions;
        match instruction {
            NetInstruction::Join { .. } | NetInstruction::Host { .. } => return Err("`leave` this server first".into()),
            NetInstruction::Leave => {
                self.leave_server();
                return Ok(());
            }
            NetInstruction::Server(line) => online.own_server.as_ref().ok_or(ONLY_THE_HOST)?.order(Order::Line(line)),
            NetInstruction::Predict(wanted) => {
                online.client.predicts = wanted.unwrap_or(!online.client.predicts);
                // The player's time jumps by the lead.
                self.view.reset();
            }
            NetInstruction::Lag(lag) => conditions.lag = lag,
            NetInstruction::ToggleLag(lag) => conditions.lag = if conditions.lag == lag { Duration::ZERO } else { lag },
            NetInstruction::Jitter(jitter) => conditions.jitter = jitter,
            NetInstruction::Loss(share) => conditions.loss = share,
        }
        online.client.set_conditions(conditions);
        Ok(())
    }
}
