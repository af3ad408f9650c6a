//! One connection: its streams cut into messages, and the limits on what the other side may send.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use bytes::{Buf, Bytes};
use quinn_proto::{ConnectionError, Dir, Event, StreamId};
use rustls::pki_types::CertificateDer;

use super::congestion::Feedback;
use super::pacer::Pacer;
use super::peer::{Channel, CloseReason, EventSender, Peer, TransportEvent};
use crate::identity::Fingerprint;
use crate::limits;
use crate::rate_limiter::RateLimiter;

/// A peer that leaves this much unread is not reading.
const MAX_UNSENT: usize = 2 * limits::WORLD_BYTES;

#[derive(Default)]
struct Outgoing {
    stream: Option<StreamId>,
    queue: VecDeque<Bytes>,
}

pub struct Connection {
    pub quic: quinn_proto::Connection,
    pub peer: Peer,
    /// Something has happened that may give it more to do.
    pub needs_poll: bool,
    is_open: bool,
    channels: [Outgoing; 2],
    /// Of the channel for files.
    pacer: Pacer,
    incoming: Vec<(StreamId, Vec<u8>)>,
    /// Of datagrams and of messages. Only a server has them.
    limiters: Option<[RateLimiter; 2]>,
    events: EventSender,
}

impl Connection {
    pub fn new(quic: quinn_proto::Connection, peer: Peer, events: EventSender, now: Instant) -> Self {
        let rates = [limits::DATAGRAMS_PER_SECOND, limits::MESSAGES_PER_SECOND];
        let limiters = quic.side().is_server().then(|| rates.map(|rate| RateLimiter::per_second(rate, now)));
        let (channels, incoming) = Default::default();
        Self {
            quic,
            peer,
            needs_poll: true,
            is_open: false,
            channels,
            pacer: Pacer::new(now),
            incoming,
            limiters,
            events,
        }
    }

    /// When it has something to do, if nothing arrives first.
    pub fn due(&mut self) -> Option<Instant> {
        self.quic.poll_timeout().into_iter().chain(self.pacer.due().filter(|_| !self.quic.is_closed())).min()
    }

    pub fn send(&mut self, channel: Channel, message: Vec<u8>) {
        let prefix = Bytes::copy_from_slice(&(message.len() as u32).to_le_bytes());
        self.channels[channel as usize].queue.extend([prefix, message.into()]);
        self.needs_poll = true;
    }

    /// One that does not fit is as good as lost.
    pub fn send_datagram(&mut self, bytes: Bytes) {
        self.needs_poll |= self.quic.datagrams().send(bytes, true).is_ok();
    }

    pub fn close(&mut self, now: Instant, reason: &str) {
        self.quic.close(now, 0u8.into(), Bytes::copy_from_slice(reason.as_bytes()));
        self.needs_poll = true;
        self.on_closed(CloseReason::Reason(reason.into()));
    }

    fn on_closed(&mut self, why: CloseReason) {
        if !self.peer.stats.is_closed.swap(true, Relaxed) {
            (self.channels, self.incoming) = Default::default();
            self.events.send(TransportEvent::Closed { peer: self.peer.id, why });
        }
    }

