//! Cuts a snapshot into datagrams, and puts it together again.

use std::collections::BTreeMap;

use super::messages::ServerMessage;
use super::{encode, take};
use crate::transport::DATAGRAM_BYTES;

/// One that needs more would seldom arrive whole.
const MAX_PIECES: usize = 8;
const PIECE_BYTES: usize = DATAGRAM_BYTES - 12;
/// Snapshots that have partly arrived.
const MAX_UNFINISHED: usize = 16;

/// None if it is too large.
pub fn split(epoch: u32, sequence: u32, packed: &[u8]) -> Option<Vec<Vec<u8>>> {
    let count = packed.len().div_ceil(PIECE_BYTES);
    let datagram = |(index, piece)| [&encode(&(epoch, sequence, (count << 4 | index) as u8))[..], piece].concat();
    (count <= MAX_PIECES).then(|| packed.chunks(PIECE_BYTES).enumerate().map(datagram).collect())
}

#[derive(Default)]
pub struct Assembler {
    /// By epoch and sequence number.
    unfinished: BTreeMap<(u32, u32), Vec<Option<Vec<u8>>>>,
}

impl Assembler {
    /// The snapshot that the datagram completes, as it would have come on the stream.
    pub fn add(&mut self, mut datagram: &[u8]) -> Option<ServerMessage> {
        let (epoch, sequence, place) = take::<(u32, u32, u8)>(&mut datagram)?;
        if self.unfinished.len() > MAX_UNFINISHED {
            self.unfinished.pop_first();
        }
        let pieces = self.unfinished.entry((epoch, sequence)).or_insert_with(|| vec![None; usize::from(place >> 4)]);
        *pieces.get_mut(usize::from(place & 15))? = Some(datagram.to_vec());
        pieces.iter().all(Option::is_some).then_some(())?;
        let packed = self.unfinished.remove(&(epoch, sequence))?.into_iter().flatten().flatten().collect();
        Some(ServerMessage::Snapshot { epoch, sequence, packed })
    }
}
