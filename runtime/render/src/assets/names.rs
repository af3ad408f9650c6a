//! Gives each name a number, for good.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::builtin;
use crate::{Blend, MaterialId};

pub struct NameTable(Mutex<Table>);

#[derive(Default)]
struct Table {
    names: Vec<Arc<str>>,
    numbers: FxHashMap<Arc<str>, u32>,
}

impl Default for NameTable {
    fn default() -> Self {
        let names = Self(Mutex::default());
        for name in [builtin::WHITE, builtin::PLACEHOLDER, builtin::SHADOW, builtin::DOT] {
            names.number(name);
        }
        names
    }
}

impl NameTable {
    pub const WHITE: MaterialId = MaterialId(0, Blend::Opaque);
    pub const PLACEHOLDER: MaterialId = MaterialId(1, Blend::Opaque);
    pub const SHADOW: MaterialId = MaterialId(2, Blend::Alpha);

    pub fn is_dot(material: MaterialId) -> bool {
        material.0 == 3
    }

    pub fn number(&self, name: &str) -> u32 {
        let mut table = self.0.lock();
        table.numbers.get(name).copied().unwrap_or_else(|| {
            let (name, number) = (Arc::<str>::from(name), table.names.len() as u32);
            table.names.push(name.clone());
            table.numbers.insert(name, number);
            number
        })
    }

    pub fn material(&self, name: &str, blend: Blend) -> MaterialId {
        MaterialId(self.number(name), blend)
    }

    pub fn name(&self, number: u32) -> Arc<str> {
        self.0.lock().names[number as usize].clone()
    }
}
