//! Made-up trucks whose numbers pass their check digits.

use domain::{Cnpj, Renavam, VehicleForm};
use fastrand::Rng;

/// Make and model, espécie, tipo, carroceria, axles, then PBT, CMT and payload in tonnes.
const MODELS: [[&str; 8]; 4] = [
    ["M.BENZ/ATEGO 2426", "CARGA", "CAMINHAO", "CARROCERIA FECHADA", "3", "23,0", "33,0", "15,5"],
    ["VW/24.280 CRM 6X2", "CARGA", "CAMINHAO", "BASCULANTE", "3", "23,0", "35,0", "14,8"],
    ["VOLVO/FH 540 6X4T", "TRACAO", "CAMINHAO TRATOR", "CABINE ESTENDIDA", "3", "23,0", "80,0", ""],
    ["IVECO/TECTOR 170E21", "CARGA", "CAMINHAO", "CARROCERIA ABERTA", "2", "16,0", "23,0", "10,9"],
];
const LETTERS: &[u8] = b"ABCDEFGHJKLMNPRSTUVWXY";
const DIGITS: &[u8] = b"0123456789";

/// Fills a pattern: `A` becomes a letter and `9` a digit.
fn fill(random: &mut Rng, pattern: &str) -> String {
    let mut pick = |from: &[u8]| char::from(from[random.usize(..from.len())]);
    pattern.chars().map(|c| pick(if c == 'A' { LETTERS } else { DIGITS })).collect()
}

/// Draws until the check digits happen to hold.
fn valid<T: std::str::FromStr>(random: &mut Rng, pattern: &str) -> String {
    std::iter::repeat_with(|| fill(random, pattern)).find(|text| text.parse::<T>().is_ok()).unwrap_or_default()
}

pub(crate) fn this_year() -> i16 {
    jiff::ZonedDateTime::now().year()
}

/// The same seed gives the same truck.
pub fn truck(seed: u64) -> VehicleForm {
    let random = &mut Rng::with_seed(seed);
    let [model, especie, tipo, carroceria, eixos, pbt, cmt, capacidade] = MODELS[random.usize(..MODELS.len())];
    let made = random.i32(2012..2025);
    let fields = [
        ("placa", fill(random, "AAA9A99")),
        ("renavam", valid::<Renavam>(random, "99999999999")),
        ("chassi", format!("9B{}", fill(random, "A999999AA999999"))),
        ("uf", random.choice(["MT", "PR", "RS", "SC", "SP"]).unwrap_or_default().to_owned()),
        ("exercicio", this_year().to_string()),
        ("ano_fabricacao", made.to_string()),
        ("ano_modelo", (made + 1).to_string()),
        ("motor", fill(random, "999999A9999999")),
        ("proprietario_nome", format!("TRANSPORTADORA EXEMPLO {} LTDA", random.u8(1..100))),
        ("proprietario_documento", valid::<Cnpj>(random, "99999999999999")),
    ];
    let fixed = [
        ("marca_modelo", model),
        ("especie", especie),
        ("tipo", tipo),
        ("categoria", "ALUGUEL"),
        ("carroceria", carroceria),
        ("cor", "BRANCA"),
        ("combustivel", "DIESEL"),
        ("eixos", eixos),
        ("pbt_kg", pbt),
        ("cmt_kg", cmt),
        ("capacidade_kg", capacidade),
    ];
    fields
        .into_iter()
        .chain(fixed.map(|(name, text)| (name, text.to_owned())))
        .map(|(name, text)| (name.to_owned(), text))
        .collect()
}
