//! Steps of one message, which trees are made of, without a step's lists.

use std::cell::RefMut;

use super::link::{NOTICE_BYTES, SHORT_BYTES, Way, read_notice, write_notice};
use super::links::Links;
use super::{Piece, Step, Waiter, require_length};
use crate::error::Result;
use crate::memory::{Buffer, Bytes};

#[inline]
fn is_head(message: &Bytes) -> bool {
    message.len() <= SHORT_BYTES && message.len() != NOTICE_BYTES
}

#[inline]
fn place(sender: usize, Piece { total, offset, bytes }: Piece, room: &mut Bytes) -> Result<()> {
    require_length(sender, total, room.len())?;
    room[offset..][..bytes.len()].copy_from(Bytes::of(bytes));
    Ok(())
}

impl Links {
    /// Sends the message at once if that takes no more than one call, and says whether it did.
    #[inline]
    pub fn try_send(&mut self, peer: usize, message: &Bytes) -> bool {
        let Way::Ring(ring) = self.to(peer).way else { return false };
        self.near[ring as usize].push_whole(self.purpose, message)
    }

    /// Returns when the bytes are free again, which may be once the peer has begun to receive.
    #[inline]
    pub fn send(mut links: RefMut<Self>, peer: usize, message: &Bytes) -> Result<()> {
        if links.try_send(peer, message) {
            return Ok(());
        }
        let link = links.to(peer);
        if link.way != Way::Messages || !links.patience.may_block() {
            let mut step = Step::new(links);
            step.send(link, message)?;
            return step.finish();
        }
        if is_head(message) {
            return links.comm.send(peer, links.tags.head(), message);
        }
        let mut notice = [0; NOTICE_BYTES];
        write_notice(message.len(), &mut notice);
        links.comm.send(peer, links.tags.head(), Bytes::of(&notice))?;
        links.comm.send(peer, links.tags.body(), message)
    }

    /// Takes a message that must fill `room`, from another rank.
    #[inline]
    pub fn receive(&mut self, peer: usize, room: &mut Bytes) -> Result<()> {
        let announced = self.take_head(peer, |piece| place(peer, piece, room))?;
        announced.map_or(Ok(()), |len| self.receive_body(peer, len, room))
    }

    fn receive_body(&mut self, peer: usize, len: usize, room: &mut Bytes) -> Result<()> {
        match len == room.len() {
            true => self.take_body(peer, room),
            false => self.read_body(peer, len, |_| require_length(peer, len, room.len())),
        }
    }

    /// Sends one message and receives one, with other ranks.
    #[inline]
    pub fn trade(
        mut links: RefMut<Self>,
        (to, message): (usize, &Bytes),
        (from, room): (usize, &mut Bytes),
    ) -> Result<()> {
        if links.try_send(to, message) {
            return links.receive(from, room);
        }
        let (outward, inward, tag) = (links.to(to), links.to(from), links.tags.head());
        if outward.has_ring()
            || inward.has_ring()
            || !links.patience.may_block()
            || !is_head(message)
        {
            let mut step = Step::new(links);
            step.receive(inward, room)?;
            step.send(outward, message)?;
            return step.finish();
        }
        let head = links.pool.take(SHORT_BYTES)?;
        let request = links.comm.start_receive(from, tag, head)?;
        links.comm.send(to, tag, message)?;
        let announced =
            links.open_head(request.into_message()?, |piece| place(from, piece, room))?;
        announced.map_or(Ok(()), |len| links.receive_body(from, len, room))
    }

    /// Takes a message of any length from another rank, and shows it to `consume` where it lies.
    #[inline]
    pub fn read_pieces(
        &mut self,
        peer: usize,
        mut consume: impl FnMut(Piece) -> Result<()>,
    ) -> Result<()> {
        match self.take_head(peer, &mut consume)? {
            Some(len) => self.read_body(peer, len, consume),
            None => Ok(()),
        }
    }

    /// Takes the whole message, or else gives the length that its notice announces.
    #[inline(always)]
    fn take_head(
        &mut self,
        peer: usize,
        mut consume: impl FnMut(Piece) -> Result<()>,
    ) -> Result<Option<usize>> {
        let Way::Ring(ring) = self.to(peer).way else {
            let (mut head, tag) = (self.pool.take(SHORT_BYTES)?, self.tags.head());
            if self.patience.may_block() {
                let len = self.comm.receive(peer, tag, Bytes::of_mut(&mut head))?;
                head = head.shortened(len);
            } else {
                let mut request = self.comm.start_receive(peer, tag, head)?;
                self.complete(&mut request)?;
                head = request.into_message()?;
            }
            return self.open_head(head, consume);
        };
        let (mut waiter, mut offset, mut outcome) = (Waiter::default(), 0, Ok(None));
        loop {
            let near = &mut self.near[ring as usize];
            let Some(record) = near.rings.inbound.peek() else {
                self.pause(&mut waiter)?;
                continue;
            };
            let total = record.label.total;
            near.rings.inbound.consume(record, |bytes| {
                if bytes.is_empty() && total > 0 {
                    outcome = Ok(Some(total));
                } else if let Err(error) = consume(Piece { total, offset, bytes }) {
                    outcome = Err(error);
                }
            });
            offset += record.len;
            if offset == total || record.len == 0 {
                near.receiving.current = near.receiving.draw() + 1;
                return outcome;
            }
            waiter = Waiter::default();
        }
    }

    #[inline(always)]
    fn open_head(
        &mut self,
        head: Buffer,
        consume: impl FnOnce(Piece) -> Result<()>,
    ) -> Result<Option<usize>> {
        let outcome = match read_notice(&head) {
            None => consume(Piece { total: head.len(), offset: 0, bytes: &head }).map(|()| None),
            announced => Ok(announced),
        };
        self.pool.give(head);
        outcome
    }

    fn take_body(&mut self, peer: usize, room: &mut Bytes) -> Result<()> {
        if self.patience.may_block() {
            return self.comm.receive(peer, self.tags.body(), room).map(drop);
        }
        let mut request = self.comm.start_receive(peer, self.tags.body(), room)?;
        self.complete(&mut request)
    }

    fn read_body(
        &mut self,
        peer: usize,
        total: usize,
        consume: impl FnOnce(Piece) -> Result<()>,
    ) -> Result<()> {
        let mut body = self.pool.take(total)?;
        self.take_body(peer, Bytes::of_mut(&mut body))?;
        let outcome = consume(Piece { total, offset: 0, bytes: &body });
        self.pool.give(body);
        outcome
    }
}
