//! The navigation graphs that were built lately, or are being built on another thread.

use std::sync::{Arc, LazyLock};

use brushfire_content::DiskCache;
use brushfire_physics::navigation::{NavGeometry, NavGraph};

/// For a few bodies: the one in use, the next, and one that a rewind may go back to.
const KEPT: usize = 18;

type Builder = Box<dyn FnOnce() -> Arc<NavGraph> + Send>;

/// Whichever thread wants the graph first builds it.
#[derive(Clone)]
pub(crate) struct GraphBuild(Arc<LazyLock<Arc<NavGraph>, Builder>>);

impl GraphBuild {
    pub fn new(layout: NavGeometry, cache: DiskCache, file: Option<String>) -> Self {
        let load_or_build = move || {
            let stored = file.as_ref().and_then(|file| NavGraph::from_bytes(&cache.get(file)?, &layout));
            Arc::new(stored.unwrap_or_else(|| {
                let graph = NavGraph::build(&layout);
                file.inspect(|file| cache.put(file, &graph.to_bytes()));
                graph
            }))
        };
        Self(Arc::new(LazyLock::new(Box::new(load_or_build))))
    }

    /// Builds them in turn.
    pub fn start(builds: Vec<Self>) {
        // Without a thread, each is built when it is needed.
        let _ = std::thread::Builder::new()
            .name("navigation".into())
            .spawn(move || builds.iter().for_each(|it| _ = it.wait()));
    }

    pub fn wait(&self) -> Arc<NavGraph> {
        LazyLock::force(&self.0).clone()
    }
}

/// By the source and the body. The last to be asked for is last.
#[derive(Clone, Default)]
pub(crate) struct Graphs(Vec<(u64, GraphBuild)>);

impl Graphs {
    pub fn get(&mut self, key: u64) -> Option<GraphBuild> {
        let place = self.0.iter().position(|(known, _)| *known == key)?;
        self.0[place..].rotate_left(1);
        self.0.last().map(|(_, build)| build.clone())
    }

    pub fn insert(&mut self, key: u64, build: GraphBuild) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(KEPT));
        self.0.push((key, build));
    }
}
