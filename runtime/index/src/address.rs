//! The web addresses that may be contacted.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use brushfire_content::quoted;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// HTTPS, or plain HTTP to this computer: anywhere else, the network between could swap a mod for its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Url", into = "Url")]
pub struct Address(Url);

impl Address {
    /// Whether text is meant as an address, rather than as a path or an id.
    pub fn is_meant(text: &str) -> bool {
        text.contains("://")
    }

    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        }
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The folder of an index, whether this names that or one of its two files.
    pub fn as_index(&self) -> Self {
        let last = self.0.path_segments().and_then(Iterator::last);
        if matches!(last, Some("index.json" | "index.html")) { self.parent() } else { self.child("") }
    }

    pub fn parent(&self) -> Self {
        let mut parent = self.clone();
        parent.0.path_segments_mut().into_iter().for_each(|mut path| _ = path.pop().push(""));
        parent.child("")
    }

    /// A file in this folder. Whatever `name` holds, it is one step of the path.
    pub fn child(&self, name: &str) -> Self {
        let mut url = self.0.clone();
        url.set_query(None);
        url.set_fragment(None);
        url.path_segments_mut().into_iter().for_each(|mut path| _ = path.pop_if_empty().push(name));
        Self(url)
    }

    /// Where a redirect leads. It may neither drop the encryption nor lead a stranger's request to this computer.
    pub fn redirected(&self, location: &str) -> Result<Self> {
        let next = Self::try_from(self.0.join(location)?).map_err(|why| anyhow!("it redirects, and {why}"))?;
        ensure!(self.is_loopback() || !next.is_loopback(), "it redirects to this computer, {next}");
        ensure!(self.0.scheme() == "http" || next.0.scheme() == "https", "it redirects to plain HTTP, {next}");
        Ok(next)
    }
}

impl TryFrom<Url> for Address {
    type Error = anyhow::Error;

    fn try_from(url: Url) -> Result<Self> {
        let it = Self(url);
        ensure!(["https", "http"].contains(&it.0.scheme()), "{it} does not start with https://");
        ensure!(
            it.0.scheme() == "https" || it.is_loopback(),
            "{it} is plain HTTP, which anyone on the way could alter; only https:// is safe"
        );
        ensure!(it.0.username().is_empty() && it.0.password().is_none(), "an address may not hold a name or password");
        Ok(it)
    }
}

impl From<Address> for Url {
    fn from(address: Address) -> Self {
        address.0
    }
}

impl FromStr for Address {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let whole = if Self::is_meant(text) { text.trim().to_owned() } else { format!("https://{}", text.trim()) };
        Url::parse(&whole).map_err(|why| anyhow!("{} is not a web address: {why}", quoted(text)))?.try_into()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.300}", self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> Address {
        text.parse().unwrap()
    }

    #[test]
    fn an_index_has_one_address_however_it_is_written() {
        for text in
            ["mods.test/a", "https://mods.test/a/", " https://MODS.test/a/index.html#gun", "mods.test/a/index.json"]
        {
            assert_eq!(address(text).as_index().as_str(), "https://mods.test/a/");
        }
        assert_eq!(
            address("mods.test/a/b.pk3").parent().child("../c d?").as_str(),
            "https://mods.test/a/..%2Fc%20d%3F"
        );
    }

    #[test]
    fn plain_http_is_for_this_computer_alone() {
        let is_allowed = |text: &str| text.parse::<Address>().is_ok();
        assert!(["http://127.0.0.1:80/", "http://[::1]/", "http://localhost/"].into_iter().all(is_allowed));
        let others = ["http://mods.test/", "http://localhost.test/", "http://127.0.0.1@mods.test/", "file:///etc", ""];
        assert!(!others.into_iter().any(is_allowed));
        let secure = address("https://mods.test/a/");
        assert_eq!(secure.redirected("../b").unwrap(), address("mods.test/b"));
        assert!(
            ["http://mods.test/", "http://127.0.0.1/", "https://localhost/"]
                .iter()
                .all(|it| secure.redirected(it).is_err())
        );
    }
}
