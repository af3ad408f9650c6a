//! The mods that the menu offers: the shipped examples, and those of the indexes that the player has asked to see.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use brushfire_content::{Home, Manifest, one_line};
use brushfire_index::{Address, Index, Origins, Plan, Planner, Release, Source, Thumbnail, size_in_words};
use serde::Serialize;

/// The `source` of the shipped examples.
const EXAMPLES: &str = "examples";
/// A search finds the rest.
const MOST_OFFERS: usize = 100;
const PICTURES_AT_ONCE: usize = 4;
const MOST_PICTURES: usize = 200;

/// What another thread works out.
type Later<T> = Arc<OnceLock<T>>;

fn later<T: Send + Sync + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Later<T> {
    let result = Later::default();
    let slot = result.clone();
    std::thread::spawn(move || _ = slot.set(work()));
    result
}

/// As `app.offered_mods` gives it.
#[derive(Serialize)]
pub struct Offer {
    id: String,
    name: String,
    version: String,
    description: String,
    author: String,
    license: String,
    homepage: Option<String>,
    size: Option<String>,
    source: String,
    picture: Option<String>,
    installed: Option<String>,
    is_update: bool,
}

/// As `app.indexes` gives it.
#[derive(Serialize)]
pub struct IndexEntry {
    address: String,
    state: &'static str,
    problem: Option<String>,
}

pub struct ModBrowser {
    home: Home,
    pub examples_folder: Option<PathBuf>,
    examples: OnceCell<Option<Later<Arc<Index>>>>,
    /// Those that the player has agreed to contact, since the program started.
    asked: BTreeMap<Address, Later<Result<Arc<Index>, String>>>,
    /// Both read the disk, so they wait until a screen asks.
    stored: OnceCell<Vec<Address>>,
    planner: OnceCell<Result<Planner, String>>,
    base: Option<Manifest>,
    pictures: RefCell<HashMap<String, Later<Option<Thumbnail>>>>,
}

impl ModBrowser {
    pub(crate) fn new(home: Home) -> Self {
        let (examples_folder, examples, asked, stored, planner, base, pictures) = Default::default();
        Self { home, examples_folder, examples, asked, stored, planner, base, pictures }
    }

    /// Call when what is installed may have changed. `base` is the stock game's manifest.
    pub(crate) fn refresh(&mut self, base: Option<Manifest>) {
        (self.stored, self.planner, self.base) = (OnceCell::new(), OnceCell::new(), base);
    }

    /// The player's indexes, and those that they have tried since the start.
    pub fn addresses(&self) -> Vec<Address> {
        let stored =
            self.stored.get_or_init(|| Origins::load(&self.home).unwrap_or_default().indexes().cloned().collect());
        stored.iter().chain(self.asked.keys().filter(|it| !stored.contains(it))).cloned().collect()
    }

    /// Contacts it, and remembers it if it is an index.
    pub fn fetch(&mut self, address: Address) {
        if self.asked.get(&address).is_some_and(|it| it.get().is_none()) {
            return;
        }
        let (home, wanted) = (self.home.clone(), address.clone());
        let fetch = move || {
            let index = Index::fetch(&wanted)?;
            Origins::change(&home, |origins| origins.remember(&wanted))?;
            anyhow::Ok(Arc::new(index))
        };
        self.asked.insert(address, later(move || fetch().map_err(|why| format!("{why:#}"))));
    }

    pub(crate) fn forget(&mut self, address: &Address) {
        self.asked.remove(address);
    }

    pub(crate) fn entries(&self) -> Vec<IndexEntry> {
        let describe = |address: Address| {
            let (state, problem) = match self.asked.get(&address).map(|it| it.get()) {
                None => ("unread", None),
                Some(None) => ("reading", None),
                Some(Some(Ok(_))) => ("read", None),
                Some(Some(Err(why))) => ("failed", Some(one_line(why, 400))),
            };
            IndexEntry { address: address.to_string(), state, problem }
        };
        self.addresses().into_iter().map(describe).collect()
    }

