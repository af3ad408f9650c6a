use glam::Vec3;

use super::reasons;
use crate::testing::{Disk, schemas};
use crate::{Game, Value};

fn disk_with_bare_base() -> Disk {
    let disk = Disk::new();
    disk.write("base/mod.xml", "<Mod id='base'/>");
    disk
}

#[test]
fn the_last_mod_that_gives_an_attribute_of_game_wins() {
    let disk = disk_with_bare_base();
    assert_eq!(disk.scan(&[]).game, Game::default());
    disk.add_mod(
        "a",
        "<Game start='one' bots='3' voices='sound/x/' viewpoints='p, q r' tallies='t' statistics='Stats'/>",
    );
    disk.add_mod("b", "<Game start='two' tallies='' deaths='died'/>").add_mod("c", "<Game statistics='a.Other'/>");
    let expected = Game {
        start: Some("two".into()),
        voices: Some("sound/x".into()),
        viewpoints: ["p", "q", "r"].map(String::from).into(),
        tallies: Vec::new(),
        statistics: Some("a.Stats".into()),
        deaths: Some("died".into()),
        ..Game::default()
    };
    assert_eq!(disk.scan(&["a", "b"]).game, expected);
    assert_eq!(disk.scan(&["a"]).game.bots, 3);
    assert_eq!(disk.scan(&["a", "c"]).game.statistics.as_ref().unwrap(), "a.Other");

    let library = disk.add_mod("d", "<Game strat='x' start='y'/>\n<Game start='z'/>").scan(&["d"]);
    let [unknown, repeated] = &reasons(&disk, &library)[..] else { panic!("expected two errors") };
    assert!(unknown.contains("did you mean `start`?") && repeated.contains("already"), "{unknown} {repeated}");
}

#[test]
fn defaults_apply_in_load_order_and_mistakes_are_located() {
    let disk = disk_with_bare_base();
    disk.add_mod("a", "<Defaults><TransformComponent Scale='2 3 4'/><Look Animator.time='2s'/></Defaults>");
    disk.add_mod("b", "<Defaults><TransformComponent><Scale z='9'/></TransformComponent></Defaults>");
    let mut schemas = schemas();
    assert_eq!(disk.scan(&["b", "a"]).apply_defaults(&mut schemas), []);
    assert_eq!(schemas[0].properties[1].default, Value::Vector(Vec3::new(2.0, 3.0, 9.0)));
    assert_eq!(schemas[1].properties[6].default, Value::Number(2.0));

    for (element, message) in [
        ("<Lok/>", "there is no native component `Lok`; did you mean `Look`?"),
        ("<Health max='1'/>", "there is no native component `Health`"),
        ("<Look Sise='1 1'/>", "did you mean `Size`?"),
        ("<Look Animator.time='soon'/>", "expected a duration"),
        ("<Look remove='true'/>", "cannot remove"),
    ] {
        let library = disk.add_mod("c", &format!("<Defaults>\n{element}</Defaults>")).scan(&["c"]);
        let lines = disk.lines(&library.apply_defaults(&mut schemas));
        assert!(lines.len() == 1 && lines[0].starts_with("c/mod.xml:4:") && lines[0].contains(message), "{lines:?}");
    }
}
