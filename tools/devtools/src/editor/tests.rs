//! Edits go to files and come back by a reload, as in the game.

use std::fs;

use brushfire_content::History;
use brushfire_sim::rotation;

use super::edits::Piece;
use super::*;
use crate::tests::TestMatch;

const BEHAVIOURS: &str = "local Plate = behaviour('Plate', { target = prop.string(nil, 'What it sets off') })
    function Plate:spawn() self.state.home = self.actor.position end
    function Plate:repositioned(offset) self.state.home += offset end";
const PLATE: &str = "<Actor classname='plate'><PhysicsComponent Shape='Trigger'/><Plate/></Actor>";
const LAYER: &str = "mod/maps/layers/yard.xml";

struct Bench {
    game: TestMatch,
    editor: WorldEditor,
    history: History,
}

impl Bench {
    fn new(map: &str, files: &[(&str, &str)]) -> Self {
        let files = [&[("base/scripts/plate.lua", BEHAVIOURS), ("base/actors/plate.xml", PLATE)], files].concat();
        Self { game: TestMatch::on(Some(map), &files), editor: WorldEditor::default(), history: History::default() }
    }

    /// The actors that start at these values of x, in that order.
    fn select(&mut self, places: &[f32]) -> &mut Self {
        let (sim, placements) = (self.game.sim(), &mut self.editor.placements);
        placements.refresh(sim);
        let find = |x: &f32| placements.items(&sim.world()).find(|it| it.placed.position.x == *x).unwrap().handle();
        self.editor.selection = places.iter().map(find).collect();
        self
    }

    fn edit(&mut self, edit: LevelEdit) -> &mut Self {
        let (description, revision) = self.editor.save(self.game.sim(), edit).unwrap();
        self.history.record(description, revision, None);
        self.game.reload();
        self
    }

    fn put(&mut self, transform: Transform) -> &mut Self {
        self.edit(LevelEdit::Transform(vec![(self.editor.selection[0].clone(), transform)]))
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.game.at(file)).unwrap_or_default()
    }

    fn write(&mut self, file: &str, text: &str) {
        fs::write(self.game.at(file), text).unwrap();
        self.game.reload();
    }

    /// Each plate's x, name and target, sorted.
    fn plates(&mut self) -> String {
        self.game
            .ask(
                "local rows = {}
            for _, it in world.find { with = 'Plate' } do
                table.insert(rows, `{it.position.x}:{it.name or ''}>{it:props('Plate').target or ''}`)
            end
            table.sort(rows)
            return table.concat(rows, ' ')",
            )
            .replace('"', "")
    }
}

fn at(x: f32) -> Transform {
    Transform::at(Vec3::new(x, 0.0, 8.0))
}

fn plate(x: f32) -> LevelEdit {
    LevelEdit::Place(Piece::Actor("base:plate".into()), at(x))
}

/// A closed room, and then these entities.
fn map(entities: &str) -> String {
    let brush = |[x, y, z]: [i32; 3], [u, v, w]: [i32; 3]| {
        let faces = [
            [[x, y, z], [x, v, z], [x, y, w]],
            [[u, v, w], [u, v, z], [u, y, w]],
            [[x, y, z], [x, y, w], [u, y, z]],
            [[u, v, w], [x, v, w], [u, v, z]],
            [[x, y, z], [u, y, z], [x, v, z]],
            [[u, v, w], [u, y, w], [x, v, w]],
        ];
        let face = |points: [[i32; 3]; 3]| {
            points.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat() + "common/caulk 0 0 0 1 1\n"
        };
        format!("{{\n{}}}\n", faces.map(face).concat())
    };
    let wall = |(axis, side): (usize, i32)| {
        let (mut mins, mut maxs) = ([-136; 3], [136; 3]);
        (mins[axis], maxs[axis]) = (side, side + 8);
        brush(mins, maxs)
    };
    let walls: String = (0..3).flat_map(|axis| [(axis, -136), (axis, 128)]).map(wall).collect();
    format!("// Game: Brushfire\n{{\n\"classname\" \"worldspawn\"\n{walls}}}\n{entities}").replace('\n', "\r\n")
}

