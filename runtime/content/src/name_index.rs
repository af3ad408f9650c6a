//! Narrows down what a misspelt name may have been meant to be.

/// Up to so many names are all compared with a word.
const FEW: usize = 128;
/// Of more, so many are taken for how they start, and so many for how they end.
const NEIGHBOURS: usize = 16;

/// Many names, to look many words up in. Comparing each word with each name would take the square of their number.
#[derive(Default)]
pub struct NameIndex<T = String> {
    /// Each once, in order.
    names: Vec<T>,
    /// Positions in `names`, in the order of their spelling backwards.
    by_ending: Vec<usize>,
}

impl<T: AsRef<str>> FromIterator<T> for NameIndex<T> {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut names = Vec::from_iter(names);
        names.sort_unstable_by(|a, b| forwards(a.as_ref(), b.as_ref()));
        names.dedup_by(|a, b| a.as_ref() == b.as_ref());
        let mut by_ending = Vec::from_iter(0..names.len());
        by_ending.sort_by(|a, b| backwards(names[*a].as_ref(), names[*b].as_ref()));
        Self { names, by_ending }
    }
}

impl<T: AsRef<str>> NameIndex<T> {
    pub fn contains(&self, word: &str) -> bool {
        self.names.binary_search_by(|name| forwards(name.as_ref(), word)).is_ok()
    }

    /// In order. Case is ignored.
    pub fn starting_with(&self, start: &str) -> impl Iterator<Item = &str> {
        let first = self.names.partition_point(|name| folded(name.as_ref()).lt(folded(start)));
        let names = self.names[first..].iter().map(T::as_ref);
        names.take_while(move |name| folded(name).take(start.len()).eq(folded(start)))
    }

    /// The candidates to give [`crate::did_you_mean`]. A typo leaves a name's start or its end as it was.
    pub fn near(&self, word: &str) -> Vec<&str> {
        let name = |index: usize| self.names[index].as_ref();
        if self.names.len() <= FEW {
            return (0..self.names.len()).map(name).collect();
        }
        let around = |middle: usize| {
            let first = middle.saturating_sub(NEIGHBOURS / 2).min(self.names.len() - NEIGHBOURS);
            first..first + NEIGHBOURS
        };
        let by_start = around(self.names.partition_point(|other| forwards(other.as_ref(), word).is_lt()));
        let by_end = around(self.by_ending.partition_point(|other| backwards(name(*other), word).is_lt()));
        by_start.chain(self.by_ending[by_end].iter().copied()).map(name).collect()
    }
}

fn folded(name: &str) -> impl DoubleEndedIterator<Item = u8> {
    name.bytes().map(|byte| byte.to_ascii_lowercase())
}

fn forwards(a: &str, b: &str) -> std::cmp::Ordering {
    folded(a).cmp(folded(b)).then_with(|| a.cmp(b))
}

fn backwards(a: &str, b: &str) -> std::cmp::Ordering {
    folded(a).rev().cmp(folded(b).rev())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::did_you_mean;

    #[test]
    fn among_many_names_a_slip_is_found_by_comparing_a_few() {
        let others = (0..20_000).map(|number| format!("{}_{number}", ["rock", "plasma", "launcher"][number % 3]));
        let index: NameIndex = others.chain(["rocket_launcher".to_owned()]).collect();
        for slip in ["orcket_launcher", "rocket_launchre", "rocket_laucher", "Rocket_Launcher", "rocket_laun"] {
            let near = index.near(slip);
            assert_eq!((near.len(), did_you_mean(slip, near)), (2 * NEIGHBOURS, Some("rocket_launcher")), "{slip}");
        }
        assert!(index.contains("plasma_1") && !index.contains("Plasma_1"));
        assert_eq!(Vec::from_iter(index.starting_with("rocke")), ["rocket_launcher"]);
    }
}
