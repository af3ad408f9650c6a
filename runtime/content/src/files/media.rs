//! Images, sounds and models: which files are meant as one, and how a file's layer bears on reading it.

use brushfire_formats::glb::Skeleton;
use brushfire_formats::image::{self, Heightmap, Image, TgaRows};
use brushfire_formats::model::Model;
use brushfire_formats::shader::ShaderScript;

use super::names::{has_extension, normalize_path};
use super::{Asset, Files, Provider};
use crate::AssetKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MediaType {
    Image,
    Sound,
    Model,
}

/// Whether it names a shader in WGSL, which can stand wherever an image can.
pub fn is_mod_shader(path: &str) -> bool {
    super::names::has_extension(path, &["wgsl"])
}

impl MediaType {
    pub fn of_kind(kind: AssetKind) -> Option<Self> {
        match kind {
            AssetKind::Texture => Some(Self::Image),
            AssetKind::Sound => Some(Self::Sound),
            AssetKind::Model => Some(Self::Model),
            AssetKind::Any => None,
        }
    }

    /// What a file of this name is meant as, whether or not its format can be read.
    pub fn of(path: &str) -> Option<Self> {
        let claims = |it: &Self| it.reads(path) || has_extension(path, it.unreadable_extensions());
        [Self::Image, Self::Sound, Self::Model].into_iter().find(claims)
    }

    /// Whether the name is that of a format that can be read.
    pub fn reads(self, path: &str) -> bool {
        has_extension(path, self.extensions())
    }

    /// In the order in which one layer's files are tried.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Image => &["tga", "jpg", "jpeg", "png", "webp", "bmp"],
            Self::Sound => &["wav", "ogg", "flac", "mp3"],
            Self::Model => &["md3", "glb", "gltf", "ase", "obj"],
        }
    }

    /// The usual formats that cannot be read. Editors' own documents are not among them: nobody expects those to load.
    pub(super) fn unreadable_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Image => &["gif", "tif", "tiff", "dds", "ktx", "ktx2", "exr", "hdr", "avif", "heic", "pcx", "qoi"],
            Self::Sound => &["opus", "m4a", "aac", "wma", "aif", "aiff", "caf", "mid", "midi", "xm", "s3m"],
            Self::Model => &["fbx", "dae", "3ds", "md2", "mdl", "iqm"],
        }
    }
}

impl Asset {
    /// Its bytes, or what is wrong without the file's name.
    pub fn bytes(&self) -> Result<Vec<u8>, String> {
        self.tree.read(&self.entry).map_err(|problem| problem.message)
    }

    pub fn image(&self) -> Result<Image, String> {
        image::decode_with(&self.path, &self.bytes()?, self.tga_rows()).map_err(|why| why.to_string())
    }

    pub fn heightmap(&self) -> Result<Heightmap, String> {
        image::decode_heightmap(&self.path, &self.bytes()?, self.tga_rows()).map_err(|why| why.to_string())
    }

    /// `None` if it cannot be read, or its braces do not pair up.
    pub fn shader_script(&self) -> Option<ShaderScript> {
        ShaderScript::parse(&crate::decode_leniently(&self.read().ok()?)).ok()
    }

    fn tga_rows(&self) -> TgaRows {
        let is_mods_own = matches!(self.provider, Provider::Mod(_)) && !self.tree.is_packed_map();
        if is_mods_own { TgaRows::AsDeclared } else { TgaRows::BottomUp }
    }
}

impl Files {
    /// Reads a model and the files that it names. `sought` hears of each, as [`Files::side_file`] takes it.
    pub fn model(&self, model: &Asset, sought: &dyn Fn(&str)) -> Result<Model, String> {
        self.read_model(model, sought, &[])
    }

    /// The same, with the clips of the models at `clip_files` too. One that cannot be read is a warning.
    pub fn model_with_clips(&self, model: &Asset, clip_files: &[&str], sought: &dyn Fn(&str)) -> Result<Model, String> {
        let (mut lenders, mut warnings) = (Vec::new(), Vec::new());
        for &path in clip_files {
            match self.asset(path).ok_or("there is no such model".into()).and_then(|it| self.model(&it, &|_| {})) {
                Ok(Model::Glb(lender)) => lenders.push((path, lender.skeleton)),
                Ok(Model::Md3(_)) => warnings.push(format!("`{path}` is an MD3, which has no clips to lend")),
                Err(why) => warnings.push(format!("the clips of `{path}` are left out: {why}")),
            }
        }
        let mut model = self.read_model(model, sought, &lenders)?;
        if let Model::Glb(model) = &mut model {
            model.warnings.extend(warnings);
        }
        Ok(model)
    }

    fn read_model(&self, model: &Asset, sought: &dyn Fn(&str), lenders: &[(&str, Skeleton)]) -> Result<Model, String> {
        let side_files = |path: &str| {
            sought(path);
            let file =
                self.side_file(model, path).ok_or("which is not there; put it at that path from the model's folder")?;
            file.bytes().map_err(|why| format!("and {why}"))
        };
        Model::parse(&model.path, &model.bytes()?, &side_files, lenders).map_err(|why| why.to_string())
    }

    /// The file at `path` from the folder of `model`. The one that was shipped with the model comes before any higher
    /// layer's: exporters give the same names, such as `scene.bin`, to everyone's files.
    pub fn side_file(&self, model: &Asset, path: &str) -> Option<Asset> {
        let beside = |model: &str| normalize_path(&format!("{model}/../{path}"));
        let shipped = beside(model.spelling())
            .and_then(|path| Some(Asset { entry: model.tree.entries.get(&path)?.clone(), path, ..model.clone() }));
        shipped.or_else(|| self.asset(&beside(&model.path)?))
    }
}
