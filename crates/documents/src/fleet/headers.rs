//! What a header says, by its words alone.

use domain::{Field, fold};

use super::Meaning;

/// Headers without their [`FILLER`] words. A column of years made may also hold `2019/2020`.
const HEADERS: [(Field, &[&str]); 22] = [
    (Field::Placa, &["PLACA", "PLACAS", "PLACAATUAL", "PLACAMERCOSUL", "PLATE", "EMPLACAMENTO"]),
    (Field::Renavam, &["RENAVAM", "RENAVAN"]),
    (Field::Chassi, &["CHASSI", "CHASSIS", "VIN", "CHASSIVIN"]),
    (Field::Uf, &["UF", "ESTADO", "UFPLACA", "STATE"]),
    (Field::Exercicio, &["EXERCICIO", "ANOEXERCICIO", "ANOCRLV", "ANOLICENCIAMENTO", "LICENSINGYEAR"]),
    (
        Field::AnoFabricacao,
        &[
            "ANO",
            "ANOFAB",
            "ANOFABRICACAO",
            "FABRICACAO",
            "ANOFABMOD",
            "ANOFABMODELO",
            "ANOFABRICACAOMODELO",
            "FABMOD",
            "ANOFABANOMOD",
            "YEARMADE",
        ],
    ),
    (Field::AnoModelo, &["ANOMODELO", "ANOMOD", "MODELYEAR"]),
    (Field::MarcaModelo, &["MARCAMODELO", "MARCAMODELOVERSAO", "MODELO", "MAKEMODELVERSION"]),
    (Field::Especie, &["ESPECIE", "SPECIES"]),
    (Field::Tipo, &["TIPO", "TYPE"]),
    (Field::Categoria, &["CATEGORIA", "CATEGORY"]),
    (Field::Carroceria, &["CARROCERIA", "TIPOCARROCERIA", "BODY"]),
    (Field::Cor, &["COR", "CORPREDOMINANTE", "COLOUR"]),
    (Field::Combustivel, &["COMBUSTIVEL", "TIPOCOMBUSTIVEL", "FUEL"]),
    (Field::Motor, &["MOTOR", "ENGINE"]),
    (Field::Eixos, &["EIXOS", "EIXO", "AXLES"]),
    (Field::PbtKg, &["PBT", "PESOBRUTO", "PESOBRUTOTOTAL", "GROSSWEIGHT"]),
    (Field::CmtKg, &["CMT", "CAPACIDADEMAXIMATRACAO", "TOWINGLIMIT"]),
    (Field::CapacidadeKg, &["CAPACIDADE", "CAPACIDADECARGA", "CAP", "PAYLOAD"]),
    (
        Field::ProprietarioNome,
        &[
            "NOME",
            "PROPRIETARIO",
            "NOMEPROPRIETARIO",
            "PROPRIETARIONOME",
            "RAZAOSOCIAL",
            "NOMERAZAOSOCIAL",
            "TRANSPORTADOR",
            "OWNERSNAME",
        ],
    ),
    (Field::ProprietarioDocumento, &["CPFCNPJ", "CNPJCPF", "CNPJ", "CPF", "DOCUMENTO"]),
    (Field::Telefone, &["TELEFONE", "CELULAR", "FONE", "TELEFONEMOTORISTA", "DRIVERSPHONE"]),
];
const FILLER: [&str; 25] = [
    "DE",
    "DO",
    "DA",
    "E",
    "OU",
    "EM",
    "N",
    "NO",
    "NR",
    "NRO",
    "NUM",
    "NUMERO",
    "NUMBER",
    "COD",
    "CODIGO",
    "QTD",
    "QTDE",
    "QUANTIDADE",
    "VEICULO",
    "KG",
    "T",
    "TON",
    "TONS",
    "TONELADAS",
    "QUILOS",
];

const FLEET_NUMBERS: [&str; 6] = ["FROTA", "PREFIXO", "PREFIXOFROTA", "FROTAPREFIXO", "FLEET", "INTERNO"];
/// Words in a gloss that change nothing, as in "UF (sigla)".
const REMARKS: [&str; 8] =
    ["OBRIGATORIO", "OBRIGATORIA", "OPCIONAL", "COMPLETO", "SIGLA", "DIGITOS", "CONFORME", "CRLV"];
/// Words that make a column someone else's, or an earlier one.
const OTHER_THINGS: [&str; 8] = ["ANTERIOR", "ANTIGA", "ANTIGO", "MOTORISTA", "CONDUTOR", "TAG", "FILIAL", "CLIENTE"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Tractor,
    Trailer,
    Dolly,
}

