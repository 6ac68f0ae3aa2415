//! What a contract can say, tried on one small service.

use std::path::Path;

use backoffice::Contract;
use domain::{Code, Delivery, Operation, Problem, Values};
use serde_json::json;

use crate::support::{
    Desk, company,
    scripted::{Answer, Scripted, envelope},
    states,
};

const SERVICE: &str = r###"<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:ws" elementFormDefault="qualified"
  xmlns:ds="http://www.w3.org/2000/09/xmldsig#"><import namespace="http://www.w3.org/2000/09/xmldsig#"/>
  <element name="Topo"><complexType><sequence><element name="cliente" type="int"/></sequence></complexType></element>
  <element name="Enviar"><complexType><sequence>
    <element name="texto" type="string" minOccurs="0"/>
    <element name="carga" minOccurs="0"><complexType><sequence><any/></sequence></complexType></element>
    <element ref="ds:Signature" minOccurs="0"/>
  </sequence></complexType></element>
</schema>"###;

const PAYLOAD: &str = r###"<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:d" elementFormDefault="qualified"
  xmlns:ds="http://www.w3.org/2000/09/xmldsig#">
  <element name="pedido"><complexType><sequence>
    <element name="inf"><complexType><sequence>
      <element name="tid" type="integer"/>
      <element name="nome" minOccurs="0"><simpleType><restriction base="string"><maxLength value="30"/></restriction></simpleType></element>
      <element name="uf" type="int" minOccurs="0"/>
      <element name="cor" minOccurs="0"><simpleType><restriction base="string"><enumeration value="BRANCA"/></restriction></simpleType></element>
      <choice minOccurs="0"><element name="cpf" type="string"/><element name="cnpj" type="string"/></choice>
      <element name="marca" type="string" minOccurs="0"/>
      <element name="modelo" type="string" minOccurs="0"/>
    </sequence></complexType></element>
    <element ref="ds:Signature" minOccurs="0"/>
  </sequence></complexType></element>
</schema>"###;

/// The parts of a contract whose two operations are alike.
#[derive(Clone, Copy)]
pub struct Terms {
    pub signature: &'static str,
    /// The path of the payload's `inf`.
    pub holder: &'static str,
    /// Its fields after the TID, each as a name and the rest of its line.
    pub fields: &'static [(&'static str, &'static str)],
    pub operation: &'static str,
    pub tables: &'static str,
}

