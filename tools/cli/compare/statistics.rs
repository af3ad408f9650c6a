//! Estimates from a few matches, and the interval of the difference between two.
//!
//! A match is the unit, since the kills within one depend on each other.

use serde_json::{Value, json};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance, over all the figures together, that versions which play alike have any called changed. It is under 5% to
/// leave room for counts being no normal variables.
pub const RISK: f64 = 0.03;

/// The ratio of two sums over the matches. An amount a match is that with a 1 below the line for each.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    value: Option<f64>,
    variance: f64,
    /// How many matches it rests on, counting for less those that add little below the line.
    matches: f64,
}

impl Estimate {
    /// The variance is the jackknife's, which holds for a ratio as for a mean.
    pub fn of(samples: &[(f64, f64)]) -> Self {
        let (above, below) = samples.iter().fold((0.0, 0.0), |sums, it| (sums.0 + it.0, sums.1 + it.1));
        let without = Vec::from_iter(samples.iter().map(|it| (above - it.0) / (below - it.1)));
        let (count, mean) = (without.len() as f64, without.iter().sum::<f64>() / without.len() as f64);
        let variance = without.iter().map(|it| (it - mean).powi(2)).sum::<f64>() * (count - 1.0) / count;
        let matches = below * below / samples.iter().map(|it| it.1 * it.1).sum::<f64>();
        Self { value: (below > 0.0).then(|| above / below), variance, matches }
    }

    /// For whole events, which vary at least as Poisson's do, however alike a few matches happen to be.
    pub fn of_events(samples: &[(f64, f64)]) -> Self {
        let it = Self::of(samples);
        let least = (it.value.unwrap_or(0.0) * it.matches).max(0.5) / it.matches.powi(2);
        Self { variance: it.variance.max(least), ..it }
    }

    /// For an amount that came in so many events in all, which is no surer than their count is.
    pub fn of_amounts(samples: &[(f64, f64)], events: f64) -> Self {
        let it = Self::of(samples);
        Self { variance: it.variance.max(it.value.unwrap_or(0.0).powi(2) / events.max(1.0)), ..it }
    }

    /// For successes out of trials, which vary at least as tosses of a coin do. The share is Agresti and Coull's.
    pub fn of_share(samples: &[(f64, f64)]) -> Self {
        let (it, trials) = (Self::of(samples), samples.iter().map(|it| it.1).sum::<f64>());
        let share = (it.value.unwrap_or(0.0).min(1.0) * trials + 2.0) / (trials + 4.0);
        Self { variance: it.variance.max(share * (1.0 - share) / (trials + 4.0)), ..it }
    }

    fn has_spread(&self) -> bool {
        self.variance.is_finite() && self.matches >= 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// Of after less before. None if too few matches had the figure.
    pub interval: Option<(f64, f64)>,
}

impl Difference {
    pub fn is_testable([before, after]: &[Estimate; 2]) -> bool {
        before.has_spread() && after.has_spread()
    }

    /// Welch's interval, widened by Bonferroni's rule for being one of so many.
    pub fn of(estimates: &[Estimate; 2], comparisons: usize) -> Self {
        let [before, after] = estimates;
        let variance = before.variance + after.variance;
        let freedom =
            variance.powi(2) / estimates.iter().map(|it| it.variance.powi(2) / (it.matches - 1.0)).sum::<f64>();
        let quantile = |spread: StudentsT| spread.inverse_cdf(1.0 - RISK / 2.0 / comparisons.max(1) as f64);
        let interval = |(before, after): (f64, f64)| {
            let half = StudentsT::new(0.0, 1.0, freedom).map_or(0.0, quantile) * variance.sqrt();
            (after - before - half, after - before + half)
        };
        let interval = before.value.zip(after.value).filter(|_| Self::is_testable(estimates)).map(interval);
        Self { before: before.value, after: after.value, interval }
    }

    /// Whether chance does not explain it. Sums that differ in their last digits are the same.
    pub fn is_real(&self) -> bool {
        self.interval.is_some_and(|(low, high)| low > 1e-9 || high < -1e-9)
    }

    pub fn to_json(self) -> Value {
        let (low, high) = self.interval.unzip();
        json!({ "before": self.before, "after": self.after, "low": low, "high": high, "changed": self.is_real() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn amounts(values: &[f64]) -> Estimate {
        Estimate::of(&Vec::from_iter(values.iter().map(|it| (*it, 1.0))))
    }

    #[test]
    fn the_interval_of_two_means_is_welchs() {
        // Each has a variance of 2.5 over 5 matches, so the error is 1, with 8 degrees of freedom.
        let estimates = [amounts(&[1.0, 2.0, 3.0, 4.0, 5.0]), amounts(&[6.0, 7.0, 8.0, 9.0, 10.0])];
        let (low, high) = Difference::of(&estimates, 3).interval.unwrap();
        assert!((low - (5.0 - 3.3554)).abs() < 1e-3 && (high - (5.0 + 3.3554)).abs() < 1e-3, "{low} {high}");
    }

    #[test]
    fn too_little_is_never_called_a_change() {
        let events = |count| Estimate::of_events(&[(count, 1.0); 3]);
        assert!(!Difference::of(&[events(0.0), events(1.0)], 1).is_real());
        let tied = |damage, hits| Estimate::of_amounts(&[(damage, 1.0); 2], hits);
        assert!(!Difference::of(&[tied(0.0, 0.0), tied(100.0, 2.0)], 1).is_real());
        let share = |hits| Estimate::of_share(&[(hits, 2.0); 2]);
        assert!(!Difference::of(&[share(1.0), share(2.0)], 1).is_real());
        let once = |value| Estimate::of(&[(value, 1.0), (0.0, 0.0), (0.0, 0.0)]);
        assert_eq!(Difference::of(&[once(1.0), once(900.0)], 1).interval, None);
    }

    #[test]
    fn skewed_counts_of_one_kind_are_seldom_called_changed_and_doubled_ones_mostly_are() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut share_flagged = |matches: usize, factor: f64| {
            let mut draw = |mean: f64| {
                let samples = (0..matches).map(|_| ((mean * (random.f64() + random.f64()).powi(2)).round(), 1.0));
                Estimate::of_events(&Vec::from_iter(samples))
            };
            let runs = (0..200).filter(|_| {
                (1..=10).any(|mean| Difference::of(&[draw(mean as f64), draw(mean as f64 * factor)], 10).is_real())
            });
            runs.count() as f64 / 200.0
        };
        assert!([2, 5, 20].iter().all(|matches| share_flagged(*matches, 1.0) < 0.05));
        assert!(share_flagged(20, 2.0) > 0.8);
    }
}
