//! What comes before a connection: looking up a name, and starting a server of one's own. Both can take long, so a
//! thread does them while the window shows progress.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use brushfire_content::Setup;
use brushfire_net::{Hosting, Joining, limits, resolve};

use super::Errand;
use super::hosting::OwnServer;
use crate::notices::one_line;

const LONGEST_LOOKUP: Duration = Duration::from_secs(30);

pub type Outcome = Result<(Joining, Option<OwnServer>), String>;

/// Dropping it gives up, and stops a server that starts after all.
pub struct Dialling {
    title: String,
    began: Instant,
    patience: Duration,
    outcome: Receiver<Outcome>,
}

impl Dialling {
    pub fn start(errand: Errand, setup: Setup) -> std::io::Result<Self> {
        let (title, patience) = match &errand {
            Errand::Join { address, .. } => (format!("Looking up {}", one_line(address, 60)), LONGEST_LOOKUP),
            Errand::Host { .. } => ("Starting the server".into(), limits::LOADING),
        };
        let (sender, outcome) = channel();
        std::thread::Builder::new().name("dialling".into()).spawn(move || drop(sender.send(dial(errand, setup))))?;
        Ok(Self { title, began: Instant::now(), patience, outcome })
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn poll(&self) -> Option<Outcome> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) if self.began.elapsed() < self.patience => None,
            Err(_) => Some(Err(format!("\"{}\" came to no end in {} s", self.title, self.began.elapsed().as_secs()))),
        }
    }
}

fn dial(errand: Errand, setup: Setup) -> Outcome {
    let (address, password, own_server) = match errand {
        Errand::Join { address, password } => (resolve(&address)?, password, None),
        Errand::Host { plan, address, password, most_players } => {
            let address = address.as_deref().map_or(Ok(Hosting::USUAL_ADDRESS), resolve)?;
            let hosting = Hosting { most_players, password: password.clone(), ..Hosting::at(address) };
            let server = OwnServer::start(setup, plan, hosting)?;
            (server.address_from_here(), password, Some(server))
        }
    };
    Ok((Joining { password, ..Joining::at(address, "") }, own_server))
}
