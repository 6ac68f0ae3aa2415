//! `contract init`, on WSDLs of the shapes that frameworks publish.

use serde_json::Value;

use crate::support::{
    Desk,
    scripted::{Answer, Scripted},
};

const NAMESPACES: &str = r#"xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:t" xmlns:b="urn:b" xmlns:c="urn:c""#;

fn ours(name: &str) -> String {
    format!("{}/../../{name}", env!("CARGO_MANIFEST_DIR"))
}

fn definitions(content: &str) -> String {
    format!(r#"<definitions {NAMESPACES} targetNamespace="urn:t">{content}</definitions>"#)
}

fn schema(namespace: &str, content: &str) -> String {
    format!(r#"<xs:schema {NAMESPACES} targetNamespace="{namespace}">{content}</xs:schema>"#)
}

fn element(name: &str, fields: &str) -> String {
    format!(
        r#"<xs:element name="{name}"><xs:complexType><xs:sequence>{fields}</xs:sequence></xs:complexType></xs:element>"#
    )
}

fn field(name: &str, kind: &str) -> String {
    format!(r#"<xs:element name="{name}" type="{kind}"/>"#)
}

/// A port type of its own for one operation, with these parts in its two messages.
fn port_type(name: &str, input: &str, output: &str) -> String {
    format!(
        r#"<message name="{name}">{input}</message><message name="{name}R">{output}</message>
        <portType name="{name}"><operation name="{name}"><input message="t:{name}"/><output message="t:{name}R"/></operation></portType>"#
    )
}

fn wrapped(name: &str) -> String {
    port_type(name, &format!(r#"<part name="p" element="t:{name}"/>"#), r#"<part name="p" element="t:Retorno"/>"#)
}

fn binding(name: &str, style: &str) -> String {
    format!(
        r#"<binding name="{name}" type="t:{name}"><soap:binding style="{style}"/>
          <operation name="{name}"><soap:operation soapAction="urn:{name}"/><input><soap:body namespace="urn:rpc"/></input></operation>
        </binding>
        <service name="S"><port name="P" binding="t:{name}"><soap:address location="http://interno:8080/ws/{name}"/></port></service>"#
    )
}

/// Drafts `wsdl` with these options. Gives what is left, and the draft.
fn draft(desk: &Desk, wsdl: &str) -> (String, String) {
    let left = desk.ok(&format!("contract init --force --wsdl {wsdl} draft"))["left"].to_string();
    (left, std::fs::read_to_string(desk.path("draft/contract.toml")).unwrap())
}

/// Checks the draft, once it has a result code and its other blanks have `constant`.
fn checked(desk: &Desk, draft: &str, constant: &str) -> Value {
    let filled = draft.replace(r#""?" = "#, "1 = ").replace(r#"class = "?""#, r#"class = "refused""#);
    desk.write("draft/contract.toml", filled.replace(r#"value = "?""#, &format!("constant = {constant:?}")));
    desk.ok("contract check draft")
}

fn request<'r>(report: &'r Value, operation: &str) -> &'r str {
    report["requests"][operation].as_str().unwrap_or_else(|| panic!("{operation}: {report}"))
}

#[test]
fn the_shipped_wsdls_need_no_field_decided_and_get_their_lists() {
    let desk = Desk::new();
    let (left, text) = draft(&desk, &ours("xsd/BackofficeBrasilIdIVCe.wsdl"));
    assert!(left.contains("[results]") && !left.contains("request field"), "{left}");
    assert!(request(&checked(&desk, &text, ""), "vinculaIVCe").contains("<placa>ABC1D23</placa>"));

    let (left, text) = draft(&desk, &ours("xsd/BackofficeBrasilIdTag.wsdl"));
    assert!(!left.contains("request field"), "{left}");
    assert_eq!(desk.refusal("contract check draft"), "contract-invalid");
    assert_eq!(request(&checked(&desk, &text, ""), "registraEP").matches("</tid><ep>").count(), 2);
    desk.in_production("http://127.0.0.1:1/");
    assert_eq!(desk.refusal("contract use draft"), "operation-missing");
}

#[test]
fn inline_schemas_that_import_each_other_are_drafted_and_a_draft_is_not_overwritten() {
    let (desk, wsdl) = (Desk::new(), ours("tests/contracts/inline.wsdl"));
    let (left, text) = draft(&desk, &wsdl);
    assert!(left.contains("request field n1:veiculo/n2:rntrc"), "{left}");
    assert!(left.contains("the reply's identifier"), "{left}");
    let text = text.replace(r#"path = "?""#, r#"path = "n1:numero""#);
    assert!(request(&checked(&desk, &text, "12345678"), "vinculaIVCe").contains("<n2:rntrc>12345678<"));
    assert_eq!(desk.refusal(&format!("contract init --wsdl {wsdl} draft")), "file-exists");
}

/// As WCF splits a service: bindings, then port types, then schemas, of which two import the third.
fn split_service(link: impl Fn(&str) -> String) -> [(&'static str, String); 5] {
    let import = |namespace: &str, name: &str| {
        format!(r#"<xs:import namespace="{namespace}" schemaLocation="{}"/>"#, link(name))
    };
    let operations = [
        element("IniciarTag", &field("tid", "b:Tid")),
        element("AssociarVeiculo", &(field("tid", "b:Tid") + &field("veiculo", "c:Veiculo"))),
        element("Retorno", &(field("codigo", "xs:int") + &field("numeroIVCe", "xs:string"))),
    ];
    let shared = r#"<xs:simpleType name="Tid"><xs:restriction base="xs:hexBinary"/></xs:simpleType>
        <xs:group name="Placa"><xs:sequence><xs:element name="placa" type="xs:string"/></xs:sequence></xs:group>"#;
    let vehicle =
        r#"<xs:complexType name="Veiculo"><xs:sequence><xs:group ref="b:Placa"/></xs:sequence></xs:complexType>"#;
    let types = format!("<types><xs:schema>{}</xs:schema></types>", import("urn:t", "t"));
    let bindings = binding("IniciarTag", "document") + &binding("AssociarVeiculo", "document");
    [
        ("root", definitions(&format!(r#"<import location="{}"/>{bindings}"#, link("ports")))),
        ("ports", definitions(&(types + &wrapped("IniciarTag") + &wrapped("AssociarVeiculo")))),
        ("t", schema("urn:t", &(import("urn:b", "b") + &import("urn:c", "c") + &operations.concat()))),
        ("b", schema("urn:b", shared)),
        ("c", schema("urn:c", &(import("urn:b", "b") + vehicle))),
    ]
}

#[test]
fn a_split_wsdl_is_followed_on_its_own_host_and_in_its_own_folder() {
    let (desk, server) = (Desk::new(), Scripted::start());
    // Behind a proxy, a server names itself with the port that it listens on.
    let served = split_service(|name| format!("http://127.0.0.1:1/ws?xsd={name}"));
    server.answers(move |asked| match served.iter().find(|(name, _)| asked.path == format!("/ws?xsd={name}")) {
        Some((_, text)) => Answer::new(200, text.clone()),
        None => Answer::page(200),
    });
    split_service(str::to_owned).iter().for_each(|(name, text)| desk.write(&format!("wsdl/{name}"), text));
    for wsdl in [format!("{}ws?xsd=root", server.url), "wsdl/root".to_owned()] {
        let (left, _) = draft(&desk, &wsdl);
        assert!(
            left.contains("IniciarTag: unused") && left.contains("vinculaIVCe: confirm") && !left.contains("import"),
            "{left}"
        );
        let (_, text) = draft(&desk, &format!("{wsdl} --step inicializaIvceTag=IniciarTag"));
        assert!(
            text.contains(r#"path = "ws/AssociarVeiculo""#) && text.contains(r#"action = "urn:IniciarTag""#),
            "{text}"
        );
        let report = checked(&desk, &text, "");
        assert!(
            request(&report, "vinculaIVCe").contains("<veiculo><placa>ABC1D23<") && report["notes"][0].is_null(),
            "{report}"
        );
    }
    assert_eq!(desk.refusal(&format!("contract init --wsdl {}ws other", server.url)), "not-a-wsdl");
    assert_eq!(desk.refusal("contract init --wsdl wsdl/root --step vincula=IniciarTag other"), "operation-missing");
    assert_eq!(desk.refusal("contract init --wsdl wsdl/b other"), "contract-invalid");
}

#[test]
fn an_import_from_elsewhere_is_named_and_not_read() {
    let (desk, server) = (Desk::new(), Scripted::start());
    let declared = schema("urn:t", &element("vinculaIVCe", &field("segredo", "xs:string")));
    desk.write("outside.xsd", &declared);
    let wsdl = |location: &str| {
        let types = format!(
            r#"<types><xs:schema><xs:import namespace="urn:t" schemaLocation="{location}"/></xs:schema></types>"#
        );
        definitions(&(types + &wrapped("vinculaIVCe") + &binding("vinculaIVCe", "document")))
    };
    let other_name = format!("{}t", server.url.replace("127.0.0.1", "localhost"));
    let file = format!("file://{}", desk.path("outside.xsd").display());
    for (location, is_served) in
        [("../outside.xsd", false), (&*other_name, false), (&*other_name, true), (&*file, true)]
    {
        let (text, declared) = (wsdl(location), declared.clone());
        desk.write("wsdl/root", &text);
        server.answers(move |asked| Answer::new(200, if asked.path == "/t" { declared.clone() } else { text.clone() }));
        let (left, text) = draft(&desk, if is_served { &server.url } else { "wsdl/root" });
        assert!(
            left.contains("was not read")
                && left.contains("no schema declares vinculaIVCe")
                && !text.contains("segredo"),
            "{left}"
        );
    }
    assert!(server.asked().iter().all(|asked| asked.path == "/"));
}

#[test]
fn an_rpc_operation_gets_its_wrapper() {
    let desk = Desk::new();
    let input = r#"<part name="tagId" type="xs:string"/><part name="motivo" type="xs:string"/><part name="senha" type="t:Falta"/>"#;
    let operation = port_type("cancelarIVCe", input, r#"<part name="return" type="xs:int"/>"#);
    desk.write("rpc.wsdl", definitions(&(operation + &binding("cancelarIVCe", "rpc"))));
    let (_, text) = draft(&desk, "rpc.wsdl");
    let report = checked(&desk, &text.replace("senha/?", "senha"), "x");
    assert!(
        request(&report, "cancelaIVCe")
            .ends_with("</tagId><motivo>Tag danificada</motivo><senha>x</senha></n1:cancelarIVCe>"),
        "{report}"
    );
}

#[test]
fn choices_enumerations_signatures_and_types_that_hold_themselves_are_drafted() {
    let desk = Desk::new();
    let listed = |name: &str, codes: &[&str]| {
        let codes: String = codes.iter().map(|code| format!(r#"<xs:enumeration value="{code}"/>"#)).collect();
        format!(
            r#"<xs:element name="{name}"><xs:simpleType><xs:restriction base="xs:string">{codes}</xs:restriction></xs:simpleType></xs:element>"#
        )
    };
    let vehicle = [
        field("placa", "xs:string"),
        format!("<xs:choice>{}{}</xs:choice>", field("CNPJ", "xs:string"), field("CPF", "xs:string")),
        listed("tipoVeiculo", &["CAMINHAO", "CAMINHAO_TRATOR"]),
        field("pbt", "xs:decimal"),
        field("dataInstalacao", "xs:date"),
        r#"<xs:element name="reboque" type="t:Reboque" minOccurs="0"/>"#.to_owned(),
    ];
    let signed = element("inf", &vehicle.concat())
        + r#"<xs:element xmlns:ds="http://www.w3.org/2000/09/xmldsig#" ref="ds:Signature"/>"#;
    let outcome = listed("resultado", &["SUCESSO", "ERRO_INTERNO", "TAG_JA_VINCULADA", "E17"])
        + &listed("status", &["PENDENTE", "FALHA"]);
    let types = [
        r#"<xs:import namespace="http://www.w3.org/2000/09/xmldsig#" schemaLocation="xmldsig-core-schema.xsd"/>"#.to_owned(),
        r#"<xs:complexType name="Reboque"><xs:sequence><xs:element name="outro" type="t:Reboque" minOccurs="0"/></xs:sequence></xs:complexType>"#.to_owned(),
        element("vinculaIVCe", &element("pedido", &signed)),
        element("Retorno", &outcome),
    ];
    let types = format!("<types>{}</types>", schema("urn:t", &types.concat()));
    desk.write("a.wsdl", definitions(&(types + &wrapped("vinculaIVCe") + &binding("vinculaIVCe", "document"))));
    let (left, text) = draft(&desk, "a.wsdl");
    assert!(left.contains("is in tonnes") && !left.contains("import"), "{left}");
    for line in [
        r#"place = "beside""#,
        r#"signed = "pedido/inf""#,
        r#""CAMINHAO TRATOR" = "CAMINHAO_TRATOR""#,
        r#"TAG_JA_VINCULADA = { class = "refused" }"#,
        r#"E17 = { class = "?" }"#,
        "# ERRO_INTERNO proves nothing",
        "[statuses]\nFALHA = { class = \"refused\" }\nPENDENTE = { class = \"pending\" }",
        "reboque/outro holds itself",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
    let sample =
        "<CNPJ>11222333000181</CNPJ><tipoVeiculo>CAMINHAO</tipoVeiculo><pbt>23.000</pbt><dataInstalacao>2027-01-04<";
    assert!(request(&checked(&desk, &text, ""), "vinculaIVCe").contains(sample));
}

/// One wrapped operation, whose schema also has `more`.
fn service(name: &str, request: &str, reply: &str, more: &str) -> String {
    let types = schema("urn:t", &(element(name, request) + &element("Retorno", reply) + more));
    definitions(&format!("<types>{types}</types>{}{}", wrapped(name), binding(name, "document")))
}

/// Fields of text, each written as `name` or as `parent/name`.
fn texts(paths: &str) -> String {
    let text = |name| field(name, "xs:string");
    paths
        .split(' ')
        .map(|path| path.split_once('/').map_or_else(|| text(path), |(parent, name)| element(parent, &text(name))))
        .collect()
}

#[test]
fn a_name_is_not_matched_where_it_is_about_something_else() {
    let desk = Desk::new();
    let others = "reboque/placa veiculoAnterior/renavam proprietario/tipo motorista/cpf operadora/uf tag/marca crlv/data codigoCor";
    let request = texts(others) + &texts("tid transponder/identificador veiculo/placa");
    let reply = texts("veiculo/codigo sessao/token cabecalho/identificador retorno/codigo numeroIVCe protocolo");
    for (operation, expected) in [
        ("vinculaIVCe", "tid=tid veiculo/placa=placa retorno/codigo=result"),
        ("inicializaIvceTag", "tid=tid retorno/codigo=result numeroIVCe=identifier protocolo=token"),
    ] {
        desk.write("a.wsdl", service(operation, &request, &reply, ""));
        let (_, text) = draft(&desk, "a.wsdl");
        let fields = text.lines().filter(|line| line.starts_with("  {") && !line.contains('?'));
        let matched: Vec<_> =
            fields.map(|line| line.split('"').skip(1).step_by(2).collect::<Vec<_>>().join("=")).collect();
        assert_eq!(matched.join(" "), expected);
    }
}

#[test]
fn arrays_data_sets_and_abstract_types_pass_once_their_blanks_are_filled() {
    let desk = Desk::new();
    let encoding = r#"xmlns:e="http://schemas.xmlsoap.org/soap/encoding/" xmlns:w="http://schemas.xmlsoap.org/wsdl/""#;
    let types = format!(
        r#"<xs:complexType name="Lista" {encoding}><xs:complexContent><xs:restriction base="e:Array">
             <xs:attribute ref="e:arrayType" w:arrayType="e:string[]"/></xs:restriction></xs:complexContent></xs:complexType>
           <xs:complexType name="Parte" abstract="true"/>
           <xs:complexType name="Empresa"><xs:complexContent><xs:extension base="t:Parte">
             <xs:sequence><xs:element name="nome" type="xs:string"/></xs:sequence></xs:extension></xs:complexContent></xs:complexType>"#
    );
    let fields = field("tids", "t:Lista")
        + &field("vendedor", "t:Parte")
        + &element("tabela", r#"<xs:element ref="xs:schema"/>"#);
    desk.write("a.wsdl", service("registraVenda", &fields, &texts("codigo"), &types));
    let (left, text) = draft(&desk, "a.wsdl");
    assert!(left.contains("vendedor is abstract") && left.contains("no schema declares schema"), "{left}");
    let report = checked(&desk, &text.replace(":?\"", ":schema\""), "x");
    let sample = request(&report, "registraVenda");
    assert!(
        sample.contains("0001</item><item>") && sample.contains(r#"<vendedor n2:type="n1:Empresa"><nome>x<"#),
        "{sample}"
    );
}

#[test]
fn a_wildcard_that_lists_its_namespaces_is_drafted_in_the_first() {
    let desk = Desk::new();
    for (listed, name) in
        [("urn:carga urn:outra", "<n2:dados>"), ("##targetNamespace", "<n1:dados>"), ("##local", "<dados>")]
    {
        let payload = element("corpo", &format!(r#"<xs:any namespace="{listed}" processContents="lax"/>"#));
        desk.write("a.wsdl", service("envia", &payload, &texts("codigo"), ""));
        let (_, text) = draft(&desk, "a.wsdl");
        let report = checked(&desk, &text.replace("/?", "/dados").replace(":?", ":dados"), "x");
        assert!(request(&report, "envia").contains(name), "{report}");
    }
}

#[test]
fn operations_of_one_name_keep_their_own_actions() {
    let desk = Desk::new();
    let operation = |input: &str, content: &str| {
        format!(r#"<operation name="Op">{content}<input name="{input}" message="t:{input}"/></operation>"#)
    };
    let bound = |input| operation(input, &format!(r#"<soap:operation soapAction="urn:ação/{input}"/>"#));
    let messages = r#"<message name="a"><part name="um" type="xs:int"/></message><message name="b"/>"#;
    let port_type = format!(r#"<portType name="P">{}{}</portType>"#, operation("a", ""), operation("b", ""));
    let binding = format!(r#"<binding name="B" type="t:P"><soap:binding/>{}{}</binding>"#, bound("b"), bound("a"));
    desk.write(
        "a.wsdl",
        format!(
            r#"<?xml version="1.0" encoding="utf-16"?>{}"#,
            definitions(&[messages, &port_type, &binding].concat())
        ),
    );
    let (left, text) = draft(&desk, "a.wsdl");
    assert!(left.contains("its Body is empty") && left.contains("no address"), "{left}");
    assert!(
        text.contains("\"urn:ação/a\"\nelement = \"um\"") && text.contains("\"urn:ação/b\"\nelement = \"n1:Op\""),
        "{text}"
    );
    assert_eq!(checked(&desk, &text, "1")["requests"].as_object().unwrap().len(), 2);
}
