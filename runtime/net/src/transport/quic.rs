//! QUIC's settings for a game: no certificate authority, few acknowledgements, and a rate that loss cannot crush.

use std::any::Any;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{AckFrequencyConfig, ClientConfig, RttEstimator, ServerConfig, TransportConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};

use crate::limits;

pub const SERVER_NAME: &str = "brushfire";
/// Bytes that may be in flight however many are lost: a second of play, with room to spare.
const MIN_WINDOW: u64 = 64 << 10;
const DOWNLOAD_WINDOW: u32 = 2 << 20;

/// Under a key that is made now and never stored.
pub fn server() -> io::Result<ServerConfig> {
    let identity = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()]).map_err(io::Error::other)?;
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let mut config =
        ServerConfig::with_single_cert(vec![identity.cert.into()], key.into()).map_err(io::Error::other)?;
    config.transport_config(transport(2 * limits::REQUEST_BYTES as u32)?);
    Ok(config)
}

pub fn client() -> io::Result<ClientConfig> {
    #[allow(deprecated, reason = "a match needs no secrecy from quantum computers, and ring builds anywhere")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = Arc::new(AnyServer(provider.signature_verification_algorithms));
    let tls = rustls::ClientConfig::builder_with_provider(provider).with_protocol_versions(&[&rustls::version::TLS13]);
    let tls = tls.map_err(io::Error::other)?.dangerous().with_custom_certificate_verifier(verifier);
    let tls = QuicClientConfig::try_from(tls.with_no_client_auth()).map_err(io::Error::other)?;
    let mut config = ClientConfig::new(Arc::new(tls));
    config.transport_config(transport(DOWNLOAD_WINDOW)?);
    Ok(config)
}

fn transport(receive_window: u32) -> io::Result<Arc<TransportConfig>> {
    // Acknowledgements then ride on the packets that go anyway.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(10u8.into()).reordering_threshold(0u8.into());
    acks.max_ack_delay(Some(Duration::from_millis(50)));
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(0u8.into())
        .max_concurrent_uni_streams(2u8.into())
        .stream_receive_window(receive_window.into())
        .send_window(DOWNLOAD_WINDOW.into())
        .datagram_receive_buffer_size(Some(64 << 10))
        .datagram_send_buffer_size(16 << 10)
        .max_idle_timeout(Some(limits::IDLE_TIMEOUT.try_into().map_err(io::Error::other)?))
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .initial_rtt(Duration::from_millis(80))
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(MinWindowFactory));
    Ok(Arc::new(config))
}

type Verified<T = HandshakeSignatureValid> = Result<T, rustls::Error>;

/// A friend's server has no certificate that anyone vouches for. It must only hold the key that it shows.
#[derive(Debug)]
struct AnyServer(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyServer {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Verified<ServerCertVerified> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(&self, _: &[u8], _: &CertificateDer, _: &DigitallySignedStruct) -> Verified {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(&self, message: &[u8], key: &CertificateDer, signed: &DigitallySignedStruct) -> Verified {
        rustls::crypto::verify_tls13_signature(message, key, signed, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}

struct MinWindowFactory;

impl ControllerFactory for MinWindowFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(MinWindow(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

/// Cubic takes each loss for congestion, and on a lossy link would leave no room even for snapshots.
struct MinWindow(Box<dyn Controller>);

impl Controller for MinWindow {
    fn window(&self) -> u64 {
        self.0.window().max(MIN_WINDOW)
    }

    fn initial_window(&self) -> u64 {
        MIN_WINDOW
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, app_limited: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        self.0.on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
