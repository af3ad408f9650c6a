//! Downloads, with the system's certificates and proxy.

use std::io::{self, Read, Write};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::Address;

/// How long a server may send nothing.
const STALL: Duration = Duration::from_secs(if cfg!(test) { 2 } else { 15 });
/// What must arrive in each such time, so that a trickle cannot hold a download for ever.
const LEAST_BYTES: u64 = 4 << 10;
const MOST_REDIRECTS: usize = 8;

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    #[allow(deprecated, reason = "public files need no secrecy from quantum computers, and ring builds anywhere")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("Brushfire/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        // Each is followed by hand, once its address has been checked.
        .max_redirects(0)
        .timeout_resolve(Some(STALL))
        .timeout_connect(Some(STALL))
        .timeout_recv_response(Some(STALL))
        .timeout_per_read(Some(STALL))
        .timeout_per_write(Some(STALL));
    config.build().into()
});

pub fn get(address: &Address, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    download(address, limit, &mut bytes, |_, _| {}).map(|()| bytes)
}

/// `progress` is given the bytes so far, and the total if the server has named one.
pub fn download(
    address: &Address,
    limit: u64,
    out: &mut impl Write,
    progress: impl FnMut(u64, Option<u64>),
) -> Result<()> {
    open(address).and_then(|body| copy(body, limit, out, progress)).with_context(|| format!("cannot fetch {address}"))
}

fn open(address: &Address) -> Result<Body> {
    let mut address = address.clone();
    for _ in 0..=MOST_REDIRECTS {
        let request = AGENT.get(address.as_str()).config();
        // A proxy would carry plain HTTP off this computer.
        let request = if address.is_loopback() { request.proxy(None) } else { request };
        let response = request.build().call().map_err(explain)?;
        let location = response.headers().get("location").and_then(|it| it.to_str().ok());
        match (response.status(), location) {
            (status, _) if status == 200 => return Ok(response.into_body()),
            (status, Some(location)) if status.is_redirection() => address = address.redirected(location)?,
            (status, _) => bail!("the server answered {status}"),
        }
    }
    bail!("it redirects more than {MOST_REDIRECTS} times")
}

fn copy(body: Body, limit: u64, out: &mut impl Write, mut progress: impl FnMut(u64, Option<u64>)) -> Result<()> {
    let total = body.content_length();
    let (mut reader, mut buffer, mut done) = (body.into_reader(), vec![0; 64 << 10], 0);
    let mut checkpoint = (Instant::now(), 0);
    loop {
        ensure!(done.max(total.unwrap_or(0)) <= limit, "it is larger than the {limit} bytes that it may have");
        let count = reader.read(&mut buffer).map_err(|error| explain(error.into()))?;
        if count == 0 {
            return Ok(());
        }
        out.write_all(&buffer[..count]).context("cannot store it")?;
        done += count as u64;
        progress(done, total);
        if checkpoint.0.elapsed() > STALL {
            ensure!(done - checkpoint.1 >= LEAST_BYTES, "the server has stalled, and sends next to nothing");
            checkpoint = (Instant::now(), done);
        }
    }
}

fn explain(error: ureq::Error) -> anyhow::Error {
    match error {
        ureq::Error::Timeout(_) => anyhow!("the server has stalled: it timed out after {} s", STALL.as_secs()),
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => anyhow!("the download was cut short"),
        ureq::Error::Io(error) => error.into(),
        other => anyhow!("{other}"),
    }
}