/// The vehicle of a rig that a header speaks of, as in "Placa da carreta 2" or just "Placa 2".
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct UnitName {
    pub part: Option<Part>,
    pub number: Option<u8>,
}

impl UnitName {
    /// One that speaks of two parts, as in "Tipo (cavalo ou carreta)", names neither.
    pub fn of(header: &str) -> Self {
        let names: Vec<_> = words(header).filter_map(|word| Self::in_word(&word)).collect();
        let mut parts = names.iter().filter_map(|name| name.part);
        let part = parts.next().filter(|first| parts.all(|other| other == *first));
        Self { part, number: names.iter().find_map(|name| name.number) }
    }

    /// None for a word that is about something else.
    fn in_word(word: &str) -> Option<Self> {
        let (name, number) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
        let number = match (name, number) {
            ("I" | "PRIMEIRA" | "PRIMEIRO", "") => return Self::in_word("1"),
            ("II" | "SEGUNDA" | "SEGUNDO", "") => return Self::in_word("2"),
            (_, "") => None,
            _ => Some(number.trim_end_matches(['A', 'O']).parse().ok().filter(|number| (1..=3).contains(number))?),
        };
        let part = match name.strip_suffix('S').filter(|stem| stem.len() > 2).unwrap_or(name) {
            "CAVALO" | "CAMINHAO" | "TRATOR" | "TRACAO" => Some(Part::Tractor),
            "CARRETA" | "REBOQUE" | "SEMIRREBOQUE" | "SEMIREBOQUE" | "IMPLEMENTO" | "SR" => Some(Part::Trailer),
            "DOLLY" => Some(Part::Dolly),
            "" | "MECANICO" | "SEMI" | "TRUCK" => None,
            _ => return None,
        };
        Some(Self { part, number })
    }
}

pub(super) fn words(header: &str) -> impl Iterator<Item = String> {
    // An accent may be a character of its own, so only ASCII parts words.
    header.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(fold).filter(|word| !word.is_empty())
}

pub(super) fn says(header: &str, any_of: &[&str]) -> bool {
    words(header).any(|word| any_of.contains(&word.as_str()))
}

pub(super) fn says_another_thing(header: &str) -> bool {
    says(header, &OTHER_THINGS)
}

fn of_key(key: &str) -> Option<Meaning> {
    let field = |key: &str| HEADERS.iter().find(|(_, names)| names.contains(&key)).map(|(field, _)| *field);
    let owners_number = || {
        field(&key.replace("PROPRIETARIO", "").replace("TRANSPORTADOR", ""))
            .filter(|field| *field == Field::ProprietarioDocumento)
    };
    match key {
        "TAG" | "TID" | "TAGTID" | "TIDTAG" | "TAGINSTALADA" | "ETIQUETA" => Some(Meaning::Tag),
        "MARCA" => Some(Meaning::Marca),
        _ if FLEET_NUMBERS.contains(&key) => Some(Meaning::FleetNumber),
        _ => field(key).or_else(owners_number).map(Meaning::Field),
    }
}

fn of_words(header: &str) -> Option<Meaning> {
    let words: Vec<_> = words(header).filter(|word| !FILLER.contains(&word.as_str())).collect();
    let without_unit = words.iter().filter(|word| UnitName::in_word(word).is_none());
    match without_unit.map(String::as_str).collect::<String>().as_str() {
        // "Cavalo" and "Carreta" alone head their plates.
        "" => UnitName::of(header).part.map(|_| Meaning::Field(Field::Placa)),
        key => of_key(&words.concat()).or_else(|| of_key(key)),
    }
}

/// A header may have a gloss, as in "PBT (Peso Bruto Total)". That of "Capacidade (litros)" makes it another thing.
pub(super) fn meaning(header: &str) -> Option<Meaning> {
    of_words(header).or_else(|| {
        let (name, gloss) = header.split_once(['(', '[', '\n', ':']).or_else(|| header.split_once(" - "))?;
        let meaning = of_words(name)?;
        let is_idle = |word: &String| {
            FILLER.contains(&word.as_str()) || REMARKS.contains(&word.as_str()) || word.parse::<u32>().is_ok()
        };
        let rest = words(gloss).filter(|word| !is_idle(word)).collect::<Vec<_>>().join(" ");
        let agrees = match meaning {
            // These have a form or a check digit, which another thing would fail.
            Meaning::Field(Field::Placa | Field::Renavam | Field::Chassi | Field::ProprietarioDocumento) => {
                !says_another_thing(gloss)
            }
            _ => rest.is_empty() || of_words(&rest) == Some(meaning),
        };
        agrees.then_some(meaning)
    })
}
