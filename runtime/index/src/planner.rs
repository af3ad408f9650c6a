//! Works out what an install or an update has to fetch.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use brushfire_content::ship::{self, Installed};
use brushfire_content::{Home, Manifest, mod_id};
use semver::VersionReq;

use crate::plan::download_pack;
use crate::release::Dependency;
use crate::resolve::{Goal, Present, resolve};
use crate::{Address, Index, Origins, PACK_BYTES, Plan, Progress, Release, Source, Step, unusable};

struct Owned {
    release: Release,
    enabled: bool,
    origin: Option<Address>,
}

/// Knows what is installed.
pub struct Planner {
    owned: Vec<Owned>,
}

impl Planner {
    /// `base` is the stock game's manifest.
    pub fn new(home: &Home, base: Option<&Manifest>) -> Result<Self> {
        let origins = Origins::load(home)?;
        let describe = |Installed { manifest, digest, enabled, .. }| {
            let origin = digest.and_then(|digest| origins.of(digest)).cloned();
            Some(Owned { release: Release::of(&manifest.ok()?), enabled, origin })
        };
        let base = base.map(|it| Owned { release: Release::of(it), enabled: true, origin: None });
        let mut owned = Vec::from_iter(ship::list(home).into_iter().filter_map(describe).chain(base));
        // Of two copies, the newer is the one that runs.
        owned.sort_by(|one, other| {
            (&one.release.id, &other.release.version).cmp(&(&other.release.id, &one.release.version))
        });
        owned.dedup_by(|one, other| one.release.id == other.release.id);
        Ok(Self { owned })
    }

    pub fn installed(&self, id: &str) -> Option<&Release> {
        self.find(id).map(|it| &it.release)
    }

    /// The index that an installed mod came from.
    pub fn origin(&self, id: &str) -> Option<&Address> {
        self.find(id)?.origin.as_ref()
    }

    /// The installed mods that came from an index, each with that.
    pub fn updatable(&self) -> impl Iterator<Item = (&Release, &Address)> {
        self.owned.iter().filter_map(|it| Some((&it.release, it.origin.as_ref()?)))
    }

    fn find(&self, id: &str) -> Option<&Owned> {
        self.owned.iter().find(|it| it.release.id == id)
    }

    /// `wanted` is an id, with `@` and a range of versions if the newest will not do.
    pub fn install(&self, wanted: &str, index: &Index) -> Result<Plan> {
        let (id, range) = wanted.split_once('@').map_or((wanted, None), |(id, range)| (id, Some(range)));
        let id = mod_id(id).map_err(|why| anyhow!(why))?;
        let version = range.map(|range| {
            let exact = if semver::Version::parse(range).is_ok() { "=" } else { "" };
            VersionReq::parse(&format!("{exact}{range}"))
                .context("expected versions such as `1.2.0` or `^1.2` after `@`")
        });
        if let Some(origin) = self.origin(&id).filter(|origin| index.source != Source::Web((*origin).clone())) {
            bail!("`{id}` came from {origin}, and is only updated from there; remove it to install another");
        }
        let need = Dependency { version: version.transpose()?, ..Dependency::on(&id) };
        self.plan(vec![Goal { need, asker: None, index: Some(index) }], &[index], true)
    }

    /// Brings these mods up to date, as far as they can be together. A mod whose index is not given stays as it is.
    pub fn update(&self, ids: &[&str], indexes: &[&Index]) -> Result<Plan> {
        let mut goals = Vec::new();
        for id in ids {
            let Some(index) = self.find(id).and_then(|it| origin_among(it, indexes)) else { continue };
            let goal = Goal { need: Dependency::on(id), asker: None, index: Some(index) };
            // One that is broken as it stands must not hold up the others.
            goals.extend(self.plan(vec![goal.clone()], indexes, false).is_ok().then_some(goal));
        }
        self.plan(goals, indexes, false)
    }

    /// For each of these mods that has a newer version, why that cannot be installed.
    pub fn held_back(&self, ids: &[&str], indexes: &[&Index]) -> Vec<String> {
        let reason = |owned: &Owned| {
            let index = origin_among(owned, indexes)?;
            let newest = index.versions(&owned.release.id).first().filter(|it| it.rank() > owned.release.rank())?;
            let goal = Goal { need: Dependency::on_exactly(newest), asker: None, index: Some(index) };
            self.plan(vec![goal], indexes, false).err().map(|why| format!("{newest} is held back: {why}"))
        };
        ids.iter().filter_map(|id| reason(self.find(id)?)).collect()
    }

    /// Downloads one pack into `folder`. What it requires and is not installed comes from the index beside it.
    pub fn install_pack(&self, address: &Address, folder: &Path, progress: &Progress) -> Result<Plan> {
        const NAME: &str = "download.pk3";
        download_pack(address, PACK_BYTES, &folder.join(NAME), progress)?;
        let summary = ship::summarize(&folder.join(NAME)).map_err(unusable);
        let manifest = summary.with_context(|| format!("{address} is not a mod that can be installed"))?.manifest;
        let release = Release { file: NAME.into(), ..Release::of(&manifest) };
        let step = self.step(&release, Source::Disk(folder.into()));
        let plan_with = |index: Option<&Index>| {
            let indexes = Vec::from_iter(index);
            let (mut present, need) = (self.present(&indexes), Dependency::on_exactly(&release));
            present.retain(|it| it.release.id != release.id);
            // As if it were installed from that index, where it then looks for the rest.
            present.push(Present { release: &release, enabled: true, origin: index });
            let mut plan = self.plan_among(&present, vec![Goal { need, asker: Some(&release), index }], true)?;
            plan.steps.push(step.clone());
            anyhow::Ok(plan)
        };
        plan_with(None).or_else(|why| plan_with(Some(&Index::fetch(&address.parent()).map_err(|_| why)?)))
    }

    fn present<'a>(&'a self, indexes: &[&'a Index]) -> Vec<Present<'a>> {
        let present =
            |it: &'a Owned| Present { release: &it.release, enabled: it.enabled, origin: origin_among(it, indexes) };
        self.owned.iter().map(present).collect()
    }

    fn plan(&self, goals: Vec<Goal>, indexes: &[&Index], enables: bool) -> Result<Plan> {
        self.plan_among(&self.present(indexes), goals, enables)
    }

    /// With `enables`, the mods that are needed and switched off are switched on.
    fn plan_among<'a>(&self, present: &'a [Present<'a>], goals: Vec<Goal<'a>>, enables: bool) -> Result<Plan> {
        let chosen = resolve(present, goals)?;
        let steps = chosen.iter().rev().filter_map(|it| Some(self.step(it.release, it.index?.source.clone())));
        let ids = chosen.iter().map(|it| it.release.id.clone());
        let switched_on = ids.filter(|id| enables && self.find(id).is_some_and(|it| !it.enabled));
        Ok(Plan { steps: steps.collect(), switched_on: switched_on.collect() })
    }

    fn step(&self, release: &Release, source: Source) -> Step {
        Step { release: release.clone(), source, replaces: self.installed(&release.id).map(|it| it.version.clone()) }
    }
}

fn origin_among<'a>(owned: &Owned, indexes: &[&'a Index]) -> Option<&'a Index> {
    let origin = Source::Web(owned.origin.clone()?);
    indexes.iter().copied().find(|index| index.source == origin)
}
