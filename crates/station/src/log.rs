//! The log for support. It holds only names of commands, request numbers and problem codes, so never a secret or an owner.

use domain::{Delivery, Problem};
use outbox::Job;
use tracing_appender::rolling::{Builder, Rotation};

use tracing_subscriber::{Layer, layer::SubscriberExt};

use crate::folder::Folder;

const DAYS_KEPT: usize = 14;

/// Logs this process to the folder's `logs`. A log that cannot be written stops nothing.
pub fn start(folder: &Folder) {
    let logs = folder.path().join("logs");
    let files =
        || Builder::new().rotation(Rotation::DAILY).filename_suffix("log").max_log_files(DAYS_KEPT).build(&logs).ok();
    if let Some(files) = store::create_private_folder(&logs).ok().and_then(|()| files()) {
        // Libraries' own messages can quote what they were given, so only this module's pass.
        let ours = tracing_subscriber::filter::filter_fn(|event| event.target() == module_path!());
        let layer = tracing_subscriber::fmt::layer().with_writer(files).with_target(false).log_internal_errors(false);
        let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer.with_filter(ours)));
    }
}

pub(crate) fn refusal(command: &str, problem: &Problem) {
    tracing::warn!(command, problem = %problem.code);
}

pub(crate) fn delivery(job: &Job, delivery: &Delivery) {
    let (request, operation) = (job.request.id, job.request.opening.operation.name());
    match delivery {
        Delivery::NotSent(problem) => tracing::info!(request, operation, not_sent = %problem.code),
        Delivery::Unknown { problem, .. } => tracing::warn!(request, operation, unknown = %problem.code),
        Delivery::Answered(reply) => tracing::info!(request, operation, answered = <&str>::from(&reply.verdict)),
    }
}
