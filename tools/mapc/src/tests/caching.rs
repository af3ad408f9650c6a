//! Sources as a game sees them, through the file system.

use std::fs;
use std::path::Path;
use std::time::Duration;

use brushfire_content::MapCompiler;

use super::*;
use crate::{BakeMode, CachingCompiler, is_baked_from};

fn source(blocks: i32) -> String {
    let blocks: String =
        (0..blocks).map(|x| Solid::cuboid([x * 32, 0, 0], [x * 32 + 16, 16, 16]).brush("t/red")).collect();
    room(&blocks).replacen('\n', "\n\"_lightmapscale\" \"4\"\n", 1) + &light()
}

/// Over a mod in `folder` that has `maps/a.map`.
fn scanner(folder: &Path, baking: BakeMode) -> Scanner {
    fs::create_dir_all(folder.join("m/maps")).unwrap();
    fs::write(folder.join("m/mod.xml"), "<Mod id='m'/>").unwrap();
    fs::write(folder.join("m/maps/a.map"), source(0)).unwrap();
    let compiler: Arc<dyn MapCompiler> = Arc::new(CachingCompiler::new(folder.join("cache"), baking));
    Scanner::new(Setup { mods: vec![folder.join("m")], compiler: Some(compiler), ..setup() })
}

fn level(scanner: &mut Scanner) -> Arc<Bsp> {
    let files = scanner.scan_at_once().files.clone();
    files.map(&files.find_map("a").unwrap()).unwrap()
}

#[test]
fn a_draft_comes_at_once_and_the_bake_follows_and_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = scanner(folder.path(), BakeMode::Background);
    let draft = level(&mut game);
    let finished = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        game.maps_changed()
    });
    let baked = level(&mut game);
    assert!(finished && baked.lightmaps != draft.lightmaps);
    assert_eq!((&baked.entities, &baked.planes), (&draft.entities, &draft.planes));
    assert!(level(&mut scanner(folder.path(), BakeMode::Skip)).lightmaps == baked.lightmaps);
}

#[test]
fn only_a_change_to_the_source_or_its_textures_makes_a_new_level() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, path) = (scanner(folder.path(), BakeMode::Skip), |name: &str| folder.path().join("m").join(name));
    let first = level(&mut game);
    fs::create_dir_all(path("textures/t")).unwrap();
    fs::write(path("textures/t/unused.png"), "").unwrap();
    assert!(Arc::ptr_eq(&first, &level(&mut game)));
    fs::write(path("textures/t/wall.png"), Image::from_fn(8, 8, |_, _| [255; 4]).to_png()).unwrap();
    assert_ne!(level(&mut game).vertices, first.vertices);
    fs::write(path("maps/a.map"), source(2)).unwrap();
    assert_eq!(level(&mut game).brushes.len(), 8);

    fs::write(path("maps/a.map"), source(0).replace("0 0 200", "0 0 900")).unwrap();
    assert!(level(&mut game).extras.leak.len() >= 2 && path("maps/a.lin").is_file());
    let (compiler, source) =
        (CachingCompiler::new(folder.path().join("cache"), BakeMode::Wait), fs::read(path("maps/a.map")));
    assert!(compiler.bytes("a.map", &source.unwrap(), &FILES).unwrap_err().message.contains("leak"));
}

#[test]
fn moving_an_entity_keeps_the_bake() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, path) = (scanner(folder.path(), BakeMode::Wait), folder.path().join("m/maps/a.map"));
    let baked = level(&mut game);
    let mut game = scanner(folder.path(), BakeMode::Skip);
    fs::write(path, source(0) + &entity("item_quad", &[("origin", "8 8 32")], "")).unwrap();
    let edited = level(&mut game);
    assert!(edited.lightmaps == baked.lightmaps && edited.entities.len() == baked.entities.len() + 1);
}

#[test]
fn a_compiled_map_beside_the_source_is_used_unless_it_is_a_stale_one_of_ours() {
    let mut foreign = outcome(source(1), Quality::Quick).bsp.unwrap();
    foreign[crate::provenance::HEADER_BYTES] = 0;
    let [fresh, stale] = [0, 1].map(|blocks| outcome(source(blocks), Quality::Full).bsp.unwrap());
    for (compiled, brushes, compiles) in [(fresh, 6, false), (stale, 6, true), (foreign, 7, false)] {
        let folder = tempfile::tempdir().unwrap();
        let mut game = scanner(folder.path(), BakeMode::Skip);
        fs::write(folder.path().join("m/maps/a.bsp"), compiled).unwrap();
        assert_eq!((level(&mut game).brushes.len(), folder.path().join("cache").exists()), (brushes, compiles));
    }
}

#[test]
fn a_source_outside_every_mod_is_watched_too() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, path) = (scanner(folder.path(), BakeMode::Skip), folder.path().join("loose.map"));
    for blocks in [1, 2] {
        fs::write(&path, source(blocks)).unwrap();
        assert_eq!(game.maps_changed(), blocks == 2);
        assert_eq!(game.scan_at_once().files.map(path.to_str().unwrap()).unwrap().brushes.len(), 6 + blocks as usize);
    }
}

#[test]
fn the_stock_maps_are_committed_fully_baked() {
    let maps = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../maps");
    let paths = fs::read_dir(maps).unwrap().map(|entry| entry.unwrap().path());
    let sources: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "map")).collect();
    assert!(!sources.is_empty());
    for source in sources {
        let compiled = fs::read(source.with_extension("bsp")).unwrap_or_default();
        let fresh = is_baked_from(&compiled, &fs::read(&source).unwrap());
        assert!(fresh, "run `brushfire compile --no-content {}`", source.display());
    }
}
