//! What a host sends to a friend.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;

use crate::identity::Fingerprint;

/// `KEY@ADDRESS`, or an address alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Invite {
    /// The key that the server must have.
    pub key: Option<Fingerprint>,
    /// A name or an address, with or without a port.
    pub address: String,
}

impl Invite {
    pub fn new(key: Fingerprint, address: SocketAddr) -> Self {
        Self { key: Some(key), address: address.to_string() }
    }
}

impl FromStr for Invite {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // As it comes out of a chat.
        let text = text.trim().trim_matches(['"', '\'', '`', '<', '>', '.', ',']);
        let Some((key, address)) = text.split_once('@') else { return Ok(Self { key: None, address: text.into() }) };
        let key =
            key.parse().map_err(|_| "this invite is damaged: it should have 32 digits and letters before the `@`")?;
        Ok(Self { key: Some(key), address: address.into() })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.key.iter().try_for_each(|key| write!(out, "{key}@"))?;
        out.write_str(&self.address)
    }
}

/// Where others on the local network reach a server that listens on `bound`.
pub fn reachable_address(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let usable = interfaces.iter().filter(|it| it.is_oper_up() && !it.is_link_local());
    (likeliest(usable.map(if_addrs::Interface::ip)), bound.port()).into()
}

/// Home routers hand out 192.168 and then 10; containers and virtual machines mostly use 172.
fn likeliest(addresses: impl Iterator<Item = IpAddr>) -> IpAddr {
    let rank = |ip: &IpAddr| match ip {
        _ if ip.is_loopback() => 4 + u8::from(ip.is_ipv6()),
        IpAddr::V4(ip) if ip.octets()[..2] == [192, 168] => 0,
        IpAddr::V4(ip) if ip.is_private() && ip.octets()[0] == 172 => 2,
        IpAddr::V4(_) => 1,
        IpAddr::V6(_) => 3,
    };
    addresses.min_by_key(rank).unwrap_or(Ipv4Addr::LOCALHOST.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_survives_a_chat_and_a_cut_one_is_refused() {
        let invite = Invite::new(Fingerprint::of(b""), "[2001:db8::1]:9".parse().unwrap());
        assert_eq!(format!(" `{invite}`.\n").to_uppercase().to_lowercase().parse(), Ok(invite.clone()));
        assert!(invite.to_string()[1..].parse::<Invite>().unwrap_err().contains("damaged"));
        assert_eq!("host:1".parse(), Ok(Invite { key: None, address: "host:1".into() }));
    }

    #[test]
    fn the_home_network_comes_before_a_containers() {
        let all =
            ["::1", "127.0.0.1", "2001:db8::1", "172.17.0.1", "10.0.0.4", "192.168.1.20"].map(|it| it.parse().unwrap());
        (1..=all.len()).for_each(|count| assert_eq!(likeliest(all[..count].iter().copied()), all[count - 1]));
    }
}
