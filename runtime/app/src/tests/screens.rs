//! Screens, as a mod's author meets them. The canvas is 960x720 on a 320x240 picture: three units a pixel.

use super::TestApp;

const SCRIPT: &str = "base/scripts/screens/a.lua";
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLACK: [u8; 3] = [0, 0, 0];

fn running(script: &str) -> TestApp {
    TestApp::new(&[(SCRIPT, script)])
}

#[test]
fn screens_are_drawn_by_z_and_widgets_are_laid_out_in_their_slot() {
    let mut app = running(
        r##"
        screen("over", { z = 2, visible = true }).draw = function() ui.rect { w = 30, h = 30, color = "#ff0000" } end
        screen("under", { z = 1, visible = true }).draw = function()
            ui.rect { w = 60, h = 30, color = "#00ff00" }
            ui.slot("corner", { x = 960, y = 720, anchor = "bottom_right", grow = "up", gap = 30 })
        end
        screen("hidden").draw = function() ui.rect { w = 960, h = 720 } end
        for name, it in { second = { 2, "#00ff00" }, first = { 1, "#ff0000" } } do
            widget(name, { slot = "corner", order = it[1] }).draw = function()
                ui.rect { w = 30, h = 30, color = it[2] }
                return 30, 30
            end
        end
        widget("idle", { slot = "corner" }).draw = function() end"##,
    );
    let pixels = [(5, 5), (15, 5), (315, 235), (315, 225), (315, 215)];
    assert_eq!(app.colors(pixels), [RED, GREEN, RED, BLACK, GREEN]);
    app.game.view.renderer.borrow_mut().lose_device();
    assert_eq!(app.colors(pixels), [RED, GREEN, RED, BLACK, GREEN]);
}

#[test]
fn input_goes_down_the_stack_until_it_is_taken_and_a_modal_screen_pauses() {
    let mut app = running(
        r#"
        screen("low", { visible = true }).input = function(_, event)
            if event.kind == "press" then print("low", event.key) end
            if event.key == "M" then ui.show("modal", "hello") end
        end
        screen("high", { z = 1, visible = true }).input = function(_, event) return event.actions.back end
        local Modal = screen("modal", { z = 2, modal = true, pauses = true })
        function Modal:shown(data) print(data) end
        function Modal:input(event) if event.key == "Escape" then ui.hide("modal") end end"#,
    );
    app.tap(&["S"]);
    assert_eq!(app.logic("me.position.x"), "0");
    app.tap(&["W", "M"]);
    assert_ne!(app.logic("me.position.x"), "0");
    assert!(app.game.wants_pointer());
    let paused_at = app.logic("world.time()");
    app.tap(&["A", "D"]);
    assert_eq!(app.logic("world.time()"), paused_at);
    app.tap(&["Escape"]);
    assert!(app.logic("world.time()") != paused_at && !app.game.wants_pointer());
    let mut printed = app.printed();
    printed.dedup();
    assert_eq!(printed, ["low\tW", "low\tM", "hello"]);
}

