//! The servers that the menu lists: those on the local network, and those that the player was last on.

use std::path::PathBuf;

use brushfire_content::{Diagnostic, JsonFile, one_line};
use brushfire_net::{Discovery, Invite, NearbyGame};
use serde::{Deserialize, Serialize};

const MOST_RECENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
struct RecentFile {
    /// The latest first.
    servers: Vec<Recent>,
}

#[derive(Serialize, Deserialize)]
struct Recent {
    invite: String,
    map: String,
}

impl JsonFile for RecentFile {
    const FORMAT: u32 = 1;
}

/// As `app.servers` gives it.
#[derive(Serialize)]
pub struct ServerEntry {
    invite: String,
    address: String,
    map: String,
    nearby: bool,
    players: Option<usize>,
    password: Option<bool>,
}

pub struct ServerList {
    path: PathBuf,
    recent: Vec<Recent>,
    discovery: Option<Discovery>,
}

impl ServerList {
    /// A file that cannot be read lists nothing. [`Self::remember`] says why, and leaves it as it is.
    pub fn open(path: PathBuf) -> Self {
        let recent = RecentFile::read(&path).ok().flatten().unwrap_or_default().servers;
        Self { path, recent, discovery: None }
    }

    pub fn remember(&mut self, invite: &Invite, map: &str) -> Result<(), Diagnostic> {
        let mut file = RecentFile::read(&self.path)?.unwrap_or_default();
        file.servers.retain(|it| it.invite.parse::<Invite>().is_ok_and(|it| it.address != invite.address));
        file.servers.insert(0, Recent { invite: invite.to_string(), map: one_line(map, 48) });
        file.servers.truncate(MOST_RECENT);
        file.write(&self.path)?;
        self.recent = file.servers;
        Ok(())
    }

    pub fn start_looking(&mut self) -> Result<(), String> {
        if self.discovery.is_none() {
            self.discovery = Some(Discovery::start()?);
        }
        Ok(())
    }

    /// Call once a frame. The search ends with the menu.
    pub fn poll(&mut self, is_in_menu: bool) {
        self.discovery.take_if(|_| !is_in_menu);
        self.discovery.iter_mut().for_each(Discovery::poll);
    }

    pub(crate) fn is_looking(&self) -> bool {
        self.discovery.is_some()
    }

    pub fn entries(&self) -> Vec<ServerEntry> {
        let entry = |invite: &Invite, map: &str| {
            let (address, map, invite) = (invite.address.clone(), map.into(), invite.to_string());
            ServerEntry { invite, address, map, nearby: false, players: None, password: None }
        };
        let nearby = self.discovery.iter().flat_map(Discovery::games).map(|NearbyGame { invite, listing }| {
            let (players, password) = (Some(listing.players), Some(listing.has_password));
            ServerEntry { nearby: true, players, password, ..entry(invite, &listing.map) }
        });
        let recent =
            self.recent.iter().take(MOST_RECENT).filter_map(|it| Some(entry(&it.invite.parse().ok()?, &it.map)));
        nearby.chain(recent).collect()
    }
}
