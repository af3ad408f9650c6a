//! Deflate for messages too short to learn from: each starts from a dictionary that both sides have.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

/// Loading a dictionary costs time for each message, and deflate looks back only so far.
pub const DICTIONARY_BYTES: usize = 16 << 10;
const AS_IS: u8 = 0;
const DEFLATED: u8 = 1;

pub struct Compressor(Compress);

impl Default for Compressor {
    fn default() -> Self {
        Self(Compress::new(Compression::default(), false))
    }
}

impl Compressor {
    pub fn fast() -> Self {
        Self(Compress::new(Compression::fast(), false))
    }

    pub fn pack(&mut self, bytes: &[u8], dictionary: &[u8]) -> Vec<u8> {
        self.0.reset();
        // With no room to grow, it finishes only if it has saved something.
        let mut packed = Vec::with_capacity(bytes.len());
        packed.push(DEFLATED);
        let is_primed = dictionary.is_empty() || self.0.set_dictionary(dictionary).is_ok();
        match is_primed.then(|| self.0.compress_vec(bytes, &mut packed, FlushCompress::Finish)) {
            Some(Ok(Status::StreamEnd)) => packed,
            _ => [&[AS_IS], bytes].concat(),
        }
    }
}

/// None if it is damaged, or would come to more than `limit` bytes.
pub fn unpack(packed: &[u8], dictionary: &[u8], limit: usize) -> Option<Vec<u8>> {
    let packed = match packed.split_first()? {
        (&AS_IS, bytes) if bytes.len() <= limit => return Some(bytes.to_vec()),
        (&DEFLATED, packed) => packed,
        _ => return None,
    };
    let (mut inflater, mut bytes) = (Decompress::new(false), Vec::new());
    if !dictionary.is_empty() {
        inflater.set_dictionary(dictionary).ok()?;
    }
    while bytes.len() <= limit {
        bytes.reserve_exact(bytes.len().max(4_096).min(limit + 1 - bytes.len()));
        let rest = &packed[inflater.total_in() as usize..];
        match inflater.decompress_vec(rest, &mut bytes, FlushDecompress::None).ok()? {
            Status::StreamEnd => return (bytes.len() <= limit).then_some(bytes),
            _ if bytes.len() < bytes.capacity() => return None,
            _ => {}
        }
    }
    None
}
