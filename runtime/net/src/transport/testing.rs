//! A network in memory, under a clock that tests move by hand.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::driver::{Driver, Role};
use super::peer::Command;
use super::socket::Route;
use super::{Conditions, Transport};
use crate::SecretKey;

pub struct Datagram {
    pub from: SocketAddr,
    pub to: SocketAddr,
    pub bytes: Vec<u8>,
}

struct Host {
    address: SocketAddr,
    driver: Driver,
}

pub struct Network {
    pub now: Instant,
    /// Nothing gets through.
    pub is_cut: bool,
    /// While it is present, it gets a copy of all that the hosts send.
    pub capture: Option<Vec<Datagram>>,
    hosts: Vec<Host>,
    last_port: u16,
}

impl Network {
    /// Also seeds this thread's random numbers, which decide loss and jitter.
    pub fn new() -> Self {
        fastrand::seed(1);
        Self { now: Instant::now(), is_cut: false, capture: None, hosts: Vec::new(), last_port: 0 }
    }

    pub fn listen(&mut self) -> Transport {
        self.listen_as(&SecretKey::random())
    }

    pub fn listen_as(&mut self, key: &SecretKey) -> Transport {
        self.add(Role::Server(key))
    }

    pub fn connect(&mut self, server: SocketAddr, conditions: Conditions) -> Transport {
        self.add(Role::Client { server, conditions })
    }

    pub fn unused_address(&mut self) -> SocketAddr {
        self.last_port += 1;
        ([127, 0, 0, 1], self.last_port).into()
    }

    fn add(&mut self, role: Role) -> Transport {
        let address = self.unused_address();
        let (transport, driver) = Transport::new(address, role, self.now).unwrap();
        self.hosts.push(Host { address, driver });
        transport
    }

    pub fn deliver(&mut self, from: SocketAddr, to: SocketAddr, bytes: &[u8]) {
        if let Some(host) = self.hosts.iter_mut().find(|host| host.address == to && !self.is_cut) {
            host.driver.handle(self.now, Command::Receive(Route { remote: from, local: None }, bytes.into()));
        }
    }

    /// Sends what has been queued, and then moves the clock.
    pub fn advance(&mut self, time: Duration) {
        self.flush();
        self.now += time;
        self.flush();
    }

    /// Hands packets over until none is due.
    pub fn flush(&mut self) {
        let now = self.now;
        loop {
            let mut sent = Vec::new();
            self.hosts.retain_mut(|Host { address, driver }| {
                while let Ok(command) = driver.queue.try_recv() {
                    driver.handle(now, command);
                }
                driver.update(now, |to, bytes| sent.push(Datagram { from: *address, to: to.remote, bytes })).is_some()
            });
            sent.iter().for_each(|it| self.deliver(it.from, it.to, &it.bytes));
            if let Some(capture) = &mut self.capture {
                capture.extend(sent);
            }
            if self.hosts.iter().all(|host| host.driver.line.next_due().is_none_or(|due| due > now)) {
                return;
            }
        }
    }
}
