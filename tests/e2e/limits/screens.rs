//! The limits on screens.

use super::{Limit, Outcome, Trial, limit};

impl Trial {
    /// Draws frames of a screen's script, in which `N` is the amount.
    fn show(&self, amount: usize, script: &str) -> Outcome {
        self.write("scripts/screens/a.lua", format!("local N = {amount}\n{script}"));
        self.run(&["shot", "void", "--size", "32x24", "-o", "a.png", "--mod", "m"])
    }

    /// Runs `code` in one `draw`.
    fn draw(&self, amount: usize, code: &str) -> Outcome {
        self.show(amount, &format!("screen('a', {{ visible = true }}).draw = function() ui.hide('a')\n{code}\nend"))
    }
}

pub fn limits() -> Vec<Limit> {
    vec![
        limit("Screens and widgets", "at most 4096", |it, count| it.show(count, "for n = 1, N do widget(`w{n}`) end")),
        limit("Steps of a mod's screens", "20000000 steps in one frame", |it, steps| {
            let script = "screen('a', { visible = true }).draw = function() ui.hide('a') ui.slot('all') end
                for n = 1, 10 do widget(`w{n}`, { slot = 'all' }).draw = function() for _ = 1, N // 10 do end end end";
            it.show(steps, script)
        })
        .within(0.001),
        limit("Shapes", "at most 20000 shapes", |it, count| it.draw(count, "for _ = 1, N do ui.line {} end")),
        limit("One piece of text", "it is cut", |it, bytes| {
            let code = "local function width(length) return (ui.measure(string.rep('a', length))) end
                assert(width(N) > width(N - 1), 'it is cut')";
            it.draw(bytes, code)
        }),
        limit("Orders, sounds", "at most 64 requests", |it, count| {
            it.draw(count, "for _ = 1, N do world.order('a') end")
        }),
        limit("All settings", "65536 bytes", |it, bytes| it.draw(bytes, "app.set('m.text', string.rep('a', N))"))
            .within(0.01),
    ]
}
