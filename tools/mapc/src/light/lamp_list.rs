//! Which lamps may shine where, so that a texel weighs the lamps around it and not every lamp of the map.

use fixedbitset::FixedBitSet;

use super::lamps::Lamp;
use crate::job::{Job, Problem};
use crate::tree::Tree;
use crate::visibility::Visibility;

pub struct LampList {
    lamps: Vec<Lamp>,
    /// For each cluster, the lamps that may shine into it.
    shining_into: Vec<FixedBitSet>,
}

impl LampList {
    /// With `hard_shadows`, light leaves only a lamp's middle, from where less is seen than from its whole cluster.
    pub fn new(
        lamps: Vec<Lamp>,
        tree: &Tree,
        visibility: &Visibility,
        hard_shadows: bool,
        job: &Job,
    ) -> Result<Self, Problem> {
        let seen_from_middle = |lamp: &Lamp| {
            let eye = lamp.middle().filter(|_| hard_shadows)?.as_dvec3();
            Some(visibility.seen_from(eye, tree.cluster_at(eye)?))
        };
        let seen_from_clusters =
            |lamp: &Lamp| lamp.clusters.iter().map(|&it| visibility.sees[it].clone()).reduce(|a, b| &a | &b);
        let reaches = job.each("lamps", lamps.len(), |index| {
            seen_from_middle(&lamps[index]).or_else(|| seen_from_clusters(&lamps[index]))
        })?;
        let mut shining_into = vec![FixedBitSet::with_capacity(lamps.len()); visibility.sees.len()];
        for (lamp, reach) in reaches.iter().enumerate() {
            match reach {
                Some(clusters) => clusters.ones().for_each(|cluster| shining_into[cluster].insert(lamp)),
                None => shining_into.iter_mut().for_each(|lamps| lamps.insert(lamp)),
            }
        }
        Ok(Self { lamps, shining_into })
    }

    /// In order, those that may shine into any of `clusters`; or all of them, for a place that is in no cluster.
    pub fn shining_into(&self, clusters: &[usize]) -> impl Iterator<Item = &Lamp> {
        let mut found = FixedBitSet::with_capacity(self.lamps.len());
        found.set_range(.., clusters.is_empty());
        clusters.iter().for_each(|&cluster| found.union_with(&self.shining_into[cluster]));
        found.into_ones().map(|index| &self.lamps[index])
    }
}
