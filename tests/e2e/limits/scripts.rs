//! The limits on the logic's scripts.

use super::files::each;
use super::{Limit, Outcome, Trial, limit};

impl Trial {
    /// Plays so many ticks with one actor whose behaviour `Probe` has these hooks. `N` is the amount.
    fn play(&self, amount: usize, ticks: u32, hooks: &str) -> Result<String, String> {
        let script = format!("local N, Probe = {amount}, behaviour('Probe')\nfunction Probe:idle() end\n{hooks}");
        self.write("scripts/probe.lua", script).write("actors/probe.xml", "<Actor><Probe/></Actor>");
        self.write("actors/plain.xml", "<Actor/>").write("maps/here.xml", "<World><Actor resource='probe'/></World>");
        let seconds = (f64::from(ticks) * brushfire_sim::TICK_SECONDS).to_string();
        self.output(&self.shop.tiny(&["sim", "here", "--seconds", &seconds, "--mod", "m"]))
    }

    /// Runs `code` in one hook, with `me` as its actor.
    fn once(&self, amount: usize, code: &str) -> Outcome {
        let hook = format!("function Probe:tick() local me = self.actor\n{code}\nprint('done') end");
        let printed = self.play(amount, 1, &hook)?;
        if printed.contains("done") { Ok(()) } else { Err(printed) }
    }

    /// Runs `code` as a test, with `N` as the amount.
    fn test(&self, amount: usize, code: &str) -> Outcome {
        self.write("tests/a.lua", format!("local N = {amount}\ntest('it', function(t)\n{code}\nend)"));
        self.run(&["test", "m"])
    }
}

/// Holds `N` bytes after 40 ticks. Each string differs, or Luau would keep one copy of them all.
const HOARD: &str = "function Probe:tick()
    local word = `{self.actor.id} {#self.state}`
    if #self.state < 40 then table.insert(self.state, string.rep(word, N // 40 // #word)) end
    if world.time() > 0.4 then table.clear(self.state) self:set_ticking(false) end
end";

/// Brings the world up to `N` actors, a few thousand in each tick.
const FILL: &str = "function Probe:tick()
    if self.actor.is_player then return end
    self.state.count = self.state.count or #world.find()
    for _ = 1, math.min(10000, N - self.state.count) do world.spawn('plain') self.state.count += 1 end
end";

/// Adds `N` bytes to actors: modifiers and tallies of about 1 KiB each, after as many again that have gone.
const LABEL: &str = "function Probe:tick()
    local names = {}
    for number = 0, 999 do names[number] = string.rep('a', 1024 - 64 - 5) .. 1000 + number end
    for _, stays in { false, true } do
        local actor
        for index = 0, N // 1024 - 1 do
            if index % 1000 == 0 then actor = world.spawn('plain') end
            local name = names[index % 1000]
            if index % 2 == 0 then actor:tally(name, 1) else actor:modify(name, 'm', 1) end
            if not stays and index % 4 == 1 then actor:modify(name, 'm', nil) end
        end
        for _, it in if stays then {} else world.find { is = 'plain' } do it:remove() end
    end
end";

