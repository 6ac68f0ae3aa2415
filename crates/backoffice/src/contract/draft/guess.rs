//! What a service's names most likely mean. Where nothing is likely, a person is asked.

use domain::{Field, Operation, fold, value};
use strum::IntoEnumIterator;

use crate::contract::STATUS;

/// Words of a field's name that say nothing of which value it is.
const FILLERS: &str = "C X N D V DE DO DA DOS DAS WS ID IDENTIFICADOR IDENTIFICACAO COD CODIGO CODE CD NUM NUMERO NR NRO NU \
                       VALOR VALUE SIGLA DS DESC DESCRICAO QTD QTDE QUANTIDADE STRING ITEM LISTA LIST VEICULO DADOS HEX";
/// These and the next are the starts of words. Such an element only wraps what the operation is about.
const WRAPPERS: &str = "PEDIDO REQU SOLICIT ARG PARAM ENTRADA INF ENVIO MENSAGEM MSG CABEC HEADER VINCUL ASSOCIA IVC \
                        INICIALIZ CANCEL INSTALA CAMINHAO CARGA CORPO BODY";
const OUTCOMES: &str = "RET RESULT RESPO SAIDA ERRO FAULT FALHA EXCE";
/// What is in these is not about the tag or the truck in hand.
const OTHER_THINGS: &str = "ANTERIOR ANTIG REBOQUE SEMIRREBOQUE CARRETA MOTORISTA CONDUTOR ENDERECO SESSAO AUTENTICA";
const CHANGES_NOTHING: &str = "RECUPER CONSULT OBTE BUSC LIST GET VERIFIC";
const DRY_RUNS: &str = "SIMUL VALID TEST PRE";

/// A console value, and the names that mean it. The words of a name may come in any order.
type Synonyms = (&'static str, &'static str);

const IN_ANY_REQUEST: &[Synonyms] = &[
    (
        value::CLIENT_ID,
        "CLIENTE, CLIENT, APLICATIVO, APLICACAO, APLICATIVO CLIENTE, APLICACAO CLIENTE, APP, CSS, SIGNATURE",
    ),
    (value::REQUEST_ID, "REQUEST, TRANSACAO, CORRELACAO, IDEMPOTENCIA"),
    (
        value::TIME,
        "DATA, DATA HORA, DH, TIMESTAMP, DATA INSTALACAO, DATA HORA INSTALACAO, DT INSTALACAO, DH INSTALACAO",
    ),
    (value::TIME, "DATA VINCULO, DATA VINCULACAO, DATA CANCELAMENTO, DATA SOLICITACAO"),
];
const OPERATOR: Synonyms = (value::CLIENT_ID, "OPERADORA, OPERADOR");
const TID: Synonyms = (value::TID, "TID, TAG, TID TAG, TRANSPONDER, TID TRANSPONDER, CHIP, MIDIA");
const IDENTIFIER: Synonyms = (value::IDENTIFIER, "IVCE, IVC, OBUID, OBU, IDENTIFIER");
const TOKENS: &str = "TOKEN, TOKEN SERVICO, PROTOCOLO, RECIBO, TICKET";
const TOKEN: Synonyms = (value::TOKEN, TOKENS);
const REASON: Synonyms = (value::REASON, "MOTIVO, JUSTIFICATIVA, JUST, MOTIVO CANCELAMENTO, REASON");
const TIDS: Synonyms = (value::TIDS, "TID, TIDS, TAG, TAGS, TRANSPONDER, TRANSPONDERS");
const SALE: [Synonyms; 2] = [(value::SALE, TOKENS), (value::SALE, "VENDA, TOKEN VENDA")];
const ORDER: [Synonyms; 2] = [(value::ORDER, TOKENS), (value::ORDER, "REQUISICAO, TOKEN REQUISICAO")];
const APPROVED: Synonyms = (value::APPROVED, "APROVADA, APROVADO, CONFIRMADA, CONFIRMADO, CONFIRMACAO");
const GRANT: [Synonyms; 4] =
    [TID, IDENTIFIER, (value::TAG_PASSWORD, "SENHA, SENHA TAG, SENHA ACESSO"), (value::TAG_DATA, "EPC, MEMORIA")];
