//! The limits on view scripts.

use super::{Limit, Outcome, Trial, limit};

impl Trial {
    /// Draws frames with a view script, in which `N` is the amount.
    fn view(&self, amount: usize, script: &str) -> Outcome {
        self.write("scripts/a.view.lua", format!("local N = {amount}\n{script}"));
        self.run(&["shot", "void", "--size", "32x24", "-o", "a.png", "--mod", "m"])
    }

    /// Runs `code` in one `frame` hook.
    fn frame(&self, amount: usize, code: &str) -> Outcome {
        let hook = format!("function(self) self:set_ticking(false)\n{code}\nend");
        self.view(amount, &format!("behaviour('A', {{}}, {{ implied = 'player' }}).frame = {hook}"))
    }
}

pub fn limits() -> Vec<Limit> {
    vec![
        limit("Steps of a mod's view scripts", "20000000 steps in one frame", |it, steps| {
            let script = "for n = 1, 10 do
                behaviour(`A{n}`, {}, { implied = 'player' }).frame = function(self)
                    self:set_ticking(false)
                    for _ = 1, N // 10 do end
                end
            end";
            it.view(steps, script)
        })
        .within(0.001),
        limit("Things drawn", "at most 4096 things", |it, count| {
            it.frame(count, "for _ = 1, N do draw.sprite { position = vector.zero } end")
        }),
        limit("Timers of a view behaviour", "256 timers", |it, count| {
            it.frame(count, "for _ = 1, N do self:after(9, 'frame') end")
        }),
        limit("Points of a trail", "at most 256 points", |it, count| {
            it.frame(count, "draw.trail { points = table.create(N, vector.zero) }")
        }),
        limit("The text of a `draw.text`", "256", |it, bytes| {
            it.frame(bytes, "draw.text { text = string.rep('a', N), position = vector.zero }")
        }),
        limit("Particles of a burst", "at most 1024", |it, count| {
            it.frame(count, "draw.particles { position = vector.zero, count = N }")
        }),
    ]
}
