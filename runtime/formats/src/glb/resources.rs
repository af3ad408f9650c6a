//! Where a model's buffers and images are: in its binary chunk, in data URIs, or in files beside it.

use std::cell::{Cell, OnceCell};

use data_url::DataUrl;
use gltf::json::{Buffer, Index};
use percent_encoding::percent_decode_str;

use super::{SideFiles, damaged, limits};
use crate::FormatError;
use crate::text::decode_leniently;

pub struct Resources<'a> {
    binary: &'a [u8],
    side_files: SideFiles<'a>,
    /// Each is read when it is first needed.
    buffers: Vec<OnceCell<Result<Vec<u8>, FormatError>>>,
    buffer_bytes: Cell<usize>,
}

impl<'a> Resources<'a> {
    pub fn new(binary: &'a [u8], side_files: SideFiles<'a>, buffers: usize) -> Self {
        Self { binary, side_files, buffers: vec![OnceCell::new(); buffers], buffer_bytes: Cell::new(0) }
    }

    pub fn buffer(&self, index: Index<Buffer>, buffer: &Buffer) -> Result<&[u8], FormatError> {
        let uri = match &buffer.uri {
            Some(uri) => uri,
            None if index.value() == 0 => return Ok(self.binary),
            None => return Err(damaged(format!("buffer {index} has no data"))),
        };
        let read = || {
            let bytes = self.read(uri)?;
            self.buffer_bytes.update(|total| total + bytes.len());
            limits::BUFFER_BYTES.check(self.buffer_bytes.get())?;
            Ok(bytes)
        };
        self.buffers[index.value()].get_or_init(read).as_deref().map_err(Clone::clone)
    }

    pub fn read(&self, uri: &str) -> Result<Vec<u8>, FormatError> {
        if let Ok(data) = DataUrl::process(uri) {
            return Ok(data.decode_to_vec().map_err(|_| damaged("a data URI is not Base64"))?.0);
        }
        let path = decode_leniently(&Vec::from_iter(percent_decode_str(uri)));
        let needs = |problem| FormatError::new(format!("the model needs `{path:.200}`, {problem}"));
        if path.starts_with(['/', '\\']) || path.contains(':') {
            return Err(needs("which is outside the mod; export it with its files beside it, or as one .glb".into()));
        }
        (self.side_files)(&path).map_err(needs)
    }
}