const VEHICLE: &[Synonyms] = &[
    ("placa", "PLATE"),
    ("chassi", "CHASSIS, VIN"),
    ("uf", "UF PLACA, UF LICENCIAMENTO, UF EMPLACAMENTO, UF REGISTRO, ESTADO"),
    ("exercicio", "ANO EXERCICIO"),
    ("ano_fabricacao", "ANO FAB"),
    ("ano_modelo", "ANO MOD"),
    ("marca", "MARCA, FABRICANTE"),
    ("modelo", "MODELO"),
    ("carroceria", "TIPO CARROCERIA"),
    ("cor", "COR PREDOMINANTE"),
    ("combustivel", "TIPO COMBUSTIVEL"),
    ("pbt_kg", "PBT, PESO BRUTO TOTAL, PESO BRUTO, PBT TONELADAS"),
    ("cmt_kg", "CMT, CAPACIDADE MAXIMA TRACAO, CMT TONELADAS"),
    ("capacidade_kg", "CAPACIDADE, CAPACIDADE CARGA"),
    ("proprietario_nome", "PROPRIETARIO, PROPRIETARIO RAZAO SOCIAL, NOME PROP"),
    ("proprietario_cpf", "CPF, CPF PROPRIETARIO"),
    ("proprietario_cnpj", "CNPJ PROPRIETARIO"),
    ("proprietario_documento", "CPF CNPJ, CPF CNPJ PROPRIETARIO, DOC PROPRIETARIO"),
    ("telefone", "FONE, TELEFONE PROPRIETARIO"),
];
const IN_ANY_REPLY: &[Synonyms] = &[
    (value::RESULT, "RESULTADO, RESULT, RETORNO, RETURN, RESPOSTA, STAT, RESULTADO OPERACAO"),
    (STATUS, "STATUS, SITUACAO, ESTADO, STATUS INICIALIZACAO, SITUACAO INICIALIZACAO, ESTADO INICIALIZACAO"),
    (STATUS, "STATUS PROCESSAMENTO, STATUS SOLICITACAO, SITUACAO SOLICITACAO, STATUS VENDA, STATUS REQUISICAO"),
    (value::MESSAGE, "MENSAGEM, MSG, MESSAGE, MOTIVO, DETALHE, MENSAGEM ERRO, MENSAGEM RETORNO"),
];
const IN_A_FAULT: &[Synonyms] = &[(value::RESULT, "ERRO, ERROR, FALHA, FAULT")];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Header,
    Request,
    Reply,
    Fault,
}

/// The values that the console has for a step, or takes from its reply.
fn candidates(step: Option<&str>, side: Side) -> Vec<Synonyms> {
    let (request, reply): (&[Synonyms], &[Synonyms]) = match step.unwrap_or_default() {
        "inicializaIvceTag" => (&[TID, OPERATOR], &[&GRANT[..], &[TOKEN]].concat()),
        "recuperaStatusInicializacao" => (&[TID, TOKEN, OPERATOR], &GRANT),
        "vinculaIVCe" => (&[&[TID, IDENTIFIER, OPERATOR], VEHICLE].concat(), &[TID]),
        "cancelaIVCe" => (&[TID, IDENTIFIER, REASON, OPERATOR, ("placa", "PLACA")], &[TID]),
        "requisitaTIDs" => (&[(value::QUANTITY, "TID, TIDS, TAGS")], &[TOKEN, TIDS]),
        "recuperaTIDs" => (&[TOKEN], &[TIDS]),
        "confirmaRequisicaoTIDs" | "cancelaRequisicaoTIDs" => (&[&ORDER[..], &[APPROVED]].concat(), &[]),
        "registraEP" => (&[TIDS, (value::EPS, "EP, EPS, ENVELOPE, ENVELOPE PROTETOR")], &[]),
        "registraVenda" => (&[TIDS, (value::BUYER, "OPERADORA, COMPRADOR")], &[TOKEN]),
        "recuperaStatusVenda" => (&[TOKEN], &[]),
        "recuperaDadosVenda" | "confirmaCompra" => (&SALE, &[TIDS, APPROVED]),
        "cancelaVenda" => (&[&SALE[..], &[REASON]].concat(), &[]),
        "passagem" => (
            &[
                IDENTIFIER,
                (value::SITE, "LOCAL, SLD, PONTO"),
                (value::READ_AT, "DATA LEITURA, DATA PASSAGEM, DATA HORA, DATA"),
            ],
            &[],
        ),
        "decodificaIVCe" => (&[(value::BLOCK, "BLOCO, BLOCO CIFRADO")], &[TID, IDENTIFIER]),
        _ => (&[], &[]),
    };
    match side {
        // What it means is not known, so neither is what it takes.
        Side::Header | Side::Request if step.is_none() => Vec::new(),
        Side::Header => [&[OPERATOR], IN_ANY_REQUEST].concat(),
        Side::Request => [request, IN_ANY_REQUEST].concat(),
        Side::Reply => [reply, IN_ANY_REPLY].concat(),
        Side::Fault => [IN_A_FAULT, IN_ANY_REPLY].concat(),
    }
}

