//! Keeps the window alive while a debugger holds a script in the middle of a frame.
//!
//! The system's events come only once their handler has returned. So with a debugger attached, the handler's work runs on
//! a stack of its own, which a held script leaves for a moment, many times a second.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::Home;
use brushfire_render::Renderer;
use brushfire_session::MatchFrame;
use brushfire_session::debugging::{Hold, WhileHeld};
use brushfire_session::testing::Unheard;
use brushfire_sim::limits::COMPILER_STACK;
use brushfire_sim::{ActorId, Sim};
use brushfire_view::HeadlessViews;
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::notices;

/// How often a picture that stands still is drawn again, for a window that has been uncovered.
const REDRAW: Duration = Duration::from_millis(500);

/// Of the window, in pixels, if it has changed during the hold.
type Size = Option<[u32; 2]>;

scoped_tls::scoped_thread_local!(static YIELDER: Yielder<Size, ()>);

/// Work that may be held part of the way through.
pub struct Task<R>(Coroutine<Size, (), R>);

impl<R: 'static> Task<R> {
    pub fn new(work: impl FnOnce() -> R + 'static) -> std::io::Result<Self> {
        // corosensei refuses a closure of over 1 KiB.
        let work = Box::new(work);
        Ok(Self(Coroutine::with_stack(DefaultStack::new(COMPILER_STACK)?, |yielder, _| YIELDER.set(yielder, work))))
    }

    /// Gives itself back if it is still held.
    pub fn resume(mut self, size: Size) -> Result<R, Self> {
        match self.0.resume(size) {
            CoroutineResult::Return(result) => Ok(result),
            CoroutineResult::Yield(()) => Err(self),
        }
    }
}

/// Draws the match as it is where the script is held, which may be in the past.
struct HeldView {
    renderer: Rc<RefCell<Renderer>>,
    home: Home,
    player: Rc<Cell<Option<ActorId>>>,
    views: Option<HeadlessViews>,
    /// The number of the hold that was last drawn, and when.
    drawn: Option<(u64, Instant)>,
}

/// `player` is kept at whoever is at this machine.
pub fn keep_drawing(renderer: Rc<RefCell<Renderer>>, home: Home, player: Rc<Cell<Option<ActorId>>>) -> WhileHeld {
    let view = RefCell::new(HeldView { renderer, home, player, views: None, drawn: None });
    WhileHeld::new(move |hold| {
        let size = YIELDER.is_set().then(|| YIELDER.with(|yielder| yielder.suspend(()))).flatten();
        view.borrow_mut().update(hold, size);
    })
}

impl HeldView {
    fn update(&mut self, hold: &Hold, size: Size) {
        if let Some(size) = size.filter(|size| *size != self.renderer.borrow().size()) {
            self.renderer.borrow_mut().resize(size);
            self.drawn = None;
        }
        let is_new = self.drawn.is_none_or(|(number, _)| number != hold.number);
        if let Some(sim) =
            hold.sim.as_ref().filter(|_| is_new || self.drawn.is_some_and(|(_, at)| at.elapsed() > REDRAW))
        {
            self.draw(sim, &hold.description, is_new);
            self.drawn = Some((hold.number, Instant::now()));
        }
    }

    /// A failure leaves the last picture there. The game itself reports it once it runs on.
    fn draw(&mut self, sim: &Sim, description: &str, is_new: bool) {
        let (library, renderer) = (&sim.catalog().library, &mut *self.renderer.borrow_mut());
        self.views.take_if(|views| !Arc::ptr_eq(views.library(), library));
        let views = self
            .views
            .get_or_insert_with(|| HeadlessViews::with_assets(renderer.catalog(), library.clone(), self.home.clone()));
        let player =
            self.player.get().filter(|id| sim.world().get(*id).is_some()).or(sim.world().players().first().copied());
        let (frame, viewer) =
            (MatchFrame::still(sim, player), player.unwrap_or(ActorId { slot: u32::MAX, generation: 0 }));
        if is_new {
            let text = description.to_owned();
            (views.size, views.overlay) =
                (renderer.size(), Box::new(move |gui: &egui::Context| notices::remark(gui, &text)));
            // A panel is measured in its first frame, and shows in its second.
            [true, false]
                .into_iter()
                .for_each(|is_new_match| _ = views.draw(frame, viewer, &Unheard { is_new_match, events: Vec::new() }));
        }
        if !renderer.size().contains(&0) {
            let _ = views.show(viewer, renderer);
        }
    }
}
