//! An actor as it travels: its [`ReplicatedActor`] with the position rounded, and its difference from an earlier one.

use std::sync::{Arc, LazyLock};

use brushfire_sim::{ActorId, Detail, Kinematics, ReplicatedActor, TICK_MICROS};
use glam::Vec3;

use super::{patch, put, take};

/// Places in [`ActorState::fields`]. Those that change most come first, so that their flags fit in a byte.
const POSITION: [usize; 3] = [0, 1, 2];
const VELOCITY: [usize; 3] = [3, 4, 7];
const ANGLES: [usize; 3] = [5, 6, 8];
const TELEPORTS: usize = 9;
const FIELDS: usize = 10;
/// Flags above those of the fields.
const PARTS_DIFFER: u16 = 1 << FIELDS;
const KIND_DIFFERS: u16 = PARTS_DIFFER << 1;
/// Parts of one actor: far more than it can have behaviours.
const MAX_PARTS: usize = 4_096;

#[derive(Clone, Debug, PartialEq)]
pub struct ActorState {
    pub id: ActorId,
    pub detail: Detail,
    /// Prediction stands on it or aims by it, so it is rounded finely.
    pub is_fine: bool,
    fields: [i32; FIELDS],
    pub parts: Arc<[Vec<u8>]>,
}

/// What an actor that is new to a client differs from.
static BLANK: LazyLock<ActorState> = LazyLock::new(|| ActorState {
    id: ActorId { slot: 0, generation: 0 },
    detail: Detail::Scoreboard,
    is_fine: false,
    fields: [0; FIELDS],
    parts: Arc::default(),
});

/// Steps in a unit of length, and in a degree.
fn scales(is_fine: bool) -> (f32, f32) {
    if is_fine { (128.0, 1024.0) } else { (8.0, 8.0) }
}

impl ActorState {
    pub fn new(ReplicatedActor { id, detail, kinematics, teleports, parts }: ReplicatedActor, is_fine: bool) -> Self {
        let (Kinematics { position, velocity, angles }, (length, turn)) = (kinematics, scales(is_fine));
        let angles = angles - (angles / 360.0).round() * 360.0;
        let mut fields = [0; FIELDS];
        for (places, vector) in [(POSITION, position * length), (VELOCITY, velocity), (ANGLES, angles * turn)] {
            places.into_iter().zip(vector.to_array()).for_each(|(place, part)| fields[place] = part.round() as i32);
        }
        fields[TELEPORTS] = teleports as i32;
        Self { id, detail, is_fine, fields, parts }
    }

    pub fn kinematics(&self) -> Kinematics {
        let vector = |places: [usize; 3]| Vec3::from_array(places.map(|place| self.fields[place] as f32));
        let (length, turn) = scales(self.is_fine);
        Kinematics { position: vector(POSITION) / length, velocity: vector(VELOCITY), angles: vector(ANGLES) / turn }
    }

    /// Whether it is the same actor, in the same detail, and has not teleported.
    pub fn continues(&self, earlier: &Self) -> bool {
        (self.id, self.detail, self.fields[TELEPORTS]) == (earlier.id, earlier.detail, earlier.fields[TELEPORTS])
    }

    pub fn replicated(&self) -> ReplicatedActor {
        let (id, detail, teleports) = (self.id, self.detail, self.fields[TELEPORTS] as u32);
        ReplicatedActor { id, detail, kinematics: self.kinematics(), teleports, parts: self.parts.clone() }
    }

    pub fn has_moved_from(&self, earlier: &Self) -> bool {
        self.id != earlier.id || self.fields != earlier.fields
    }

    /// Its fields after so many ticks in a straight line.
    fn extrapolated(&self, ticks: u32) -> [i32; FIELDS] {
        let (mut fields, millis) = (self.fields, i64::from(ticks) * (TICK_MICROS / 1_000) as i64);
        for (position, velocity) in POSITION.into_iter().zip(VELOCITY) {
            let travel = i64::from(fields[velocity]).wrapping_mul(millis).wrapping_mul(scales(self.is_fine).0 as i64);
            fields[position] = fields[position].wrapping_add((travel / 1_000) as i32);
        }
        fields
    }

    /// `old` is whoever had its slot so many `ticks` ago.
    pub fn write(&self, old: Option<&Self>, ticks: u32, bytes: &mut Vec<u8>) {
        let old = old.unwrap_or(&BLANK);
        let extrapolated = old.extrapolated(ticks);
        let misses: [i32; FIELDS] = std::array::from_fn(|at| self.fields[at].wrapping_sub(extrapolated[at]));
        let kind = |state: &Self| (state.id.generation, state.detail, state.is_fine);
        let mut flags = misses.iter().rev().fold(0, |flags, miss| flags << 1 | u16::from(*miss != 0));
        flags |= if self.parts == old.parts { 0 } else { PARTS_DIFFER };
        flags |= if kind(self) == kind(old) { 0 } else { KIND_DIFFERS };
        put(bytes, &flags);
        misses.iter().filter(|miss| **miss != 0).for_each(|miss| put(bytes, miss));
        if flags & KIND_DIFFERS != 0 {
            put(bytes, &kind(self));
        }
        if flags & PARTS_DIFFER != 0 {
            put(bytes, &self.parts.len());
            for (index, part) in self.parts.iter().enumerate().filter(|(index, part)| *part != old.part(*index)) {
                put(bytes, &(index + 1));
                patch::write(old.part(index), part, bytes);
            }
            put(bytes, &0usize);
        }
    }

    pub fn read(slot: u32, old: Option<&Self>, ticks: u32, bytes: &mut &[u8]) -> Option<Self> {
        let (old, flags) = (old.unwrap_or(&BLANK), take::<u16>(bytes)?);
        let mut state = Self { id: ActorId { slot, ..old.id }, fields: old.extrapolated(ticks), ..old.clone() };
        for (_, field) in state.fields.iter_mut().enumerate().filter(|(at, _)| flags >> at & 1 == 1) {
            *field = field.wrapping_add(take(bytes)?);
        }
        if flags & KIND_DIFFERS != 0 {
            (state.id.generation, state.detail, state.is_fine) = take(bytes)?;
        }
        if flags & PARTS_DIFFER != 0 {
            let count = take(bytes).filter(|count| *count <= MAX_PARTS)?;
            let (mut parts, mut last): (Vec<_>, _) = ((0..count).map(|index| old.part(index).to_vec()).collect(), 0);
            while let number @ 1.. = take::<usize>(bytes)? {
                (std::mem::replace(&mut last, number) < number).then_some(())?;
                *parts.get_mut(number - 1)? = patch::apply(old.part(number - 1), bytes)?;
            }
            state.parts = parts.into();
        }
        Some(state)
    }

    fn part(&self, index: usize) -> &[u8] {
        self.parts.get(index).map_or(&[], Vec::as_slice)
    }

    /// About how much memory it takes.
    pub fn memory_size(&self) -> usize {
        size_of::<Self>() + self.parts.iter().map(|part| size_of_val(part) + part.len()).sum::<usize>()
    }
}
