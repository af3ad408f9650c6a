//! What someone who does not know the password gets from those who do.

use super::Game;
use super::mock::{MockServer, next_event};
use crate::password::{Exchange, Side};
use crate::transport::{Channel, CloseReason, TransportEvent};
use crate::wire::messages::{ClientMessage, ServerMessage, Version};
use crate::wire::{decode, encode};
use crate::{Conditions, limits};

const PASSWORD: &str = "sesame";
const UNPROVEN: &str = "the server did not prove that it knows the password";

fn with_password() -> Game {
    Game::with("yard", &[], Vec::new(), |it| it.password = Some(PASSWORD.into()))
}

fn share_of(hello: ClientMessage) -> Vec<u8> {
    let ClientMessage::Hello { share: Some(share), .. } = hello else { panic!("{hello:?}") };
    share
}

#[test]
fn a_client_with_a_password_joins_no_server_that_skips_the_proof() {
    let mut server = MockServer::with_client(Some(PASSWORD));
    server.receive();
    server.send_info(b"\0");
    assert!(server.close_reason().starts_with(UNPROVEN));

    let refusal = Game::new("yard", &[]).refusal(|it| it.password = Some(PASSWORD.into()));
    assert!(refusal.starts_with("the server has no password"), "{refusal}");
}

#[test]
fn someone_who_poses_as_the_server_has_one_guess_and_nothing_to_try_others_on() {
    for echoes in [false, true] {
        let mut server = MockServer::with_client(Some(PASSWORD));
        let (theirs, session) = (share_of(server.receive()), server.peer.secret);
        let (exchange, share) = Exchange::start(Side::Server, "a guess", &session);
        server.send(&ServerMessage::Share(share));
        let ClientMessage::Confirmation(confirmation) = server.receive() else { panic!("no confirmation") };

        let (afterwards, _) = Exchange::start(Side::Server, PASSWORD, &session);
        assert!(!afterwards.finish(&theirs).unwrap().is_confirmed(Side::Client, &confirmation));
        let own = exchange.finish(&theirs).unwrap().confirmation(Side::Server);
        server.send(&ServerMessage::Confirmation(if echoes { confirmation } else { own }));
        assert!(server.close_reason().starts_with(UNPROVEN));
    }
}

#[test]
fn an_exchange_that_is_passed_on_to_the_real_server_fails() {
    let (mut game, mut middle) = (with_password(), MockServer::with_client(Some(PASSWORD)));
    let onward = game.network.connect(game.server.address(), Conditions::default());
    let mut next = || next_event(&onward, || game.frame());
    let TransportEvent::Opened(real) = next() else { panic!("no connection") };
    real.send(Channel::Control, encode(&Version::own()));
    real.send(Channel::Control, encode(&middle.receive()));
    let TransportEvent::Message { bytes, .. } = next() else { panic!("no share") };
    middle.send(&decode(&bytes).unwrap());
    real.send(Channel::Control, encode(&middle.receive()));
    let TransportEvent::Closed { why, .. } = next() else { panic!("it was let in") };
    assert_eq!(why, CloseReason::Reason("the password is wrong".into()));
}

#[test]
fn after_five_wrong_passwords_not_even_the_right_one_is_answered() {
    let mut game = with_password();
    let guessers =
        [(); limits::PASSWORD_ATTEMPTS as usize + 2].map(|()| game.connect(|it| it.password = Some("guess".into())));
    game.until("the refusals", |game| guessers.iter().all(|it| game.clients[*it].ended.is_some()));
    let answered = game.clients.iter().filter(|it| it.ended.as_deref() == Some("the password is wrong")).count();
    assert_eq!(answered, 5);
    let refusal = game.refusal(|it| it.password = Some(PASSWORD.into()));
    assert!(refusal.starts_with("too many wrong passwords came from this address; try again in"), "{refusal}");
}
