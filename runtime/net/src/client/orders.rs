//! Gathers the screens' orders into few messages, so that one that orders in every frame is not taken for a flood.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use brushfire_sim::Data;

use crate::limits::ORDER_BYTES;
use crate::wire::encode;
use crate::wire::messages::ClientMessage;

const INTERVAL: Duration = Duration::from_millis(10);
const MAX_WAITING: usize = 256;

#[derive(Default)]
pub struct OrderQueue {
    /// With the size of each.
    waiting: VecDeque<((String, Data), usize)>,
    last_sent: Option<Instant>,
}

impl OrderQueue {
    pub fn push(&mut self, name: String, data: Data) -> Result<(), String> {
        let size = encode(&(&name, &data)).len();
        if size > ORDER_BYTES {
            return Err(format!("on a server, an order may have at most {ORDER_BYTES} bytes"));
        } else if self.waiting.len() == MAX_WAITING {
            return Err("orders are being given faster than they can be sent".into());
        }
        self.waiting.push_back(((name, data), size));
        Ok(())
    }

    pub fn take_due(&mut self, now: Instant) -> Option<ClientMessage> {
        if self.waiting.is_empty() || self.last_sent.is_some_and(|last| now - last < INTERVAL) {
            return None;
        }
        self.last_sent = Some(now);
        let (mut orders, mut room) = (Vec::new(), ORDER_BYTES);
        while let Some((order, size)) = self.waiting.pop_front_if(|(_, size)| *size <= room) {
            orders.push(order);
            room -= size;
        }
        Some(ClientMessage::Orders(orders))
    }
}