pub const PLAIN: Terms = Terms {
    signature: r#"place = "header""#,
    holder: "w:carga/d:pedido/d:inf",
    fields: &[("nome", r#"value = "proprietario_nome", optional = true"#)],
    operation: "",
    tables: "",
};

impl Terms {
    pub fn files(self) -> backoffice::contract::Files {
        let Self { signature, holder, fields, operation, tables } = self;
        let fields = [("tid", r#"value = "tid", format = "number:12""#)].iter().chain(fields);
        let request: String =
            fields.map(|(name, rest)| format!("{{ path = \"{holder}/d:{name}\", {rest} }},\n")).collect();
        let operation = format!(
            r#"path = ""
            action = ""
            element = "w:Enviar"
            {operation}
            request = [{request}]
            reply = [
              {{ path = "saida/retorno/codigo", value = "result" }},
              {{ path = "saida/retorno/situacao", value = "status" }},
              {{ path = "saida/retorno/numero", value = "identifier" }},
              {{ path = "saida/retorno/numero", value = "tag_data", format = "number:4" }},
              {{ path = "saida/retorno/chip", value = "tid", format = "number:12" }},
              {{ path = "senha", value = "tag_password", format = "base64" }},
            ]"#
        );
        let spec = format!(
            r#"name = "pátio"
            schemas = ["ws.xsd", "d.xsd"]
            probe = ""
            header = [{{ path = "w:Topo/w:cliente", value = "client_id" }}]
            faults = [{{ path = "d:Erro/codigo", value = "result" }}, {{ path = "d:Erro/texto", value = "message" }}]
            namespaces = {{ w = "urn:ws", d = "urn:d", x = "urn:sem-esquema" }}
            tag = {{ families = ["gen2"], keyed_elsewhere = true }}
            results = {{ 1 = {{ class = "done" }}, 2 = {{ class = "refused" }}, Ocupado = {{ class = "try-later" }} }}
            statuses = {{ 1 = {{ class = "pending" }}, 2 = {{ class = "done" }}, 3 = {{ class = "refused" }} }}
            [signature]
            key_info = "x509-data"
            hash = "sha1"
            {signature}
            [operations.inicializaIvceTag]
            {operation}
            [operations.vinculaIVCe]
            {operation}
            {tables}"#
        );
        [("contract.toml", &*spec), ("ws.xsd", SERVICE), ("d.xsd", PAYLOAD)]
            .map(|(name, text)| (name.into(), text.into()))
            .into()
    }

    pub fn contract(self) -> Contract {
        Contract::from_files(self.files()).unwrap()
    }

    fn check(self) -> Result<backoffice::contract::Report, Problem> {
        self.contract().check(Path::new("none"))
    }
}

pub fn values(pairs: &[(&str, &str)]) -> Values {
    [("tid", "0100"), ("client_id", "1001")]
        .iter()
        .chain(pairs)
        .map(|(name, text)| ((*name).into(), (*text).into()))
        .collect()
}

fn reply(fields: &str) -> String {
    envelope(&format!(
        r#"<w:EnviarResponse xmlns:w="urn:ws"><saida><retorno>{fields}</retorno></saida></w:EnviarResponse>"#
    ))
}

fn class_of(reply: &str) -> String {
    match PLAIN.contract().reread("inicializaIvceTag", reply.into()) {
        Delivery::Answered(reply) => format!("{} {}", <&str>::from(&reply.verdict), json!(reply.values)),
        Delivery::NotSent(problem) | Delivery::Unknown { problem, .. } => problem.code.to_string(),
    }
}

#[test]
fn a_payload_is_checked_under_a_wildcard_and_escaped_and_so_is_the_header() {
    for holder in [PLAIN.holder, "w:texto!/d:pedido/d:inf"] {
        let contract = Terms { holder, ..PLAIN }.contract();
        let verdict = |name, text: &str| {
            contract.validate("vinculaIVCe", &values(&[(name, text)])).map_err(|it| it.args["field"].clone())
        };
        assert_eq!(verdict("proprietario_nome", &"ç".repeat(30)), Ok(()));
        assert_eq!(verdict("proprietario_nome", &"ç".repeat(31)), Err("proprietario_nome".into()));
        assert_eq!(verdict("client_id", "posto"), Err("client_id".into()));
    }
    let report = Terms { holder: "w:texto!/d:pedido/d:inf", ..PLAIN }.check().unwrap();
    assert!(
        report.requests["vinculaIVCe"].contains("&lt;d:tid&gt;70098435099304558671637577729&lt;/d:tid&gt;"),
        "{report:?}"
    );
    assert!(report.headers["vinculaIVCe"].contains("<w:cliente>1001</w:cliente>"));
    Terms { holder: "w:carga/x:qualquer", ..PLAIN }.check().unwrap();
    Terms { holder: "w:carga/d:pedidos/d:inf", ..PLAIN }.check().unwrap_err();
}

#[test]
fn a_result_and_a_status_must_both_be_good() {
    for (fields, class) in [
        (
            "<codigo>1</codigo><situacao>2</situacao><numero>258</numero>",
            r#"done {"identifier":"258","tag_data":"00000102"}"#,
        ),
        ("<codigo>1</codigo><situacao>1</situacao><numero>0</numero><chip>0</chip>", "pending {}"),
        ("<codigo>1</codigo><situacao>3</situacao>", "refused {}"),
        ("<codigo>2</codigo><situacao>2</situacao>", "refused {}"),
        ("<codigo>2</codigo>", "refused {}"),
        ("<codigo>1</codigo>", "reply-incomplete"),
        ("<codigo>1</codigo><situacao>9</situacao>", "result-unknown"),
        ("<codigo>1</codigo><situacao>2</situacao><numero>4294967296</numero>", "reply-malformed"),
    ] {
        assert_eq!(class_of(&reply(fields)), class, "{fields}");
        let payload = format!(r#"<?xml version="1.0" encoding="utf-16"?><retorno>{fields}</retorno>"#);
        for text in [payload.replace('<', "&lt;"), format!("\n<![CDATA[{payload}]]>")] {
            let escaped =
                envelope(&format!(r#"<w:EnviarResponse xmlns:w="urn:ws"><saida>{text}</saida></w:EnviarResponse>"#));
            assert_eq!(class_of(&escaped), class, "{text}");
        }
    }
}

#[test]
fn a_fault_is_known_by_the_code_in_its_detail_or_by_its_element_and_is_never_a_success() {
    for (detail, class) in [
        (r#"<d:Erro xmlns:d="urn:d"><codigo>2</codigo></d:Erro>"#, "refused {}"),
        (r#"<d:Erro xmlns:d="urn:d"><codigo>1</codigo></d:Erro>"#, "server-fault"),
        (r#"<d:Erro xmlns:d="urn:d"><codigo>FailedCheck</codigo></d:Erro>"#, "server-fault"),
        ("<Ocupado/>", "try-later {}"),
        ("<Outro><codigo>2</codigo></Outro>", "server-fault"),
    ] {
        let fault =
            format!("<e:Fault><faultcode>e:Server</faultcode><faultstring/><detail>{detail}</detail></e:Fault>");
        assert_eq!(class_of(&envelope(&fault)), class, "{detail}");
    }
}

#[test]
fn the_owners_number_and_the_make_and_model_can_go_apart() {
    use domain::Derived::{Marca, Modelo};
    for (text, make, model) in [
        ("M.BENZ/ATEGO 2426", "M.BENZ", Some("ATEGO 2426")),
        ("VW/24.280 CRM 6X2/4", "VW", Some("24.280 CRM 6X2/4")),
        ("I/FORD CARGO 2422", "FORD", Some("CARGO 2422")),
        ("SR/RANDON SR CA", "RANDON", Some("SR CA")),
        ("SCANIA R 450", "SCANIA", Some("R 450")),
        ("VOLVO", "VOLVO", None),
    ] {
        assert_eq!((Marca.of(text), Modelo.of(text)), (Some(make), model));
    }
    const APART: &[(&str, &str)] = &[
        ("cpf", r#"value = "proprietario_cpf""#),
        ("cnpj", r#"value = "proprietario_cnpj""#),
        ("marca", r#"value = "marca""#),
        ("modelo", r#"value = "modelo""#),
    ];
    let terms = Terms { fields: APART, ..PLAIN };
    assert!(
        terms.check().unwrap().requests["vinculaIVCe"]
            .contains("</d:tid><d:cnpj>11222333000181</d:cnpj><d:marca>M.BENZ<")
    );
    let needs = terms.contract().needs(Operation::Bind).unwrap();
    assert!(needs["proprietario_documento"].required && needs["marca_modelo"].required);
    let half = values(&[("proprietario_documento", "52998224725"), ("marca_modelo", "VOLVO")]);
    let problem = terms.contract().validate("vinculaIVCe", &half).unwrap_err();
    assert_eq!((problem.code, &*problem.args["field"]), (Code::Required, "marca_modelo"));

    const BOTH: &[(&str, &str)] = &[("cpf", r#"value = "proprietario_cpf", otherwise = "0""#)];
    assert!(Terms { fields: BOTH, ..PLAIN }.check().unwrap().requests["vinculaIVCe"].contains("<d:cpf>0<"));

    // A contract that has an extra of such a name keeps it.
    let extra = r#"[extras]
        marca = { per = "vehicle", label = "Marca", example = "PRÓPRIA" }"#;
    assert!(Terms { tables: extra, ..terms }.check().unwrap().requests["vinculaIVCe"].contains(">PRÓPRIA<"));
}

#[test]
fn check_fails_on_a_value_that_the_form_can_give_and_the_wire_cannot_take() {
    const UF: &[(&str, &str)] = &[("uf", r#"value = "uf", map = "m""#)];
    const COLOUR: &[(&str, &str)] = &[("cor", r#"value = "cor", map = "m""#)];
    let fault = |fields, tables| {
        Terms { fields, tables, ..PLAIN }.check().err().and_then(|problem| problem.detail).unwrap_or_default()
    };
    assert!(fault(UF, "[maps.m]\nAC = \"12\"\nRS = \"43\"").contains("`AL` for `uf`"));
    assert!(fault(COLOUR, "[maps.m]\nBRANCA = \"BRANCA\"\nVERDE = \"VERDE\"").contains("`VERDE` for `cor`"));
    assert!(fault(&[("cor", r#"value = "cor""#)], "").contains("add a map"));
    assert_eq!(fault(COLOUR, "[maps.m]\nBRANCA = \"BRANCA\"\nGELO = \"BRANCA\""), "");
}

#[test]
fn a_tag_is_ready_only_with_its_identifier_even_where_nothing_is_written() {
    let (server, desk) = (Scripted::start(), Desk::new());
    PLAIN.files().iter().for_each(|(name, text)| desk.write(&format!("contract/{name}"), text));
    desk.in_production(&server.url);
    desk.use_key(&company());
    desk.ok("contract use contract");
    let good = "<codigo>1</codigo><situacao>2</situacao>";
    let included =
        r#"</saida><senha><Include xmlns="http://www.w3.org/2004/08/xop/include" href="cid:a%40b"/></senha>"#;
    let root = reply(&format!("{good}<numero>7</numero><chip>3</chip>")).replace("</saida>", included);
    let mtom = format!("--c\r\nContent-ID: <r>\r\n\r\n{root}\r\n--c\r\nContent-ID: <a@b>\r\n\r\n\x01\x02\r\n\r\n--c--");
    for (number, answer) in (1..).zip([
        Answer::new(200, reply(good)),
        Answer::new(200, reply(&format!("{good}<numero>0</numero>"))),
        Answer::new(200, mtom).with("Content-Type: multipart/related; boundary=c"),
    ]) {
        server.answers(move |_| answer.clone());
        desk.ok(&format!("tag prepare --tid 0000000{number}"));
        desk.run("queue run");
    }
    assert_eq!(states(&desk), ["in_doubt", "in_doubt", "done"]);
    let id = &desk.open()[0]["id"];
    assert_eq!(desk.refusal(&format!("queue settle {id} --done --reason telefone")), "request-moved-on");
    assert_eq!(desk.refusal(&format!("queue settle {id} --identifier sete --reason telefone")), "schema-violation");
    desk.ok(&format!("queue settle {id} --identifier 8 --reason telefone"));
    assert_eq!(desk.ok("tag stock")["by_state"], json!({"ready": 2, "requested": 1}));
}
