//! What a whole game's menus need: its name, its saves and its languages.

use brushfire_content::translations::TextValues;
use brushfire_luau::{Name, charge, describe, refuse};
use mlua::{Result, Table, Value};
use serde_json::json;

use super::api::Api;
use super::api_app::to_lua;
use super::context::{HookContext, Request};

const LONGEST_TEXT: usize = 4096;
const MOST_VALUES: usize = 16;
const TRANSLATION_STEPS: usize = 50;

pub fn add(api: &mut Api) {
    api.add("app.game", |context, lua, ()| {
        let (standalone, game) = (&context.app.mods.standalone, &context.stack.sandbox.library().game);
        let facts = json!({
            "title": standalone.as_ref().map_or("Brushfire", |game| &game.title),
            "exported": standalone.is_some(),
            "tools": context.app.controls.has_tools(),
            "backdrop": game.backdrop,
            "start": { "map": game.start, "bots": game.bots },
        });
        to_lua(lua, &facts)
    });
    api.add("app.saves", |context, lua, ()| {
        let saves = context.app.saves.map(|saves| saves.all()).unwrap_or_default();
        let each = saves.iter().map(|it| {
            let age = it.written.elapsed().unwrap_or_default().as_secs();
            json!({ "id": it.id, "name": it.name, "age": age, "automatic": it.id != it.name, "picture": it.picture })
        });
        to_lua(lua, &each.collect())
    });
    api.add("app.save", |context, _, name: Name| {
        context.request_on_press(Request::Save(brushfire_sim::save_name(&name).or_else(refuse)?))
    });
    api.add("app.load", |context, _, id: Name| {
        let saves = context.app.saves.map(|saves| saves.all()).unwrap_or_default();
        match saves.iter().find(|save| save.id == *id) {
            Some(save) => context.request_on_press(Request::Load(save.path.clone())),
            None => refuse(format!("there is no save with the id `{}`; `app.saves` lists them", &*id)),
        }
    });
    api.add("app.languages", |context, lua, ()| to_lua(lua, &json!(context.app.canvas.translations.languages())));
    api.add("ui.translate", |context, _, arguments| translate(context, arguments));
}

fn translate(context: &HookContext, (text, given): (mlua::LuaString, Option<Table>)) -> Result<String> {
    let short = |text: &mlua::LuaString| {
        let bytes = text.as_bytes();
        charge(TRANSLATION_STEPS + bytes.len());
        String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]).into_owned()
    };
    let mut values = TextValues::new();
    for pair in given.iter().flat_map(|table| table.pairs::<Name, Value>()).take(MOST_VALUES) {
        match pair? {
            (name, Value::String(text)) => values.set(name.to_string(), short(&text)),
            (name, Value::Integer(number)) => values.set(name.to_string(), number),
            (name, Value::Number(number)) => values.set(name.to_string(), number),
            (name, other) => {
                return refuse(format!("`{}`: expected a string or a number, got {}", &*name, describe(&other)));
            }
        }
    }
    let translated = context.app.canvas.translations.translate(context.app.settings.language(), &short(&text), &values);
    charge(translated.len());
    Ok(translated)
}
