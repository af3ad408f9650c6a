//! The project's maps, as `.map` sources that any Quake III editor opens.

mod arena;
mod curves;
mod episode;
mod fittings;
mod keeps;
mod materials;
mod range;
mod rooms;
mod source;

use crate::output::Output;

pub fn make(output: &mut Output) {
    for (name, map) in [("arena", arena::build()), ("keeps", keeps::build()), ("range", range::build())] {
        output.files.insert(format!("maps/{name}.map"), map.text().into());
    }
    for (name, map) in episode::build() {
        output.files.insert(format!("examples/episode/maps/{name}.map"), map.text().into());
    }
}