/// `idAplicativoCliente` and `id_aplicativo_cliente` both give ID, APLICATIVO and CLIENTE.
pub(super) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.replace("IVCe", "Ivce").replace("TIDs", "Tids").chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|it| it.is_lowercase());
        let starts_word = letter.is_uppercase() && (is_lower(at.checked_sub(1)) || is_lower(Some(at + 1)));
        spaced.extend(starts_word.then_some(' '));
        spaced.push(if letter.is_alphanumeric() { *letter } else { ' ' });
    }
    spaced.split_whitespace().map(fold).collect()
}

fn telling(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).filter(|word| !FILLERS.split_whitespace().any(|filler| filler == *word)).collect()
}

fn is_named(name: &[&str], synonym: &str) -> bool {
    let synonym: Vec<_> = synonym.split_whitespace().collect();
    let has_same_words = name.len() == synonym.len() && synonym.iter().all(|word| name.contains(word));
    has_same_words || name.concat() == synonym.concat()
}

/// A field, among the names around it.
pub(super) struct Place<'p> {
    pub name: &'p str,
    /// The elements between the message's own and the field.
    pub parents: &'p [&'p str],
    pub siblings: &'p [&'p str],
}

/// The surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    OwnName,
    ParentsName,
    /// A bare `codigo` in a reply, or the like.
    Custom,
}

fn starts_with_any(word: &str, stems: &str) -> bool {
    stems.split_whitespace().any(|stem| word.starts_with(stem))
}

/// The values that a field can stand for, each with its names.
struct Vocabulary(Vec<(String, String)>);

impl Vocabulary {
    fn of(step: Option<&str>, side: Side, place: &Place) -> Self {
        let mut known: Vec<_> =
            candidates(step, side).into_iter().map(|(value, names)| (value.to_owned(), names.to_owned())).collect();
        if step == Some(Operation::Bind.name()) && side == Side::Request {
            known.extend(Field::iter().map(|field| (field.to_string(), words(&field.to_string()).join(" "))));
            // Alone, a CNPJ may as well be the operator's.
            let has_cpf = place.siblings.iter().any(|name| fold(name).contains("CPF"));
            known.extend(has_cpf.then(|| ("proprietario_cnpj".to_owned(), "CNPJ".to_owned())));
        }
        Self(known)
    }

    fn find(&self, name: &[&str]) -> Option<&str> {
        let is_its = |(_, names): &&(String, String)| names.split(',').any(|synonym| is_named(name, synonym));
        self.0.iter().find(is_its).filter(|_| !name.is_empty()).map(|(value, _)| value.as_str())
    }
}

pub(super) fn value_of(step: Option<&str>, side: Side, place: &Place) -> Option<(Evidence, String)> {
    let (own, known) = (words(place.name), Vocabulary::of(step, side, place));
    let parents: Vec<_> = place.parents.iter().map(|name| words(name)).collect();
    if parents.iter().flatten().any(|word| starts_with_any(word, OTHER_THINGS)) {
        return None;
    }
    let parent = parents.iter().rev().map(|words| telling(words)).find(|words| !words.is_empty()).unwrap_or_default();
    let is_only_wrapped = parent.iter().all(|word| starts_with_any(word, WRAPPERS));
    let has = |options: &[&str]| own.iter().any(|word| options.contains(&word.as_str()));
    let is_read = matches!(side, Side::Reply | Side::Fault);
    let own_words = telling(&own);
    if is_read && has(&["DESCRICAO", "DESC", "DS"]) {
        return Some((Evidence::ParentsName, value::MESSAGE.to_owned()));
    }

    if !own_words.is_empty() {
        // A `tipo` or a `data` is that of the element around it. A TID is a TID anywhere.
        let is_beside_plate = place.siblings.iter().any(|name| fold(name).contains("PLACA"));
        let holds_here = |value: &&str| match *value {
            value::TIME | value::REASON => is_only_wrapped,
            value if value::ALL.contains(&value) || value == STATUS => true,
            _ => is_only_wrapped || is_beside_plate,
        };
        let named = known.find(&[&parent[..], &own_words].concat()).or(known.find(&own_words).filter(holds_here));
        let is_returned = side == Side::Reply && place.parents.is_empty() && own_words.last() == Some(&"RESULT");
        return Some((Evidence::OwnName, named.or(is_returned.then_some(value::RESULT))?.to_owned()));
    }

    let is_code = is_code(place.name);
    let of_parent = known.find(&parent).filter(|value| match *value {
        value::RESULT | STATUS => is_code || has(&["VALOR"]),
        other => other != value::MESSAGE,
    });
    let is_grant = side == Side::Reply && known.find(&["IVCE"]).is_some();
    let is_about_outcome = parents.iter().all(|words| words.iter().any(|word| starts_with_any(word, OUTCOMES)));
    let by_custom = match step {
        _ if is_read && is_code && is_about_outcome => Some(value::RESULT),
        _ if is_grant && has(&["IDENTIFICADOR", "NUMERO"]) && is_about_outcome => Some(value::IDENTIFIER),
        Some("requisitaTIDs") if has(&["QUANTIDADE", "QTD", "QTDE"]) => Some(value::QUANTITY),
        _ => None,
    };
    let guess =
        of_parent.map(|value| (Evidence::ParentsName, value)).or(by_custom.map(|value| (Evidence::Custom, value)));
    guess.map(|(evidence, value)| (evidence, value.to_owned()))
}

