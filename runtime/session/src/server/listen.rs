//! A server on a thread of this process. Its owner joins it as anyone does, so their slow frame holds up nobody else.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use brushfire_content::Setup;
use brushfire_net::{Hosting, Reach};
use brushfire_sim::ActorId;
use brushfire_sim::limits::COMPILER_STACK;

use super::{DedicatedServer, ScreenCheck, ServerCommand, ServerEvent};
use crate::{Intervention, MatchSetup, Reports};

/// How long the owner's window waits for an answer.
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct ListenServer {
    /// Where it listens.
    pub address: SocketAddr,
    pub reach: Reach,
    events: Receiver<ServerEvent>,
    commands: Sender<ServerCommand>,
    thread: Option<JoinHandle<()>>,
}

impl ListenServer {
    /// Returns once it listens.
    pub fn start(setup: Setup, first: MatchSetup, hosting: Hosting, check: ScreenCheck) -> Result<Self, String> {
        let ((commands, inbox), (outbox, events), (opened, opening)) = (channel(), channel(), channel());
        // A send fails only when the game has stopped listening, and then the commands end too.
        let tell = Box::new(move |event| drop(outbox.send(event)));
        let open = move || {
            brushfire_luau::debug::admit_thread("server");
            DedicatedServer::open(setup, first, hosting, check, tell)
        };
        let serve = move || match open() {
            Ok(mut server) => {
                let _ = opened.send(Ok((server.server().address(), server.server().reach().clone())));
                server.run(&inbox, None);
            }
            Err(problem) => drop(opened.send(Err(format!("{problem:#}")))),
        };
        let thread = std::thread::Builder::new().name("server".into()).stack_size(COMPILER_STACK).spawn(serve);
        let thread = Some(thread.map_err(|error| error.to_string())?);
        let (address, reach) = opening.recv().map_err(|error| error.to_string())??;
        Ok(Self { address, reach, commands, events, thread })
    }

    pub fn take_events(&mut self, reports: &mut Reports) {
        for event in self.events.try_iter() {
            match event {
                ServerEvent::Reach(reach) => self.reach = reach,
                event => event.report(reports),
            }
        }
    }

    pub fn address_from_here(&self) -> SocketAddr {
        if self.address.ip().is_unspecified() {
            (Ipv4Addr::LOCALHOST, self.address.port()).into()
        } else {
            self.address
        }
    }

    pub fn send(&self, command: ServerCommand) {
        // If its thread has ended, the connection to it is about to say so.
        let _ = self.commands.send(command);
    }

    /// Waits for the answer.
    pub fn intervene(&self, intervention: Intervention, player: Option<ActorId>) -> Result<String, String> {
        let (answer, answered) = channel();
        self.send(ServerCommand::Intervene { intervention, player, answer });
        answered.recv_timeout(TIMEOUT).map_err(|error| match error {
            RecvTimeoutError::Disconnected => "the server has stopped".into(),
            RecvTimeoutError::Timeout => {
                format!("the server has been busy for {} s; the line will run when it is free", TIMEOUT.as_secs())
            }
        })?
    }
}

impl Drop for ListenServer {
    fn drop(&mut self) {
        self.send(ServerCommand::Stop);
        self.thread.take().into_iter().for_each(|thread| drop(thread.join()));
    }
}
