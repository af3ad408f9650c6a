//! Who is blamed, and with what words.

use super::{Mods, assert_one};

#[test]
fn the_same_error_every_tick_is_one_message() {
    let code = "function Probe:tick() world.spawn('a:probe') self.actor:remove()\nerror(`bad at {world.time()}`) end";
    let mut sim = Mods::probe(code).start_probe();
    sim.run(7500);
    assert_one(&sim.problems(), &["probe.lua:3: bad at 0.008", "mod `a`, in Probe:tick on a:probe"]);
    assert_eq!((sim.errors(), sim.world().tick()), (1, 7500));
}

#[test]
fn the_faulty_mod_is_blamed_and_its_caller_shown() {
    let mods = Mods::probe("function Probe:tick()\nworld.emit('damage') self.state.went_on = true end");
    mods.write(
        "b/scripts/faulty.lua",
        "local It = behaviour('Faulty') It:subscribe('damage')\n\n\nfunction It:damage(blow) return blow.a.b end",
    );
    mods.write("b/actors/faulty.xml", "<Actor><Faulty/></Actor>");
    let mut sim = mods.start_probe();
    sim.lua("world.spawn('b:faulty')");
    sim.tick();
    assert_one(&sim.problems(), &["faulty.lua:4:", "mod `b`", "set off by a.Probe:tick", "probe.lua:3"]);
    assert_eq!(sim.probe("me:state('Probe').went_on"), "true");
}

#[test]
fn a_missing_sound_from_a_timer_warns_once_with_its_place() {
    let code =
        "function Probe:spawn() self:every(0.1, 'ring') end function Probe:ring()\nworld.sound('sound/bell.wav') end";
    let mut sim = Mods::probe(code).start_probe();
    sim.run(100);
    assert_one(&sim.problems(), &["probe.lua:3:", "sound/bell.wav", "mod `a`", "a:probe"]);
    assert_eq!(sim.errors(), 0);
}

#[test]
fn state_outside_self_state_points_to_it() {
    for write in [
        "COUNT = 1",
        "seen[1] = true",
        "self.count = 1",
        "self.props.size = 2",
        "Probe.count = 1",
        "table.insert(seen, 1)",
    ] {
        let mut sim = Mods::probe(&format!("local seen = {{}} function Probe:tick()\n{write}\nend")).start_probe();
        sim.tick();
        assert_one(&sim.problems(), &["probe.lua:3:", "`self.state`"]);
    }
    for code in [
        "local count = 0\nfunction Probe:tick() count += 1 end",
        "local target local function aim(at)\ntarget = at end\nfunction Probe:tick() aim(1) end",
        "local function counter() local n = 0 return function()\nn += 1 end end\nProbe.tick = counter()",
    ] {
        assert_one(&Mods::probe(code).errors(), &["probe.lua:3:", "`self.state`"]);
    }
}

#[test]
fn a_hook_may_assign_to_its_own_locals_and_loading_to_any() {
    let code = "local total = 0\nlocal function add(n) total += n end\nadd(2) add(3)
                function Probe:spawn() local sum = total
                local function more() sum += 1 end more() print(sum) end";
    assert_eq!(Mods::probe(code).start_probe().printed(), ["6"]);
}

#[test]
fn a_slip_in_a_name_gets_the_nearest_one() {
    let mut sim = Mods::probe("function Probe:ring() self:after(1, 'rign') end").start_probe();
    let probe = sim.named("probe");
    for (code, nearest) in [
        ("me.postion", "position"),
        ("me:has('Prob')", "Probe"),
        ("me:set('Probe.sise', 1)", "size"),
        ("me:holding('fier')", "fire"),
        ("world.spawn('a:prob')", "probe"),
        ("world.trace({ form = me.position })", "from"),
    ] {
        let message = sim.evaluate(code, Some(probe)).unwrap_err();
        assert!(message.contains("did you mean") && message.contains(nearest), "{code}: {message}");
    }
    sim.probe("me:send('ring')");
    assert_one(&sim.problems(), &["did you mean `ring`"]);
}

#[test]
fn mistakes_in_declarations_name_their_line() {
    for (code, words) in [
        ("behaviour('Probe')", "already declares `Probe`"),
        ("behaviour('MotionComponent')", "the engine's"),
        ("behaviour('Two words')", "cannot be an XML element"),
        ("behaviour('B', { speed = 5 })", "`speed`: expected a property"),
        ("prop.number('fast')", "the default"),
        ("prop.number(-1, 'x', { min = 0 })", "too low"),
        ("Probe:subscribe('news')", "has no hook of that name"),
        ("world.spawn('a:probe')", "no world yet"),
        ("local x = = 1", "Expected"),
    ] {
        assert_one(&Mods::probe(code).errors(), &["probe.lua:2:", words]);
    }
}

#[test]
fn a_syntax_error_is_not_also_blamed_on_the_xml() {
    assert_one(&Mods::probe("function Probe:tick(").errors(), &["probe.lua:2:"]);
}

#[test]
fn a_game_that_gives_its_walkers_no_figures_is_told_so() {
    let mods = Mods::new(&[("base/mod.xml", r#"<Mod id="base"/>"#)]);
    assert_one(&super::lines(&crate::Program::examine(mods.library()).1), &["player.xml:1:", "`speed`", "<Defaults>"]);
}

#[test]
fn a_name_in_game_that_nothing_answers_to_is_warned_of_at_its_line() {
    for (attribute, words) in [("start='yrad'", "did you mean `yard`"), ("statistics='Scores'", "`a.Scores`")] {
        let manifest = format!("<Mod id='a'>\n<Game {attribute}/></Mod>");
        let mods = Mods::new(&[("a/mod.xml", &manifest), ("a/maps/yard.xml", "<World/>")]);
        assert_one(&super::lines(&crate::Program::examine(mods.library()).1), &["mod.xml:2:", words]);
    }
}

#[test]
fn arguments_are_numbered_as_they_are_written() {
    for (call, words) in [
        ("world.spawn({})", "argument 1: expected"),
        ("self.actor:has({})", "argument 1: expected"),
        ("self:after(1, {})", "argument 2: expected"),
        ("self.actor.has('Probe')", "call a method with a colon"),
    ] {
        let mut sim = Mods::probe(&format!("function Probe:tick()\n{call}\nend")).start_probe();
        sim.tick();
        assert_one(&sim.problems(), &["probe.lua:3:", words]);
    }
}
