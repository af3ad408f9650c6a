use super::{Mods, lines};
use crate::{Build, MatchSettings, Program, Sim, StandbyVm};

const FILES: [(&str, &str); 5] = [
    ("base/scripts/numbers.lua", "print('numbers') return { one = 1, keyed = { [{}] = 'x', [{}] = 'y', [{}] = 'z' } }"),
    ("base/scripts/optional.lua", "print(has_mod('b'), (pcall(require, 'later')))"),
    ("base/scripts/screens/unused.lua", "return 1"),
    ("a/actors/probe.xml", "<Actor><Probe/></Actor>"),
    ("a/scripts/probe.lua", PROBE),
];
const PROBE: &str = "local numbers = require('@base/numbers')
    local Probe = behaviour('Probe', { size = prop.number(1, 'Size') })
    function Probe:spawn()
        self.state.sum = numbers.one + self.props.size
        for _, letter in numbers.keyed or {} do print(letter) end
    end";

/// All that can be seen of a build: its problems, and what a match prints and comes to.
fn outcome(built: Build) -> Vec<String> {
    let mut seen = lines(&built.diagnostics);
    if let Some(program) = built.program {
        let mut sim = Sim::start(program, &MatchSettings::default()).unwrap();
        sim.lua("world.spawn('a:probe')");
        sim.run(2);
        seen.extend(sim.printed());
        seen.push(format!("{} {}", sim.fingerprint(), sim.hash()));
    }
    seen
}

/// Whether the build after `second` goes on from the VM that was prepared after `first`. Either way it must be right.
#[track_caller]
fn is_resumed(first: (&str, &str), second: (&str, &str)) -> bool {
    let (mods, mut standby) = (Mods::new(&FILES), StandbyVm::default());
    let before = mods.library();
    mods.write(first.0, first.1);
    standby.prepare(&before, &mods.library());
    assert!(standby.is_ready());
    mods.write(second.0, second.1);
    let built = Program::rebuild_around(mods.library(), &mut standby, |_| false);
    assert_eq!(outcome(built), outcome(Program::build_around(mods.library(), |_| false)));
    !standby.is_ready()
}

#[test]
fn a_reload_goes_on_from_the_scripts_that_have_not_changed() {
    let (longer, broken) = (format!("{PROBE} print('more')"), format!("{PROBE} error('oops')"));
    let (script, xml) = ("a/scripts/probe.lua", ("a/actors/probe.xml", r#"<Actor><Probe size="5"/></Actor>"#));
    assert!(is_resumed((script, &longer), (script, PROBE)));
    assert!(is_resumed((script, &longer), (script, &broken)));
    assert!(is_resumed((script, &broken), (script, &longer)));
    assert!(is_resumed((script, &longer), xml));
    assert!(is_resumed((script, &longer), ("base/scripts/screens/unused.lua", "return 2")));
    assert!(is_resumed(xml, FILES[3]));
    assert!(is_resumed(("base/scripts/numbers.lua", "return { one = 2 }"), FILES[0]));
}

#[test]
fn it_starts_afresh_if_a_script_that_has_run_could_have_gone_differently() {
    let longer = format!("{PROBE} print('more')");
    let edit = ("a/scripts/probe.lua", longer.as_str());
    assert!(!is_resumed(edit, ("base/scripts/numbers.lua", "return { one = 2 }")));
    assert!(!is_resumed(edit, ("base/scripts/later.lua", "return 1")));
    assert!(!is_resumed(edit, ("b/scripts/any.lua", "return 1")));
    assert!(!is_resumed(edit, ("a/mod.xml", r#"<Mod id="a" version="2.0.0"><Requires mod="base"/></Mod>"#)));
    assert!(!is_resumed(("a/actors/other.xml", "<Actor/>"), edit));
}
