//! `ui`: drawing, slots, and showing and hiding screens.

use std::sync::Arc;

use brushfire_content::suggestion;
use brushfire_luau::{Finite, Name, Vector, charge, describe, options, refuse, take, to_data};
use egui::epaint::{Mesh, TextShape};
use egui::{Color32, Galley, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};
use mlua::{FromLua, Lua, Result, Table, Value};

use super::api::Api;
use super::canvas::{Canvas, MOST_SHAPES};
use super::context::{HookContext, ScreenContext, Slot};
use super::layer::Role;
use crate::world::Crosshair;

const LONGEST_TEXT: usize = 4096;
/// The work budget's price of a shape.
const SHAPE_STEPS: usize = 50;

/// One of a function's named options.
type Given = (&'static str, Value);
type TextArguments = (mlua::LuaString, Option<Table>);

pub fn add(api: &mut Api) {
    api.add("ui.size", |context, _, ()| Ok(<(f32, f32)>::from(context.app.canvas.size)));
    api.add("ui.pointer", |context, _, ()| Ok(<(f32, f32)>::from(context.app.canvas.pointer())));
    api.add("ui.project", |context, _, Vector(point)| Ok(project(context.app, point).map(<(f32, f32)>::from).unzip()));
    api.add("ui.crosshair", |context, _, ()| {
        let place = match context.app.world.transient.camera.crosshair {
            Crosshair::Hidden => None,
            Crosshair::Centred => Some(context.app.canvas.size / 2.0),
            Crosshair::At(point) => project(context.app, point),
        };
        Ok(place.map(<(f32, f32)>::from).unzip())
    });
    api.add("ui.rect", rect);
    api.add("ui.circle", circle);
    api.add("ui.line", line);
    api.add("ui.image", image);
    api.add("ui.text", |context, lua, arguments| text(context, lua, arguments, true));
    api.add("ui.measure", |context, lua, arguments| text(context, lua, arguments, false));
    api.add("ui.slot", slot);
    api.add("ui.show", |context, _, (name, data): (Name, Value)| {
        let change = (find_screen(context, &name)?, Some(to_data(&data, "data")?));
        context.changes.push(change);
        Ok(())
    });
    api.add("ui.hide", |context, _, name: Name| {
        context.changes.push((find_screen(context, &name)?, None));
        Ok(())
    });
    api.add("ui.is_modal", |context, _, ()| Ok(context.stack.is_modal()));
    api.add("ui.is_shown", |context, _, name: Name| {
        Ok(context.stack.visible.borrow().contains(&find_screen(context, &name)?))
    });
}

/// A bare name is the running mod's own, or else the last mod's that has one.
fn find_screen(context: &HookContext, name: &str) -> Result<usize> {
    charge(SHAPE_STEPS);
    let (layers, mods) = (&context.stack.layers, &context.stack.sandbox.library().mods);
    let owners = mods.get(context.stack.running.get()).into_iter().chain(mods.iter().rev());
    let mut names = [name.to_owned()].into_iter().chain(owners.map(|owner| format!("{}:{name}", owner.id)));
    let screens = || layers.iter().enumerate().filter(|(_, layer)| matches!(layer.role, Role::Screen { .. }));
    if let Some((index, _)) = names.find_map(|name| screens().find(|(_, layer)| layer.answers_to(&name))) {
        return Ok(index);
    }
    let bare = screens().filter_map(|(_, layer)| Some(layer.name.split_once(':')?.1));
    refuse(format!("there is no screen `{name}`{}", suggestion(name, bare)))
}

/// The canvas, once a shape has been paid for.
fn canvas<'a>(context: &'a mut HookContext) -> Result<&'a mut Canvas> {
    charge(SHAPE_STEPS);
    let canvas = &mut *context.app.canvas;
    if !canvas.open {
        return refuse("this works only in a `draw` hook");
    }
    if canvas.spend() { Ok(canvas) } else { refuse(format!("a frame can have at most {MOST_SHAPES} shapes")) }
}

fn number(lua: &Lua, given: Given, default: f32) -> Result<f32> {
    Ok(take::<Option<Finite>>(lua, given)?.map_or(default, |number| number.0 as f32))
}

fn pair(lua: &Lua, x: Given, y: Given) -> Result<Vec2> {
    Ok(vec2(number(lua, x, 0.0)?, number(lua, y, 0.0)?))
}

/// `"#rrggbb"`, `"#rrggbbaa"`, or a table such as a colour property gives.
struct Color(Color32);

impl FromLua for Color {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        match &value {
            Value::String(text) => Color32::from_hex(&text.to_str()?).map(Self).or_else(|_| {
                refuse(format!("expected a colour such as \"#ff8000\", got \"{:.32}\"", text.to_string_lossy()))
            }),
            Value::Table(table) => {
                let parts = options(Some(table), ["r", "g", "b", "a"])?;
                let [r, g, b, a] = parts.map(|part| number(lua, part, 1.0).map(|part| (part * 255.0).round() as u8));
                Ok(Self(Color32::from_rgba_unmultiplied(r?, g?, b?, a?)))
            }
            other => refuse(format!("expected a colour, got {}", describe(other))),
        }
    }
}

