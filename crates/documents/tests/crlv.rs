#![allow(clippy::unwrap_used)]

use documents::crlv::{Finding, Key, Proof, in_pdf};
use domain::{Code, Vehicle, VehicleForm};
use sandbox::{
    crlv::{Page, pdf},
    vio::{CRLV, Issuer},
};
use serde_json::{Value, json};

/// What is printed, and what must be read from it. Within a vehicle every value differs.
fn vehicles() -> [(VehicleForm, Value); 3] {
    let shared = json!({
        "placa": "IXQ4H21", "renavam": "00639884962", "chassi": "9BM958074KB123456", "uf": "RS", "marca_modelo": "M.BENZ/ATEGO 2426 CE 6X2",
        "especie": "CARGA", "tipo": "CAMINHAO", "categoria": "ALUGUEL", "carroceria": "CARROC FECHADA/CAB.ESTENDIDA LINEAR", "cor": "VERMELHA",
        "combustivel": "DIESEL/GAS NATURAL COMBUSTIVEL", "motor": "926996U1234567890ABCD", "proprietario_nome": "JOSÉ & FILHOS TRANSPORTES DE GRÃOS LTDA",
    });
    let printed = json!({"exercicio": "2026", "ano_fabricacao": "2019", "ano_modelo": "2020", "eixos": "3", "pbt_kg": "23.0", "cmt_kg": "36.5", "capacidade_kg": "15.27", "proprietario_documento": "12.ABC.345/01DE-35"});
    let read = json!({"exercicio": 2026, "ano_fabricacao": 2019, "ano_modelo": 2020, "eixos": 3, "pbt_kg": 23000, "cmt_kg": 36500, "capacidade_kg": 15270, "proprietario_documento": "12ABC34501DE35"});
    let tractor = json!({"placa": "ABC1234", "especie": "TRACAO", "tipo": "CAMINHAO TRATOR", "capacidade_kg": null, "carroceria": null});
    let trailer = json!({"placa": "MHZ0I99", "tipo": "SEMI-REBOQUE", "marca_modelo": "SR/RANDON SR CA", "motor": null, "combustivel": null, "cmt_kg": null, "eixos": null});
    [json!({}), tractor, trailer].map(|own| {
        let merged = |middle: &Value| {
            [&shared, middle, &own]
                .into_iter()
                .flat_map(|part| part.as_object().unwrap().clone())
                .collect::<serde_json::Map<_, _>>()
        };
        let form =
            merged(&printed).into_iter().filter_map(|(name, text)| Some((name, text.as_str()?.to_owned()))).collect();
        (form, Value::Object(merged(&read)))
    })
}

fn parse(bytes: &[u8]) -> domain::Result<Vec<Finding>> {
    in_pdf(bytes.to_vec(), &[Key::parse(&Issuer::training().unwrap().public_key().unwrap(), None).unwrap()])
}

fn read(bytes: &[u8]) -> Vec<Value> {
    let vehicle = |form| {
        let (vehicle, problems) = Vehicle::read(form);
        assert_eq!(problems.len(), 0, "{problems:?}");
        json!(vehicle)
    };
    parse(bytes).unwrap().iter().map(|finding| &finding.as_ref().unwrap().form).map(vehicle).collect()
}

