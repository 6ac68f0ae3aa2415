//! Learning of other stations' tags.

use domain::Result;
use serde::Deserialize;
use serde_json::{json, value::RawValue};
use store::News;

use crate::Hub;

const PAGE: usize = 5000;
/// Tags land all over the local indexes, so few large commits are much cheaper than many small ones.
const PER_COMMIT: usize = 20 * PAGE;

#[derive(Deserialize)]
struct Row {
    stamp: i64,
    tid: String,
    station: i32,
    name: String,
    shared: Box<RawValue>,
}

impl From<Row> for News {
    /// A word that this release cannot read vouches for nothing, and holds up no other.
    fn from(Row { stamp, tid, station, name, shared }: Row) -> Self {
        Self { stamp, tid, station, name, shared: serde_json::from_str(shared.get()).ok() }
    }
}

impl Hub {
    /// Hands `keep` all that changed after `stamp`, in order. What came before a failure is kept too. Gives the count.
    pub fn pull(&self, mut stamp: i64, mut keep: impl FnMut(Vec<News>) -> Result<()>) -> Result<usize> {
        let (mut news, mut count) = (Vec::new(), 0);
        loop {
            let page = self.rows::<Row>("SELECT * FROM news($1::bigint, $2::int)", &[json!(stamp), json!(PAGE)]);
            let more = page.map(|page| {
                let length = page.len();
                news.extend(page.into_iter().map(News::from));
                length == PAGE
            });
            stamp = news.last().map_or(stamp, |last| last.stamp);
            if news.len() >= PER_COMMIT || (more != Ok(true) && !news.is_empty()) {
                count += news.len();
                keep(std::mem::take(&mut news))?;
            }
            if !more? {
                return Ok(count);
            }
        }
    }
}
