#![allow(clippy::unwrap_used)]

use domain::{Chassi, Cnpj, Code, Cpf, Documento, Field, Placa, Renavam, Vehicle, VehicleForm};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn verdicts_agree_with_public_validators() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/identifier-vectors.tsv");
    let Ok(vectors) = std::fs::read_to_string(path) else { return eprintln!("SKIPPED: {path} is absent") };
    let rows: Vec<Vec<_>> = vectors.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let valid = |kind, text: &str| match kind {
        "placa" => text.parse::<Placa>().is_ok(),
        "renavam" => text.parse::<Renavam>().is_ok(),
        "chassi17" => text.parse::<Chassi>().is_ok_and(|chassi| chassi.check_standard().is_ok()),
        "cpf" => text.parse::<Cpf>().is_ok(),
        "cnpj" => text.parse::<Cnpj>().is_ok(),
        other => panic!("unknown kind {other}"),
    };
    let disagreements: Vec<_> = rows.iter().filter(|row| valid(row[0], row[1]) != (row[2] == "valid")).collect();
    assert!(rows.len() > 300 && disagreements.is_empty(), "{disagreements:?}");
}

#[test]
fn a_plate_is_one_vehicle_in_either_form_and_keeps_its_own() {
    let [old, new, other] = ["abc 1234", "ABC1C34", "ABC1D34"].map(|text| text.parse::<Placa>().unwrap());
    assert_eq!((old.as_str(), old.key()), ("ABC1234", new.key()));
    assert_ne!(old.key(), other.key());
    assert_eq!("FUM-5L58".parse::<Placa>().unwrap().key(), "FUM5L58");
}

#[test]
fn short_renavams_are_padded_on_the_left_and_junk_is_never_deleted() {
    assert_eq!("639884962".parse::<Renavam>().unwrap().as_str(), "00639884962");
    assert_eq!("12abc34501de35".parse::<Documento>().unwrap().as_str(), "12ABC34501DE35");
    assert_eq!("64.637.agsvs009/0001-90".parse::<Cnpj>().unwrap_err().code, Code::CnpjFormat);
    assert_eq!("111.444.777_35".parse::<Cpf>().unwrap_err().code, Code::StrayCharacter);
}

#[test]
fn weights_are_typed_in_tonnes_and_kept_in_kilograms() {
    let kg = |text| Field::PbtKg.read(text).map_err(|problem| problem.code);
    for (tonnes, expected) in
        [("23.0", "23000"), ("23,5", "23500"), ("0.24", "240"), ("23", "23000"), ("23.000", "23000")]
    {
        assert_eq!(kg(tonnes), Ok(Some(expected.to_owned())));
    }
    assert_eq!(kg("*.*"), Ok(None));
    for wrong in ["23000", "-1", "1.2.3", "2e1", ",", "+5"] {
        assert_eq!(kg(wrong), Err(Code::WeightFormat), "{wrong}");
    }
}

#[test]
fn the_unusual_is_warned_of_and_not_refused() {
    let form = |fields: &[(&str, &str)]| {
        fields.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect::<VehicleForm>()
    };
    let warned = |fields| {
        let (vehicle, errors) = Vehicle::read(&form(fields));
        assert_eq!(errors.len(), 0);
        vehicle.warnings(2027).into_values().map(|warning| warning.code).collect::<Vec<_>>()
    };
    assert_eq!(
        warned(&[("chassi", "34403312345"), ("exercicio", "2024"), ("pbt_kg", "230"), ("tipo", "MOTOCICLETA")]),
        [Code::ChassiLength, Code::ExercicioStale, Code::WeightImplausible, Code::NotForCargo]
    );
    assert_eq!(
        warned(&[("chassi", "9BWZZZ377VT004251"), ("exercicio", "2026"), ("pbt_kg", "23"), ("tipo", "Semi-reboque")]),
        []
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_a_form_shows_reads_back_the_same(text in r"\PC{0,20}|[0-9.,]{1,7}|[0-9A-Za-z./-]{7,18}") {
        let form: VehicleForm = <Field as strum::IntoEnumIterator>::iter().map(|field| (field.to_string(), text.clone())).collect();
        let (vehicle, _) = Vehicle::read(&form);
        prop_assert_eq!(Vehicle::read(&vehicle.form()), (vehicle, Default::default()));
    }
}
