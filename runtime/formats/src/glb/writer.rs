//! Puts a `.glb` together, for generated art and for tests.

use serde_json::{Value, json};

use super::container::{CHUNK_HEADER_SIZE, HEADER_SIZE};

/// Gathers the binary chunk. Its methods return the numbers that the rest of the JSON refers to.
#[derive(Clone, Default)]
pub struct Writer {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Writer {
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() }));
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = elements.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        let number = self.accessor::<N>(&bytes, 5126, elements.len());
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            self.accessors[number][key] = (0..N).map(|part| elements.iter().map(|it| it[part]).reduce(pick)).collect();
        }
        number
    }

    pub fn shorts<const N: usize>(&mut self, elements: &[[u16; N]]) -> usize {
        let bytes: Vec<_> = elements.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        self.accessor::<N>(&bytes, 5123, elements.len())
    }

    fn accessor<const N: usize>(&mut self, bytes: &[u8], component: u32, count: usize) -> usize {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(bytes);
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }));
        self.accessors.len() - 1
    }

    pub fn binary(&self) -> &[u8] {
        &self.binary
    }

    /// `parts` with the header, the buffer, its views and its accessors added.
    pub fn document(&self, mut parts: Value) -> Value {
        parts["asset"] = json!({ "version": "2.0" });
        parts["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        parts["bufferViews"] = json!(self.views);
        parts["accessors"] = json!(self.accessors);
        parts
    }

    pub fn file(&self, document: &Value) -> Vec<u8> {
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + text.len() + self.binary.len();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }
}
