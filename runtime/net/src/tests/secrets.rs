//! State and events that are for an owner or a team alone.

use super::Game;
use crate::Conditions;

const ROLES: [(&str, &str); 2] = [
    ("actors/secret_teams.xml", r#"<Actor><RulesComponent public_teams="false" default="true"/></Actor>"#),
    (
        "scripts/roles.lua",
        r#"behaviour("Traitor", { plan = prop.string("", "") }, { sent_to = "team" }) behaviour("Diary", {}, { sent_to = "owner" })"#,
    ),
];

#[test]
fn a_hidden_role_is_told_to_its_team_and_leaves_no_trace_for_the_others() {
    let mut game = Game::new("yard", &ROLES);
    (0..3).for_each(|_| _ = game.join(Conditions::default()));
    game.evaluate(
        r#"local one, two, three = table.unpack(world.players())
        one.team, two.team, three.team = "traitors", "traitors", "crew"
        one:add("Traitor", { plan = "poison" }) one:state("Traitor").victim = "three"
        one:add("Diary") one:state("Diary").line = "regret"
        storage.set("key", "the server's")"#,
    );
    game.run(100);
    let facts = r#"local one = world.players()[1]
        local traitor, diary = one:state("Traitor"), one:state("Diary")
        return one.team, one:has("Traitor"), traitor and traitor.victim, diary and diary.line, storage.get("key")"#;
    let told = [0, 1, 2].map(|client| game.clients[client].read(facts));
    assert_eq!(
        told,
        ["traitors\ttrue\tthree\tregret\tnil", "traitors\ttrue\tthree\tnil\tnil", "nil\tfalse\tnil\tnil\tnil"]
    );

    game.evaluate(r#"world.players()[2].team = "crew""#);
    game.run(100);
    assert_eq!(game.clients[1].read(facts), told[2]);
}

#[test]
fn an_event_goes_only_to_those_that_it_is_for() {
    let mut game = Game::new("yard", &[]);
    (0..3).for_each(|_| _ = game.join(Conditions::default()));
    game.run(50);
    for call in [r#"world.emit("chat", { text = "psst" }"#, r#"world.sound("*chat.wav""#] {
        let before = [0, 1, 2].map(|client| game.clients[client].count("chat"));
        game.evaluate(&format!("{call}, {{ only_for = {{ world.players()[1], world.players()[3] }} }})"));
        game.run(100);
        assert_eq!([0, 1, 2].map(|client| game.clients[client].count("chat") - before[client]), [1, 0, 1], "{call}");
    }
}
