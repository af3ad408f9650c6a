//! How others learn of a server and reach it: its invite, its listing, and its port on the router.

use std::net::SocketAddr;

use crate::discovery::{Advertiser, Listing};
use crate::identity::Fingerprint;
use crate::invite::{Invite, reachable_address};
use crate::port_mapping::PortMapping;

#[derive(Clone, Debug, PartialEq)]
pub enum Port {
    /// Nobody asked for it to be opened.
    Closed,
    Opening,
    Open(SocketAddr),
    Failed(String),
}

/// How a server can be reached.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    pub key: Fingerprint,
    /// On the local network.
    pub address: SocketAddr,
    pub port: Port,
}

impl Reach {
    pub fn local_invite(&self) -> Invite {
        Invite::new(self.key, self.address)
    }

    pub fn internet_invite(&self) -> Option<Invite> {
        if let Port::Open(address) = self.port { Some(Invite::new(self.key, address)) } else { None }
    }
}

pub struct Presence {
    pub reach: Reach,
    advertiser: Option<Result<Advertiser, String>>,
    mapping: Option<PortMapping>,
}

impl Presence {
    pub fn new(key: Fingerprint, bound: SocketAddr, is_listed: bool, opens_port: bool) -> Self {
        let port = if opens_port { Port::Opening } else { Port::Closed };
        Self {
            reach: Reach { key, address: reachable_address(bound), port },
            advertiser: (is_listed && !bound.ip().is_loopback()).then(|| Advertiser::start(bound, key)),
            mapping: opens_port.then(|| PortMapping::open(bound)),
        }
    }

    /// Returns what to tell the owner.
    pub fn update(&mut self, listing: impl FnOnce() -> Listing) -> Option<String> {
        let listed = self.advertiser.as_mut().map(|it| it.as_mut().map_err(|why| why.clone())?.update(listing()));
        if let Some(Err(why)) = listed {
            self.advertiser = None;
            return Some(format!("This game is not listed on the local network: {why}."));
        }
        let outcome = self.mapping.as_ref()?.poll()?;
        self.reach.port = outcome.clone().map_or_else(Port::Failed, Port::Open);
        Some(match outcome {
            Ok(address) => {
                format!("The router's port is open. From the internet: {}", Invite::new(self.reach.key, address))
            }
            Err(why) => format!("The router's port is not open: {why:.300}."),
        })
    }
}
