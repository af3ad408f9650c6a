//! Gives each name a number, for good.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builtin;
use crate::{Blend, MaterialId};

#[derive(Clone)]
pub struct Names {
    names: Vec<Arc<str>>,
    numbers: FxHashMap<Arc<str>, u32>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self { names: Vec::new(), numbers: FxHashMap::default() };
        for name in [builtin::WHITE, builtin::PLACEHOLDER, builtin::SHADOW, builtin::DOT] {
            names.number(name);
        }
        names
    }
}

impl Names {
    pub const WHITE: MaterialId = MaterialId(0, Blend::Opaque);
    pub const PLACEHOLDER: MaterialId = MaterialId(1, Blend::Opaque);
    pub const SHADOW: MaterialId = MaterialId(2, Blend::Alpha);

    pub fn is_dot(material: MaterialId) -> bool {
        material.0 == 3
    }

    pub fn number(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let (name, number) = (Arc::<str>::from(name), self.names.len() as u32);
            self.names.push(name.clone());
            self.numbers.insert(name, number);
            number
        })
    }

    pub fn material(&mut self, name: &str, blend: Blend) -> MaterialId {
        MaterialId(self.number(name), blend)
    }

    pub fn name(&self, number: u32) -> Arc<str> {
        self.names[number as usize].clone()
    }
}