    /// Without `has_room`, datagrams are dropped and messages wait in QUIC, which then holds the sender back.
    pub fn poll(&mut self, now: Instant, has_room: bool) {
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected => self.on_connected(now),
                Event::ConnectionLost { reason } => self.on_closed(close_reason(reason)),
                _ => {}
            }
        }
        if !self.is_open || self.quic.is_closed() {
            return;
        }
        self.peer.stats.round_trip_micros.store(self.quic.rtt().as_micros() as u64, Relaxed);
        while let Some(bytes) = self.quic.datagrams().recv() {
            if has_room && self.limiters.as_mut().is_none_or(|[datagrams, _]| datagrams.take(now)) {
                self.events.send(TransportEvent::Datagram { from: self.peer.id, bytes, at: now });
            }
        }
        let read = if has_room { self.read(now) } else { Ok(()) };
        read.and_then(|()| self.write(now)).unwrap_or_else(|reason| self.close(now, reason));
    }

    fn on_connected(&mut self, now: Instant) {
        let session = self.quic.crypto_session();
        let chain = session.peer_identity().and_then(|it| it.downcast::<Vec<CertificateDer>>().ok());
        self.peer.key = chain.and_then(|chain| Fingerprint::of_key_in(chain.first()?));
        self.is_open = session.export_keying_material(&mut self.peer.secret, b"brushfire password", b"").is_ok();
        match self.is_open {
            true => self.events.send(TransportEvent::Opened(self.peer.clone())),
            false => self.close(now, "the handshake gave no key"),
        }
    }

    fn read(&mut self, now: Instant) -> Result<(), &'static str> {
        while let Some(stream) = self.quic.streams().accept(Dir::Uni) {
            self.incoming.push((stream, Vec::new()));
        }
        let largest = if self.limiters.is_some() { limits::REQUEST_BYTES } else { limits::WORLD_BYTES };
        for (stream, buffer) in &mut self.incoming {
            let mut stream = self.quic.recv_stream(*stream);
            let mut chunks = stream.read(true).map_err(|_| "a stream was ended")?;
            while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
                buffer.extend_from_slice(&chunk.bytes);
            }
            // The driver asks for packets to send in any case.
            let _ = chunks.finalize();
            let mut rest = &buffer[..];
            while let Some((prefix, body)) = rest.split_first_chunk() {
                let length = u32::from_le_bytes(*prefix) as usize;
                if length > largest {
                    return Err("a message was too large");
                }
                let Some((message, after)) = body.split_at_checked(length) else { break };
                if self.limiters.as_mut().is_some_and(|[_, messages]| !messages.take(now)) {
                    return Err("messages came too fast");
                }
                self.events.send(TransportEvent::Message { from: self.peer.id, bytes: message.to_vec() });
                rest = after;
            }
            buffer.drain(..buffer.len() - rest.len());
        }
        Ok(())
    }

    fn write(&mut self, now: Instant) -> Result<(), &'static str> {
        self.write_to(Channel::Control, usize::MAX)?;
        if !self.channels[Channel::Files as usize].queue.is_empty() {
            let allowance = self.pacer.allowance(now, self.quic.rtt(), || Feedback::of(&self.quic));
            let written = self.write_to(Channel::Files, allowance)?;
            self.pacer.spend(written);
        }
        if self.channels[Channel::Files as usize].queue.is_empty() {
            self.pacer.rest();
        }
        if self.peer.stats.unsent.load(Relaxed) > MAX_UNSENT { Err("messages were left unread") } else { Ok(()) }
    }

    /// Hands QUIC at most so many bytes, and returns how many it took.
    fn write_to(&mut self, channel: Channel, most: usize) -> Result<usize, &'static str> {
        let (Outgoing { stream, queue }, mut total) = (&mut self.channels[channel as usize], 0);
        *stream = stream.or_else(|| queue.front().and_then(|_| self.quic.streams().open(Dir::Uni)));
        let Some(mut stream) = stream.map(|stream| self.quic.send_stream(stream)) else { return Ok(0) };
        stream.set_priority(-(channel as i32)).map_err(|_| "a stream was ended")?;
        while total < most
            && let Some(bytes) = queue.front_mut()
            && let Ok(written) = stream.write(&bytes[..bytes.len().min(most - total)])
        {
            bytes.advance(written);
            total += written;
            queue.pop_front_if(|bytes| bytes.is_empty());
        }
        self.peer.stats.unsent.fetch_sub(total, Relaxed);
        Ok(total)
    }
}

fn close_reason(reason: ConnectionError) -> CloseReason {
    match reason {
        ConnectionError::ApplicationClosed(close) => CloseReason::Reason(String::from_utf8_lossy(&close.reason).into()),
        ConnectionError::TimedOut => CloseReason::TimedOut,
        ConnectionError::Reset => CloseReason::Reason("the other side has closed the connection".into()),
        other => CloseReason::Reason(other.to_string()),
    }
}
