//! The CRLV's signed code, byte by byte.
#![allow(clippy::unwrap_used)]

use documents::crlv::{Key, Proof, in_scan, vio};
use domain::{Code, Vehicle, VehicleForm};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use sandbox::vio::{CLA_SECURITY_CODE, CRLV, CRV_NUMBER, Issuer};
use serde_json::{Value, json};
use vio::Signature;

/// 2026-03-10, and the first second after 2029-08-13 in Brasília.
const ISSUED: u32 = 1_773_140_400;
const AFTER_LAST_DAY: u32 = 1_881_370_800;

fn shared(name: &str) -> Option<String> {
    let text = std::fs::read_to_string(format!("{}/../../../shared/data/vio/{name}", env!("CARGO_MANIFEST_DIR")));
    text.inspect_err(|_| eprintln!("skipped: ../shared/data/vio is absent")).ok()
}

fn issuer() -> Issuer {
    Issuer::named("teste").unwrap()
}

fn keys() -> [Key; 2] {
    [Key::senatran(), Key::parse(&issuer().public_key().unwrap(), Key::senatran().last_day).unwrap()]
}

fn truck() -> VehicleForm {
    let fields = json!({
        "placa": "IXQ4H21", "renavam": "00639884962", "chassi": "9BM958074KB123456", "uf": "RS", "pbt_kg": "23.0",
        "proprietario_nome": "CONCEIÇÃO & ÊNIO (2ª) LTDA", "proprietario_documento": "12ABC34501DE35", "eixos": "3",
    });
    serde_json::from_value(fields).unwrap()
}

fn code() -> Vec<u8> {
    issuer().code(&truck(), CRLV, ISSUED).unwrap()
}

fn is_verified(code: &[u8], keys: &[Key]) -> bool {
    vio::read(code, keys).is_ok_and(|claim| matches!(claim.signature, Signature::Good(_)))
}

#[test]
fn the_real_signatures_verify_with_the_shipped_key() {
    let Some((table, pem)) = shared("real-signatures.tsv").zip(shared("senatran.pem")) else { return };
    assert_eq!(Key::parse(pem.as_bytes(), None).unwrap().fingerprint(), Key::senatran().fingerprint());
    let rows: Vec<_> = table.lines().skip(1).map(|line| line.split_once('\t').unwrap()).collect();
    assert_eq!(rows.len(), 3);
    for (digest, signature) in rows {
        let (mut digest, signature) = (hex::decode(digest).unwrap(), hex::decode(signature).unwrap());
        assert!(Key::senatran().has_signed_digest(&digest, &signature));
        digest[0] ^= 1;
        assert!(!Key::senatran().has_signed_digest(&digest, &signature));
    }
}

#[test]
fn codes_that_another_program_packed_decode_to_their_fields() {
    let Some((codes, pem)) = shared("made-up.json").zip(shared("made-up.pem")) else { return };
    let keys = [Key::parse(pem.as_bytes(), None).unwrap()];
    let shared_fields = json!({"uf": "PR", "exercicio": 2026, "proprietario_documento": "11222333000181", "categoria": "ALUGUEL", "eixos": 3});
    let expected = [
        json!({
            "placa": "BAA0K01", "renavam": "10000000075", "chassi": "9BM958074CB000001", "proprietario_nome": "TRANSPORTES SÃO JOÃO & FILHOS LTDA",
            "especie": "CARGA", "tipo": "CAMINHAO", "carroceria": "CARROC FECHADA/CAB.ESTENDIDA L", "combustivel": "DIESEL", "ano_fabricacao": 2019,
            "ano_modelo": 2020, "marca_modelo": "M.BENZ/ATEGO 2426", "cor": "BRANCA", "motor": "926994U0000001", "capacidade_kg": 15580, "pbt_kg": 23000, "cmt_kg": 33000,
        }),
        json!({"placa": "BAA0K02", "tipo": "CAMINHAO TRATOR", "carroceria": null, "capacidade_kg": null, "cmt_kg": 66000}),
        json!({"placa": "BAA0K03", "tipo": "SEMI-REBOQUE", "combustivel": null, "motor": null, "cmt_kg": null, "capacidade_kg": 27500}),
    ];
    let codes: Vec<Value> = serde_json::from_str(&codes).unwrap();
    assert_eq!(codes.len(), expected.len());
    for (code, expected) in codes.iter().zip(expected) {
        let code = hex::decode(code["hex"].as_str().unwrap()).unwrap();
        assert!(is_verified(&code, &keys) && !is_verified(&code, &[Key::senatran()]));
        let (vehicle, problems) = Vehicle::read(&vio::read(&code, &keys).unwrap().form);
        assert_eq!(problems.len(), 0);
        for (name, value) in expected.as_object().unwrap().iter().chain(shared_fields.as_object().unwrap()) {
            assert_eq!(json!(vehicle)[name], *value, "{name}");
        }
    }
}

#[test]
fn every_symbol_of_the_measured_alphabet_has_its_number() {
    let Some(alphabet) = shared("alphabet.json") else { return };
    let symbols: Vec<String> = serde_json::from_str(&alphabet).unwrap();
    for (number, symbol) in symbols.iter().enumerate().filter(|(_, symbol)| *symbol != "^") {
        // The first symbol of the fields is in their first byte, and the seventh field is the owner.
        let code = issuer().code_of_text(&format!("{symbol}^^^^^^A{symbol}A{}", "^".repeat(23)), CRLV, ISSUED).unwrap();
        assert_eq!(usize::from(code[13 + usize::from(code[8])] >> 1), number);
        assert_eq!(vio::read(&code, &keys()).unwrap().form["proprietario_nome"], format!("A{symbol}A"));
    }
}

