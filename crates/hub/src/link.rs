//! The connection, the one way in which queries are run, and what their errors mean to a person.

use std::{
    error::Error as _,
    net::IpAddr,
    sync::{Arc, LazyLock},
    time::Duration,
};

use domain::{Code, Context, Problem, Result};
use rustls::{
    ClientConfig,
    pki_types::{CertificateDer, pem::PemObject},
};
use rustls_platform_verifier::Verifier;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{runtime::Runtime, task::JoinHandle};
use tokio_postgres::{
    Client, Config, Error, NoTls, Socket,
    config::{Host, SslMode},
    tls::MakeTlsConnect,
    types::{ToSql, Type},
};
use tokio_postgres_rustls::MakeRustlsConnect;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(8);
/// Enough for a batch of events at 64 kbit/s.
const QUERY_TIMEOUT: Duration = Duration::from_secs(150);
/// Enough to rewrite some millions of rows.
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(3600);
/// A link that acknowledges nothing for this long is gone.
const SILENCE: Duration = Duration::from_secs(20);

static NETWORK: LazyLock<Runtime> = LazyLock::new(|| {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a thread can be started")
});

/// One connection. Threads may share it.
pub struct Hub {
    client: Client,
    socket: JoinHandle<()>,
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.socket.abort();
    }
}

fn is_local(config: &Config) -> bool {
    let local = |host: &Host| match host {
        Host::Tcp(name) => name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback()),
        #[cfg(unix)]
        Host::Unix(_) => true,
    };
    config.get_hosts().iter().all(local) && config.get_hostaddrs().iter().all(IpAddr::is_loopback)
}

fn tls(roots: &[String]) -> Result<ClientConfig> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let roots = CertificateDer::pem_slice_iter(roots.concat().as_bytes()).collect::<Result<Vec<_>, _>>();
    // On Windows, extra roots take a chain engine of their own, which Wine cannot make.
    let verifier = match roots.context(Code::CertificateUnreadable)? {
        roots if roots.is_empty() => Verifier::new(provider.clone()),
        roots => Verifier::new_with_extra_roots(roots, provider.clone()),
    };
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions().context(Code::TlsFailed)?;
    // rustls calls any verifier but its own dangerous. This one is the operating system's.
    let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier.context(Code::TlsFailed)?));
    Ok(builder.with_no_client_auth())
}

impl Hub {
    /// Whatever the address says, any host but this machine must prove itself, to the system's roots or to `roots`.
    pub fn connect(address: &str, password: Option<&SecretString>, roots: &[String]) -> Result<Self> {
        // The parser knows no mode above `require`, which here checks as much as `verify-full` does.
        let address = address.trim().replace("=verify-full", "=require").replace("=verify-ca", "=require");
        // Its own error could repeat a password that was put in the address.
        let mut config: Config = address.parse().map_err(|_| Code::HubAddress)?;
        if config.get_password().is_some() || config.get_user().is_none() || config.get_hosts().is_empty() {
            return Err(Code::HubAddress.into());
        }
        if let Some(password) = password {
            config.password(password.expose_secret());
        }
        // Compiling a query would take longer than running it.
        config.options("-c search_path=ivce -c jit=off").application_name("ivce");
        config.tcp_user_timeout(SILENCE).keepalives_idle(SILENCE).keepalives_interval(SILENCE / 4);
        if is_local(&config) && config.get_ssl_mode() != SslMode::Require {
            Self::open(&config, NoTls)
        } else {
            Self::open(config.ssl_mode(SslMode::Require), MakeRustlsConnect::new(tls(roots)?))
        }
    }

    fn open(config: &Config, tls: impl MakeTlsConnect<Socket, Stream: Send + 'static>) -> Result<Self> {
        let (client, connection) = wait(CONNECT_TIMEOUT, config.connect(tls))?;
        Ok(Self { client, socket: NETWORK.spawn(async { drop(connection.await) }) })
    }

    pub fn is_closed(&self) -> bool {
        self.client.is_closed()
    }

    /// Runs statements that take no parameter, as one transaction.
    pub(crate) fn script(&self, sql: &str) -> Result<()> {
        wait(SCRIPT_TIMEOUT, self.client.batch_execute(sql))
    }

    /// One statement in one round trip. Parameters arrive as text for it to cast, and rows return as JSON.
    pub(crate) fn rows<T: DeserializeOwned>(&self, sql: &str, parameters: &[Value]) -> Result<Vec<T>> {
        let text = |value: &Value| match value {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        };
        let texts: Vec<_> = parameters.iter().map(text).collect();
        let typed: Vec<_> = texts.iter().map(|text| (text as &(dyn ToSql + Sync), Type::TEXT)).collect();
        let sql = format!("WITH answer AS ({sql}) SELECT to_json(answer)::text FROM answer");
        let rows = wait(QUERY_TIMEOUT, self.client.query_typed(&sql, &typed)).inspect_err(|problem| {
            // After a time-out, the next statement would wait behind this one.
            if problem.code == Code::HubUnreachable {
                self.socket.abort();
            }
        })?;
        rows.iter().map(|row| serde_json::from_str(row.get(0)).context(Code::HubFailed)).collect()
    }

    pub(crate) fn row<T: DeserializeOwned>(&self, sql: &str, parameters: &[Value]) -> Result<T> {
        self.rows(sql, parameters)?.pop().ok_or_else(|| Code::HubFailed.because("no row"))
    }

    /// Gives how many rows the statement returned.
    pub(crate) fn run(&self, sql: &str, parameters: &[Value]) -> Result<usize> {
        self.rows::<serde::de::IgnoredAny>(sql, parameters).map(|rows| rows.len())
    }
}

fn wait<T>(patience: Duration, work: impl Future<Output = Result<T, Error>>) -> Result<T> {
    NETWORK
        .block_on(async { tokio::time::timeout(patience, work).await })
        .context(Code::HubUnreachable)?
        .map_err(problem)
}

fn problem(error: Error) -> Problem {
    let Some(refusal) = error.as_db_error() else {
        let detail = error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"));
        // The library tells its own failures apart only in words. A handshake can also just lose its link.
        let cut = error.source().and_then(|cause| cause.downcast_ref::<std::io::Error>());
        let cut = cut.is_some_and(|cause| cause.kind() != std::io::ErrorKind::InvalidData);
        let code = match detail.as_str() {
            words if words.contains("TLS") && !cut => Code::HubUntrusted,
            words if words.contains("password missing") => Code::HubDenied,
            _ => Code::HubUnreachable,
        };
        return code.because(detail);
    };
    let said = refusal.message();
    match refusal.code().code() {
        "IV001" => Code::HubCopy.because(said),
        "IV002" => Code::HubTwin.with("name", said),
        "IV003" => Code::HubFormat.with("found", said).with("known", crate::FORMAT),
        "IV004" => Code::HubEnvironment.with("environment", said),
        "IV005" => Code::StationExists.with("name", said),
        "IV006" => Code::StationUnknown.with("name", said),
        "42P06" => Code::HubExists.into(),
        // No such database, function or table. The last two are also what a role with no grants is told.
        "3D000" | "42883" | "42P01" => Code::HubMissing.because(said),
        "42501" | "28000" | "28P01" => Code::HubDenied.because(said),
        // The connection broke, or the server is full, starting or stopping.
        state if ["08", "533", "57"].iter().any(|class| state.starts_with(class)) => Code::HubUnreachable.because(said),
        state => Code::HubFailed.because(format!("{state}: {said}")),
    }
}