    /// Those that have been read, each with its `source`.
    fn indexes(&self) -> impl Iterator<Item = (&str, &Arc<Index>)> {
        let read = |folder: PathBuf| later(move || Arc::new(Index::of_folder(&folder)));
        let examples = self.examples.get_or_init(|| self.examples_folder.clone().map(read));
        let fetched = self.asked.iter().filter_map(|(address, it)| Some((address.as_str(), it.get()?.as_ref().ok()?)));
        fetched.chain(examples.iter().filter_map(|it| Some((EXAMPLES, it.get()?))))
    }

    fn planner(&self) -> Result<&Planner, String> {
        let planner = || Planner::new(&self.home, self.base.as_ref()).map_err(|why| format!("{why:#}"));
        self.planner.get_or_init(planner).as_ref().map_err(Clone::clone)
    }

    /// How many mods a search looks through.
    pub(crate) fn count(&self) -> usize {
        self.indexes().map(|(_, index)| index.len()).sum()
    }

    pub(crate) fn offers(&self, search: &str) -> Vec<Offer> {
        let words = Vec::from_iter(search.split_whitespace().take(8).map(String::from));
        let of = |(source, index)| {
            let found = Index::latest(index).filter(|it| it.mentions(&words)).take(MOST_OFFERS);
            Vec::from_iter(found.map(|release| self.offer(source, index, release)))
        };
        self.indexes().map(|(source, index)| (source, &**index)).flat_map(of).collect()
    }

    fn offer(&self, source: &str, index: &Index, release: &Release) -> Offer {
        let (id, planner) = (&release.id, self.planner().ok());
        let installed = planner.and_then(|it| it.installed(id));
        let is_from_here = planner.and_then(|it| it.origin(id)).is_some_and(|it| it.as_str() == source);
        Offer {
            id: id.clone(),
            name: one_line(&release.name, 80),
            version: one_line(&release.version.to_string(), 32),
            description: one_line(&release.description, 400),
            author: one_line(&release.author, 80),
            license: one_line(&release.license, 80),
            homepage: release.homepage.as_ref().map(|it| one_line(it, 200)),
            size: matches!(index.source, Source::Web(_)).then(|| size_in_words(release.size)),
            source: source.into(),
            picture: release.picture.as_ref().map(|_| format!("offer {source} {id} {}", release.version)),
            installed: installed.map(|it| it.version.to_string()),
            is_update: is_from_here && installed.is_some_and(|it| it.version < release.version),
        }
    }

    /// None if `name` is no offer's picture. Otherwise the picture once it has arrived: the first call sends for it.
    pub(crate) fn picture(&self, name: &str) -> Option<Option<Thumbnail>> {
        let mut words = name.strip_prefix("offer ")?.split(' ');
        let (source, id, version) = (words.next()?, words.next()?, words.next()?);
        let mut pictures = self.pictures.borrow_mut();
        if let Some(picture) = pictures.get(name) {
            return Some(picture.get().cloned().flatten());
        }
        let index = self.indexes().find(|it| it.0 == source)?.1.clone();
        let release = index.versions(id).iter().find(|it| it.version.to_string() == version)?.clone();
        if pictures.len() >= MOST_PICTURES {
            pictures.retain(|_, it| it.get().is_none());
        }
        if pictures.values().filter(|it| it.get().is_none()).count() < PICTURES_AT_ONCE {
            pictures.insert(name.into(), later(move || index.picture(&release)));
        }
        Some(None)
    }

    pub fn plan_install(&self, id: &str, source: &str) -> Result<Plan, String> {
        let (_, index) = self.indexes().find(|it| it.0 == source).ok_or("that index has not been read")?;
        self.planner()?.install(id, index).map_err(|why| format!("{why:#}"))
    }

    /// From the indexes that have been read. If nothing can be updated, the error says why a newer version cannot.
    pub fn plan_update(&self) -> Result<Plan, String> {
        let (planner, indexes) = (self.planner()?, Vec::from_iter(self.indexes().map(|it| &**it.1)));
        let ids = Vec::from_iter(planner.updatable().map(|(release, _)| &*release.id));
        let plan = planner.update(&ids, &indexes).map_err(|why| format!("{why:#}"))?;
        planner.held_back(&ids, &indexes).into_iter().find(|_| plan.is_empty()).map_or(Ok(plan), Err)
    }
}
