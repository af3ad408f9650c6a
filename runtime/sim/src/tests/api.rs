//! The API as a whole: it is what its definitions say, and no argument makes it panic.

use super::{Mods, assert_one};
use crate::catalog::SpawnArgs;
use crate::world::Field;
use crate::{API_DEFINITIONS, Archetype};

/// The names of the members of one declaration.
fn declared(opening: &str) -> Vec<String> {
    let block = API_DEFINITIONS.lines().skip_while(|line| !line.starts_with(opening)).skip(1);
    let members = block.take_while(|line| !line.starts_with(['}', 'e'])).filter_map(|line| line.strip_prefix('\t'));
    let names = members.map(|line| line.trim_start_matches("function ").split([':', '(']).next().unwrap());
    let mut names: Vec<_> = names.filter(|name| brushfire_luau::is_identifier(name)).map(String::from).collect();
    names.sort();
    names
}

#[test]
fn the_definitions_list_what_the_vm_has() {
    let mut sim = Mods::probe("function Probe:class() return getmetatable(Probe).__index end").start_probe();
    let mut keys = |table: &str| {
        sim.probe(&format!("local names = {{}} for name in pairs({table}) do table.insert(names, name) end return table.concat(names, ' ')"))
    };
    assert_eq!(keys("world"), declared("declare world").join(" "));
    for table in ["prop", "declare", "field"] {
        assert_eq!(keys(table), declared(&format!("declare {table}:")).join(" "));
    }
    let mut inherited = [declared("export type Self"), declared("export type Behaviour")].concat();
    inherited.retain(|name| !["actor", "props", "state"].contains(&name.as_str()));
    inherited.sort();
    assert_eq!(keys("me:send('class')"), inherited.join(" "));

    let lua = mlua::Lua::new();
    let methods = crate::api::actor_methods(&lua, &Default::default()).unwrap();
    let mut members: Vec<String> = methods.pairs::<String, mlua::Function>().map(|pair| pair.unwrap().0).collect();
    members.extend(crate::world::Field::NAMES.iter().map(|name| name.to_string()));
    members.sort();
    assert_eq!(members, declared("declare extern type Actor"));
    let functions =
        API_DEFINITIONS.lines().filter_map(|line| line.strip_prefix("declare function ")?.split('(').next());
    functions.for_each(|name| assert_eq!(sim.lua(&format!("type({name})")), "function"));
}

/// Calls every function and sets every field with each pairing of awkward values, also as named options.
const ABUSE: &str = r#"
local OPTIONS = { "position", "velocity", "angles", "from", "to", "mins", "maxs", "radius", "parent", "owner", "actor", "props",
    "ignore", "except", "with", "name", "is", "mask", "tag", "color", "volume", "follow", "fov", "yaw", "forward", "fire" }

function Probe:abuse(subject, dead, path, is_field)
    local loop = {}
    loop[1], loop.Probe = loop, loop
    local values = { 0, -1, 0 / 0, math.huge, 1e40, 9e6, "", "Probe", "a:probe", "tick", "Probe.size", "solid", "\255\0", true,
        vec(0, 0, 0), vec(9e6, -9e6, 9e6), vec(0 / 0, 0, 0), {}, loop, print, subject, dead }
    local count = #values + 1
    local owner, name = string.match(path, "(%w+)%.(.+)")
    local function call(...)
        if is_field then
            local target, value = ...
            local _ = target[name]
            target[name] = value
        elseif owner == "world" then
            world[name](...)
        elseif owner == "self" then
            self[name](self, ...)
        else
            subject[name](...)
        end
    end
    for first = 1, count do
        for second = 1, count do
            pcall(call, values[first], values[second])
            pcall(call, subject, values[first], values[second])
            pcall(call, values[first], values[second], values[(first + second) % count], values[first])
        end
        for _, option in OPTIONS do
            local options = { [option] = values[first] }
            pcall(call, "a:probe", options)
            pcall(call, subject, options)
            options.from, options.to = options.from or vec(0, 0, 0), options.to or vec(9, 9, 9)
            pcall(call, options)
        end
    end
    return "done"
end
function Probe:tick() end
"#;

#[test]
fn no_argument_makes_the_api_panic_or_the_world_unsound() {
    let mods = Mods::probe(ABUSE);
    mods.write("a/actors/box.xml", r#"<Actor><PhysicsComponent Shape="Box" Density="1"/><Probe/></Actor>"#);
    let mut sim = mods.start();
    let calls =
        |owner: &str, opening| declared(opening).into_iter().map(|name| format!("{owner}.{name}")).collect::<Vec<_>>();
    let paths = [
        calls("world", "declare world"),
        calls("self", "export type Self"),
        calls("actor", "declare extern type Actor"),
    ];
    // That one fails the message that starts the trial.
    for path in paths.concat().into_iter().filter(|path| path != "world.reject") {
        let is_field = path.strip_prefix("actor.").is_some_and(|name| Field::NAMES.contains(&name));
        for subject in ["world.spawn('a:box')", "world.players()[1]"] {
            sim.restart(&crate::MatchSettings::default()).unwrap();
            sim.join_as("Bot", true, None).unwrap();
            sim.lua("dead = world.spawn('a:probe') dead:remove()");
            sim.tick();
            assert_eq!(
                sim.lua(&format!("world.spawn('a:probe'):send('abuse', {subject}, dead, '{path}', {is_field})")),
                "done",
                "{path}: {:?}",
                sim.problems()
            );
            sim.run(2);
            sim.snapshot().validate().unwrap_or_else(|problem| panic!("{path}: {problem}"));
            sim.take_events();
        }
    }
}

#[test]
fn flags_are_a_set_from_xml_a_script_or_a_maps_key() {
    let mods = Mods::on_real_game(&[
        (
            "a/scripts/lamp.lua",
            "behaviour('Lamp', { flags = prop.flags({ b = true }, '', { of = { a = 1, b = 2, c = 8 } }) })",
        ),
        ("a/actors/plain.xml", "<Actor><Lamp/></Actor>"),
        ("a/actors/named.xml", "<Actor><Lamp flags='c, a'/></Actor>"),
    ]);
    let mut sim = mods.start();
    let mut flags = |arguments: &str| sim.evaluate(&format!("world.spawn({arguments}):props('Lamp').flags"), None);
    let given = |value: &str| format!("'a:plain', {{ props = {{ Lamp = {{ flags = {value} }} }} }}");
    assert_eq!(flags("'a:plain'").unwrap(), "{ b = true }");
    assert_eq!(flags("'a:named'").unwrap(), "{ a = true, c = true }");
    assert_eq!(flags(&given("{ c = true, b = false }")).unwrap(), "{ c = true }");
    assert_eq!(flags(&given("''")).unwrap(), "{}");
    assert_one(&[flags(&given("{ d = true }")).unwrap_err()], &["Lamp.flags: there is no flag `d`"]);

    // A map may set flags that only another game knows.
    let keys = Some(std::sync::Arc::new(vec![("flags".into(), "2057".into())]));
    let spawn_args = SpawnArgs { definition: Some("a:plain".into()), keys, ..SpawnArgs::default() };
    assert_eq!(Archetype::build(sim.catalog(), &spawn_args).unwrap().components[0].values[0].to_string(), "a, c");
}
