//! Content that was found by itself, such as an installed OpenArena, changes nothing that `base` and the mods have.
//! It lies under them, and these rules close the other ways in.

use super::media::MediaType;
use super::names::split_extension;
use super::{Asset, Files, Layer, Provider};

impl Files {
    /// Whether `script` may not define the shader `name`, which is folded. A shader would beat a mod's image.
    pub fn hides_shader(&self, script: &Asset, name: &str) -> bool {
        let own_images = || {
            let layers = self.layers();
            let own = layers.iter().filter(|layer| !layer.is_fallback && layer.provider != Provider::Map);
            let paths = own.flat_map(Layer::entries).map(|(path, _)| path);
            let images = paths.filter(|path| MediaType::Image.reads(path));
            images.map(|path| split_extension(path).0.to_owned()).collect()
        };
        script.is_fallback && self.own_images.get_or_init(own_images).contains(split_extension(name).0)
    }

    /// Whether `part`, such as a skin, comes from the fallback content while `model` does not.
    pub fn is_withheld(&self, part: &str, model: &str) -> bool {
        let is_fallback = |path| self.asset(path).is_some_and(|asset| asset.is_fallback);
        is_fallback(part) && !is_fallback(model)
    }

    /// The files that the level at `mesh` is drawn with, if they are not these. The fallback content's own maps see
    /// it as if the user had named it.
    pub fn for_level(&self, mesh: &str) -> Option<Self> {
        self.level_file(mesh).filter(|level| level.is_fallback)?;
        let mut layers = self.layers().clone();
        layers.sort_by_key(|layer| matches!(&layer.provider, Provider::Mod(id) if &**id == crate::BASE));
        layers.iter_mut().for_each(|layer| layer.is_fallback = false);
        Some(Self::of_layers(layers, self.maps.clone(), self.generation))
    }
}
