//! Entry points for a fuzzer: each reads bytes as the other side's, after decryption, in every way that they could be.

use std::sync::Arc;

use brushfire_sim::{ActorId, Data, Detail, Input, Portrait, Whereabouts};
use flate2::Compression;

use crate::client::reception::Reception;
use crate::wire::commands::{Commands, Receipts, Step};
use crate::wire::events::Told;
use crate::wire::image::Image;
use crate::wire::messages::{Listing, Notice, Request, Version, is_plain};
use crate::wire::snapshot::{Frame, Snapshot};
use crate::wire::squeeze::Packer;
use crate::wire::{decode, encode, fragments};

pub fn from_client(bytes: &[u8]) {
    Commands::decode(bytes).iter().flat_map(Commands::in_order).for_each(|(_, step)| _ = step.input());
    decode::<Version>(bytes).inspect(|version| drop(version.to_string()));
    if let Some(Request::Orders(orders)) = decode(bytes) {
        orders.iter().for_each(|(_, data)| _ = is_plain(data, 0));
    }
}

pub fn from_server(bytes: &[u8]) {
    drop((decode::<Notice>(bytes), decode::<Listing>(bytes)));
    // The age of its baseline, and that it is not compressed.
    let as_is = |age, bytes: &[u8]| [&[age, 0], bytes].concat();
    let mut reception = Reception::new(1, Vec::new());
    let baseline = reception.read(1, &as_is(0, &encode(&snapshot(None))));
    assert!(matches!(baseline, Ok(Some(_))));
    let pieced = reception.assemble(bytes);
    for (sequence, packed) in [(2, as_is(1, bytes)), (3, bytes.to_vec())].into_iter().chain(pieced) {
        let Ok(Some(received)) = reception.read(sequence, &packed) else { continue };
        received.frame.images.values().for_each(|image| _ = image.portrait().is_sound());
        received.snapshot.deferred_slots().for_each(drop);
        received.events.into_iter().for_each(|event| drop(event.told.into_event()));
    }
}

/// Sound packets of both sides, to start from.
pub fn seeds() -> Vec<Vec<u8>> {
    let steps = (0..9u8).map(|turn| Step::new(Input { yaw: turn.into(), forward: 1.0, ..Input::default() }, 12.5));
    let commands = Commands { epoch: 1, receipts: Receipts::default(), newest: 40, steps: steps.collect() };
    let packed =
        snapshot(None).pack(&mut Packer::new(Compression::default()), &[], &Frame::default(), &mut Frame::default());
    let mut seeds = vec![
        commands.encode(),
        encode(&Version::own()),
        encode(&Request::Hello { name: "Player".into(), share: Some(vec![b'A'; 33]) }),
        encode(&Request::Orders(vec![("say".into(), table())])),
        encode(&Notice::Snapshot { epoch: 1, sequence: 2, packed: packed.clone() }),
        encode(&snapshot(Some(1))),
    ];
    seeds.extend(fragments::cut(1, 2, &packed).into_iter().flatten());
    seeds
}

fn table() -> Data {
    Data::Table(vec![(Data::Text("health".into()), Data::Number(100.0)), (Data::Number(1.0), Data::Table(Vec::new()))])
}

fn snapshot(baseline_age: Option<u32>) -> Snapshot {
    let id = ActorId { slot: 3, generation: 1 };
    // An actor with nothing set but one behaviour's state.
    let state = [encode(&("base.Health", table())), vec![0; 3]].concat();
    let parts: Arc<[_]> = [vec![0; 8], vec![0; 8], Vec::new(), Vec::new(), state].into();
    let whereabouts = Whereabouts { position: glam::vec3(10.0, 20.0, 30.0), ..Whereabouts::default() };
    let mut snapshot = Snapshot { baseline_age, roll: Some((vec![id], Some(id))), ..Snapshot::default() };
    let portrait = Portrait { id, detail: Detail::Outward, whereabouts, teleports: 0, parts };
    snapshot.add_change(&Frame::default(), &Image::new(portrait, false));
    snapshot.add_event(0, 1, Some(9), &encode(&Told::Emitted { name: "damaged".into(), data: table() }));
    snapshot
}
