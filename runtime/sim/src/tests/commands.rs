//! The console commands that mods declare.

use super::{Mods, assert_one};

const COMMANDS: &str = "command('ping', {}, function(nothing, player) return nothing, player == world.players()[1] end)
    command('echo', { takes = 'text' }, function(text) return text end)
    command('double', { takes = 'number' }, function(number) return 2 * number end)
    command('ids', { takes = 'actors' }, function(ids) return table.concat(ids, ' ') end)
    command('light', { takes = { 'on', 'off' } }, function(word) return word == 'on' end)";

#[test]
fn a_command_gets_its_argument_typed_and_is_never_read_as_lua() {
    let actors = [("a/actors/guns/long.xml", "<Actor/>"), ("a/actors/guns/short.xml", "<Actor/>")];
    let mut sim = Mods::new(&[("a/scripts/commands.lua", COMMANDS), actors[0], actors[1]]).start();
    let player = sim.join("P").ok();
    for (line, answer) in [
        ("ping", Ok("nil\ttrue")),
        ("  echo  it's \"]] -- ok ", Ok("it's \"]] -- ok")),
        ("double 1.5", Ok("3")),
        ("ids long", Ok("a:guns/long")),
        ("ids guns/*", Ok("a:guns/long a:guns/short")),
        ("light off", Ok("false")),
        ("ping twice", Err("write `ping`")),
        ("echo", Err("write `echo TEXT`")),
        ("double two", Err("write `double NUMBER`")),
        ("light dim", Err("write `light on|off`")),
        ("ids lnog", Err("there is no actor `lnog`; did you mean `long`?")),
    ] {
        assert_eq!(sim.evaluate(line, player).as_deref().map_err(String::as_str), answer, "{line}");
    }
}

#[test]
fn a_command_that_cannot_be_is_refused_at_its_line() {
    for (declaration, words) in [
        ("command('map', {}, print)", "a command of the engine's"),
        ("command('two words', {}, print)", "cannot name a command"),
        ("command('count', { takes = {} }, print)", "lists no words"),
        ("command('first', {}, print)", "already declared"),
        ("command('count', { takes = 'numbr' }, print)", "did you mean `number`"),
        ("command('count', { take = 'number' }, print)", "did you mean `takes`"),
    ] {
        let script = format!("command('first', {{}}, print)\n{declaration}");
        assert_one(&Mods::new(&[("a/scripts/commands.lua", &script)]).errors(), &["commands.lua:2:", words]);
    }
}

#[test]
fn an_error_in_a_command_names_its_line() {
    let mut sim = Mods::new(&[("a/scripts/boom.lua", "command('boom', nil, function()\nerror('no') end)")]).start();
    let problem = sim.evaluate("boom", None).unwrap_err();
    assert!(problem.starts_with("no (") && problem.ends_with("boom.lua:2)"), "{problem}");
}
