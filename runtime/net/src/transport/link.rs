//! One connection: its streams cut into messages, and the limits on what the other side may send.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use bytes::{Buf, Bytes};
use quinn_proto::{Connection, ConnectionError, Dir, Event, StreamId};

use super::ration::Ration;
use super::{Arrival, Closure, Lane, Peer};
use crate::limits;

/// The length that comes before each message.
pub const PREFIX: usize = size_of::<u32>();
/// A peer that leaves this much unread is not reading.
const MOST_UNSENT: usize = 2 * limits::WORLD_BYTES;

#[derive(Default)]
struct Outgoing {
    stream: Option<StreamId>,
    queue: VecDeque<Bytes>,
}

pub struct Link {
    pub connection: Connection,
    pub peer: Peer,
    /// Something has happened that may give it more to do.
    pub is_stirred: bool,
    is_open: bool,
    lanes: [Outgoing; 2],
    incoming: Vec<(StreamId, Vec<u8>)>,
    /// Of datagrams and of messages. Only a server has them.
    rations: Option<[Ration; 2]>,
}

impl Link {
    pub fn new(connection: Connection, peer: Peer) -> Self {
        let rations = [limits::DATAGRAMS_A_SECOND, limits::MESSAGES_A_SECOND];
        let rations = connection.side().is_server().then(|| rations.map(Ration::new));
        Self {
            connection,
            peer,
            is_stirred: true,
            is_open: false,
            lanes: Default::default(),
            incoming: Vec::new(),
            rations,
        }
    }

    pub fn queue(&mut self, lane: Lane, message: Vec<u8>) {
        let prefix = Bytes::copy_from_slice(&(message.len() as u32).to_le_bytes());
        self.lanes[lane as usize].queue.extend([prefix, message.into()]);
    }

    pub fn close(&mut self, now: Instant, reason: &str, tell: &mut impl FnMut(Arrival)) {
        self.connection.close(now, 0u8.into(), Bytes::copy_from_slice(reason.as_bytes()));
        self.end(Closure::Said(reason.into()), tell);
    }

    fn end(&mut self, why: Closure, tell: &mut impl FnMut(Arrival)) {
        if !self.peer.gauges.is_closed.swap(true, Relaxed) {
            (self.lanes, self.incoming) = Default::default();
            tell(Arrival::Closed { peer: self.peer.id, why });
        }
    }

    /// Without `has_room`, datagrams are dropped and messages wait in QUIC, which then holds the sender back.
    pub fn exchange(&mut self, now: Instant, has_room: bool, tell: &mut impl FnMut(Arrival)) {
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => self.open(now, tell),
                Event::ConnectionLost { reason } => self.end(closure(reason), tell),
                _ => {}
            }
        }
        if !self.is_open || self.connection.is_closed() {
            return;
        }
        self.peer.gauges.round_trip_micros.store(self.connection.rtt().as_micros() as u64, Relaxed);
        while let Some(bytes) = self.connection.datagrams().recv() {
            if has_room && self.rations.as_mut().is_none_or(|[datagrams, _]| datagrams.take(now)) {
                tell(Arrival::Datagram { from: self.peer.id, bytes, at: now });
            }
        }
        let read = if has_room { self.read(now, tell) } else { Ok(()) };
        if let Err(reason) = read.and_then(|()| self.write()) {
            self.close(now, reason, tell);
        }
    }

    fn open(&mut self, now: Instant, tell: &mut impl FnMut(Arrival)) {
        let session = self.connection.crypto_session();
        self.is_open = session.export_keying_material(&mut self.peer.secret, b"brushfire password", b"").is_ok();
        match self.is_open {
            true => tell(Arrival::Opened(self.peer.clone())),
            false => self.close(now, "the handshake gave no key", tell),
        }
    }

    fn read(&mut self, now: Instant, tell: &mut impl FnMut(Arrival)) -> Result<(), &'static str> {
        while let Some(stream) = self.connection.streams().accept(Dir::Uni) {
            self.incoming.push((stream, Vec::new()));
        }
        let largest = if self.rations.is_some() { limits::REQUEST_BYTES } else { limits::WORLD_BYTES };
        for (stream, buffer) in &mut self.incoming {
            let mut stream = self.connection.recv_stream(*stream);
            let mut chunks = stream.read(true).map_err(|_| "a stream was ended")?;
            while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
                buffer.extend_from_slice(&chunk.bytes);
            }
            // The pump asks for packets to send in any case.
            let _ = chunks.finalize();
            let mut rest = &buffer[..];
            while let Some((prefix, body)) = rest.split_first_chunk() {
                let length = u32::from_le_bytes(*prefix) as usize;
                if length > largest {
                    return Err("a message was too large");
                }
                let Some((message, after)) = body.split_at_checked(length) else { break };
                if self.rations.as_mut().is_some_and(|[_, messages]| !messages.take(now)) {
                    return Err("messages came too fast");
                }
                tell(Arrival::Message { from: self.peer.id, bytes: message.to_vec() });
                rest = after;
            }
            buffer.drain(..buffer.len() - rest.len());
        }
        Ok(())
    }

    fn write(&mut self) -> Result<(), &'static str> {
        for (priority, Outgoing { stream, queue }) in [0, -1].into_iter().zip(&mut self.lanes) {
            *stream = stream.or_else(|| queue.front().and_then(|_| self.connection.streams().open(Dir::Uni)));
            let Some(mut stream) = stream.map(|stream| self.connection.send_stream(stream)) else { continue };
            stream.set_priority(priority).map_err(|_| "a stream was ended")?;
            while let Some(bytes) = queue.front_mut()
                && let Ok(written) = stream.write(bytes)
            {
                bytes.advance(written);
                self.peer.gauges.unsent.fetch_sub(written, Relaxed);
                queue.pop_front_if(|bytes| bytes.is_empty());
            }
        }
        if self.peer.gauges.unsent.load(Relaxed) > MOST_UNSENT { Err("messages were left unread") } else { Ok(()) }
    }
}

fn closure(reason: ConnectionError) -> Closure {
    match reason {
        ConnectionError::ApplicationClosed(close) => Closure::Said(String::from_utf8_lossy(&close.reason).into()),
        ConnectionError::TimedOut => Closure::TimedOut,
        ConnectionError::Reset => Closure::Broken("the other side has closed the connection".into()),
        other => Closure::Broken(other.to_string()),
    }
}
