//! Lasting keys: a server's, which invites name, and a player's, which gives another identity on each server.

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs};

use brushfire_content::{Diagnostic, Home, JsonFile, versioned_json};
use rcgen::{CertificateParams, KeyPair, PKCS_ED25519};
use ring::{digest, hmac};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::server::ParsedCertificate;
use serde::{Deserialize, Serialize};

/// The first half of a SHA-256, which names a server's key or a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint(#[serde(with = "hex")] [u8; 16]);

impl Fingerprint {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(std::array::from_fn({
            let hash = digest::digest(&digest::SHA256, bytes);
            move |index| hash.as_ref()[index]
        }))
    }

    pub(crate) fn of_key_in(certificate: &CertificateDer) -> Option<Self> {
        Some(Self::of(&ParsedCertificate::try_from(certificate).ok()?.subject_public_key_info()))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Fingerprint {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SecretKey {
    #[serde(with = "hex")]
    secret: [u8; 32],
}

impl JsonFile for SecretKey {
    const FORMAT: u32 = 1;
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("SecretKey")
    }
}

/// What comes before the 32 bytes of an Ed25519 key in PKCS #8: RFC 8410, section 7.
const PKCS8_PREFIX: [u8; 16] = [0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20];

impl SecretKey {
    pub fn random() -> Self {
        let random = ring::rand::generate(&ring::rand::SystemRandom::new());
        Self { secret: random.expect("the system has random numbers").expose() }
    }

    pub fn of_server(home: &Home) -> Result<Self, Diagnostic> {
        Self::kept_at(&home.keys(), "server.json")
    }

    pub fn of_player(home: &Home) -> Result<Self, Diagnostic> {
        Self::kept_at(&home.keys(), "player.json")
    }

    /// Makes it at first use. A damaged one is an error: a new key would silently be someone else.
    fn kept_at(folder: &Path, name: &str) -> Result<Self, Diagnostic> {
        let path = folder.join(name);
        if let Some(key) = Self::read(&path)? {
            return Ok(key);
        }
        let create = || {
            fs::create_dir_all(folder)?;
            // Only its owner can read a temporary file.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(versioned_json(&Self::random()).as_bytes())?;
            file.as_file().sync_all()?;
            file.persist_noclobber(&path).map_err(io::Error::from)
        };
        // Another process may have been quicker.
        let cause = create().err().map(|error| format!(": {error}")).unwrap_or_default();
        Self::read(&path)?.ok_or_else(|| Diagnostic::error(path.display(), format!("cannot write this file{cause}")))
    }

    pub(crate) fn certify(&self) -> io::Result<(CertificateDer<'static>, PrivatePkcs8KeyDer<'static>)> {
        let private = PrivatePkcs8KeyDer::from([&PKCS8_PREFIX[..], &self.secret].concat());
        let pair = KeyPair::from_pkcs8_der_and_sign_algo(&private, &PKCS_ED25519).map_err(io::Error::other)?;
        Ok((CertificateParams::default().self_signed(&pair).map_err(io::Error::other)?.into(), private))
    }

    pub(crate) fn fingerprint(&self) -> io::Result<Fingerprint> {
        Fingerprint::of_key_in(&self.certify()?.0).ok_or_else(|| io::Error::other("its certificate cannot be read"))
    }

    /// What a player shows one server, which takes its fingerprint as their identity. Only the holder of that server's
    /// key is ever shown it, and it says nothing of what any other is shown.
    pub(crate) fn token_for(&self, server: Fingerprint) -> [u8; 32] {
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &self.secret), &server.0);
        std::array::from_fn(|index| tag.as_ref()[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_made_once_and_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (home, fingerprint) =
            (Home::at(folder.path()), |it: Result<SecretKey, _>| it.unwrap().fingerprint().unwrap());
        let first = fingerprint(SecretKey::of_server(&home));
        assert!(first == fingerprint(SecretKey::of_server(&home)) && first != fingerprint(SecretKey::of_player(&home)));
        let file = home.keys().join("server.json");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o77, 0);
        fs::write(&file, "{").unwrap();
        assert!(SecretKey::of_server(&home).is_err() && fs::read(&file).unwrap() == b"{");
    }
}
