//! The few ways in which this crate talks to SQLite, and what its errors mean to a person.

use std::{collections::BTreeMap, fmt::Display, ops::Range, str::FromStr};

use domain::{Code, Context, Problem, Result};
use jiff::Timestamp;
use rusqlite::{Connection, ErrorCode, Params, Row};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;

/// A view of the file inside a transaction.
pub struct Reader<'a>(pub(crate) &'a Connection);

/// A window onto a long list.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
pub struct Page {
    pub offset: u32,
    pub limit: u32,
}

impl Page {
    pub const ALL: Self = Self { offset: 0, limit: u32::MAX };
}

pub(crate) fn problem(error: rusqlite::Error) -> Problem {
    let code = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => Code::DiskFull,
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => Code::DataReadOnly,
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Code::DataBusy,
        // Growing the write-ahead log's index on a full disk is reported as an I/O error.
        Some(ErrorCode::SystemIoFailure) => Code::DiskFailed,
        _ => Code::DataDamaged,
    };
    code.because(error)
}

pub(crate) fn milliseconds(period: &Range<Timestamp>) -> (i64, i64) {
    (period.start.as_millisecond(), period.end.as_millisecond())
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored types have only string keys")
}

pub(crate) fn from_json<T: DeserializeOwned>(json: impl AsRef<str>) -> Result<T> {
    serde_json::from_str(json.as_ref()).context(Code::DataDamaged)
}

impl Reader<'_> {
    pub(crate) fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.0.prepare_cached(sql).and_then(|mut statement| statement.execute(params)).map_err(problem)
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.0
            .prepare_cached(sql)
            .and_then(|mut statement| statement.query_map(params, read)?.collect())
            .map_err(problem)
    }

    pub(crate) fn set_cache_kib(&self, size: i32) -> Result<()> {
        self.0.pragma_update(None, "cache_size", -size).map_err(problem)
    }

    pub(crate) fn count(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.rows(sql, params, |row| row.get(0))?.pop().unwrap_or(0))
    }

    /// Rows of a state's name and a count.
    pub(crate) fn counts_by_state<S>(&self, sql: &str, params: impl Params) -> Result<BTreeMap<S, i64>>
    where
        S: Ord + FromStr<Err: Display>,
    {
        let rows: Vec<(String, i64)> = self.rows(sql, params, |row| row.try_into())?;
        rows.into_iter().map(|(state, count)| Ok((state.parse().context(Code::DataDamaged)?, count))).collect()
    }

    /// The JSON documents in the first column.
    pub(crate) fn docs<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.rows(sql, params, |row| Ok(from_json(row.get_ref(0)?.as_str()?)))?.into_iter().collect()
    }

    pub(crate) fn doc<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.docs(sql, params)?.pop())
    }
}
