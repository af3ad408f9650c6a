//! QUIC's settings for a game: no certificate authority, and few acknowledgements.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{AckFrequencyConfig, ClientConfig, ServerConfig, TransportConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};

use super::congestion::{Feedback, GameControllers};
use crate::identity::SecretKey;
use crate::limits;

pub const SERVER_NAME: &str = "brushfire";
const DOWNLOAD_WINDOW: u32 = 2 << 20;

pub fn server(key: &SecretKey) -> io::Result<ServerConfig> {
    let (certificate, private) = key.certify()?;
    let mut config = ServerConfig::with_single_cert(vec![certificate], private.into()).map_err(io::Error::other)?;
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
    acks.max_ack_delay(Some(Feedback::ACK_DELAY));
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
        .congestion_controller_factory(Arc::new(GameControllers));
    Ok(Arc::new(config))
}

type Verified<T = HandshakeSignatureValid> = Result<T, rustls::Error>;

/// A friend's server has no certificate that anyone vouches for. It must only hold the key that it shows, which the
/// client then compares with its invite.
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
