//! `ivce contract check`: tries a contract on sample values, with no back office.

use std::{collections::BTreeMap, fs, path::Path};

use domain::{Delivery, Result, Values};
use serde::Serialize;

use super::{Contract, fault};
use crate::Response;

/// A value for every built-in name.
const SAMPLE: &[(&str, &str)] = &[
    ("tid", "E2801105200074D1A3C50001"),
    ("client_id", "1001"),
    ("request_id", "5f0c2d8e9a7b41c3b6d4e2f1a0987654"),
    ("time", "2027-01-04T13:30:00Z"),
    ("reason", "Tag danificada"),
    ("token", "123456"),
    ("identifier", "B1D000000000000000000001"),
    ("tag_data", "B1D000000000000000000001"),
    ("tag_password", "1A2B3C4D"),
    ("tids", "E2801105200074D1A3C50001\nE2801105200074D1A3C50002"),
    ("eps", "000102030405060708090A0B0C0D0E0F\n101112131415161718191A1B1C1D1E1F"),
    ("quantity", "2"),
    ("order", "123456"),
    ("sale", "654321"),
    ("buyer", "1001"),
    ("approved", "true"),
    ("site", "BR-116 km 250"),
    ("read_at", "2027-01-04T13:29:00Z"),
    ("block", "B1D000000000000000000001"),
    ("placa", "ABC1D23"),
    ("renavam", "12345678900"),
    ("chassi", "9BM958074KB123456"),
    ("uf", "RS"),
    ("exercicio", "2026"),
    ("ano_fabricacao", "2019"),
    ("ano_modelo", "2020"),
    ("marca_modelo", "M.BENZ/ATEGO 2426"),
    ("especie", "CARGA"),
    ("tipo", "CAMINHAO"),
    ("categoria", "ALUGUEL"),
    ("carroceria", "CARROCERIA FECHADA"),
    ("cor", "BRANCA"),
    ("combustivel", "DIESEL"),
    ("motor", "926996U1234567"),
    ("eixos", "3"),
    ("pbt_kg", "23000"),
    ("cmt_kg", "33000"),
    ("capacidade_kg", "15500"),
    ("proprietario_nome", "TRANSPORTES EXEMPLO LTDA"),
    ("proprietario_documento", "11222333000181"),
    ("telefone", "51 3000-0000"),
];

#[derive(Debug, Serialize)]
pub struct Report {
    pub name: String,
    /// A valid sample of each operation's element.
    pub requests: BTreeMap<String, String>,
    /// How each sample reply was understood, by file name.
    pub replies: BTreeMap<String, ReplyReport>,
}

#[derive(Debug, Serialize)]
pub struct ReplyReport {
    pub class: &'static str,
    pub values: Values,
}

impl Contract {
    /// Validates a sample of each operation, and reads each `replies/OPERATION*.xml` of `folder`.
    pub fn check(&self, folder: &Path) -> Result<Report> {
        let mut report = Report { name: self.spec.name.clone(), requests: BTreeMap::new(), replies: BTreeMap::new() };
        for (name, spec) in &self.spec.operations {
            let mut values: Values =
                SAMPLE.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).collect();
            values.extend(self.spec.extras.iter().map(|(name, extra)| (name.clone(), extra.example.clone())));
            for field in spec.get_ref().request.iter().map(toml::Spanned::get_ref) {
                values.extend(field.value.clone().zip(self.map(field).and_then(|map| map.keys().next().cloned())));
            }
            let element = self.element(spec.get_ref(), &values).map_err(|flaw| {
                let what = flaw.problem.detail.clone().unwrap_or_else(|| flaw.problem.to_string());
                self.fault_at(flaw.field.map_or(spec.span().start, |field| field.span().start), what)
            })?;
            report.requests.insert(name.clone(), element);
        }
        for path in fs::read_dir(folder.join("replies")).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let unread = |what: String| fault(&format!("replies/{file}"), 1, what);
            let operation =
                self.spec.operations.keys().filter(|name| file.starts_with(*name)).max_by_key(|name| name.len());
            let operation = operation.ok_or_else(|| unread("the file's name must begin with an operation's".into()))?;
            let body = fs::read(&path).map_err(|error| unread(error.to_string()))?;
            match self.interpret(operation, &Values::new(), Response { status: 200, body, ..Response::default() }) {
                Delivery::Answered(reply) => {
                    report.replies.insert(file, ReplyReport { class: (&reply.verdict).into(), values: reply.values });
                }
                Delivery::NotSent(problem) | Delivery::Unknown { problem, .. } => {
                    return Err(unread(problem.to_string()));
                }
            }
        }
        Ok(report)
    }
}
