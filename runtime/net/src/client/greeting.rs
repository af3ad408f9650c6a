//! A client's first words. With a password, it believes nothing of a server that has not shown that it knows it too.

use crate::password::{Exchange, SharedKey, Side};
use crate::wire::messages::{Notice, Request};

const UNPROVEN: &str = "the server did not prove that it knows the password, so it may not be the one that you mean";

#[derive(Default)]
pub enum Greeting {
    AwaitingShare(Box<Exchange>),
    AwaitingConfirmation(Box<SharedKey>),
    Done,
    /// Not begun, or failed.
    #[default]
    Refusing,
}

impl Greeting {
    /// Also returns what to send.
    pub fn start(name: String, password: Option<&str>, session: &[u8]) -> (Self, Request) {
        let (exchange, share) = password.map(|password| Exchange::start(Side::Client, password, session)).unzip();
        (exchange.map_or(Self::Done, |it| Self::AwaitingShare(it.into())), Request::Hello { name, share })
    }

    pub fn is_done(&self) -> bool {
        matches!(self, Self::Done)
    }

    /// Returns what to answer.
    pub fn heed(&mut self, notice: Notice) -> Result<Option<Request>, &'static str> {
        match (std::mem::take(self), notice) {
            (Self::AwaitingShare(exchange), Notice::Share(share)) => {
                let key = exchange.finish(&share).ok_or(UNPROVEN)?;
                let answer = Request::Confirmation(key.confirmation(Side::Client));
                *self = Self::AwaitingConfirmation(key.into());
                Ok(Some(answer))
            }
            (Self::AwaitingConfirmation(key), Notice::Confirmation(it)) if key.is_confirmed(Side::Server, &it) => {
                *self = Self::Done;
                Ok(None)
            }
            _ => Err(UNPROVEN),
        }
    }
}
