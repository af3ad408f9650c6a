use std::sync::Arc;

use brushfire_sim::{Actions, ActorId, Data, Detail, Input, Kinematics, ReplicatedActor};
use glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::actor_state::ActorState;
use super::commands::{Acks, CommandPacket, UserCmd};
use super::compression::{Compressor, unpack};
use super::fragments::{Assembler, split};
use super::messages::{ClientMessage, ServerMessage};
use super::{decode, patch};
use crate::fuzz;
use crate::transport::DATAGRAM_BYTES;

fn state() -> impl Strategy<Value = ActorState> {
    let vector = |most: f32| [-most..most, -most..most, -most..most].prop_map(Vec3::from_array);
    let fields = (vector(1e7), vector(1e7), vector(720.0), 0..3u32, any::<bool>(), vec(vec(0..3u8, 0..24), 0..6));
    fields.prop_map(|(position, velocity, angles, generation, is_fine, parts)| {
        let (id, kinematics) = (ActorId { slot: 5, generation }, Kinematics { position, velocity, angles });
        ActorState::new(
            ReplicatedActor { id, detail: Detail::Visible, kinematics, teleports: generation, parts: Arc::from(parts) },
            is_fine,
        )
    })
}

fn command() -> impl Strategy<Value = UserCmd> {
    (-1.0..1.0f32, -360.0..360.0f32, 0..2u32, 0..4u128, 0.0..300.0).prop_map(|(forward, yaw, turns, bits, behind)| {
        UserCmd::new(Input { forward, yaw, turns, actions: Actions(bits << 126), ..Input::default() }, behind)
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_patch_gives_the_new_bytes(old in vec(0..3u8, 0..40), new in vec(0..3u8, 0..40)) {
        let mut bytes = Vec::new();
        patch::write(&old, &new, &mut bytes);
        let rest = &mut &bytes[..];
        prop_assert_eq!((patch::apply(&old, rest), rest.len()), (Some(new), 0));
    }

    #[test]
    fn an_actor_state_is_rebuilt_from_any_earlier_one(old in proptest::option::of(state()), new in state(), ticks in 0..400u32) {
        let mut bytes = Vec::new();
        new.write(old.as_ref(), ticks, &mut bytes);
        prop_assert_eq!(ActorState::read(5, old.as_ref(), ticks, &mut &bytes[..]), Some(new));
    }

    #[test]
    fn a_full_packet_of_commands_keeps_the_newest(commands in vec(command(), 0..200)) {
        let sent = CommandPacket { epoch: 3, acks: Acks::default(), newest: 1_000, commands };
        let bytes = sent.encode();
        let got = CommandPacket::decode(&bytes).unwrap();
        prop_assert!(bytes.len() <= DATAGRAM_BYTES && got.commands.len() >= sent.commands.len().min(30));
        prop_assert_eq!(&got.commands[..], &sent.commands[..got.commands.len()]);
    }

    #[test]
    fn what_is_packed_comes_back_unless_it_is_over_the_limit(bytes in vec(0..4u8, 1..9_000), dictionary in vec(0..4u8, 0..99)) {
        let packed = Compressor::default().pack(&bytes, &dictionary);
        prop_assert_eq!(unpack(&packed, &dictionary, bytes.len() - 1), None);
        prop_assert_eq!(unpack(&packed, &dictionary, bytes.len()), Some(bytes));
    }

    #[test]
    fn damaged_packets_never_panic(seed in any::<prop::sample::Index>(), edits in vec(any::<(usize, u8)>(), 0..5), kept in 0..400usize) {
        let mut bytes = seed.get(&fuzz::seeds()).clone();
        let length = bytes.len();
        edits.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        for bytes in [&bytes[..], &bytes[..kept.min(length)]] {
            fuzz::from_client(bytes);
            fuzz::from_server(bytes);
        }
    }
}

#[test]
fn a_straight_flight_costs_one_byte() {
    let at = |x| {
        let kinematics = Kinematics { position: Vec3::X * x, velocity: Vec3::X * 900.0, angles: Vec3::ZERO };
        let id = ActorId { slot: 0, generation: 1 };
        ActorState::new(
            ReplicatedActor { id, detail: Detail::Visible, kinematics, teleports: 0, parts: Arc::default() },
            false,
        )
    };
    let mut bytes = Vec::new();
    at(136.0).write(Some(&at(100.0)), 5, &mut bytes);
    assert_eq!(bytes, [0]);
}

#[test]
fn pieces_make_a_snapshot_in_any_order_and_only_for_their_epoch() {
    let packed: Vec<_> = (0..3_000).map(|at| at as u8).collect();
    let (pieces, mut assembler) = (split(2, 9, &packed).unwrap(), Assembler::default());
    assert!(pieces.iter().all(|piece| piece.len() <= DATAGRAM_BYTES));
    assert_eq!(assembler.add(&split(1, 9, &packed).unwrap()[1]), None);
    let whole = Some(ServerMessage::Snapshot { epoch: 2, sequence: 9, packed });
    assert_eq!([2, 0, 2, 1].map(|index| assembler.add(&pieces[index])), [None, None, None, whole]);
    assert_eq!(split(2, 9, &[0; 9_000]), None);
}

#[test]
fn acks_remember_the_last_64_snapshots() {
    let mut acks = Acks::default();
    [3, 70, 7, 68, 2].into_iter().for_each(|sequence| acks.add(sequence));
    assert_eq!((0..200).filter(|sequence| acks.has(*sequence)).collect::<Vec<_>>(), [7, 68, 70]);
}

#[test]
fn data_nested_without_end_is_refused() {
    let order = |depth| {
        let data = (0..depth).fold(Data::Nil, |inner, _| Data::Table(vec![(Data::Bool(true), inner)]));
        super::encode(&ClientMessage::Orders(vec![(String::new(), data)]))
    };
    assert!(decode::<ClientMessage>(&order(128)).is_some() && decode::<ClientMessage>(&order(129)).is_none());
}