#[test]
fn every_field_is_read_in_both_templates_however_the_page_was_moved() {
    let matrices = [
        [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        [1.0, 0.0, 0.0, 1.0, 14.2, -26.25],
        [0.71, 0.0, 0.0, 0.71, 60.0, 90.0],
        [1.03, 0.0, 0.0, 0.94, -5.0, 0.0],
        [0.0, 0.7, -0.7, 0.0, 590.0, 0.0],
    ];
    for (form, expected) in vehicles() {
        for (senatran, matrix) in
            [true, false].into_iter().flat_map(|senatran| matrices.map(|matrix| (senatran, matrix)))
        {
            assert_eq!(
                read(&pdf(&[Page { senatran, matrix, ..Page::new(form.clone()) }])),
                std::slice::from_ref(&expected),
                "{matrix:?}"
            );
        }
    }
}

#[test]
fn joined_files_give_each_vehicle_and_pass_over_other_pages() {
    let (forms, expected): (Vec<_>, Vec<_>) = vehicles().into_iter().unzip();
    let mut pages: Vec<_> = forms.into_iter().map(Page::new).collect();
    pages.insert(1, Page { title: "NÚMERO DE SEGURANÇA DO CRV", ..pages[0].clone() });
    assert_eq!(read(&pdf(&pages)), expected);
}

#[test]
fn what_is_not_a_readable_crlv_is_named() {
    let page = Page::new(vehicles()[0].0.clone());
    let titled = |title| pdf(&[Page { title, ..page.clone() }]);
    for (bytes, code) in [
        (titled("AUTORIZAÇÃO PARA TRANSFERÊNCIA DE PROPRIEDADE DE VEÍCULO - DIGITAL"), Code::PdfIsAtpv),
        (titled("NOTA FISCAL"), Code::PdfUnrelated),
        (pdf(&[Page::new(VehicleForm::new())]), Code::CrlvLayout),
        (titled(page.title)[..900].to_vec(), Code::PdfDamaged),
    ] {
        assert_eq!(parse(&bytes).unwrap_err().code, code);
    }
}

/// A page that prints `form` with these changes, and has the code of `form` itself.
fn reprinted(form: &VehicleForm, changes: &[(&str, &str)]) -> Page {
    let mut page = Page::signed(form.clone()).unwrap();
    page.fields.extend(changes.iter().map(|(name, text)| (name.to_string(), text.to_string())));
    page
}

#[test]
fn a_signed_pdf_gives_what_its_print_does_even_where_the_code_cuts_a_value_short() {
    for (form, expected) in vehicles() {
        let bytes = pdf(&[reprinted(&form, &[])]);
        assert_eq!(read(&bytes), [expected]);
        assert!(matches!(parse(&bytes).unwrap()[0].as_ref().unwrap().proof, Proof::Signed(_)));
    }
}

#[test]
fn a_print_that_contradicts_its_code_gives_nothing_and_says_what_differs() {
    let mut form = vehicles()[0].0.clone();
    form.insert("proprietario_nome".into(), "JOSÉ & FILHOS LTDA".into());
    for (name, text) in [
        ("placa", "IXQ4H22"),
        ("placa", "IXQ4H21A"),
        ("renavam", "00639884963"),
        ("chassi", "9BM958074KB123457"),
        ("proprietario_nome", "JOSÉ & FILHOS LTDA E OUTRO"),
        ("proprietario_nome", "JOSÉ"),
        ("proprietario_documento", "11.222.333/0001-81"),
    ] {
        let [Err(refusal)] = &parse(&pdf(&[reprinted(&form, &[(name, text)])])).unwrap()[..] else { panic!("{text}") };
        assert_eq!(refusal.problem.code, Code::CrlvAltered);
        assert!(refusal.problem.args["printed"].ends_with(text) && !refusal.problem.args["signed"].contains(';'));
        assert!(refusal.disputed.contains(&form["chassi"]));
    }
}

#[test]
fn in_any_other_field_the_code_outweighs_the_print() {
    let (form, expected) = vehicles()[1].clone();
    let changes = [("exercicio", "2027"), ("pbt_kg", "45.0"), ("renavam", "639884962"), ("placa", "ABC-1234")];
    assert_eq!(read(&pdf(&[reprinted(&form, &changes)])), [expected]);
}

#[test]
fn each_page_is_held_against_its_own_code_and_one_bad_page_costs_no_other() {
    let [first, second, third] = vehicles().map(|(form, _)| form);
    let older_template = Issuer::training().unwrap().code(&third, 12, 0).unwrap();
    let of_first = Issuer::training().unwrap().code(&first, CRLV, 0).unwrap();
    let pages = [
        reprinted(&first, &[]),
        Page::new(second.clone()).with_code(&of_first).unwrap(),
        Page::new(third).with_code(&older_template).unwrap(),
        Page { title: "OUTRO MODELO", ..reprinted(&second, &[]) },
    ];
    let outcomes = parse(&pdf(&pages)).unwrap().into_iter().map(|finding| match finding {
        Ok(crlv) => format!("{} {}", crlv.form["placa"], crlv.signing().is_some()),
        Err(refusal) => format!("{} on {}", refusal.problem.code, refusal.problem.args["page"]),
    });
    assert_eq!(outcomes.collect::<Vec<_>>(), ["IXQ4H21 true", "crlv-altered on 2", "MHZ0I99 false", "ABC1234 true"]);
}
