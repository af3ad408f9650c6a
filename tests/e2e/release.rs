//! The archive that `tools/dist` makes, unpacked outside the checkout, on a machine with no other game.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::window::Player;
use crate::workshop::{REPOSITORY, Workshop};

/// Reports the match once a few frames of it have been drawn.
const WITNESS: &str = r#"
    screen("witness", { visible = true }).draw = function(self)
        self.state.frames = (self.state.frames or 0) + 1
        if self.state.frames == 10 then print(`playing {app.match().map} with {app.match().bots} bots`) end
    end"#;

fn run(command: &mut Command) -> String {
    let ran = command.output().unwrap();
    let [out, err] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(ran.status.success(), "{command:?}\n{out}{err}");
    out
}

/// Packs the binary under test, and returns the folder that the archive unpacks to.
fn unpack_release(downloads: &Workshop) -> PathBuf {
    let mut dist = Command::new(format!("{REPOSITORY}/tools/dist"));
    let archive = run(dist.args(["--binary", env!("CARGO_BIN_EXE_brushfire"), "--output"]).arg(downloads.path("")));
    run(Command::new("tar").args(["-xzf", archive.trim()]).current_dir(downloads.path("")));
    archive.trim().strip_suffix(".tar.gz").unwrap().into()
}

/// Every placeholder comes with a warning, so a quiet run drew none.
fn play_quietly(program: &Path, arguments: &[&str]) -> (Player, String) {
    let shop = Workshop::running(program.into());
    shop.write("probe/scripts/screens/witness.lua", WITNESS);
    let mut game = shop.command(&["--no-content", "--mod", "probe"]);
    game.env_remove("XDG_RUNTIME_DIR");
    let mut player = Player::open(game, &[arguments, &["--capture-sound", "mix.wav"]].concat(), shop);
    let playing = player.expect("playing");
    assert!(!player.heard.iter().any(|it| it.contains("warning") || it.contains("error")), "{:#?}", player.heard);
    (player, playing)
}

fn draws_and_simulates_quietly(program: &Path) {
    let shop = Workshop::running(program.into());
    let drawn = shop.succeed(&["shot", "arena", "--no-content", "--size", "64x48", "-o", "arena.png"]);
    assert_eq!(drawn.err, "");
    let picture = brushfire_formats::image::decode("arena.png", &fs::read(shop.path("arena.png")).unwrap()).unwrap();
    assert!(picture.pixels().iter().collect::<std::collections::HashSet<_>>().len() > 500);

    let played = shop.succeed(&["sim", "arena", "--no-content", "--bots", "8", "--seconds", "30", "--json"]);
    assert_eq!(played.err, "");
    let result = played.json().pop().unwrap();
    let players = result["players"].as_array().unwrap();
    assert!(players.len() == 8 && players.iter().any(|it| it["frags"].as_i64() > Some(0)), "{result}");
}

#[test]
fn the_archive_is_a_whole_game_and_so_is_its_program_alone() {
    let downloads = Workshop::new();
    let release = unpack_release(&downloads);
    let read = |path: &str| fs::read_to_string(release.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"));
    for path in ["README.md", "LICENSE-MIT", "LICENSE-APACHE", "docs/tutorial.md", "examples/homing/mod.xml"] {
        assert_eq!(read(path), fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap());
    }
    assert!(fs::read(release.join("brushfire.vsix")).unwrap().starts_with(b"PK"));
    let notices = read("THIRD-PARTY.txt");
    for credit in ["Bitstream Vera", "Roblox Corporation", "Mozilla Public License Version 2.0", "\nwgpu "] {
        assert!(notices.contains(credit), "{credit}");
    }
    assert!(!notices.contains("\nproptest "), "only what is in the program is listed");

    let program = release.join("brushfire");
    draws_and_simulates_quietly(&program);
    let (mut player, playing) = play_quietly(&program, &[]);
    assert_eq!(playing, "arena with 3 bots");
    let edit = release.join("base/scripts/edit.lua");
    fs::write(&edit, "print('the base beside the program is live')").unwrap();
    player.expect("the base beside the program is live");
    drop(player);
    fs::remove_file(edit).unwrap();

    // What `cargo install` leaves.
    let alone = downloads.path("brushfire");
    fs::rename(program, &alone).unwrap();
    draws_and_simulates_quietly(&alone);
    assert_eq!(play_quietly(&alone, &["range"]).1, "range with 0 bots");
    let shop = Workshop::running(alone);
    shop.succeed(&["base", "copy"]);
    run(Command::new("diff").arg("-r").arg(shop.path("copy")).arg(release.join("base")));
}
