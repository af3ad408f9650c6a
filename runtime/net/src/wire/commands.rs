//! The client's datagram: which snapshots it has, and every command that the server has not acknowledged.

use brushfire_sim::{Actions, Input, Nudges};
use serde::{Deserialize, Serialize};

use super::{encode, put, take};
use crate::transport::DATAGRAM_BYTES;

const DEGREES_PER_STEP: f32 = 360.0 / 65_536.0;
const STEPS_PER_TICK: f64 = 16.0;
/// More than fit in a packet while anything changes, and more than the longest lead.
const MAX_COMMANDS: usize = 512;

/// One tick's command, rounded. The client predicts with the rounded values too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UserCmd {
    axes: [i8; 3],
    yaw: i16,
    pitch: i16,
    turns: u32,
    nudges: Nudges,
    actions: u128,
    /// How far behind this tick the others were drawn, in sixteenths of a tick.
    view_delay: u16,
}

impl UserCmd {
    pub fn new(input: Input, ticks_behind: f64) -> Self {
        let steps = |degrees: f32| (degrees % 360.0 / DEGREES_PER_STEP).round() as i32 as i16;
        Self {
            axes: [input.forward, input.right, input.up].map(|axis| (axis.clamp(-1.0, 1.0) * 127.0).round() as i8),
            yaw: steps(input.yaw),
            pitch: steps(input.pitch),
            turns: input.turns,
            nudges: input.nudges,
            actions: input.actions.0,
            view_delay: (ticks_behind * STEPS_PER_TICK).round() as u16,
        }
    }

    pub fn input(&self) -> Input {
        let [forward, right, up] = self.axes.map(|axis| f32::from(axis) / 127.0);
        let [yaw, pitch] = [self.yaw, self.pitch].map(|steps| f32::from(steps) * DEGREES_PER_STEP);
        Input { forward, right, up, yaw, pitch, turns: self.turns, nudges: self.nudges, actions: Actions(self.actions) }
    }

    pub fn ticks_behind(&self) -> f64 {
        f64::from(self.view_delay) / STEPS_PER_TICK
    }

    /// A byte of flags, then whatever differs from `other`.
    fn write(&self, other: &Self, bytes: &mut Vec<u8>) {
        let (flags, mut bit) = (bytes.len(), 1);
        bytes.push(0);
        let mut field = |differs: bool, write: &dyn Fn(&mut Vec<u8>)| {
            if differs {
                bytes[flags] |= bit;
                write(bytes);
            }
            bit <<= 1;
        };
        field(self.axes != other.axes, &|bytes| put(bytes, &self.axes));
        field(self.yaw != other.yaw, &|bytes| put(bytes, &self.yaw.wrapping_sub(other.yaw)));
        field(self.pitch != other.pitch, &|bytes| put(bytes, &self.pitch.wrapping_sub(other.pitch)));
        field(self.turns != other.turns, &|bytes| put(bytes, &self.turns));
        field(self.actions != other.actions, &|bytes| put(bytes, &self.actions));
        let later = self.view_delay.wrapping_sub(other.view_delay) as i16;
        field(later != 0, &|bytes| put(bytes, &later));
        field(self.nudges != other.nudges, &|bytes| put(bytes, &other.nudges.since(self.nudges)));
    }

    fn read(other: Self, bytes: &mut &[u8]) -> Option<Self> {
        let flags: u8 = take(bytes)?;
        let has = |field: u8| flags >> field & 1 == 1;
        Some(Self {
            axes: if has(0) { take(bytes)? } else { other.axes },
            yaw: other.yaw.wrapping_add(if has(1) { take(bytes)? } else { 0 }),
            pitch: other.pitch.wrapping_add(if has(2) { take(bytes)? } else { 0 }),
            turns: if has(3) { take(bytes)? } else { other.turns },
            actions: if has(4) { take(bytes)? } else { other.actions },
            view_delay: other.view_delay.wrapping_add_signed(if has(5) { take(bytes)? } else { 0 }),
            nudges: if has(6) { other.nudges.since(take(bytes)?) } else { other.nudges },
        })
    }
}

/// The snapshots that have arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Acks {
    newest: u32,
    /// Bit n stands for `newest - n`.
    bits: [u8; 8],
}

impl Acks {
    pub fn add(&mut self, sequence: u32) {
        let newest = self.newest.max(sequence);
        let kept = u64::from_le_bytes(self.bits).unbounded_shl(newest - self.newest);
        *self = Self { newest, bits: (kept | 1u64.unbounded_shl(newest - sequence)).to_le_bytes() };
    }

    pub fn has(&self, sequence: u32) -> bool {
        self.newest.checked_sub(sequence).is_some_and(|age| u64::from_le_bytes(self.bits).unbounded_shr(age) & 1 == 1)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct CommandPacket {
    pub epoch: u32,
    pub acks: Acks,
    /// The tick of the first command.
    pub newest: u32,
    /// Newest first, so that it is the oldest that are left out of a full packet.
    pub commands: Vec<UserCmd>,
}

impl CommandPacket {
    pub fn encode(&self) -> Vec<u8> {
        let (mut bytes, mut last) = (encode(&(self.epoch, self.acks, self.newest)), UserCmd::default());
        for command in self.commands.iter().take(MAX_COMMANDS) {
            let whole = bytes.len();
            command.write(&std::mem::replace(&mut last, *command), &mut bytes);
            if bytes.len() > DATAGRAM_BYTES {
                bytes.truncate(whole);
                break;
            }
        }
        bytes
    }

    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        let (epoch, acks, newest) = take(&mut bytes)?;
        let mut commands = Vec::<UserCmd>::new();
        while !bytes.is_empty() {
            commands.push(UserCmd::read(commands.last().copied().unwrap_or_default(), &mut bytes)?);
        }
        (commands.len() <= MAX_COMMANDS.min(newest as usize)).then_some(Self { epoch, acks, newest, commands })
    }

    /// With their ticks, oldest first.
    pub fn in_order(&self) -> impl Iterator<Item = (u32, UserCmd)> {
        self.commands.iter().enumerate().rev().map(|(age, command)| (self.newest - age as u32, *command))
    }
}