pub fn limits() -> Vec<Limit> {
    vec![
        limit("Steps of a hook", "work budget", |it, steps| it.once(steps, "for _ = 1, N do end")).within(0.001),
        limit("Steps of a behaviour", "50000000 steps in one tick", |it, steps| {
            let hooks =
                "function Probe:spawn() if #world.find { with = 'Probe' } < 20 then world.spawn('probe') end end
                function Probe:tick() for _ = 1, N // 20 do end end";
            it.play(steps, 1, hooks).map(drop)
        })
        .within(0.001),
        limit("Steps of a script's top", "work budget", |it, steps| it.play(steps, 0, "for _ = 1, N do end").map(drop))
            .within(0.001),
        limit("Declared records", "of a kind at most", |it, count| {
            it.play(count, 0, "for index = 1, N do declare.record(`R{index}`, {}) end").map(drop)
        })
        .within(0.01),
        limit("Declared records", "fields at most", |it, count| {
            let fields = "local all = {} for index = 1, N do all[`f{index}`] = field.number() end";
            it.play(count, 0, &format!("{fields} declare.event('wide', all)")).map(drop)
        })
        .second_figure(),
        limit("Hooks calling hooks", "32 deep", |it, depth| {
            let hooks = "function Probe:tick() self:down(1) end
                function Probe:down(depth) if depth < N then self.actor:send('down', depth + 1) end end";
            it.play(depth, 1, hooks).map(drop)
        }),
        limit("Live memory", "holds over 256", |it, bytes| it.play(bytes, 60, HOARD).map(drop)).within(0.02).heavy(),
        limit("Memory of all mods", "not enough memory", |it, bytes| {
            let mut command = it.shop.tiny(&["sim", "void", "--seconds", "0.5"]);
            for id in ["a", "b", "c", "d", "e"] {
                let script = format!("local N, Probe = {}, behaviour('Probe')\n{HOARD}", bytes / 5);
                let mutator = "<Actor><RulesComponent default='true'/><Probe/></Actor>";
                it.shop.add_mod(id).write(&format!("{id}/scripts/probe.lua"), script);
                it.shop.write(&format!("{id}/actors/probe.xml"), mutator);
                command.args(["--mod", id]);
            }
            it.output(&command).map(drop)
        })
        .within(0.02)
        .heavy(),
        limit("Actors, with", "limit of 250000 actors", |it, count| it.play(count, 30, FILL).map(drop)).heavy(),
        limit("Actors, with", "limit of 250000 actors", |it, reserve| {
            let code = "for count = #world.find() + 1, 250000 + N do
                    world.spawn('base:dart')
                    if count % 100000 == 0 then t:tick() end
                end";
            it.test(reserve, code)
        })
        .second_figure()
        .heavy(),
        limit("Spawns in one tick", "110000 spawns in one tick", |it, count| {
            let hooks = "function Probe:spawn() for part = 0, 19 do self:after(0.02, 'burst', (N + part) // 20) end end
                function Probe:burst(count) for _ = 1, count do world.spawn('plain') end end";
            it.play(count, 5, hooks).map(drop)
        })
        .heavy(),
        limit("Players", "at most 256 players", |it, count| it.test(count, "for _ = 1, N do t:add_player() end")),
        limit("Actions", "128 actions", |it, count| {
            let actions = each(count - 1, |index| format!("<Action name='a{index}'/>"));
            it.write("mod.xml", format!("<Mod id='m'>{actions}</Mod>")).load()
        }),
        limit("Timers", "1024 timers", |it, count| it.once(count, "for _ = 1, N do self:after(1, 'idle') end")),
        limit("Pending timers", "hold over 128 MiB", |it, bytes| {
            // The first hundred have fired by the time that the rest are set, and no longer count.
            let hooks = "function Probe:tick()
                local data, tick = string.rep('a', N // 100), math.round(world.time() / 0.008)
                for _ = 1, 10 do self:after(if tick <= 10 then 0 else 9, 'idle', data) end
            end";
            it.play(bytes, 20, hooks).map(drop)
        })
        .within(0.001),
        limit("Modifiers,", "at most 1024 modifiers", |it, count| {
            it.once(count, "for index = 1, N do me:modify('speed', `m{index}`, 1) end")
        }),
        limit("Modifiers,", "at most 1024 modifiers", |it, count| {
            it.once(count, "for index = 1, N do me:modify(`f{index % 40}`, `m{index}`, 1) end")
        }),
        limit("Modifiers,", "at most 1024 tallies", |it, count| {
            it.once(count, "for index = 1, N do me:tally(`t{index}`, 1) end")
        }),
        limit("Modifiers,", "at most 1024 others", |it, count| {
            it.once(count, "for _ = 1, N do world.spawn('plain', { parent = me }) end")
        }),
        limit("Memory of the names", "take over 256 MiB", |it, bytes| it.play(bytes, 1, LABEL).map(drop))
            .within(0.001)
            .heavy(),
        limit("Memory of the names", "take over 256 MiB", |it, reserve| {
            it.write("actors/rules.xml", "<Actor><RulesComponent default='true'/><Probe/></Actor>");
            let hooks =
                format!("{LABEL}\nfunction Probe:spawn() self:set_ticking(self.actor:has('RulesComponent')) end");
            it.play((256 << 20) + reserve, 1, &hooks).map(drop)
        })
        .second_figure()
        .within(0.01)
        .heavy(),
        limit("Actors attached", "16 deep", |it, depth| {
            it.once(depth, "for _ = 2, N do me = world.spawn('plain', { parent = me }) end")
        }),
        limit("A name", "at most 1024 bytes", |it, bytes| it.once(bytes, "me:tally(string.rep('a', N), 1)")),
        limit("A name", "1024 bytes", |it, bytes| it.once(bytes, "me.name = string.rep('a', N)")),
        limit("A coordinate", "1e7", |it, size| it.once(size, "me.position = vec(0, -N, 0)")),
        limit("A coordinate", "1e7", |it, size| it.once(size, "self:after(N, 'idle')")),
        limit("`self.state`", "over 64 tables deep", |it, depth| {
            it.once(depth, "local at = self.state for _ = 2, N do at.next = {} at = at.next end")
        }),
        limit("`self.state`", "over 64 tables deep", |it, depth| {
            it.once(depth, "local data = {} for _ = 2, N do data = { data } end self:after(1, 'idle', data)")
        }),
        limit("`self.state`", "past 20000000 values", |it, count| {
            let hook = "function Probe:tick() table.insert(self.state, table.create(N // 2 // 10, true)) end";
            it.play(count, 10, hook).map(drop)
        })
        .second_figure()
        .within(0.001)
        .heavy(),
        limit("All the state", "all the mod's actors past 20000000", |it, count| {
            // Lua holds a constant once, and a snapshot once for each actor.
            let hooks = "local constant = { [string.rep('a', N // 1000 * 32)] = true }
                function Probe:spawn()
                    self.state.constant = constant
                    for _ = 2, if self.actor.owner then 0 else 1000 do world.spawn('probe', { owner = self.actor }) end
                end";
            it.play(count, 1, hooks).map(drop)
        })
        .within(0.005)
        .heavy(),
        limit("The `storage` of", "at most 16 MiB", |it, bytes| it.once(bytes, "storage.set('a', string.rep('a', N))"))
            .within(0.001),
        limit("Its `storage` for", "at most 64 KiB", |it, bytes| {
            it.test(bytes, "t:load_map('void') storage.set('a', string.rep('a', N), t:add_player())")
        })
        .within(0.01),
        limit("The data for the next", "at most 16 MiB", |it, bytes| {
            it.once(bytes, "world.request_map('void', string.rep('a', N))")
        })
        .within(0.001),
        limit("Saves that scripts", "can keep 64 saves", |it, count| {
            it.test(count, "t:load_map('void') for index = 1, N do world.save(`{index}`) t:tick() end")
        }),
        limit("The name of a save", "1 to 64 characters", |it, length| {
            it.once(length, "world.save(string.rep('a', N))")
        }),
        limit("A printed line", "cut to 16384", |it, bytes| {
            let printed = it.play(bytes, 0, "print(string.rep('a', N))")?.lines().next().unwrap().len();
            if printed == bytes { Ok(()) } else { Err(format!("cut to {printed}")) }
        }),
        limit("Sounds, effects", "65536 arrive", |it, count| {
            let arrived = it.play(count, 0, "for _ = 1, N do print('line') end")?.matches("line\n").count();
            if arrived == count { Ok(()) } else { Err(format!("{arrived} arrive")) }
        }),
        limit("Different errors", "1000 are shown", |it, count| {
            let hooks =
                "function Probe:spawn() for index = 1, N do world.sound(`missing{index}.wav`) end error('last') end";
            let said = it.play(count - 1, 0, hooks).unwrap_or_else(|said| said);
            if said.contains(": error: last") { Ok(()) } else { Err("the first 1000 are shown".into()) }
        }),
    ]
}
