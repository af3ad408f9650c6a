use super::*;
use crate::testing::{API, Disk, schemas};

/// Lints `body`, which follows a first line that declares `Homing`.
fn lines(body: &str) -> Vec<String> {
    let disk = Disk::new();
    disk.write("base/scripts/game.lua", "secret = 1 function f(a) a:send('equipped') world.emit('died') end")
        .write("base/actors/rocket.xml", "<Actor/>");
    disk.add_mod("a", "<Requires mod='gone' optional='true'/>").write("a/scripts/shared.lua", "function helper() end");
    let library = disk.write("a/scripts/x.lua", format!("local Homing = behaviour('Homing')\n{body}")).scan(&["a"]);
    let (definitions, api) = (Definitions::resolve(&library, &schemas()).0, Api::parse(API));
    let standard = [("math".into(), ["floor".into()].into()), ("print".into(), [].into())].into();
    let hooks = [("a.Homing".into(), vec!["mixed_in".into()])].into();
    let environment = Environment {
        library: &library,
        definitions: &definitions,
        standard: &standard,
        logic: &api,
        screens: &api,
        tests: &api,
        hooks: &hooks,
    };
    disk.lines(&lint(&library.mods[1], &environment).diagnostics)
        .iter()
        .map(|line| line.replace("a/scripts/x.lua:", ""))
        .collect()
}

#[test]
fn each_mistake_has_its_place_and_a_hint() {
    let cases = [
        ("prnit(1)", "2:1: error: `prnit` is not defined; did you mean `print`?"),
        ("local target; print(traget)", "2:21: error: `traget` is not defined; did you mean `target`?"),
        ("print(secret)", "2:7: error: `secret` is not defined"),
        ("print(os.time())", "2:7: error: there is no `os.time`: scripts have no access to the clock; use"),
        ("function Homing:tick() load('')() end", "2:24: error: there is no `load`: scripts cannot run text"),
        ("local function log() io.write(1) end", "2:22: warning: there is no `io.write`: "),
        (
            "function Homing.spawn() print(self) end",
            "2:31: error: `self` is not defined; declare the function with a colon",
        ),
        ("print(math.flor(1))", "2:12: error: `math` has no `flor`; did you mean `floor`?"),
        ("world.spwan('rocket')", "2:7: error: `world` has no `spwan`; did you mean `spawn`?"),
        ("world.spawn('rokcet')", "2:13: error: there is no actor `rokcet`; did you mean `rocket`?"),
        ("world.spawn('rocket'):has('Helth')", "2:27: error: there is no component `Helth`; did you mean `Health`?"),
        (
            "function Homing:tick() print(self.props.trun) end",
            "2:41: error: `Homing` has no property `trun`; did you mean `turn`?",
        ),
        (
            "function Homing.tick(self) local p = self.props; print(p.trun) end",
            "2:58: error: `Homing` has no property `trun`",
        ),
        (
            "function Homing:tick() print(self.actor.owner.postion) end",
            "2:47: error: `Actor` has no `postion`; did you mean `position`?",
        ),
        (
            "function Homing:tick() print(self.turn) end",
            "2:35: error: `self` has no `turn`; did you mean `self.props.turn`?",
        ),
        (
            "function Homing:tick() self:after(1, 'lokc') end function Homing:lock() end",
            "2:38: error: `Homing` has no hook `lokc`; did you mean `lock`?",
        ),
        ("function Homing:tick() self:after(1, function() end) end", "2:29: error: a timer takes the name of a hook"),
        ("function Homing:tick() self:aftr(1) end", "2:29: error: `Homing` has no hook `aftr`; did you mean `after`?"),
        (
            "function Homing.equipped(shot) end",
            "2:17: warning: `shot` will be the hook's `self`; write `function Homing:",
        ),
        (
            "local a; a:send('mixed_ni')",
            "2:17: warning: no behaviour has the hook `mixed_ni`; did you mean `mixed_in`?",
        ),
        ("function Homing:tikc() end", "2:17: warning: nothing calls the hook `tikc`; did you mean `tick`?"),
        ("function Homing:onUpdate() end", "2:17: warning: nothing calls the hook `onUpdate`; did you mean `tick`?"),
        ("function Homing:equiped() end", "2:17: warning: nothing calls the hook `equiped`; did you mean `equipped`?"),
        (
            "function Homing:died() end",
            "2:17: warning: nothing calls the hook `died`; add `Homing:subscribe(\"died\")`",
        ),
        ("local n = 0 function Homing:tick() n += 1 end", "2:36: error: a hook assigns to the file-level variable `n`"),
        (
            "local seen = {} function Homing:tick() seen[1] = 1 end",
            "2:40: error: a hook changes the file-level table `seen`",
        ),
        ("function Homing:tick() total = 1 end", "2:24: error: a hook assigns to the global `total`"),
        (
            "function Homing:tick() self.turn = 1 end",
            "2:29: error: a hook assigns to `self.turn`, and `self` is frozen; write `self.state.turn`",
        ),
        ("function Homing:tick() self.props.turn = 1 end", "2:35: error: `self.props` is frozen"),
    ];
    for (body, expected) in cases {
        let lines = lines(body);
        assert!(lines.len() == 1 && lines[0].starts_with(expected), "{body}: {lines:?}");
    }
}

#[test]
fn sound_code_raises_no_alarm() {
    let body = "local built, count = {}, 0
        for i = 1, 3 do count += 1; built[i] = helper end
        Homing.RANGE = 5
        Homing.assigned = function() end
        Homing:subscribe('died')
        function Homing:died() end
        function Homing:offered_to_other_mods() end
        function Homing:spawn()
            local props, world = self.props, { anything = 1 }
            print(props.turn, self.RANGE, world.anything, self.state.whatever.deep)
            self.state.count = count
            self.actor.position = self.actor.owner.position
            self:after(1, 'ticks'); self:mixed_in(); self:assigned()
            props = { other = 1 }
            print(props.other, function(self) return self.props.foreign end)
            do local self = { x = 1 }; self.x = 2 end
        end
        function Homing:ticks() world.spawn('gone:thing'):has('gone.Thing') end";
    assert_eq!(lines(body), [""; 0]);
}

#[test]
fn a_script_for_several_luas_may_look_for_what_is_missing() {
    let body = "local floor = math.trunc or math.floor
        if jit and jit.version then print(jit.os) end
        if setfenv ~= nil then setfenv(1, {}) end
        function Homing:tick() end local n = 0 local function count() n += 1 end";
    assert_eq!(lines(body), [""; 0]);
}