#[test]
fn a_code_gives_its_vehicle_and_neither_security_number() {
    let claim = vio::read(&code(), &keys()).unwrap();
    assert_eq!(claim.form, truck());
    let Signature::Good(signing) = claim.signature else { panic!() };
    assert_eq!(signing.issued.to_string(), "2026-03-10T11:00:00Z");
    let all = json!(in_scan(&code(), &keys())).to_string();
    assert!(all.contains("IXQ4H21") && !all.contains(CLA_SECURITY_CODE) && !all.contains(CRV_NUMBER));
}

#[test]
fn no_change_of_one_byte_leaves_a_code_verified() {
    let (code, keys) = (code(), &keys()[1..]);
    assert!(is_verified(&code, keys));
    for place in 0..code.len() {
        // What gives the code its shape gets every value. Elsewhere a signature costs too much for that.
        let shapes_it = place < 13 || (9..13).contains(&(place - usize::from(code[8]).min(place)));
        let flips: Vec<u8> = if shapes_it { (1..=255).collect() } else { vec![1, 0x80, place as u8 | 2] };
        for flip in flips {
            let mut changed = code.clone();
            changed[place] ^= flip;
            assert!(!is_verified(&changed, keys), "{place} {flip}");
        }
        assert!(!is_verified(&code[..place], keys));
    }
    assert!(!is_verified(&[&code[..], &[0]].concat(), keys));
}

#[test]
fn a_code_from_after_the_keys_last_day_is_neither_verified_nor_disputed() {
    let proof = |issuer: Issuer, issued| {
        let finding = in_scan(&issuer.code(&truck(), CRLV, issued).unwrap(), &keys());
        finding.map(|crlv| crlv.proof).map_err(|refusal| (refusal.problem.code, refusal.disputed))
    };
    let stranger = || Issuer::named("outra").unwrap();
    assert!(matches!(proof(issuer(), AFTER_LAST_DAY - 1), Ok(Proof::Signed(_))));
    assert_eq!(proof(issuer(), AFTER_LAST_DAY), Ok(Proof::NoKey));
    assert_eq!(proof(stranger(), AFTER_LAST_DAY), Ok(Proof::NoKey));
    let numbers = ["00639884962", "9BM958074KB123456", "IXQ4H21"].map(str::to_owned).to_vec();
    assert_eq!(proof(stranger(), AFTER_LAST_DAY - 1), Err((Code::CrlvAltered, numbers)));
}

#[test]
fn other_codes_are_named_and_never_guessed_at() {
    let of_template = |template| issuer().code(&truck(), template, ISSUED).unwrap();
    assert!(is_verified(&of_template(62), &keys()));
    for (code, expected) in [
        (of_template(43), Code::PdfIsAtpv),
        (of_template(24), Code::PdfIsAtpv),
        (of_template(11), Code::CodeIsPlate),
        (of_template(17), Code::CodeIsPlate),
        (of_template(83), Code::CodeIsLicence),
        (b"69AFF9B002\x00\x04\x00\x10 and so on".to_vec(), Code::CodeIsLicence),
        (of_template(12), Code::CodeTemplateUnknown),
        (of_template(71), Code::CodeTemplateUnknown),
        (issuer().code_of_text(&"A^".repeat(30), CRLV, ISSUED).unwrap(), Code::CodeTemplateUnknown),
        (b"https://loja.example/aplicativo".to_vec(), Code::CodeIsAdvertisement),
        (b"00020126580014br.gov.bcb.pix0136".to_vec(), Code::CodeUnrelated),
        (b"12345678021234567890".to_vec(), Code::CodeUnrelated),
        (Vec::new(), Code::CodeUnrelated),
    ] {
        assert_eq!(vio::read(&code, &keys()).err().map(|problem| problem.code), Some(expected));
    }
}

#[test]
fn a_scanners_own_marks_are_taken_off_and_its_faults_dispute_nothing() {
    let code = code();
    for (before, after) in [("", ""), ("", "\r\n"), ("]Q1", "\r"), ("\x02", "\x03")] {
        let sent = [before.as_bytes(), &code, after.as_bytes()].concat();
        assert!(in_scan(&sent, &keys()).unwrap().signing().is_some());
    }
    let as_text: String = code.iter().map(|byte| char::from(*byte)).collect();
    let lost_a_byte = [&code[..120], &code[121..]].concat();
    let seven_bits = code.iter().map(|byte| byte & 0x7F).collect();
    for sent in [
        code[..100].to_vec(),
        as_text.into_bytes(),
        [&lost_a_byte[..], b"\r\n"].concat(),
        [&lost_a_byte[..], b"\r"].concat(),
        lost_a_byte,
        seven_bits,
    ] {
        let refusal = in_scan(&sent, &keys()).unwrap_err();
        assert_eq!((refusal.problem.code, refusal.disputed.len()), (Code::ScanGarbled, 0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..ProptestConfig::default() })]

    /// Half of them start as a CRLV's code does, with short blocks, so that they reach the fields.
    #[test]
    fn arbitrary_bytes_are_never_verified(bytes in vec(any::<u8>(), 0..500), is_shaped: bool, lengths in (0..80_u8, 0..3_u8)) {
        let mut code = bytes.clone();
        if is_shaped {
            let block = |length: usize| [&(length as u16).to_be_bytes()[..], &bytes[..length.min(bytes.len())]].concat();
            let blocks = [lengths.0.into(), lengths.1.into(), bytes.len()].map(block).concat();
            code = [&ISSUED.to_be_bytes()[..], &[4, 0, 70], &blocks].concat();
        }
        let keys = [Key::senatran()];
        prop_assert!(!is_verified(&code, &keys));
        prop_assert!(in_scan(&code, &keys).ok().is_none_or(|crlv| crlv.signing().is_none()));
    }
}