/// White unless given.
fn paint(lua: &Lua, color: Given, alpha: Given) -> Result<Color32> {
    let color = take::<Option<Color>>(lua, color)?.map_or(Color32::WHITE, |color| color.0);
    Ok(color.gamma_multiply(number(lua, alpha, 1.0)?.clamp(0.0, 1.0)))
}

/// One of several words, the first unless given.
fn choice<T: Copy>(lua: &Lua, given: Given, choices: &[(&str, T)]) -> Result<T> {
    let option = given.0;
    let Some(word) = take::<Option<Name>>(lua, given)? else { return Ok(choices[0].1) };
    let names = || choices.iter().map(|it| it.0).collect::<Vec<_>>().join(", ");
    let found = choices.iter().find(|(name, _)| **name == *word);
    found.map_or_else(|| refuse(format!("`{option}` is one of: {}", names())), |(_, value)| Ok(*value))
}

const ANCHORS: [(&str, Vec2); 9] = [
    ("top_left", vec2(0.0, 0.0)),
    ("top", vec2(0.5, 0.0)),
    ("top_right", vec2(1.0, 0.0)),
    ("left", vec2(0.0, 0.5)),
    ("center", vec2(0.5, 0.5)),
    ("right", vec2(1.0, 0.5)),
    ("bottom_left", vec2(0.0, 1.0)),
    ("bottom", vec2(0.5, 1.0)),
    ("bottom_right", vec2(1.0, 1.0)),
];
const DIRECTIONS: [(&str, Vec2); 4] =
    [("down", Vec2::DOWN), ("up", Vec2::UP), ("right", Vec2::RIGHT), ("left", Vec2::LEFT)];

/// In egui's points.
fn area(canvas: &Canvas, lua: &Lua, [x, y, w, h, anchor]: [Given; 5]) -> Result<Rect> {
    let size = pair(lua, w, h)?.max(Vec2::ZERO);
    let corner = pair(lua, x, y)? - choice(lua, anchor, &ANCHORS)? * size;
    Ok(Rect::from_min_max(canvas.place(corner), canvas.place(corner + size)))
}