#[test]
fn screens_hear_events_read_state_and_send_orders() {
    let logic = r#"
        local Purse = behaviour("Purse", { size = prop.number(7, "Coins") })
        function Purse:spawn() self.state.coins = 3 end
        function Purse:order(name, data) print(name, data.item) end"#;
    let screen = r#"
        screen("shop").opened = function(_, data)
            print(data.by == world.player(), data.by:state("Purse").coins, data.by:props("Purse").size, data.by.name)
            world.order("buy", { item = "hat" })
        end"#;
    let mut app = TestApp::new(&[("base/scripts/purse.lua", logic), (SCRIPT, screen)]);
    app.logic(r#"me:add("Purse") world.emit("opened", { by = me })"#);
    app.frames(3);
    assert_eq!(app.printed(), ["true\t3\t7\tPlayer", "buy\that"]);
}

#[test]
fn a_faulty_screen_is_named_and_hidden_while_the_others_go_on() {
    let mistakes = [
        ("while true do end", "work budget"),
        ("world.player().visible = false", "cannot change an actor"),
        ("ui.rect { w = 1, h = 1, colour = '#ffffff' }", "did you mean `color`"),
        ("ui.text('a', { x = 0 / 0 })", "`x`: expected a finite number"),
        ("ui.text('a', { color = 'red' })", "expected a colour"),
        ("ui.show('god')", "there is no screen `god`"),
        ("app.set('fov', 'wide')", "the setting `fov`"),
        ("app.start { map = '/etc/hostname' }", "there is no map"),
        ("for _ = 1, 1e5 do ui.line {} end", "at most 20000 shapes"),
    ];
    let good =
        r##"screen("good", { visible = true }).draw = function() ui.rect { w = 30, h = 30, color = "#00ff00" } end"##;
    let bad = |(index, (code, _)): (usize, &(&str, &str))| {
        format!("\nscreen('bad{index}', {{ z = 1, visible = true, modal = true }}).draw = function() {code} end")
    };
    let mut app = running(&(good.to_owned() + &mistakes.iter().enumerate().map(bad).collect::<String>()));
    app.frames(3);
    let errors = app.errors();
    assert_eq!(errors.len(), mistakes.len(), "{errors:#?}");
    for (index, (error, (_, cause))) in errors.iter().zip(mistakes).enumerate() {
        assert!(error.starts_with(&format!("a.lua:{}: ", index + 2)) && error.contains(cause), "{error}");
    }
    assert!(!app.game.wants_pointer());
    assert_eq!(app.colors([(2, 2)]), [GREEN]);
}

#[test]
fn a_reload_keeps_state_and_what_is_showing() {
    let script = |word: &str| {
        format!(
            r#"screen("opener", {{ visible = true }}).input = function() ui.show("counter") ui.hide("opener") end
            screen("counter").input = function(self, event)
                if event.kind == "press" then
                    self.state.count = (self.state.count or 0) + 1
                    print("{word}", self.state.count, ui.is_shown("opener"))
                end
            end"#
        )
    };
    let mut app = running(&script("old"));
    app.tap(&["X", "X"]);
    assert_eq!(app.printed(), ["old\t1\tfalse"]);
    app.save(&[(SCRIPT, script("new").as_bytes())]);
    app.tap(&["X"]);
    assert_eq!(app.printed(), ["new\t2\tfalse"]);
}

#[test]
fn a_mod_replaces_a_screen_by_its_full_name() {
    let manifest = r#"<Mod id="skin" name="Skin" version="1.0.0"><Requires mod="base"/></Mod>"#;
    let mut app = TestApp::new(&[
        (
            SCRIPT,
            r#"screen("card").shown = function() print("old") end
            screen("keys", { visible = true }).input = function(_, it) if it.kind == "press" then ui.show("card") end end"#,
        ),
        ("mod/mod.xml", manifest),
        (
            "mod/scripts/screens/b.lua",
            r#"screen("mine", { replaces = "base:card" }).shown = function() print("new") end"#,
        ),
    ]);
    app.tap(&["X"]);
    assert_eq!(app.printed(), ["new"]);
}

#[test]
fn requiring_a_behaviour_from_a_screen_is_the_screens_mistake() {
    let app = TestApp::new(&[("base/scripts/gun.lua", "behaviour('Gun')"), (SCRIPT, "\nrequire('gun')")]);
    let errors = app.errors();
    assert!(errors.len() == 1 && errors[0].starts_with("a.lua:2: `gun` cannot load in a screen"), "{errors:?}");
}

#[test]
fn a_screen_names_actors_as_the_logic_does() {
    let mut app = running(
        "screen('a', { visible = true }).draw = function()
            print(world.player():is('player'), world.first { is = 'player' } == world.player())
            world.player():is('plaeyr')
        end",
    );
    assert_eq!(app.printed(), ["true\ttrue"]);
    assert!(app.errors()[0].contains("did you mean `player`?"), "{:?}", app.errors());
}
