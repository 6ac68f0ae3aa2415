#![allow(clippy::unwrap_used)]

use documents::crlv::parse;
use domain::{Code, Vehicle, VehicleForm};
use sandbox::crlv::{Page, pdf};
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

fn read(bytes: &[u8]) -> Vec<Value> {
    let vehicle = |form| {
        let (vehicle, problems) = Vehicle::read(form);
        assert_eq!(problems.len(), 0, "{problems:?}");
        json!(vehicle)
    };
    parse(bytes).unwrap().iter().map(vehicle).collect()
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
        (b"\x89PNG".to_vec(), Code::NotAPdf),
    ] {
        assert_eq!(parse(&bytes).unwrap_err().code, code);
    }
}
