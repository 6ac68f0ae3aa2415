//! The way to this process's sender, while it runs one.

use std::sync::mpsc;

use outbox::Outcome;
use parking_lot::Mutex;

pub(crate) enum Message {
    Outcome(Box<Outcome>),
    /// The store changed.
    Wake,
    /// The key or the settings changed, or a person asked for a try.
    Recheck,
    Stop,
}

#[derive(Default)]
pub(crate) struct Postbox(Mutex<Option<mpsc::Sender<Message>>>);

impl Postbox {
    /// Messages go to the receiver from now on.
    pub fn connect(&self) -> (mpsc::Sender<Message>, mpsc::Receiver<Message>) {
        let (post, inbox) = mpsc::channel();
        *self.0.lock() = Some(post.clone());
        (post, inbox)
    }

    /// With no sender to hear it, nothing is lost: the next one reads the store first.
    pub fn tell(&self, message: Message) {
        if let Some(post) = &*self.0.lock() {
            let _ = post.send(message);
        }
    }
}
