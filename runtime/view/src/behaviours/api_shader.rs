//! What view scripts do with shaders: post effects, their numbers, marks and cameras.

use std::sync::Arc;

use brushfire_luau::{Finite, Name, Vector, options, refuse, take, take_number, take_vector};
use brushfire_render::{Blend, Camera, MOST_CAMERAS, MOST_POST_EFFECTS, MaterialId, Params, PostEffect, TextureCamera};
use brushfire_sim::{ActorId, read_color, rotation};
use glam::{Vec3, Vec4};
use mlua::{Lua, Result, Table, Value};

use super::context::{Api, Context};

/// A shader has at most twelve numbers and four textures.
const MOST_PARAMS: usize = 16;
const CAMERA_SIDES: [f64; 2] = [1.0, 2048.0];

type Images = Vec<(Arc<str>, Arc<str>)>;

/// A number, a vector, a boolean or a colour is a number of the shader's. Any other text is an image.
fn read_params(lua: &Lua, table: Option<Table>) -> Result<(Params, Images)> {
    let (mut numbers, mut images) = (Params::new(), Images::new());
    for pair in table.iter().flat_map(Table::pairs::<Name, Value>) {
        let (Name(name), value) = pair?;
        if numbers.len() + images.len() == MOST_PARAMS {
            return refuse(format!("a shader takes at most {MOST_PARAMS} values"));
        }
        let number = match &value {
            Value::String(text) if !text.as_bytes().starts_with(b"#") => {
                images.push((name, take::<Name>(lua, ("params", value))?.0));
                continue;
            }
            Value::Boolean(it) => Vec4::splat(f32::from(*it)),
            Value::Vector(_) => take::<Vector>(lua, ("params", value))?.0.extend(1.0),
            Value::String(_) | Value::Table(_) => read_color(("params", value))?,
            _ => Vec4::splat(take::<Finite>(lua, ("params", value))?.0 as f32),
        };
        numbers.push((name, number));
    }
    images.sort();
    Ok((numbers, images))
}

impl Context {
    /// Any material by its name, with the values for it if it is a shader in WGSL.
    pub fn material_with(&self, lua: &Lua, name: &str, params: Option<Table>) -> Result<(MaterialId, Params)> {
        let (numbers, images) = read_params(lua, params)?;
        Ok((self.assets.shader(name, &images, Blend::Opaque), numbers))
    }
}

pub fn add(api: &mut Api) {
    api.add("draw.quality", |context, _, ()| Ok(context.assets.quality().name()));
    api.add("draw.post_effect", |context, lua, (path, params): (Name, Option<Table>)| {
        if !brushfire_content::is_mod_shader(&path) {
            return refuse("a post effect is a file whose name ends in `.wgsl`");
        } else if context.scene.post_effects.len() == MOST_POST_EFFECTS {
            return refuse(format!("a frame can have at most {MOST_POST_EFFECTS} post effects"));
        }
        let (shader, params) = context.material_with(lua, &path, params)?;
        context.scene.post_effects.push(PostEffect { shader, params });
        Ok(())
    });
    api.add("draw.shader_params", |context, lua, (path, params): (Name, Table)| {
        context.spend()?;
        let (numbers, images) = read_params(lua, Some(params))?;
        if let Some((name, _)) = images.first() {
            return refuse(format!("`{name}` is an image, and only numbers can be set for every use of a shader"));
        }
        context.scene.shader_params.push((path.0, numbers));
        Ok(())
    });
    api.add("Actor.mark", |context, _, (id, Finite(mark)): (ActorId, Finite)| {
        context.model(id).map(|it| it.edits.mark = Some(mark.clamp(0.0, 1000.0) as f32))
    });
    api.add("draw.camera", camera);
}

fn camera(context: &mut Context, lua: &Lua, (Name(name), table): (Name, Table)) -> Result<String> {
    let names = ["position", "angles", "fov", "width", "height", "clip_position", "clip_normal"];
    let [position, angles, fov, width, height, clip_position, clip_normal] = options(Some(&table), names)?;
    let (fov, width, height) = (take_number(lua, fov)?, take_number(lua, width)?, take_number(lua, height)?);
    let size = width
        .or(height)
        .map(|side| [side, height.unwrap_or(side)].map(|it| it.clamp(CAMERA_SIDES[0], CAMERA_SIDES[1]) as u32));
    let clip = match (take_vector(lua, clip_position)?, take_vector(lua, clip_normal)?) {
        (Some(point), Some(normal)) => Some((point, normal.normalize_or(Vec3::X))),
        (None, None) => None,
        _ => return refuse("`clip_position` and `clip_normal` go together"),
    };
    let camera = Camera {
        position: take::<Vector>(lua, position)?.0,
        rotation: rotation(take_vector(lua, angles)?.unwrap_or_default()),
        fov: fov.map_or(if size.is_some() { 90.0 } else { context.scene.camera.fov }, |it| it as f32),
    };
    let image = format!("{}{name}", brushfire_render::CAMERA_PREFIX);
    context.scene.cameras.retain(|known| known.name != name);
    if context.scene.cameras.len() < MOST_CAMERAS {
        context.scene.cameras.push(TextureCamera { name, camera, size, clip });
    } else {
        // Other mods have cameras too, so one more than the budget is no fault of this script's.
        context.warn(lua, "cameras", || Some(format!("only {MOST_CAMERAS} cameras draw in a frame")));
    }
    Ok(image)
}
