//! Neighbouring texels share out the rays for light that changes slowly, and then pool what they found.

use glam::Vec3;

use super::chart::{Chart, Receiver, mean};
use super::rays::Occluders;
use crate::surfaces::{Shape, Surface};

/// The side of the squares that share.
const TILE: usize = 3;

pub struct Pooling {
    width: usize,
    tile: [usize; 2],
    /// The texels by row and then by column, and where each unbroken run of them ends.
    lines: Vec<u32>,
    ends: Vec<u32>,
}

impl Pooling {
    pub fn new(chart: &Chart, surface: &Surface, receivers: &[Option<Receiver>], occluders: &Occluders) -> Self {
        let (width, height, islands) = (chart.width, chart.height, chart.islands());
        // A wall may stand on a face that is exposed in several pieces, and nothing is pooled across it.
        let divided = matches!(&surface.shape, Shape::Face(face) if face.exposed.len() > 1);
        let joined = |&a: &u32, &b: &u32| match (&receivers[a as usize], &receivers[b as usize], &islands) {
            (Some(_), Some(_), Some(islands)) => islands[a as usize] == islands[b as usize],
            (Some(a), Some(b), None) => !divided || occluders.is_clear(a.spots[0], b.spots[0]),
            _ => false,
        };
        let by_column = (0..width).flat_map(|x| (x..width * height).step_by(width));
        let lines = Vec::from_iter((0..width * height).chain(by_column).map(|index| index as u32));
        let (rows, columns) = lines.split_at(width * height);
        let runs = rows.chunks(width).chain(columns.chunks(height)).flat_map(|line| line.chunk_by(joined));
        let ends = runs.scan(0, |end, run| {
            *end += run.len() as u32;
            Some(*end)
        });
        Self { width, tile: [TILE.min(width), TILE.min(height)], ends: ends.collect(), lines }
    }

    /// A texel's turn among those that it shares with, and their count.
    pub fn turn(&self, index: usize) -> (usize, usize) {
        let [across, down] = self.tile;
        (index % self.width % across + index / self.width % down * across, across * down)
    }

    /// The first pass gives each texel every ray, and the second smooths what banding is left.
    pub fn pool(&self, texels: &mut [Option<Vec3>]) {
        let mut values = Vec::new();
        for _pass in 0..2 {
            for (&start, &end) in [0].iter().chain(&self.ends).zip(&self.ends) {
                let run = &self.lines[start as usize..end as usize];
                values.splice(.., run.iter().map(|&index| texels[index as usize]));
                let window = TILE.min(run.len());
                for (place, &index) in run.iter().enumerate() {
                    let first = place.saturating_sub(TILE / 2).min(run.len() - window);
                    texels[index as usize] = mean(values[first..first + window].iter().flatten().copied());
                }
            }
        }
    }
}
