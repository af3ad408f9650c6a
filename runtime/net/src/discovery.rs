//! Lists games on the local network, by multicast DNS.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use brushfire_content::one_line;
use mdns_sd::{IfKind, Receiver, ResolvedService, ServiceDaemon, ServiceEvent, ServiceInfo};

use crate::identity::Fingerprint;
use crate::invite::Invite;

const SERVICE: &str = "_brushfire._udp.local.";
/// Anyone on the network can announce any number.
const MOST_GAMES: usize = 100;

/// What a server says of itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub map: String,
    pub players: usize,
    pub has_password: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NearbyGame {
    pub invite: Invite,
    pub listing: Listing,
}

/// Its thread says goodbye and ends when this is dropped.
struct Daemon(ServiceDaemon);

impl Daemon {
    fn start() -> Result<Self, String> {
        ServiceDaemon::new().map(Self).map_err(|error| error.to_string())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.shutdown().iter().for_each(|done| _ = done.recv_timeout(std::time::Duration::from_millis(200)));
    }
}

pub(crate) struct Advertiser {
    daemon: Daemon,
    address: SocketAddr,
    key: Fingerprint,
    listing: Option<Listing>,
}

impl Advertiser {
    pub fn start(address: SocketAddr, key: Fingerprint) -> Result<Self, String> {
        let daemon = Daemon::start()?;
        if !address.ip().is_unspecified() {
            let only = daemon.0.disable_interface(IfKind::All).and_then(|()| daemon.0.enable_interface(address.ip()));
            only.map_err(|error| error.to_string())?;
        }
        Ok(Self { daemon, address, key, listing: None })
    }

    pub fn update(&mut self, listing: Listing) -> Result<(), String> {
        if self.listing.replace(listing.clone()).as_ref() == Some(&listing) {
            return Ok(());
        }
        let name = format!("{:.12}-{}", self.key.to_string(), self.address.port());
        let properties = [
            ("format", "1".into()),
            ("key", self.key.to_string()),
            ("map", one_line(&listing.map, 48)),
            ("players", listing.players.to_string()),
            ("password", listing.has_password.to_string()),
        ];
        let info =
            ServiceInfo::new(SERVICE, &name, &format!("{name}.local."), (), self.address.port(), &properties[..]);
        info.and_then(|info| self.daemon.0.register(info.enable_addr_auto())).map_err(|error| error.to_string())
    }
}

/// Asks the local network for games, until it is dropped.
pub struct Discovery {
    events: Receiver<ServiceEvent>,
    games: BTreeMap<String, NearbyGame>,
    _daemon: Daemon,
}

impl Discovery {
    pub fn start() -> Result<Self, String> {
        let daemon = Daemon::start()?;
        let events = daemon.0.browse(SERVICE).map_err(|error| error.to_string())?;
        Ok(Self { events, games: BTreeMap::new(), _daemon: daemon })
    }

    /// Takes in the answers so far.
    pub fn poll(&mut self) {
        for event in self.events.try_iter() {
            match event {
                ServiceEvent::ServiceResolved(it) if self.games.len() < MOST_GAMES => {
                    self.games.extend(describe(&it).map(|game| (it.fullname, game)))
                }
                ServiceEvent::ServiceRemoved(_, name) => _ = self.games.remove(&name),
                _ => {}
            }
        }
    }

    pub fn games(&self) -> impl Iterator<Item = &NearbyGame> {
        self.games.values()
    }
}

fn describe(service: &ResolvedService) -> Option<NearbyGame> {
    let text = |name| service.get_property_val_str(name);
    text("format").filter(|format| *format == "1")?;
    let is_link_local = |ip: &_| matches!(ip, std::net::IpAddr::V6(ip) if ip.is_unicast_link_local());
    let addresses = service.addresses.iter().map(|it| it.to_ip_addr()).filter(|ip| !is_link_local(ip));
    let ip = addresses.min_by_key(|ip| (ip.is_loopback(), *ip))?;
    let (map, players) = (one_line(text("map")?, 48), text("players")?.parse().ok()?);
    Some(NearbyGame {
        invite: Invite::new(text("key")?.parse().ok()?, (ip, service.port).into()),
        listing: Listing { map, players, has_password: text("password") == Some("true") },
    })
}
