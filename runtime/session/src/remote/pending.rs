//! What comes before a connection: looking up a name, and starting a server of one's own. Both can take long, so a
//! thread does them while the window shows progress.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use brushfire_content::{Setup, one_line};
use brushfire_net::{Hosting, Joining, limits, resolve};

use crate::MatchSetup;
use crate::server::{ListenServer, ScreenCheck};

const LONGEST_LOOKUP: Duration = Duration::from_secs(30);

/// A use of the network. One that a script asks for waits for the player's own yes.
#[derive(Clone, Debug, PartialEq)]
pub enum ConnectRequest {
    /// The address may be an invite.
    Join { address: String, password: Option<String> },
    /// With no address, it listens on the default one.
    Host {
        match_setup: MatchSetup,
        address: Option<String>,
        password: Option<String>,
        max_players: usize,
        opens_port: bool,
    },
}

pub type Outcome = Result<(Joining, Option<ListenServer>), String>;

/// Dropping it gives up, and stops a server that starts after all.
pub struct PendingConnection {
    pub title: String,
    began: Instant,
    timeout: Duration,
    outcome: Receiver<Outcome>,
}

impl PendingConnection {
    pub fn start(request: ConnectRequest, setup: Setup, check_screens: ScreenCheck) -> std::io::Result<Self> {
        let (title, timeout) = match &request {
            ConnectRequest::Join { address, .. } => {
                (format!("Looking up {}", one_line(address.rsplit('@').next().unwrap_or(address), 60)), LONGEST_LOOKUP)
            }
            ConnectRequest::Host { .. } => ("Starting the server".into(), limits::LOADING),
        };
        let (sender, outcome) = channel();
        let connect = move || drop(sender.send(resolve_or_host(request, setup, check_screens)));
        std::thread::Builder::new().name("connecting".into()).spawn(connect)?;
        Ok(Self { title, began: Instant::now(), timeout, outcome })
    }

    pub fn poll(&self) -> Option<Outcome> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) if self.began.elapsed() < self.timeout => None,
            Err(_) => Some(Err(format!("\"{}\" came to no end in {} s", self.title, self.began.elapsed().as_secs()))),
        }
    }
}

fn resolve_or_host(request: ConnectRequest, setup: Setup, check_screens: ScreenCheck) -> Outcome {
    match request {
        ConnectRequest::Join { address, password } => {
            Ok((Joining { password, ..Joining::by(&address.parse()?)? }, None))
        }
        ConnectRequest::Host { match_setup, address, password, max_players, opens_port } => {
            let address = address.as_deref().map_or(Ok(Hosting::DEFAULT_ADDRESS), resolve)?;
            let hosting = Hosting { max_players, opens_port, password: password.clone(), ..Hosting::at(address) };
            let server = ListenServer::start(setup, match_setup, hosting, check_screens)?;
            Ok((Joining { password, ..Joining::at(server.address_from_here(), "") }, Some(server)))
        }
    }
}