/// Whether a field's name says that it holds a code.
pub(super) fn is_code(name: &str) -> bool {
    words(name).iter().any(|word| ["CODIGO", "COD", "CODE", "CD"].contains(&word.as_str()))
}

/// The console's names for what it sends.
pub(super) fn steps() -> impl Iterator<Item = &'static str> {
    Operation::all().flat_map(|operation| [Some(operation.name()), operation.poll()]).flatten()
}

/// The console's name for the step that an operation seems to be.
pub(super) fn step_of(operation: &str) -> Option<&'static str> {
    let name = fold(operation);
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let reads = starts_with_any(&name, CHANGES_NOTHING);
    let ends = has(&["CANCEL", "DESVINC", "DESASSOC"]);
    // The manual's prose has the singular of some.
    let is_same = |step: &&str| fold(step).trim_end_matches('S') == name.trim_end_matches('S');
    steps().find(is_same).or(match () {
        () if has(&["INICIALIZ"]) && (reads || name.starts_with("STATUS")) => Operation::Initialise.poll(),
        () if reads || starts_with_any(&name, DRY_RUNS) || has(&["STATUS", "SITUACAO"]) => None,
        () if has(&["VENDA", "COMPRA", "REQUISI"]) => None,
        () if ends && has(&["IVC", "TAG", "VINC", "TRANSPONDER"]) && !has(&["INICIALIZ"]) => {
            Some(Operation::Cancel.name())
        }
        () if ends => None,
        () if has(&["INICIALIZ"]) => Some(Operation::Initialise.name()),
        () if has(&["VINCUL", "ASSOCIA"]) => Some(Operation::Bind.name()),
        () if has(&["DECODIFIC"]) => Some(Operation::Decode.name()),
        () if has(&["PASSAGEM"]) => Some(Operation::Passage.name()),
        () => None,
    })
}

/// The class of a result or a status, where its name leaves little doubt. An empty one is for a code that proves nothing.
pub(super) fn class_of(code: &str, is_status: bool) -> Option<&'static str> {
    let (words, name) = (words(code), fold(code));
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let is = |stems: &[&str]| {
        stems.iter().any(|stem| name.strip_prefix(stem).is_some_and(|rest| ["", "O", "A"].contains(&rest)))
    };
    let is_unknown = has(&["DESCONHECID", "INEXISTENTE", "NAOENCONTRAD", "NAOCADASTRAD", "INVALID"]);
    let is_failure = is(&["ERRO", "ERROR", "FALHA", "FALHOU"]);
    Some(match () {
        () if is(&["SUCESS", "OK", "SUCCESS", "CONCLUID"])
            || (is_status && is(&["INICIALIZAD", "PROCESSAD", "FINALIZAD"])) =>
        {
            "done"
        }
        () if is(&["EMPROCESSAMENT", "PROCESSAND", "PENDENTE", "EMANDAMENT", "AGUARDAND", "EMFIL"]) => "pending",
        () if has(&["OCUPAD", "INDISPONIVEL", "TENTENOVAMENTE", "MANUTENCAO"]) => "try-later",
        () if is_unknown && has(&["CLIENTE", "APLICATIVO", "ASSINATURA", "CERTIFICADO"]) => "unknown-client",
        // It may be about one request, or about the station and so about them all.
        () if has(&["AUTORIZ", "AUTENTIC", "ACESSO", "CREDENC", "PERMISS", "OPERADOR", "USUARIO", "CHAVE"]) => {
            return None;
        }
        () if is_unknown && has(&["TOKEN", "PROTOCOLO"]) => "not-found",
        // As a status, it is the work that failed. As a result, it may be the server, at any point of the work.
        () if is_failure && is_status => "refused",
        () if is_failure || has(&["INTERN", "INESPERAD", "ERRODESCONHECID"]) => "",
        () if is_unknown || has(&["IRREGULAR", "RECUSAD", "REJEITAD", "NEGAD", "DUPLICAD", "DIVERGENTE"]) => "refused",
        () if words.iter().any(|word| ["JA", "NAO"].contains(&word.as_str())) && !has(&["PROCESS", "CONCLUID"]) => {
            "refused"
        }
        () => return None,
    })
}
