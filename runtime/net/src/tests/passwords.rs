//! What someone who does not know the password gets from those who do.

use super::Party;
use super::mock::{MockServer, next_arrival};
use crate::password::{Exchange, Side};
use crate::transport::{Arrival, Closure, Lane, Transport};
use crate::wire::messages::{Notice, Request, Version};
use crate::wire::{decode, encode};
use crate::{Conditions, limits};

const PASSWORD: &str = "sesame";
const UNPROVEN: &str = "the server did not prove that it knows the password";

fn guarded() -> Party {
    Party::with("yard", &[], Vec::new(), |it| it.password = Some(PASSWORD.into()))
}

fn share_of(hello: Request) -> Vec<u8> {
    let Request::Hello { share: Some(share), .. } = hello else { panic!("{hello:?}") };
    share
}

#[test]
fn a_client_with_a_password_joins_no_server_that_skips_the_proof() {
    let mut server = MockServer::visited(Some(PASSWORD));
    server.hear();
    server.brief(b"\0");
    assert!(server.farewell().starts_with(UNPROVEN));

    let refusal = Party::new("yard", &[]).refusal(|it| it.password = Some(PASSWORD.into()));
    assert!(refusal.starts_with("the server has no password"), "{refusal}");
}

#[test]
fn someone_who_poses_as_the_server_has_one_guess_and_nothing_to_try_others_on() {
    for echoes in [false, true] {
        let mut server = MockServer::visited(Some(PASSWORD));
        let (theirs, session) = (share_of(server.hear()), server.peer.secret);
        let (exchange, share) = Exchange::start(Side::Server, "a guess", &session);
        server.say(&Notice::Share(share));
        let Request::Confirmation(confirmation) = server.hear() else { panic!("no confirmation") };

        let (afterwards, _) = Exchange::start(Side::Server, PASSWORD, &session);
        assert!(!afterwards.finish(&theirs).unwrap().is_confirmed(Side::Client, &confirmation));
        let own = exchange.finish(&theirs).unwrap().confirmation(Side::Server);
        server.say(&Notice::Confirmation(if echoes { confirmation } else { own }));
        assert!(server.farewell().starts_with(UNPROVEN));
    }
}

#[test]
fn an_exchange_that_is_passed_on_to_the_real_server_fails() {
    let (mut party, mut middle) = (guarded(), MockServer::visited(Some(PASSWORD)));
    let onward = Transport::connect(party.server.address(), Conditions::default()).unwrap();
    let mut next = || next_arrival(&onward, || party.frame());
    let Arrival::Opened(real) = next() else { panic!("no connection") };
    real.send(Lane::Control, encode(&Version::own()));
    real.send(Lane::Control, encode(&middle.hear()));
    let Arrival::Message { bytes, .. } = next() else { panic!("no share") };
    middle.say(&decode(&bytes).unwrap());
    real.send(Lane::Control, encode(&middle.hear()));
    let Arrival::Closed { why, .. } = next() else { panic!("it was let in") };
    assert_eq!(why, Closure::Said("the password is wrong".into()));
}

#[test]
fn after_five_wrong_passwords_not_even_the_right_one_is_answered() {
    let mut party = guarded();
    let guessers = [(); limits::GUESSES as usize + 2].map(|()| party.knock(|it| it.password = Some("guess".into())));
    party.until("the refusals", |party| guessers.iter().all(|it| party.visitors[*it].ended.is_some()));
    let answered = party.visitors.iter().filter(|it| it.ended.as_deref() == Some("the password is wrong")).count();
    assert_eq!(answered, 5);
    let refusal = party.refusal(|it| it.password = Some(PASSWORD.into()));
    assert!(refusal.starts_with("too many wrong passwords came from this address; try again in"), "{refusal}");
}
