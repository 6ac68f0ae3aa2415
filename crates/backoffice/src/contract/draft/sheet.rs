//! What the operations of a draft have in common, gathered as each is drafted.

use std::collections::{BTreeMap, BTreeSet};

use crate::contract::outline::QName;

#[derive(Default)]
pub(super) struct Sheet {
    /// By namespace.
    pub prefixes: BTreeMap<String, String>,
    pub results: BTreeSet<String>,
    pub statuses: BTreeSet<String>,
    /// Which of those two have codes that no schema lists.
    pub unlisted: BTreeSet<&'static str>,
    pub maps: BTreeMap<String, BTreeMap<String, String>>,
    pub left: Vec<String>,
}

impl Sheet {
    /// A name as a path has it. Its namespace gets a prefix when it is first met.
    pub fn name(&mut self, (namespace, local): &QName) -> String {
        if namespace.is_empty() {
            return local.clone();
        }
        let next = format!("n{}", self.prefixes.len() + 1);
        format!("{}:{local}", self.prefixes.entry(namespace.clone()).or_insert(next))
    }

    /// Leaves something for a person to do or know.
    pub fn leave(&mut self, what: impl Into<String>) {
        self.left.push(what.into());
    }

    pub fn left_once_each(self) -> Vec<String> {
        let mut said = BTreeSet::new();
        self.left.into_iter().filter(|line| said.insert(line.clone())).collect()
    }
}

/// As a string of TOML.
pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
