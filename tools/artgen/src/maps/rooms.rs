//! A map is described by its air. The walls that seal it follow from that, so it cannot leak.

use std::collections::BTreeMap;

use glam::{IVec3, ivec3};

use super::materials::{CAULK, FaceMaterials, Material};
use super::source::{Map, Room, Span, brush, corners};

const THICKNESS: i32 = 16;
const WAYS: [IVec3; 6] = [IVec3::X, IVec3::Y, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Y, IVec3::NEG_Z];

/// What shows on each side of a piece of wall, in the order of [`WAYS`].
type Sides = [Option<Material>; 6];

impl Map {
    pub fn room(&mut self, x: Span, y: Span, z: Span, faces: impl Into<FaceMaterials>) {
        let (a, b) = (self.place_point((x.0, y.0, z.0)), self.place_point((x.1, y.1, z.1)));
        self.rooms.push(Room { low: a.min(b), high: a.max(b), faces: faces.into() });
    }

    /// Cuts space along every room's sides, and joins the cells that lie around the air into structural brushes.
    pub fn seal(&mut self) {
        let cuts = [0, 1, 2].map(|axis| {
            let of = |room: &Room| {
                [room.low[axis] - THICKNESS, room.low[axis], room.high[axis], room.high[axis] + THICKNESS]
            };
            let mut cuts: Vec<_> = self.rooms.iter().flat_map(of).collect();
            cuts.sort_unstable();
            cuts.dedup();
            cuts
        });
        let corner = |cell: IVec3| {
            Some(ivec3(*cuts[0].get(cell.x as usize)?, *cuts[1].get(cell.y as usize)?, *cuts[2].get(cell.z as usize)?))
        };
        let room = |cell, margin| {
            let at = corner(cell)?;
            self.rooms.iter().find(|room| at.cmpge(room.low - margin).all() && at.cmplt(room.high + margin).all())
        };
        let mut walls: BTreeMap<[i32; 3], Sides> = cells(IVec3::ZERO, cuts.each_ref().map(|it| it.len() as i32).into())
            .filter(|cell| room(*cell, 0).is_none() && room(*cell, THICKNESS).is_some())
            .map(|cell| (cell.into(), WAYS.map(|way| Some(room(cell + way, 0)?.faces.facing(way.z as f32)))))
            .collect();
        while let Some((&first, &(mut sides))) = walls.first_key_value() {
            let (low, mut high) = (IVec3::from(first), IVec3::from(first) + 1);
            for way in &WAYS[..3] {
                let layer = |high: IVec3| cells(low + (high - low) * way, high + way);
                while let Some(joined) =
                    layer(high).try_fold(sides, |all, cell| agree(all, walls.get(&cell.to_array())?))
                {
                    (sides, high) = (joined, high + way);
                }
            }
            cells(low, high).for_each(|cell| _ = walls.remove(&cell.to_array()));
            let [low, high] = [low, high].map(|cell| corner(cell).expect("the last cut is outside every wall"));
            let side = |normal| WAYS.iter().position(|way| way.as_vec3() == normal).and_then(|index| sides[index]);
            self.shapes.push(brush(&corners(low, high), 0, |normal| side(normal).unwrap_or(CAULK)));
        }
    }
}

fn cells(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    (low.x..high.x).flat_map(move |x| (low.y..high.y).flat_map(move |y| (low.z..high.z).map(move |z| ivec3(x, y, z))))
}

/// The sides of two pieces as one brush, unless a side would need two materials.
fn agree(first: Sides, second: &Sides) -> Option<Sides> {
    let clash = first.iter().zip(second).any(|(a, b)| a.is_some() && b.is_some() && a != b);
    (!clash).then(|| std::array::from_fn(|index| first[index].or(second[index])))
}
