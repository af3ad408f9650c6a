//! The part of `app` that lists, finds and changes mods.

use brushfire_index::Address;
use brushfire_luau::{Name, charge};
use serde_json::json;

use super::api::Api;
use super::api_app::to_lua;
use super::context::HookContext;
use super::{ModRequest, Request};
use crate::mod_browser::ModBrowser;

/// The work budget's price of searching one mod's text.
const SEARCH_STEPS: usize = 50;

pub fn add(api: &mut Api) {
    api.add("app.mods", |context, lua, ()| to_lua(lua, &json!(context.app.mods.entries())));
    api.add("app.enable_mod", |context, _, (id, on): (Name, bool)| {
        ask(context, ModRequest::Enable(id.to_string(), on))
    });
    api.add("app.remove_mod", |context, _, id: Name| ask(context, ModRequest::Remove(id.to_string())));
    api.add("app.install_mod", |context, _, path: Name| {
        // Windows puts quotes around a path that it copies.
        match path.trim().trim_matches('"') {
            address if Address::is_meant(address) => with_address(context, address, ModRequest::Download),
            path => ask(context, ModRequest::Install(path.into())).map(|()| None),
        }
    });
    api.add("app.indexes", |context, lua, ()| {
        to_lua(lua, &json!(browser(context).map_or(Vec::new(), ModBrowser::entries)))
    });
    api.add("app.read_index", |context, _, address: Option<Name>| match address {
        Some(address) => with_address(context, &address, |it| ModRequest::ReadIndex(Some(it.as_index()))),
        None => ask(context, ModRequest::ReadIndex(None)).map(|()| None),
    });
    api.add("app.forget_index", |context, _, address: Name| {
        with_address(context, &address, |it| ModRequest::ForgetIndex(it.as_index()))
    });
    api.add("app.offered_mods", |context, lua, search: Option<Name>| {
        charge(browser(context).map_or(0, ModBrowser::count) * SEARCH_STEPS);
        to_lua(lua, &json!(browser(context).map_or(Vec::new(), |it| it.offers(search.as_deref().unwrap_or("")))))
    });
    api.add("app.fetch_mod", |context, _, (id, source): (Name, Name)| {
        ask(context, ModRequest::Fetch { id: id.to_string(), source: source.to_string() })
    });
    api.add("app.update_mods", |context, _, ()| ask(context, ModRequest::Update));
}

/// None for a stranger's screens.
fn browser<'a>(context: &'a HookContext) -> Option<&'a ModBrowser> {
    context.app.servers.map(|_| &context.app.mods.browser)
}

fn ask(context: &mut HookContext, request: ModRequest) -> mlua::Result<()> {
    context.request(Request::Mods(request))
}

/// A player typed the address, so what is wrong with it is returned for the menu to show, and is no error of the script's.
fn with_address(
    context: &mut HookContext,
    text: &str,
    request: impl FnOnce(Address) -> ModRequest,
) -> mlua::Result<Option<String>> {
    match text.trim().parse() {
        Ok(address) => ask(context, request(address)).map(|()| None),
        Err(why) => Ok(Some(format!("{why:#}"))),
    }
}
