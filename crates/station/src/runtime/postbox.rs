//! The way to this process's sender, while it runs one.

use std::sync::mpsc;

use outbox::Outcome;
use parking_lot::{Condvar, Mutex};

pub(crate) enum Message {
    Outcome(Box<Outcome>),
    /// The store changed.
    Wake,
    /// The key or the settings changed, or a person asked for a try.
    Recheck,
    /// Start nothing more, and wait briefly for the replies that are out.
    Stop,
    /// The same, but wait for the reply to a change for as long as the settings allow.
    Finish,
}

#[derive(Default)]
pub(crate) struct Postbox {
    post: Mutex<Option<mpsc::Sender<Message>>>,
    closed: Condvar,
}

impl Postbox {
    /// Messages go to the receiver from now on.
    pub fn connect(&self) -> (mpsc::Sender<Message>, mpsc::Receiver<Message>) {
        let (post, inbox) = mpsc::channel();
        *self.post.lock() = Some(post.clone());
        (post, inbox)
    }

    /// The sender has ended.
    pub fn close(&self) {
        *self.post.lock() = None;
        self.closed.notify_all();
    }

    /// With no sender to hear it, nothing is lost: the next one reads the store first.
    pub fn tell(&self, message: Message) {
        if let Some(post) = &*self.post.lock() {
            let _ = post.send(message);
        }
    }

    /// Tells the sender to end, and returns once it has.
    pub fn end_with(&self, message: Message) {
        let mut post = self.post.lock();
        if post.as_ref().is_some_and(|post| post.send(message).is_ok()) {
            self.closed.wait_while(&mut post, |post| post.is_some());
        }
    }
}
