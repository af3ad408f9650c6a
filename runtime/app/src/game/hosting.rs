//! A server on a thread of this process. Its owner joins it as anyone does, so their slow frame holds up nobody else.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use brushfire_content::Setup;
use brushfire_net::Hosting;

use crate::Plan;
use crate::online::{Dedicated, Order, Word};

pub struct OwnServer {
    /// Where it listens.
    pub address: SocketAddr,
    pub orders: Sender<Order>,
    pub words: Receiver<Word>,
    thread: Option<JoinHandle<()>>,
}

impl OwnServer {
    /// Returns once it listens.
    pub fn start(setup: Setup, plan: Plan, hosting: Hosting) -> Result<Self, String> {
        let ((orders, inbox), (outbox, words), (opened, opening)) = (channel(), channel(), channel());
        // A send fails only when the game has stopped listening, and then the orders end too.
        let serve = move || match Dedicated::open(setup, plan, hosting, Box::new(move |word| drop(outbox.send(word)))) {
            Ok(mut dedicated) => {
                let _ = opened.send(Ok(dedicated.server.address()));
                dedicated.run(&inbox, None);
            }
            Err(problem) => drop(opened.send(Err(format!("{problem:#}")))),
        };
        let thread = std::thread::Builder::new()
            .name("server".into())
            .stack_size(brushfire_sim::limits::COMPILER_STACK)
            .spawn(serve);
        let thread = Some(thread.map_err(|error| error.to_string())?);
        Ok(Self { address: opening.recv().map_err(|error| error.to_string())??, orders, words, thread })
    }

    pub fn address_from_here(&self) -> SocketAddr {
        match self.address {
            address if !address.ip().is_unspecified() => address,
            SocketAddr::V4(address) => (Ipv4Addr::LOCALHOST, address.port()).into(),
            SocketAddr::V6(address) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        }
    }

    pub fn order(&self, order: Order) {
        // If its thread has ended, the connection to it is about to say so.
        let _ = self.orders.send(order);
    }
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        self.order(Order::Stop);
        self.thread.take().into_iter().for_each(|thread| drop(thread.join()));
    }
}
