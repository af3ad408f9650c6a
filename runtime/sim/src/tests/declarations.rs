//! What a running game says of events and messages that go against their declarations.

use super::Mods;

const DECLARED: &str = "
declare.event('rang', { pitch = field.number('p'), bell = field.string('b') }, { mutable = { 'pitch' } })
declare.message('tune', { pitch = field.number('p') })
local check = declare.record('Peal', { bells = field.list(field.actor('b')), loud = field.boolean('l', { optional = true }) })
function Probe:tune(pitch) self.state.pitch = pitch + 1 end
function Probe:try(name, ...) self.actor:send(name, ...) end
function Probe:ring(data) return world.emit('rang', data) end
function Probe:judge(peal) return check(peal) or 'sound' end
";

fn messages(sim: &mut crate::Sim) -> Vec<String> {
    sim.take_diagnostics().into_iter().map(|it| format!("{}: {}", it.severity, it.message)).collect()
}

#[track_caller]
fn assert_said(sim: &mut crate::Sim, words: &str) {
    let said = messages(sim);
    assert!(said.len() == 1 && said[0].starts_with(words), "{said:?}");
}

#[test]
fn a_record_says_what_is_wrong_and_lets_other_fields_be() {
    let mut sim = Mods::probe(DECLARED).start_probe();
    for (peal, verdict) in [
        ("{ bells = { me }, loud = false, mine = 1 }", "sound"),
        ("{ bells = { me, 2 } }", "a peal's `bells`'s item 2 should be an actor, but is 2"),
        ("{ bells = {}, loud = 'yes' }", "a peal's `loud` should be true or false, but is \"yes\""),
        ("7", "a peal should be a table, but is 7"),
    ] {
        assert_eq!(sim.probe(&format!("me:send('judge', {peal})")), verdict);
    }
}

#[test]
fn an_emit_of_the_wrong_data_is_delivered_with_one_warning() {
    let mut sim = Mods::probe(DECLARED).start_probe();
    sim.probe("me:send('ring', { pitch = 1, bell = 'a', mine = {} })");
    assert_eq!(messages(&mut sim), [""; 0]);
    (0..2).for_each(|_| assert_eq!(sim.probe("me:send('ring', { pitch = 0 / 0, bell = 'a' }).bell"), "a"));
    assert_said(&mut sim, "warning: in the event `rang`, `pitch` should be a finite number, but is nan");
}

#[test]
fn a_hook_that_fails_on_the_wrong_arguments_fails_their_sender_instead() {
    let mut sim = Mods::probe(DECLARED).start_probe();
    (0..2).for_each(|_| _ = sim.probe("me:send('try', 'tuen')"));
    assert_said(&mut sim, "warning: in sending `tuen`: no behaviour has such a hook; did you mean `tune`?");
    sim.probe("me:send('try', 'tune', {})");
    assert_said(&mut sim, "error: cannot send `tune`: the argument `pitch` should be a finite number, but is a table");
}
