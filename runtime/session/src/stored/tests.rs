use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use brushfire_content::Home;
use brushfire_sim::{Command, Data, MatchSettings};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::file::VERSION;
use super::*;
use crate::tests::{DART, EXTRA, SCRIPT, TestMatch, WHOLE_GAME, on, race};

const HEADER: usize = 12;
const ODD_STATE: &str = "odd = me:state('Thrower').odd return odd.far, odd.raw == '\\xff\\0', odd[vec(1, 2, 3)] == me";
const COUNTS: &str = "me:state('Thrower').thrown, me:state('Thrower').beats, #world.find { is = 'crate' }";

fn fixtures(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/format-{version}"))
}

/// A match with something of every kind in it: a body, a timer, changed properties, and state that JSON cannot hold.
fn eventful(files: &[(&str, &str)]) -> TestMatch {
    let mut game = TestMatch::new(files);
    game.ask("world.spawn('crate', { position = vec(500, 0, 0) }):add('Dart', { speed = 7 })");
    game.play(260);
    game
}

/// The bytes of a save whose MessagePack is `plain`.
fn enveloping(plain: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Kind::Save.pack(&()).unwrap()[..HEADER].to_vec(), Compression::fast());
    packer.write_all(plain).unwrap();
    packer.finish().unwrap()
}

#[test]
#[ignore = "writes the fixtures of a new format version; those of earlier ones are never written again"]
fn write_fixtures() {
    assert!(!fixtures(VERSION).join("match.save").exists());
    write_match(&fixtures(VERSION));
}

fn write_match(folder: &Path) {
    let mut game = eventful(&[]);
    game.local.save(&folder.join("match.save")).unwrap();
    game.local.record(folder.join("match.replay")).unwrap();
    game.enter("world.spawn('crate', { position = vec(0, 500, 0) })").unwrap();
    game.play(249);
    game.local.run(1, |_| Command { orders: vec![("hat".into(), Data::Number(3.0))], ..Command::default() });
    game.local.stop_recording().unwrap();
}

#[test]
fn the_files_of_every_release_still_open() {
    const ADVICE: &str = "players' files must still open: give a new field #[serde(default)], and keep old names";
    let fresh = tempfile::tempdir().unwrap();
    write_match(fresh.path());
    // The present version has fixtures once it is released.
    let released = (1..VERSION).map(fixtures).chain(Some(fixtures(VERSION)).filter(|it| it.exists()));
    for folder in released.chain([fresh.path().into()]) {
        let (mut game, replay) = (TestMatch::new(&[]), folder.join("match.replay"));
        game.local.load(&folder.join("match.save"), true).expect(ADVICE);
        assert_eq!([game.ask(COUNTS), game.ask(ODD_STATE)], ["2\t2\t1", "inf\ttrue\ttrue"]);
        assert_eq!(game.ask("world.find { is = 'crate' }[1]:props('Dart').speed"), "7");
        game.wait(125);
        assert_eq!(game.ask(COUNTS), "2\t3\t1");

        // A hash covers every field, so it holds only within one release.
        if Replay::read(&replay).expect(ADVICE).files.is_some() {
            assert_eq!((game.watch(&replay).ticks, game.ask(COUNTS)), (250, "5\t4\t2".into()));
        }
        let (ending, runner) = game.replay_afresh(&replay);
        game.local.runner = runner;
        assert_eq!((ending.ticks, game.tick()), (250, 510));
        assert_eq!([game.ask(COUNTS), game.ask("me:state('Thrower').hat")], ["5\t4\t2", "3"]);
    }
}

#[test]
fn a_save_of_the_stock_game_still_opens_and_plays() {
    let mut game = TestMatch::stock();
    game.local.load(&fixtures(2).join("stock.save"), true).unwrap();
    let facts = "world.map(), #world.players(), me:tally('frags'), me:state('Inventory').held.id";
    assert_eq!(game.ask(facts), "arena\t4\t7\tbase:weapons/machinegun");
    game.play(500);
    assert_eq!(game.local.runner.sim.take_diagnostics(), []);
}

#[test]
fn a_loaded_save_goes_on_as_the_match_did() {
    let (mut saved, mut loaded) = (eventful(&[]), TestMatch::new(&[]));
    saved.ask("local deep = {} for _ = 1, 60 do deep = { deep } end me:send('order', 'deep', deep)");
    saved.local.save(&saved.at("a.save")).unwrap();
    assert_eq!(loaded.local.load(&saved.at("a.save"), true), Ok(vec![]));
    [&mut saved, &mut loaded].into_iter().for_each(|game| game.play(300));
    assert_eq!((loaded.hash(), loaded.local.runner.sim.errors()), (saved.hash(), 0));
}

