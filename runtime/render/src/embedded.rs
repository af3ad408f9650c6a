//! The shaders that were compiled into a map.

use brushfire_formats::bsp::Bsp;
use brushfire_formats::name::shader_name;
use brushfire_formats::shader::{Shader, ShaderScript};
use rustc_hash::FxHashMap;

pub struct Embedded {
    /// `None` if its braces do not pair up.
    script: Option<ShaderScript>,
    /// Into its definitions.
    names: FxHashMap<String, usize>,
}

impl Embedded {
    pub fn of(map: &Bsp) -> Self {
        let script = ShaderScript::parse(&map.extras.shaders).ok();
        let definitions = script.iter().flat_map(|script| &script.definitions);
        Self { names: definitions.enumerate().map(|(index, it)| (it.name.clone(), index)).collect(), script }
    }

    pub fn shader(&self, name: &str) -> Option<Shader> {
        let script = self.script.as_ref()?;
        Some(script.shader(&script.definitions[*self.names.get(&shader_name(name))?]).0)
    }
}