const ENTITIES: &str = "// one\n{\n\"classname\" \"plate\"\n\"origin\"   \"1 0 8\" // kept\n}\n{\n\"classname\" \"plate\"\n\"origin\" \"2 0 8\"\n}\n";

#[test]
fn ones_own_world_keeps_its_comments_and_layout() {
    let world = "<World>\n\t<!-- one -->\n\t<Actor resource='plate'><TransformComponent Position = '1 0 8'/></Actor>\n</World>\n";
    let mut bench = Bench::new("hall", &[("mod/maps/hall.xml", world)]);
    bench.select(&[1.0]).put(at(5.0));
    assert_eq!(bench.read("mod/maps/hall.xml"), world.replace("1 0 8", "5 0 8"));
    bench.edit(LevelEdit::Duplicate(Vec3::X)).edit(plate(7.0)).select(&[7.0, 6.0, 5.0]).edit(LevelEdit::Link);
    assert_eq!(bench.plates(), "5:plate3> 6:plate1>plate3 7:plate2>plate3");
    bench.select(&[6.0, 7.0]).edit(LevelEdit::Delete);
    assert_eq!(
        bench.read("mod/maps/hall.xml"),
        world.replace("1 0 8", "5 0 8").replace("'plate'", "'plate' name='plate3'")
    );
}

#[test]
fn an_instance_that_is_moved_in_its_file_takes_its_actor_and_state_along() {
    let world = |[a, b, c]: [i32; 3]| {
        let plate =
            |name, x| format!("<Actor resource='plate' {name}><TransformComponent Position='{x} 0 0'/></Actor>");
        format!("<World>{}{}{}</World>", plate("name='a'", a), plate("", b), plate("", c))
    };
    let mut bench = Bench::new("hall", &[("mod/maps/hall.xml", &world([1, 2, 3]))]);
    bench.game.ask("for _, it in world.find { with = 'Plate' } do it:state('Plate').mark = it.position.x end");
    bench.write("mod/maps/hall.xml", &world([10, 20, 30]));
    let row = "table.insert(rows, `{it:state('Plate').mark} {it.position.x} {it:state('Plate').home.x}`)";
    let rows = format!(
        "local rows = {{}} for _, it in world.find {{ with = 'Plate' }} do {row} end return table.concat(rows, ', ')"
    );
    assert_eq!(bench.game.ask(&rows).replace('"', ""), "1 10 10, 2 20 20, 3 30 30");

    // A save from before the edit follows it too.
    bench.game.local.save(&bench.game.at("a.save")).unwrap();
    bench.write("mod/maps/hall.xml", &world([11, 20, 30]));
    bench.game.local.runner.finish_writing();
    bench.game.local.load(&bench.game.at("a.save"), true).unwrap();
    assert!(bench.game.ask(&rows).contains("1 11 11"));
}

#[test]
fn someone_elses_world_is_changed_by_a_layer() {
    let world = "<World><Actor resource='plate' name='a'><Plate target='x'/></Actor>
        <Actor resource='plate'><TransformComponent Position='2 0 0'/></Actor></World>";
    let mut bench = Bench::new("yard", &[("base/maps/yard.xml", world)]);
    bench
        .select(&[0.0])
        .put(at(1.0))
        .put(at(3.0))
        .edit(LevelEdit::Duplicate(Vec3::X))
        .select(&[2.0])
        .edit(LevelEdit::Delete);
    assert_eq!((bench.plates(), bench.read("base/maps/yard.xml")), ("3:a>x 4:a1>x".into(), world.into()));
    assert_eq!(bench.read(LAYER).matches("<ChangeActor instance=\"base:maps/yard#a\">").count(), 1);
}

