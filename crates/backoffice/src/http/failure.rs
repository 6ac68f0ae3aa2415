//! What a transport error means, and whether the request can have got through.

use std::{error::Error, fmt, io, iter};

use domain::{Code, Delivery, Problem};

#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// No byte of the request can have been processed.
    NotSent(Problem),
    Lost(Problem),
}

type Cause = dyn Error + 'static;

/// An error and all its causes. `io::Error::source` skips the error that it wraps, so that one is asked for apart.
fn causes(error: &Cause) -> impl Iterator<Item = &Cause> {
    iter::successors(Some(error), |error| match error.downcast_ref::<io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as &Cause),
        None => (*error).source(),
    })
}

fn story(error: &Cause) -> String {
    causes(error).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Why no connection was made.
pub(super) fn of_connecting(error: &Cause) -> Problem {
    if let Some(known) = causes(error).find_map(|cause| cause.downcast_ref::<Problem>()) {
        return known.clone();
    }
    // The HTTP library does not export the types of these errors.
    match story(error) {
        story if story.contains("proxy authorization required") => Code::ProxyRefused.because(story),
        story if story.contains("dns error") => Code::DnsFailed.because(story),
        story => Code::Offline.because(story),
    }
}

impl Failure {
    /// For an error on a connection that was open.
    pub fn of_exchange(error: &Cause) -> Self {
        let known = causes(error).find_map(|cause| cause.downcast_ref::<Self>());
        known.cloned().unwrap_or_else(|| Self::Lost(Code::ReplyLost.because(story(error))))
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        let (Failure::NotSent(problem) | Failure::Lost(problem)) = failure;
        problem
    }
}

impl From<Failure> for Delivery {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::NotSent(problem) => Self::NotSent(problem),
            Failure::Lost(problem) => Self::lost(problem),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        Problem::from(self.clone()).fmt(formatter)
    }
}

impl Error for Failure {}