#[test]
fn a_save_opens_after_its_mods_gain_and_lose_properties() {
    let mut saved = eventful(&[]);
    saved.local.save(&saved.at("a.save")).unwrap();
    let script = SCRIPT.replace("speed", "pace").replace("\"Thrower\")", "\"Thrower\", { arm = prop.number(4, '') })");
    let dart = DART.replace("speed", "pace");
    let mut later = TestMatch::new(&[("base/scripts/game.lua", &script), ("base/actors/dart.xml", &dart), EXTRA]);
    assert_eq!(later.local.load(&saved.at("a.save"), true).unwrap(), ["When it was saved, `extra` was not in play."]);
    later.play(100);
    assert_eq!([later.ask(COUNTS), later.ask("me:props('Thrower').arm")], ["3\t2\t1", "4"]);
    assert_eq!(later.local.runner.sim.errors(), 0);
}

#[test]
fn a_missing_mod_is_named_and_changes_nothing() {
    let mut saved = eventful(&[EXTRA, ("mod/actors/flag.xml", "<Actor/>")]);
    let (save, replay) = (saved.at("a.save"), saved.at("a.replay"));
    saved.ask("world.spawn('flag')");
    saved.local.save(&save).unwrap();
    saved.local.record(replay.clone()).unwrap();
    saved.local.stop_recording().unwrap();

    let mut without = TestMatch::new(&[]);
    let before = without.hash();
    for refusal in [without.local.load(&save, true).unwrap_err(), without.local.replay(&replay).unwrap_err()] {
        assert!(refusal.message.starts_with("it needs the mod `extra` 1.2.0, which is not in play"), "{refusal}");
        assert!(refusal.message.ends_with(&format!("--mod \"{}\"", saved.at("mod").display())), "{refusal}");
    }
    assert_eq!(without.hash(), before);
    without.local.load(&save, false).unwrap();
    assert_eq!(without.ask(COUNTS), "2\t2\t1");

    let mut newer = TestMatch::new(&[(EXTRA.0, &EXTRA.1.replace("1.2.0", "2.0.0"))]);
    assert_eq!(newer.local.load(&save, true).unwrap(), ["When it was saved, `extra` was 1.2.0."]);
}

#[test]
fn a_save_opens_anyway_when_its_mode_mutator_player_and_world_were_the_missing_mods() {
    let (mut saved, mut without) = (TestMatch::new(&WHOLE_GAME), TestMatch::new(&[]));
    let save = saved.at("a.save");
    for (settings, map) in [(MatchSettings { map: Some("yard".into()), ..race() }, "yard"), (race(), "void")] {
        saved.start_match(&settings);
        saved.play(150);
        saved.local.save(&save).unwrap();
        let remarks = without.local.load(&save, false).unwrap().join(" ");
        assert!(remarks.contains("takes the place of `race`, and the mutator `rain` is off"), "{remarks}");
        assert_eq!(remarks.contains("`void` takes the place of the map `track`"), map == "void");
        without.play(100);
        assert_eq!(without.ask("world.map(), me.id, me:state('Thrower').thrown"), format!("{map}\tbase:player\t2"));
    }
}

#[test]
fn a_map_whose_folder_has_moved_is_found_beside_the_save() {
    let mut game = TestMatch::new(&[("work/maps/notes.txt", "")]);
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../../maps/range.bsp"), game.at("work/maps/pit.bsp")).unwrap();
    game.start_match(&on(game.at("work/maps/pit.bsp").to_str().unwrap()));
    game.local.save(&game.at("work/a.save")).unwrap();
    fs::rename(game.at("work"), game.at("moved")).unwrap();
    let mut later = TestMatch::new(&[]);
    later.local.load(&game.at("moved/a.save"), true).unwrap();
    later.edit(&[]);
    assert_eq!(later.hash(), game.hash());
}