#[test]
fn an_entity_of_ones_own_map_is_changed_in_the_map() {
    let mut bench = Bench::new("room", &[("mod/maps/room.map", &map(ENTITIES))]);
    bench.select(&[1.0]).put(Transform { rotation: rotation(Vec3::Y * 90.0), ..at(5.0) });
    let moved = ENTITIES.replace("\"1 0 8\"", "\"5 0 8\"\n\"angle\" \"90\"");
    assert_eq!(bench.read("mod/maps/room.map"), map(&moved));
    bench
        .edit(LevelEdit::Duplicate(Vec3::X))
        .select(&[6.0, 2.0])
        .edit(LevelEdit::Link)
        .select(&[5.0])
        .edit(LevelEdit::Delete);
    assert_eq!(bench.plates(), "2:plate1> 6:>plate1");
    assert!(!bench.game.at("mod/maps/layers").exists());
    while bench.history.undo().is_ok() {}
    assert_eq!(bench.read("mod/maps/room.map"), map(ENTITIES));
}

#[test]
fn an_entity_of_someone_elses_map_is_changed_by_a_layer() {
    let mut bench = Bench::new("room", &[("base/maps/room.map", &map(ENTITIES))]);
    bench.select(&[1.0]).put(at(4.0)).put(Transform { scale: Vec3::splat(2.0), ..at(5.0) });
    assert_eq!(
        bench
            .game
            .ask("local it = world.nearest { with = 'Plate', from = vec(50, 0, 8) } return (it.maxs - it.mins).x"),
        "32"
    );
    bench.edit(LevelEdit::Duplicate(Vec3::X)).put(at(7.0)).select(&[2.0]).edit(LevelEdit::Delete);
    bench.edit(plate(9.0)).select(&[9.0, 7.0]).edit(LevelEdit::Link);
    assert_eq!(
        (bench.plates(), bench.read("base/maps/room.map")),
        ("5:> 7:plate2> 9:plate1>plate2".into(), map(ENTITIES))
    );

    bench.write("base/maps/room.map", &map(&ENTITIES.replace("2 0 8", "3 0 8")));
    let warnings = Vec::from_iter(bench.game.local.runner.sim.take_diagnostics().iter().map(ToString::to_string));
    assert!(warnings.iter().any(|it| it.contains("room.xml:") && it.contains("no `plate` at `2 0 8`")), "{warnings:?}");
}

#[test]
fn undo_and_redo_keep_what_another_editor_has_saved() {
    let mut bench = Bench::new("yard", &[]);
    bench.edit(plate(1.0)).edit(plate(2.0)).edit(plate(3.0));
    let all = bench.read(LAYER);
    while bench.history.undo().is_ok() {}
    assert!(!bench.game.at(LAYER).exists());
    while bench.history.redo().is_ok() {}
    assert_eq!(bench.read(LAYER), all);

    bench.write(LAYER, &format!("<!-- mine -->\n{all}"));
    assert_eq!(bench.history.undo().unwrap(), "Place plate3");
    bench.game.reload();
    assert!(bench.read(LAYER).starts_with("<!-- mine -->") && bench.plates() == "1:plate1> 2:plate2>");

    let theirs = bench.read(LAYER).replace("2 0 8", "22 0 8");
    bench.write(LAYER, &theirs);
    assert!(bench.history.undo().unwrap_err().contains("has been edited there since"));
    assert_eq!(bench.read(LAYER), theirs);
}

#[test]
fn an_edit_made_before_the_last_has_arrived_never_hits_another_actor() {
    let plate = |x| format!("<Actor resource='plate'><TransformComponent Position='{x} 0 0'/></Actor>");
    let mut bench =
        Bench::new("hall", &[("mod/maps/hall.xml", &format!("<World>{}</World>", [1, 2, 3].map(plate).concat()))]);
    for (x, is_saved) in [(1.0, true), (2.0, false)] {
        bench.select(&[x]);
        assert_eq!(bench.editor.save(bench.game.sim(), LevelEdit::Delete).is_ok(), is_saved);
    }
    bench.game.reload();
    assert_eq!(bench.plates(), "2:> 3:>");
}
