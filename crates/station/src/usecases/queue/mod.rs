//! Requests as people see them: what each waits for, and what can be done about it.

pub mod decide;
pub(crate) mod export;
pub(crate) mod remote;
pub(crate) mod replacement;
pub mod resume;
pub mod timeline;
pub mod view;