#[test]
fn a_field_with_a_default_can_be_added_with_no_new_version() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Earlier {
        kept: f64,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Later {
        #[serde(default)]
        added: u32,
        kept: f64,
    }
    let (earlier, later) = (Earlier { kept: f64::INFINITY }, Later { added: 0, kept: f64::INFINITY });
    let (old, new) = (Kind::Save.pack(&earlier).unwrap(), Kind::Save.pack(&later).unwrap());
    assert_eq!((Kind::Save.unpack(&old[..]), Kind::Save.unpack(&new[..])), (Ok(later), Ok(earlier)));
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_the_cause() {
    let game = eventful(&[]);
    let good = Kind::Save.pack(&Save::of(&game.local.runner.sim, None)).unwrap();
    let of_version = |version: u32| [&good[..8], &version.to_le_bytes(), &good[HEADER..]].concat();
    let endless = [b"\x81\xa1x".to_vec(), vec![0x91; 100_000]].concat();
    let path = game.at("a.save");
    for (bytes, cause) in [
        (Vec::new(), "this is not a Brushfire save"),
        (b"<Actor></Actor>".into(), "this is not a Brushfire save"),
        (Kind::Replay.pack(&()).unwrap(), "this is a replay, not a save"),
        (of_version(VERSION + 1), "from a later Brushfire"),
        (of_version(0), "damaged: it has no version"),
        (good[..10].into(), "damaged: it is cut short"),
        (good[..good.len() / 2].into(), "damaged: it is cut short"),
        (enveloping(b"\x80"), "damaged: missing field `made_with`"),
        (enveloping(b"\x81\xa1x\xdd\xff\xff\xff\xff"), "damaged"),
        (enveloping(&endless), "damaged: depth limit exceeded"),
        (enveloping(&vec![0; LARGEST + 1]), "over 128 MiB"),
    ] {
        fs::write(&path, bytes).unwrap();
        let refusal = Save::read(&path).err().unwrap();
        assert!(refusal.message.contains(cause) && refusal.file.ends_with("a.save"), "{refusal} lacks `{cause}`");
    }
    fs::File::create(&path).unwrap().set_len(LARGEST as u64 + 1).unwrap();
    for (name, cause) in
        [("a.save", "over 128 MiB"), ("base", "not a file"), ("b.save", "no such save; did you mean `a`")]
    {
        assert!(Save::read(&game.at(name)).err().unwrap().message.contains(cause), "{name}");
    }
}

#[test]
fn no_damage_to_a_save_goes_unseen_or_brings_the_game_down() {
    let mut game = eventful(&[]);
    let save = Save::of(&game.local.runner.sim, game.local.runner.player);
    let (packed, plain) = (Kind::Save.pack(&save).unwrap(), rmp_serde::to_vec_named(&save).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let mut damage = |bytes: &[u8]| {
        let mut damaged = bytes.to_vec();
        damaged[random.usize(..bytes.len())] ^= random.u8(1..);
        damaged
    };
    for _ in 0..1_000 {
        // Some bytes, such as gzip's date, mean nothing.
        if let Ok(read) = Kind::Save.unpack::<Save>(&damage(&packed)[..]) {
            assert_eq!(read.moment.world.hash(), save.moment.world.hash());
        }
        // With a checksum that fits, as after an edit in another program.
        if let Ok(read) = Kind::Save.unpack::<Save>(&enveloping(&damage(&plain))[..])
            && game.local.runner.sim.restore(&read.moment.world).is_ok()
        {
            game.wait(3);
        }
    }
}

/// Writes a replay with these entries and a hash, and reads it again.
fn reread(game: &TestMatch, mut entries: Vec<Entry>) -> Result<(), String> {
    let (path, edition) = (game.at("a.replay"), Edition::of(&game.local.runner.sim, Changes::default()));
    let mut file = Appender::create(path.clone()).unwrap();
    entries.push(Entry::Hash(0));
    [Block::Start { edition, entries }, Block::End].iter().for_each(|block| file.append(block).unwrap());
    file.sync().unwrap();
    Replay::read(&path).map(drop).map_err(|refusal| refusal.message)
}

#[test]
fn a_replay_past_its_limits_is_refused() {
    let game = TestMatch::new(&[]);
    let start = Entry::Jump(Rc::new(Moment::of(&game.local.runner.sim, None)));
    let ticks = |count| Entry::Ticks { count, command: Command::default() };
    for (entries, cause) in [
        (vec![ticks(1)], "do not fit together"),
        (vec![start.clone(), ticks(0)], "do not fit together"),
        (vec![start, ticks(u32::MAX)], "lasts over 1800000 ticks"),
    ] {
        assert!(reread(&game, entries).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_replay_may_reach_each_limit_and_not_pass_it() {
    let game = TestMatch::new(&[]);
    let start = Entry::Jump(Rc::new(Moment::of(&game.local.runner.sim, None)));
    let reread = |rest: Vec<Entry>| reread(&game, [start.clone()].into_iter().chain(rest).collect());
    let ticks: fn(usize) -> _ = |count| vec![Entry::Ticks { count: count as u32, command: Command::default() }];
    for (entries, most, cause) in [
        (ticks, 4 * 3_600 * 125, "lasts over 1800000 ticks"),
        (|count| vec![Entry::Line("1".into()); count - 1], 4_096, "over 4096 console lines, jumps and reloads"),
        (|length| vec![Entry::Line("é".repeat(length))], 4_096, "line of over 4096 characters"),
    ] {
        assert_eq!(reread(entries(most)), Ok(()));
        assert!(reread(entries(most + 1)).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_replay_that_is_cut_or_damaged_anywhere_keeps_what_came_before() {
    let mut game = TestMatch::new(&[]);
    game.local.record(game.at("a.replay")).unwrap();
    game.play(400);
    game.local.stop_recording().unwrap();
    let (whole, mut kept) = (fs::read(game.at("a.replay")).unwrap(), Vec::new());
    for length in (0..whole.len()).step_by(7) {
        match Replay::unpack(&whole[..length]) {
            Ok(cut) => {
                assert_eq!(cut.end, End::Cut);
                kept.push(cut.ticks());
            }
            Err(problem) => assert!(kept.is_empty(), "{problem}"),
        }
    }
    kept.dedup();
    assert!(kept.is_sorted() && kept.windows(2).all(|it| it[1] - it[0] <= 62) && kept.ends_with(&[400]), "{kept:?}");

    let (sound, mut random) = (Replay::unpack(&whole[..]).unwrap(), fastrand::Rng::with_seed(2));
    let commands = |replay: &Replay| -> Vec<_> {
        let command = |it: &Entry| if let Entry::Ticks { command, .. } = it { Some(command.clone()) } else { None };
        replay.entries.iter().filter_map(command).collect()
    };
    for _ in 0..500 {
        let mut damaged = whole.clone();
        damaged[random.usize(HEADER..whole.len())] ^= random.u8(1..);
        if let Ok(read) = Replay::unpack(&damaged[..]) {
            assert!(commands(&sound).starts_with(&commands(&read)) && (read.end != End::Whole || read.ticks() == 400));
        }
    }
}

/// MessagePack's string of bytes, which takes five more than its own.
struct Filler<'a>(&'a [u8]);

impl Serialize for Filler<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

#[test]
fn whatever_is_written_up_to_128_mib_can_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes) = (folder.path().join("a.save"), vec![0; LARGEST - 4]);
    let read = || Kind::Save.read::<serde::de::IgnoredAny>(&path).map(drop).map_err(|refusal| refusal.message);
    let is_refused = |bytes| Kind::Save.write(&path, &Filler(bytes)).unwrap_err().message.contains("over 128 MiB");
    Kind::Save.write(&path, &Filler(&bytes[1..])).unwrap();
    assert!(is_refused(&bytes));
    assert_eq!(read(), Ok(()));

    fastrand::Rng::with_seed(1).fill(&mut bytes);
    let packed = Kind::Save.write(&path, &Filler(&bytes[1..]));
    assert!(packed.unwrap_err().message.contains("over 128 MiB"), "noise grows when it is packed");
    for (length, is_read) in [(LARGEST, true), (LARGEST + 1, false)] {
        fs::File::options().write(true).open(&path).unwrap().set_len(length as u64).unwrap();
        assert_eq!(read().is_ok(), is_read);
    }
}

#[test]
fn a_save_clears_away_what_a_killed_process_left_over_ten_minutes_ago() {
    let mut game = TestMatch::new(&[]);
    let left = [590, 610].map(|seconds| {
        let path = game.at(&format!(".brushfire-{seconds}.partial"));
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(seconds);
        fs::File::create(&path).unwrap().set_modified(then).unwrap();
        path
    });
    game.local.save(&game.at("a.save")).unwrap();
    assert_eq!(left.map(|path| path.exists()), [true, false]);
}

#[test]
fn a_name_never_means_a_file_of_another_kind() {
    for (name, path) in [
        ("quick", "home/saves/quick.save"),
        ("v1.2", "home/saves/v1.2.save"),
        ("./mod.xml", "./mod.xml.save"),
        ("bugs/stuck", "bugs/stuck.save"),
        ("stuck.SAVE", "stuck.SAVE"),
    ] {
        assert_eq!(Kind::Save.locate(&Home::at("home"), Path::new(name)), Path::new(path));
    }
}
