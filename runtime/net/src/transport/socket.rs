//! A UDP socket for both IPv4 and IPv6, whose replies leave from the address that was asked.

use std::io::{self, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Type};

/// Of UDP and IPv4.
pub const HEADER_BYTES: u64 = 28;
/// How soon the reading thread notices that it should stop.
const READ_TIMEOUT: Duration = Duration::from_millis(50);

/// The two ends of a packet.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub remote: SocketAddr,
    /// A computer may have several addresses, and a client or a firewall drops a reply from any other.
    pub local: Option<IpAddr>,
}

pub struct Socket {
    udp: UdpSocket,
    state: UdpSocketState,
}

impl Socket {
    /// Linux may hand over this many bytes of packets at once.
    pub const BUFFER_BYTES: usize = 64 << 10;

    /// Either unspecified address stands for both.
    pub fn listen(address: SocketAddr) -> io::Result<Self> {
        if !address.ip().is_unspecified() {
            return Self::bind(address);
        }
        match socket2::Socket::new(Domain::IPV6, Type::DGRAM, None).and_then(|it| it.set_only_v6(false).map(|()| it)) {
            Ok(both) => {
                both.bind(&SocketAddr::from((Ipv6Addr::UNSPECIFIED, address.port())).into())?;
                Self::of(both.into())
            }
            // IPv6 is switched off on this computer.
            Err(_) => Self::bind((Ipv4Addr::UNSPECIFIED, address.port()).into()),
        }
    }

    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        Self::of(UdpSocket::bind(address)?)
    }

    fn of(udp: UdpSocket) -> io::Result<Self> {
        let state = UdpSocketState::new((&udp).into())?;
        // `quinn_udp` expects an event loop, and this has a thread.
        udp.set_nonblocking(false)?;
        udp.set_read_timeout(Some(READ_TIMEOUT))?;
        Ok(Self { udp, state })
    }

    pub fn port(&self) -> io::Result<u16> {
        self.udp.local_addr().map(|address| address.port())
    }

    pub fn send(&self, route: Route, contents: &[u8]) -> io::Result<()> {
        let packet =
            Transmit { destination: route.remote, src_ip: route.local, contents, ecn: None, segment_size: None };
        self.state.try_send((&self.udp).into(), &packet)
    }

    /// Waits a little for packets, which all come by one route.
    pub fn receive<'a>(&self, buffer: &'a mut [u8]) -> io::Result<(Route, impl Iterator<Item = &'a [u8]> + use<'a>)> {
        let mut meta = [RecvMeta::default()];
        self.state.recv((&self.udp).into(), &mut [IoSliceMut::new(buffer)], &mut meta)?;
        let [RecvMeta { addr, len, stride, dst_ip, .. }] = meta;
        Ok((Route { remote: addr, local: dst_ip }, buffer[..len].chunks(stride.max(1))))
    }
}
