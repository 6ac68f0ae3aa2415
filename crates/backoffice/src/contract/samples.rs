//! Made-up values: for checking a contract, and for the harmless read that tries a set-up out.

use domain::{Operation, Result, Values};

use super::{Contract, OperationSpec};

pub(super) const NO_TRIAL: &str = "none";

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

impl Contract {
    /// A value for each name that the operation may send.
    pub(super) fn sample(&self, spec: &OperationSpec) -> Values {
        let mut values: Values = SAMPLE.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).collect();
        values.extend(self.spec.extras.iter().map(|(name, extra)| (name.clone(), extra.example.clone())));
        for field in self.written(spec).map(toml::Spanned::get_ref) {
            let choice = self.map(field).filter(|_| self.derived(field).is_none()).and_then(|map| map.keys().next());
            values.extend(self.source(field).zip(field.example.as_ref().or(choice).cloned()));
        }
        values
    }

    /// The operations that change nothing. Those that a shop may call come first.
    pub(super) fn reads(&self) -> impl Iterator<Item = &str> {
        let queries = self.spec.operations.iter().filter(|(_, spec)| spec.get_ref().is_query);
        let others = Operation::all().flat_map(|it| it.poll().or(it.is_read().then_some(it.name())));
        let reads = Operation::Initialise.poll().into_iter().chain(queries.map(|(name, _)| name.as_str()));
        reads.chain(others.map(|name| name as &str)).filter(|name| self.operation(name).is_ok())
    }

    /// The read that shows whether the back office takes a station's messages.
    pub fn trial_operation(&self) -> Option<&str> {
        self.reads().find(|read| self.spec.trial.as_deref().is_none_or(|chosen| chosen == *read))
    }

    pub fn made_up_values(&self, operation: &str) -> Result<Values> {
        self.operation(operation).map(|spec| self.sample(spec))
    }
}
