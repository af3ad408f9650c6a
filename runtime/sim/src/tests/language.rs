//! Ordinary Lua runs, or its error names what to write instead. Whatever takes long pays for it.

use super::{Mods, assert_one};

#[test]
fn what_other_luas_have_works() {
    let mut sim = Mods::probe("").start();
    for (code, expected) in [
        ("local n = 0 for i = 1, 9 do if i % 3 > 0 then goto skip end n += i ::skip:: end return n", "18"),
        ("local n <const> = 6 return n & 3, n | 1, n ~ 2, ~n, n << 2, n >> 1", "2\t7\t4\t-7\t24\t3"),
        ("bit.band(-1, 255), bit.lshift(1, 31), bit.tohex(255, 2)", "255\t-2147483648\tff"),
        ("math.type(1), math.type(1.5), math.tointeger('3'), math.atan(0, -1) == math.pi", "integer\tfloat\t3\ttrue"),
        ("string.rep('a', 3, '-'), string.format('%s %5s%%', true, nil)", "a-a-a\ttrue   nil%"),
        ("string.match('key=7', '(%a+)=(%d)')", "key\t7"),
        ("string.match('key=7', '%d'), string.match('key', '%d'), string.match('key', '()y')", "7\tnil\t3"),
        ("math.randomseed(4) local a = math.random() math.randomseed(4) return a == math.random()", "true"),
        (
            "local t = setmetatable({}, { __pairs = function() return next, { 5 } end }) for _, v in pairs(t) do return v end",
            "5",
        ),
        ("require('string') == string", "true"),
    ] {
        assert_eq!(sim.lua(code), expected, "{code}");
    }
}

#[test]
fn modules_are_found_as_in_plain_lua_and_in_luau() {
    let mods = Mods::new(&[
        ("a/scripts/kit/init.lua", "return { name = ..., part = require('./part') }"),
        ("a/scripts/kit/part.lua", "local Red, Blue = {}, {} return { [Red] = 1, [Blue] = 2, [print] = nil }"),
    ]);
    let order = "local list = {} for _, it in require('kit').part do table.insert(list, it) end return list";
    assert_eq!(mods.start().lua("require('kit').name, require('kit.part') == require('kit').part"), "kit\ttrue");
    assert_eq!(mods.start().lua(order), "{ 1, 2 }");
}

#[test]
fn what_luau_lacks_is_named_with_its_replacement() {
    for (code, words) in [
        ("local began = os.time()", ["`os.time`", "world.time()"]),
        ("local file = io.open('a')", ["`io.open`", "require"]),
        ("local f = loadstring('return 1')", ["`loadstring`", "require"]),
        ("local ffi = require('ffi')", ["`ffi`", "LuaJIT"]),
        ("function string.trim() end", ["standard library is frozen", "module of your own"]),
        ("::top:: goto top", ["no `goto`", "`continue`"]),
        ("local same = 1 != 2", ["`!=`", "`~=`"]),
    ] {
        assert_one(&Mods::probe(code).errors(), &["probe.lua:2:", words[0], words[1]]);
    }
}

#[test]
fn a_closure_may_count_in_a_local_of_the_function_on_its_line() {
    let count = "function Probe:count(text) local n = 0 text:gsub('%a+', function() n += 1 end) return n end";
    assert_eq!(Mods::probe(count).start_probe().probe("me:send('count', 'one two three')"), "3");
}

#[test]
fn next_keeps_its_order_and_its_price_while_a_table_changes() {
    let mut sim = Mods::probe(
        "function Probe:drain(count)
            local set, last, seen = {}, '', 0
            for i = 1, count do set[`k{i}`] = true end
            while next(set) do
                local key = next(set)
                assert(key > last and getmetatable(set) == nil or seen % 100 ~= 0)
                set[key], last, seen = nil, key, seen + 1
                if seen <= 50 then
                    if seen % 2 == 0 then set[`z{seen}`] = true else rawset(set, `z{seen}`, true) end
                end
                if seen > count + 50 then break end
            end
            self.state.set = set
            return seen
        end
        function Probe:walk(count)
            local set, key, seen = {}, nil, 0
            for i = 1, count do set[`k{i}`] = true end
            repeat key, seen = next(set, key), seen + 1 until key == nil
            while next(set) do set[next(set)] = nil end
            self.state.set = set
            return seen - 1
        end",
    )
    .start_probe();
    assert_eq!(sim.probe("me:send('drain', 1000), me:send('walk', 50000)"), "1050\t50000");
    sim.snapshot();
    assert_eq!(sim.problems(), [""; 0]);
}

#[test]
fn a_few_steps_cannot_hide_much_work() {
    let long = "local a, b = string.rep('1', 1e7) .. 'a', string.rep('1', 1e7) .. 'b'";
    let list = "local list = table.create(500000, 1)";
    for (setup, step) in [
        (long, "local _ = a > b"),
        (long, "local _ = tonumber(a)"),
        (long, "pcall(function() return a + 1 end)"),
        (long, "local _ = string.find(a, 'c', 1, true)"),
        (long, "local _ = utf8.len(a)"),
        (list, "table.remove(list, 1) list[#list + 1] = 1"),
        (list, "table.insert(list, 1, 1) list[#list] = nil"),
        (list, "local _ = table.find(list, 2)"),
        (list, "for _ in list do break end"),
    ] {
        let mut sim =
            Mods::probe(&format!("function Probe:spawn() {setup} for _ = 1, 2000 do {step} end end")).start_probe();
        assert_one(&sim.problems(), &["work budget"]);
    }
}

#[test]
fn names_and_notes_count_toward_the_limit_on_what_is_added_to_actors() {
    let mut sim = Mods::probe("").start_probe();
    let before = sim.world().added_bytes;
    sim.probe("local text = string.rep('a', 1000) me:annotate(text) me:animate(text) world.spawn('a:probe', { name = text, parent = me, tag = text })");
    assert!(sim.world().added_bytes >= before + 4000);
    sim.probe("me:annotate(nil) me:animate(nil) me:children()[1]:remove()");
    assert_eq!(sim.world().added_bytes, before);
}

#[test]
fn a_mod_may_give_one_of_the_engines_names_another_value_in_any_of_its_files() {
    for (change, expected) in [
        ("", "2\t3\tnil"),
        ("late = 1", "2\t3\t1"),
        ("math = { floor = function() return 'own' end }", "own\t3\tnil"),
        ("rawset(_G, 'vec', function() return { x = 'own' } end)", "2\town\tnil"),
    ] {
        let reader = "return function() return math.floor(2.5), vec(3, 0, 0).x, late end";
        let mods = Mods::new(&[("a/scripts/early.lua", reader), ("a/scripts/late.lua", change)]);
        assert_eq!(mods.start().lua("require('early')()"), expected, "{change}");
    }
}
