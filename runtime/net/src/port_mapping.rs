//! Has the home router forward a server's port, by UPnP, for as long as the server runs.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use igd_next::PortMappingProtocol::UDP;
use igd_next::{AddPortError, Gateway, SearchError, SearchOptions, search_gateway};

const SEARCH_TIME: Duration = Duration::from_secs(4);
/// In seconds. If the server crashes, the router closes the port by itself after this long.
const LEASE: u32 = 600;
/// How long a server that is stopping waits for the router to close the port.
const CLOSING_TIME: Duration = Duration::from_secs(2);
/// The server's own port is asked for first, and then those after it.
const PORTS_TRIED: u16 = 8;

/// The address that the internet reaches the server at, or why there is none.
pub type Outcome = Result<SocketAddr, String>;

/// Dropping it closes the port.
pub struct PortMapping {
    outcomes: Receiver<Outcome>,
    stop: Sender<()>,
}

impl PortMapping {
    pub fn open(bound: SocketAddr) -> Self {
        let ((report, outcomes), (stop, stopped)) = (channel(), channel());
        std::thread::spawn(move || {
            let failure = keep_open(bound, &report, &stopped).err();
            failure.into_iter().for_each(|why| _ = report.send(Err(why)));
        });
        Self { outcomes, stop }
    }

    pub fn poll(&self) -> Option<Outcome> {
        self.outcomes.try_recv().ok()
    }
}

impl Drop for PortMapping {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        while self.outcomes.recv_timeout(CLOSING_TIME).is_ok() {}
    }
}

fn keep_open(bound: SocketAddr, report: &Sender<Outcome>, stopped: &Receiver<()>) -> Result<(), String> {
    let (router, local, public) = find_router(bound)?;
    if stopped.try_recv().is_ok() {
        return Ok(());
    }
    let ports = (0..PORTS_TRIED).filter_map(|step| bound.port().checked_add(step));
    let mut attempts = ports.map(|port| forward(&router, port, local).map(|()| port));
    let port = attempts.find(|it| !matches!(it, Err(AddPortError::PortInUse)));
    let port = port.unwrap_or(Err(AddPortError::PortInUse)).map_err(|error| format!("the router refused: {error}"))?;
    let _ = report.send(Ok((public, port).into()));
    let mut is_open = true;
    while stopped.recv_timeout(Duration::from_secs((LEASE / 3).into())) == Err(RecvTimeoutError::Timeout) {
        let renewed =
            forward(&router, port, local).map_err(|error| format!("the router did not keep it open: {error}"));
        if std::mem::replace(&mut is_open, renewed.is_ok()) != renewed.is_ok() {
            let _ = report.send(renewed.map(|()| (public, port).into()));
        }
    }
    router.remove_port(UDP, port).map_err(|error| error.to_string())
}

/// Also returns the server's address as the router sees it, and the router's own on the internet.
fn find_router(bound: SocketAddr) -> Result<(Gateway, SocketAddr, IpAddr), String> {
    let own = match bound.ip() {
        ip if ip.is_loopback() => return Err("the server listens on this computer alone".into()),
        ip if ip.is_unspecified() => Ipv4Addr::UNSPECIFIED,
        IpAddr::V4(ip) => ip,
        IpAddr::V6(_) => return Err("the server listens on IPv6 alone, and routers forward IPv4".into()),
    };
    let mut options = SearchOptions::default();
    (options.bind_addr, options.timeout) = ((own, 0).into(), Some(SEARCH_TIME));
    let router = search_gateway(options).map_err(|error| match error {
        SearchError::NoResponseWithinTimeout => "no router answered; UPnP may be switched off in its settings".into(),
        error => format!("no router could be asked: {error}"),
    })?;
    let public = router.get_external_ip().map_err(|error| format!("the router has no public address: {error}"))?;
    if is_behind_another_router(public) {
        return Err(format!("the router is itself behind another, at {public}, which may be your provider's"));
    }
    // This sends nothing, and has the system pick the interface that leads there.
    let toward = UdpSocket::bind((own, 0)).and_then(|it| it.connect(router.addr).and_then(|()| it.local_addr()));
    let local = (toward.map_err(|error| error.to_string())?.ip(), bound.port()).into();
    Ok((router, local, public))
}

fn forward(router: &Gateway, port: u16, local: SocketAddr) -> Result<(), AddPortError> {
    match router.add_port(UDP, port, local, LEASE, "Brushfire") {
        Err(AddPortError::OnlyPermanentLeasesSupported) => router.add_port(UDP, port, local, 0, "Brushfire"),
        outcome => outcome,
    }
}

/// Providers that share one address among their customers hand out 100.64.0.0/10.
fn is_behind_another_router(public: IpAddr) -> bool {
    matches!(public, IpAddr::V4(ip) if ip.is_private() || ip.is_unspecified() || ip.to_bits() >> 22 == 0x191)
}

#[cfg(test)]
mod tests {
    #[test]
    fn private_and_shared_addresses_are_not_public() {
        let all = ["192.168.0.2", "100.64.0.1", "100.127.255.255", "100.128.0.1", "100.63.0.1"];
        assert_eq!(
            all.map(|it| super::is_behind_another_router(it.parse().unwrap())),
            [true, true, true, false, false]
        );
    }
}
