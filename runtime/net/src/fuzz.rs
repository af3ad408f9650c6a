//! Entry points for a fuzzer: each reads bytes as the other side's, after decryption, in every way that they could be.

use std::sync::Arc;

use brushfire_sim::{ActorId, Data, Detail, Input, Kinematics, ReplicatedActor};

use crate::client::decoder::SnapshotDecoder;
use crate::wire::actor_state::ActorState;
use crate::wire::commands::{Acks, CommandPacket, UserCmd};
use crate::wire::compression::Compressor;
use crate::wire::events::WireEvent;
use crate::wire::messages::{ClientMessage, FileList, ServerMessage, Version, is_plain};
use crate::wire::snapshot::{Frame, Snapshot};
use crate::wire::{decode, encode, fragments};

pub fn from_client(bytes: &[u8]) {
    CommandPacket::decode(bytes).iter().flat_map(CommandPacket::in_order).for_each(|(_, command)| _ = command.input());
    decode::<Version>(bytes).inspect(|version| drop(version.to_string()));
    if let Some(ClientMessage::Orders(orders)) = decode(bytes) {
        orders.iter().for_each(|(_, data)| _ = is_plain(data, 0));
    }
}

pub fn from_server(bytes: &[u8]) {
    drop((decode::<ServerMessage>(bytes), decode::<FileList>(bytes)));
    // The age of its baseline, and that it is not compressed.
    let as_is = |age, bytes: &[u8]| [&[age, 0], bytes].concat();
    let mut decoder = SnapshotDecoder::new(1, Vec::new());
    let baseline = decoder.read(1, &as_is(0, &encode(&snapshot(0))));
    assert!(matches!(baseline, Ok(Some(_))));
    let pieced = match fragments::Assembler::default().add(bytes) {
        Some(ServerMessage::Snapshot { sequence, packed, .. }) => Some((sequence, packed)),
        _ => None,
    };
    for (sequence, packed) in [(2, as_is(1, bytes)), (3, bytes.to_vec())].into_iter().chain(pieced) {
        let Ok(Some(received)) = decoder.read(sequence, &packed) else { continue };
        received.frame.states.iter().for_each(|state| _ = state.replicated().is_sound());
        received.snapshot.deferred_slots().for_each(drop);
        received.events.into_iter().for_each(|it| drop(it.event.into_event()));
    }
}

/// Valid packets of both sides, to start from.
pub fn seeds() -> Vec<Vec<u8>> {
    let commands =
        (0..9u8).map(|turn| UserCmd::new(Input { yaw: turn.into(), forward: 1.0, ..Input::default() }, 12.5));
    let commands = CommandPacket { epoch: 1, acks: Acks::default(), newest: 40, commands: commands.collect() };
    let packed = snapshot(0).pack(&mut Compressor::default(), &[], &Frame::default(), &mut Frame::default());
    let mut seeds = vec![
        commands.encode(),
        encode(&Version::own()),
        encode(&ClientMessage::Hello { name: "Player".into(), token: [7; 32], share: Some(vec![b'A'; 33]) }),
        encode(&ClientMessage::Orders(vec![("say".into(), table())])),
        encode(&ServerMessage::Snapshot { epoch: 1, sequence: 2, packed: packed.clone() }),
        encode(&snapshot(1)),
    ];
    seeds.extend(fragments::split(1, 2, &packed).into_iter().flatten());
    seeds
}

fn table() -> Data {
    Data::Table(vec![(Data::Text("health".into()), Data::Number(100.0)), (Data::Number(1.0), Data::Table(Vec::new()))])
}

fn snapshot(baseline_age: u32) -> Snapshot {
    let id = ActorId { slot: 3, generation: 1 };
    // An actor with nothing set but one behaviour's state.
    let state = [encode(&("base.Health", table())), vec![0; 3]].concat();
    let parts: Arc<[_]> = [vec![0; 8], vec![0; 8], Vec::new(), Vec::new(), state].into();
    let kinematics = Kinematics { position: glam::vec3(10.0, 20.0, 30.0), ..Kinematics::default() };
    let mut snapshot = Snapshot { baseline_age, roster: Some((vec![id], Some(id))), ..Snapshot::default() };
    let replicated = ReplicatedActor { id, detail: Detail::Visible, kinematics, teleports: 0, parts };
    snapshot.add_change(&Frame::default(), &ActorState::new(replicated, false));
    snapshot.add_event(0, 1, Some(9), &encode(&WireEvent::Emitted { name: "damaged".into(), data: table() }));
    snapshot
}