fn rect(context: &mut HookContext, lua: &Lua, table: Table) -> Result<()> {
    let names = ["x", "y", "w", "h", "anchor", "color", "alpha", "radius", "outline", "slant", "fade"];
    let [x, y, w, h, anchor, color, alpha, radius, outline, slant, fade] = options(Some(&table), names)?;
    let canvas = canvas(context)?;
    let (area, color) = (area(canvas, lua, [x, y, w, h, anchor])?, paint(lua, color, alpha)?);
    let [radius, outline, slant] = [radius, outline, slant].map(|it| number(lua, it, 0.0).map(|it| canvas.points(it)));
    let (radius, outline, lean) = (radius?, outline?, vec2(slant? / 2.0, 0.0));
    let corners =
        [area.left_top() + lean, area.right_top() + lean, area.right_bottom() - lean, area.left_bottom() - lean];
    if !area.is_positive() {
        return Ok(());
    }
    canvas.add(if !fade.1.is_nil() {
        let (toward, mut mesh) = (choice(lua, fade, &DIRECTIONS)?, Mesh::default());
        let sides = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
        for (corner, side) in corners.into_iter().zip(sides) {
            mesh.colored_vertex(corner, if side.dot(toward) > 0.0 { Color32::TRANSPARENT } else { color });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        Shape::mesh(mesh)
    } else {
        match (lean == Vec2::ZERO, outline > 0.0) {
            (true, false) => Shape::rect_filled(area, radius, color),
            (true, true) => Shape::rect_stroke(area, radius, Stroke::new(outline, color), StrokeKind::Inside),
            (false, false) => Shape::convex_polygon(corners.into(), color, Stroke::NONE),
            (false, true) => Shape::closed_line(corners.into(), Stroke::new(outline, color)),
        }
    });
    Ok(())
}

fn circle(context: &mut HookContext, lua: &Lua, table: Table) -> Result<()> {
    let [x, y, radius, color, alpha, outline] =
        options(Some(&table), ["x", "y", "radius", "color", "alpha", "outline"])?;
    let canvas = canvas(context)?;
    let (center, radius) = (canvas.place(pair(lua, x, y)?), canvas.points(number(lua, radius, 0.0)?));
    let (color, outline) = (paint(lua, color, alpha)?, canvas.points(number(lua, outline, 0.0)?));
    canvas.add(match outline > 0.0 {
        true => Shape::circle_stroke(center, radius, Stroke::new(outline, color)),
        false => Shape::circle_filled(center, radius, color),
    });
    Ok(())
}

fn line(context: &mut HookContext, lua: &Lua, table: Table) -> Result<()> {
    let names = ["x", "y", "to_x", "to_y", "width", "color", "alpha"];
    let [x, y, to_x, to_y, width, color, alpha] = options(Some(&table), names)?;
    let canvas = canvas(context)?;
    let ends = [canvas.place(pair(lua, x, y)?), canvas.place(pair(lua, to_x, to_y)?)];
    let stroke = Stroke::new(canvas.points(number(lua, width, 1.0)?), paint(lua, color, alpha)?);
    canvas.add(Shape::line_segment(ends, stroke));
    Ok(())
}

fn image(context: &mut HookContext, lua: &Lua, (name, table): (Name, Table)) -> Result<bool> {
    let [x, y, w, h, anchor, color, alpha] = options(Some(&table), ["x", "y", "w", "h", "anchor", "color", "alpha"])?;
    let (area, tint) = (area(canvas(context)?, lua, [x, y, w, h, anchor])?, paint(lua, color, alpha)?);
    let app = &mut *context.app;
    let texture = match app.servers.and_then(|_| app.mods.browser.picture(&name)) {
        Some(offered) => offered.and_then(|thumbnail| app.canvas.picture(|_| thumbnail.decode(), &name.0)),
        None => app
            .canvas
            .picture(|name| app.saves.and_then(|it| it.picture(name)).or_else(|| app.assets.picture(name)), &name.0),
    };
    let Some(texture) = texture else { return Ok(false) };
    context.app.canvas.add(Shape::image(texture, area, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint));
    Ok(true)
}

fn text(context: &mut HookContext, lua: &Lua, (text, table): TextArguments, draws: bool) -> Result<(f32, f32)> {
    let names = ["x", "y", "anchor", "size", "font", "color", "alpha", "shadow", "width", "lines"];
    let [x, y, anchor, size, font, color, alpha, shadow, width, lines] = options(table.as_ref(), names)?;
    let canvas = canvas(context)?;
    let bytes = text.as_bytes();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]).into_owned();
    charge(text.len() * 10);
    let font = crate::fonts::family(choice(lua, font, &Vec::from_iter(canvas.fonts.names().map(|name| (name, name))))?);
    let (size, width, lines) = (number(lua, size, 18.0)?, number(lua, width, f32::INFINITY)?, number(lua, lines, 1e6)?);
    let galley = canvas.lay_out(text, size, font, width.max(1.0), (lines as usize).max(1));
    let extent = canvas.units(galley.size());
    let (corner, color) = (pair(lua, x, y)? - choice(lua, anchor, &ANCHORS)? * extent, paint(lua, color, alpha)?);
    if draws {
        if take(lua, shadow)? {
            add_shadow(canvas, &galley, corner, size, color.a());
        }
        canvas.add(TextShape::new(canvas.place(corner), galley, color));
    }
    Ok(extent.into())
}

fn slot(context: &mut HookContext, lua: &Lua, (name, table): (Name, Option<Table>)) -> Result<()> {
    let [x, y, anchor, grow, gap, required] = options(table.as_ref(), ["x", "y", "anchor", "grow", "gap", "required"])?;
    canvas(context)?;
    if take(lua, required)? {
        context.stack.warn_if_unfilled(lua, &name.0);
    }
    context.slots.push(Slot {
        name: name.0,
        at: pair(lua, x, y)?,
        anchor: choice(lua, anchor, &ANCHORS)?,
        direction: choice(lua, grow, &DIRECTIONS)?,
        gap: number(lua, gap, 8.0)?,
    });
    Ok(())
}

fn project(app: &ScreenContext, point: glam::Vec3) -> Option<Vec2> {
    let (camera, half) = (app.world.scene.camera, app.canvas.size / 2.0);
    let seen = camera.rotation.inverse() * (point - camera.position);
    (seen.x > 1.0).then(|| half - vec2(seen.y, seen.z) * half.x / (seen.x * (camera.fov.to_radians() / 2.0).tan()))
}

/// The text that view scripts have put in the world.
pub fn draw_labels(app: &mut ScreenContext) {
    for label in &app.world.transient.labels {
        let Some(middle) = project(app, label.position) else { continue };
        let galley =
            app.canvas.lay_out(label.text.clone(), label.size, crate::fonts::family("bold"), f32::INFINITY, usize::MAX);
        let [r, g, b, a] = label.color.to_array().map(|part| (part * 255.0).round() as u8);
        let corner = middle - app.canvas.units(galley.size()) / 2.0;
        add_shadow(app.canvas, &galley, corner, label.size, a);
        app.canvas.add(TextShape::new(app.canvas.place(corner), galley, Color32::from_rgba_unmultiplied(r, g, b, a)));
    }
}

fn add_shadow(canvas: &mut Canvas, galley: &Arc<Galley>, corner: Vec2, size: f32, alpha: u8) {
    let (offset, shade) = (Vec2::splat((size / 20.0).max(1.0)), Color32::from_black_alpha(alpha / 4 * 3));
    canvas.add(TextShape::new(canvas.place(corner + offset), galley.clone(), shade));
}
