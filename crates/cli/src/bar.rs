//! A long job's progress, on one line of a terminal. Where standard error is anything else, nothing is shown.

use std::sync::{Arc, OnceLock};

use indicatif::{ProgressBar, ProgressStyle};
use progress::Progress;
use station::Texts;

/// Most commands have no long job, and never make the line.
#[derive(Clone, Default)]
pub struct Bar(Arc<OnceLock<ProgressBar>>);

impl Bar {
    /// The line is gone by the time that this returns.
    pub fn during<T>(&self, texts: Arc<Texts>, job: impl FnOnce() -> T) -> T {
        let bar = self.clone();
        let outcome = progress::watch(move |progress| bar.show(&texts, progress), job);
        if let Some(line) = self.0.get() {
            line.finish_and_clear();
        }
        outcome
    }

    fn show(&self, texts: &Texts, Progress { stage, done, total }: Progress) {
        let template = match total {
            Some(_) => "{msg} {bar:30} {percent}%",
            None if done > 0 => "{msg} {pos}",
            None => "{msg}",
        };
        let line = self.0.get_or_init(ProgressBar::no_length);
        line.set_style(ProgressStyle::with_template(template).expect("the templates are fixed"));
        line.set_message(texts.term("job", stage));
        line.update(|state| {
            state.set_len(total.unwrap_or_default());
            state.set_pos(done);
        });
    }

    /// Takes the line away while something else is written.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.0.get() {
            Some(line) => line.suspend(write),
            None => write(),
        }
    }
}
