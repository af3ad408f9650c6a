//! Every function and field in the Lua definitions is given wrong types, NaN, huge values and removed actors, and so is
//! every property of a native component. The calling is done by the mod in `fixtures/misuse`.

use brushfire_content::lua::{Api, ApiEntry, ApiEntryKind};

use crate::capped::{Caps, tail};
use crate::workshop::{Ran, Workshop, fixture};

const CAPS: Caps = Caps { mebibytes: 2048, seconds: 240 };
const FRAMES: [&str; 8] = ["shot", "stage", "--size", "32x24", "--frames", "500", "-o", "a.png"];

/// A type with the tables that it names written out, and each kind of name as the string that it is.
fn spelt_out(api: &Api, signature: &str) -> String {
    let spell = |piece: &str| {
        let name = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
        if name.ends_with("Name") {
            return format!("string{}", &piece[name.len()..]);
        }
        let Some(table) = api.type_named(name).filter(|it| it.name != "Actor" && !it.members.is_empty()) else {
            return piece.to_owned();
        };
        let fields: Vec<_> = table.members.iter().map(|it| format!("{}: {}", it.name, it.signature)).collect();
        format!("{{ {} }}{}", fields.join(", "), &piece[name.len()..])
    };
    signature.split_inclusive(|it: char| !it.is_alphanumeric()).map(spell).collect()
}

/// As a Lua list: each function, and each field of an actor.
fn listed(definitions: &str) -> String {
    let api = Api::parse(definitions);
    let line = |owner: &str, entry: &ApiEntry| {
        let (name, signature) = (&entry.name, spelt_out(&api, &entry.signature));
        format!("{{ owner = {owner:?}, name = {name:?}, signature = {signature:?}, doc = {:?} }},\n", entry.doc)
    };
    let is_callable =
        |it: &&ApiEntry| it.kind == ApiEntryKind::Global || ["Actor", "Self", "Behaviour"].contains(&&*it.name);
    let lines = api.entries.iter().filter(is_callable).flat_map(|entry| match &entry.members[..] {
        [] => vec![line("", entry)],
        members => {
            let members = members.iter().filter(|it| entry.name == "Actor" || it.signature.starts_with('('));
            members.map(|member| line(&entry.name, member)).collect()
        }
    });
    format!("{{\n{}}}", lines.collect::<String>())
}

fn native_properties() -> String {
    let schemas = brushfire_sim::natives::schemas().iter();
    let names = schemas.flat_map(|it| it.properties.iter().map(|each| format!("\"{}.{}\",\n", it.name, each.name)));
    format!("{{\n{}}}", names.collect::<String>())
}

/// Runs the binary with the mod `misuse`, which has been told what there is to call.
fn run(arguments: &[&str], more: &[(&str, &str)]) -> Ran {
    let shop = Workshop::new();
    shop.copy(fixture("misuse").as_ref(), "misuse");
    let [logic, screens] = [brushfire_sim::API_DEFINITIONS, brushfire_view::SCREENS_API_DEFINITIONS].map(listed);
    let (view, properties) = (listed(brushfire_view::VIEW_API_DEFINITIONS), native_properties());
    shop.write(
        "misuse/scripts/api.lua",
        format!("return {{ logic = {logic}, screens = {screens}, view = {view}, properties = {properties} }}"),
    );
    more.iter().for_each(|(path, text)| _ = shop.write(&format!("misuse/{path}"), text));
    CAPS.run(shop.tiny(arguments).args(["--mod", &fixture("format-1/mod"), "--mod", "misuse"]))
}

/// The mod prints a line for each function: `swept`, or `refused` if it found no sound call to start from. Before that
/// comes `accepted` for each value that should have been an error.
#[track_caller]
fn assert_swept(ran: &Ran, at_least: usize) {
    let said = |word: &str| Vec::from_iter(ran.out.lines().filter_map(|line| line.strip_prefix(word)));
    println!("{} swept; refused throughout:{}", said("swept").len(), said("refused").concat());
    assert_eq!(said("accepted"), [""; 0]);
    assert!(said("swept").len() >= at_least && said("finished").len() == 1, "{}{}", tail(&ran.out), tail(&ran.err));
}

#[test]
fn the_logic_refuses_or_survives_every_argument() {
    let ran = run(&["test", "misuse", "--time-limit", "3600"], &[]);
    assert_eq!(ran.code, Some(0), "{}{}", tail(&ran.out), tail(&ran.err));
    assert_swept(&ran, 70);
}

#[test]
fn declarations_refuse_or_survive_every_argument() {
    let (logic, screens) = ("require('declare').logic()", "require('declare').screens()");
    assert_swept(&run(&["sim", "void", "--seconds", "0"], &[("scripts/now.lua", logic)]), 18);
    let shot = ["shot", "void", "--size", "32x24", "-o", "a.png"];
    assert_swept(&run(&shot, &[("scripts/screens/now.lua", screens)]), 2);
}

#[test]
fn screens_refuse_or_survive_every_argument() {
    let script = "local api, step = require('api'), require('frames')
        screen('sweeper', { visible = true }).draw = function(self) step(api.screens, self) end
        screen('caller')";
    assert_swept(&run(&FRAMES, &[("scripts/screens/now.lua", script)]), 50);
}

#[test]
fn view_scripts_refuse_or_survive_every_argument() {
    let script = "local api, step = require('api'), require('frames')
        local Sweeper = behaviour('Sweeper', {}, { implied = 'player' })
        function Sweeper:idle() end
        function Sweeper:late_frame()
            step(api.view, self)
            self:set_ticking(true)
            self:cancel('idle')
        end";
    assert_swept(&run(&FRAMES, &[("scripts/now.view.lua", script)]), 35);
}

#[test]
#[ignore = "takes minutes"]
fn every_native_property_can_be_played_and_drawn_at_its_extremes() {
    let ran = run(&["shot", "extremes", "--size", "32x24", "--frames", "2500", "-o", "a.png"], &[]);
    assert_swept(&ran, native_properties().lines().count() - 2);
}
