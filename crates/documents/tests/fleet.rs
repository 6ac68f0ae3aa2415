#![allow(clippy::unwrap_used)]

use documents::{
    fleet::{Choices, Fix, Fleet, Listed, Meaning, read_tables},
    sheet,
};
use domain::{Code, Field, Result};
use serde_json::{Value, json};

const CLEAN: &str =
    "placa,renavam,ano_fabricacao,ano_modelo,marca_modelo,pbt_kg,proprietario_nome,proprietario_documento
ABC1234,00639884962,2019,2020,VW/24.280,23500,JOÃO & CIA,01838723000127
RST4H21,12345678900,2021,2021,VOLVO/FH 540,16000,CONCEIÇÃO,01234567890
";

fn read_with(bytes: impl AsRef<[u8]>, choices: Choices) -> Result<Fleet> {
    Fleet::of_tables(read_tables(bytes.as_ref())?, &choices)
}

fn vehicles(bytes: impl AsRef<[u8]>) -> Value {
    let fleet = read_with(bytes, Choices::default()).unwrap();
    assert!(fleet.problems.is_empty(), "{:?}", fleet.problems);
    json!(fleet.vehicles.into_iter().map(|listed| listed.vehicle).collect::<Vec<_>>())
}

fn problems(bytes: impl AsRef<[u8]>) -> Vec<(usize, String, Code)> {
    read_with(bytes, Choices::default())
        .unwrap()
        .problems
        .into_iter()
        .map(|at| (at.place.row, at.column, at.problem.code))
        .collect()
}

#[test]
fn a_csv_as_excel_saves_it_in_brazil_gives_the_clean_files_vehicles() {
    let clean = vehicles(CLEAN);
    assert_eq!(
        (&clean[0]["pbt_kg"], &clean[0]["renavam"], &clean[1]["proprietario_documento"]),
        (&json!(23500), &json!("00639884962"), &json!("01234567890"))
    );
    let saved = "sep=;\r\nRelação de veículos;;;\r\n\r\n\
        Placa do Veículo;Cód. RENAVAN;Ano Fab/Mod;Marca;Modelo;PBT (t);Frota;Razão Social;CPF/CNPJ do proprietário;\r\n\
        abc-1234;639884962.0;2019/2020;VW;24.280;23,5;\"a\r\nb\";JOÃO & CIA;1838723000127;\r\n;;;;;;;;;\r\n\
         RST 4H21 ;=\"12345678900\";2021/2021;VOLVO;FH 540;16;7;CONCEIÇÃO;1234567890;\r\n\
        ABC1234;;;;;;;;;\r\n";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{}", saved.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [encoding_rs::WINDOWS_1252.encode(saved).0.into_owned(), format!("\u{FEFF}{saved}").into_bytes(), utf16]
    {
        assert_eq!(vehicles(bytes), clean);
    }
}

#[test]
fn an_xlsx_with_numbers_for_identifiers_gives_them_too() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Resumo da fatura").unwrap();
    let sheet = book.add_worksheet();
    sheet.write(0, 1, "Placas").unwrap().write(1_000_000, 16_000, "longe").unwrap();
    for (row, line) in (3..).zip(CLEAN.lines()) {
        for (column, text) in (1..).zip(line.split(',')) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, text).unwrap(),
            };
        }
    }
    assert_eq!(vehicles(book.save_to_buffer().unwrap()), vehicles(CLEAN));
}

#[test]
fn a_weight_is_read_in_its_columns_unit_or_refused() {
    let kilograms = |header: &str, cells: [&str; 2]| {
        let read = vehicles(format!("placa;{header}\nABC1234;{}\nABC1235;{}", cells[0], cells[1]));
        json!([read[0]["pbt_kg"], read[1]["pbt_kg"]])
    };
    for (header, cells) in [
        ("PBT", ["23.500", "16,0"]),
        ("PBT", ["23500", "16.000,00"]),
        ("PBT kg", ["23.500", "16000.0"]),
        ("pbt", ["23,5 t", "16 000 kg"]),
    ] {
        assert_eq!(kilograms(header, cells), json!([23500, 16000]), "{cells:?}");
    }
    assert_eq!(problems("placa;PBT\nABC1234;23500\nABC1235;16"), [(3, "PBT".into(), Code::WeightUnitUnclear)]);
}

#[test]
fn each_problem_names_its_row_column_and_cause_and_a_fix_mends_it() {
    let list = "Frota\r\n\r\nPlaca;Renavam;CPF/CNPJ\r\nAAA1111;;1,12223E+13\r\nBBB2222;;191\r\n\r\nCCC3333;12345678901\r\n;639884962\r\n\
        DDD4444;639884962\r\nEEE5555;639884962\r\nFFF6666;;11222333000181;sobra\r\n";
    let expected = [
        (4, "CPF/CNPJ", Code::CellLostDigits),
        (5, "CPF/CNPJ", Code::DocumentoAmbiguous),
        (7, "Renavam", Code::RenavamDigit),
        (8, "Placa", Code::Required),
        (10, "Renavam", Code::RowRepeats),
        (11, "", Code::RowMisaligned),
    ];
    assert_eq!(problems(list), expected.map(|(row, column, code)| (row, column.to_owned(), code)));
    let fixes = vec![Fix { row: 4, unit: 0, field: Field::ProprietarioDocumento, text: "11.222.333/0001-81".into() }];
    let fixed = read_with(list, Choices { fixes, ..Choices::default() }).unwrap();
    assert_eq!(
        (fixed.problems.len(), fixed.vehicles[0].vehicle.get(Field::ProprietarioDocumento)),
        (5, Some("11222333000181"))
    );
}

#[test]
fn a_name_saved_in_another_code_page_is_refused_and_any_latin_one_is_kept() {
    // "JOÃO DA CONCEIÇÃO" and "JOSÉ" as DOS and a Mac write them, and as UTF-8 that was opened as Windows-1252 and saved.
    let dos = b"Placa;Nome\nABC1234;JO\xC7O DA CONCEI\x80\xC7O\nABC1235;JO\xC7O\nABC1236;ANA";
    assert_eq!(problems(dos), [2, 3].map(|row| (row, "Nome".to_owned(), Code::TextGarbled)));
    for name in [&b"JOS\x83"[..], "JOÃƒO".as_bytes(), "JOSÃ‰".as_bytes(), "JO\u{FFFD}O".as_bytes(), b"JO?O"] {
        assert_eq!(problems([b"Placa;Nome\nABC1234;", name].concat()), [(2, "Nome".into(), Code::TextGarbled)]);
    }
    for name in ["ŁUKASZ ŞAHİN NGUYỄN", "COOPERATIVA DE TRANSPORTES RODOVIÁRIOS SÃO JOÃO DO PARANÁ SA"] {
        assert_eq!(vehicles(format!("Placa;Nome\nABC1234;{name}"))[0]["proprietario_nome"], name);
    }
}

#[test]
fn a_header_is_understood_by_its_words_and_by_what_stands_under_it() {
    for (list, field, value) in [
        (
            "Placa;Marca;Modelo;Ano\nABC1234;M.BENZ;1938;2004\nABC1235;M.BENZ;2013;2012",
            "marca_modelo",
            json!("M.BENZ/1938"),
        ),
        ("Placa;Fabricação;Modelo\nABC1234;2019;2020\nABC1235;2021;2021", "ano_modelo", json!(2020)),
        ("Placa;Capacidade (kg)\nABC1234;750,000", "capacidade_kg", json!(750)),
        ("Placa;PBT (Peso Bruto Total)\nABC1234;23000", "pbt_kg", json!(23000)),
        ("Placa (anterior);Placa\nXYZ9876;ABC1234", "placa", json!("ABC1234")),
        ("Frota;Placa do Cavalo\nF-101;ABC1234", "placa", json!("ABC1234")),
        ("\"garagem,\"\"placa\"\"\"\n\"Norte,\"\"ABC1234\"\"\"", "placa", json!("ABC1234")),
    ] {
        assert_eq!(vehicles(list)[0][field], value, "{list}");
    }
}

#[test]
fn a_row_gives_each_of_its_vehicles_with_their_own_columns() {
    let read = |list: &str| {
        let fleet = read_with(list, Choices::default()).unwrap();
        assert!(fleet.problems.is_empty(), "{:?}", fleet.problems);
        let told = |listed: &Listed| {
            let [placa, renavam, uf] = [Field::Placa, Field::Renavam, Field::Uf].map(|field| listed.vehicle.get(field));
            json!([placa, renavam, uf, listed.own.number])
        };
        json!(fleet.vehicles.iter().map(told).collect::<Vec<_>>())
    };
    assert_eq!(
        read("Leves,,,Pesados,\nPREFIXO,PLACA,,PREFIXO,PLACA\n1,ABC1D23,,7,JKL4M56\n2,DEF2G34,,,"),
        json!([["ABC1D23", null, null, "1"], ["JKL4M56", null, null, "7"], ["DEF2G34", null, null, "2"]])
    );
    assert_eq!(
        read("Placa cavalo;Placa carreta;Renavam carreta;Renavam cavalo;UF\nABC1D23;JKL4M56;639884962;12345678900;PR"),
        json!([["ABC1D23", "12345678900", "PR", null], ["JKL4M56", "00639884962", "PR", null]])
    );
}

/// Each vehicle's fields, in the order of their names, and then the customer's own cells after a `+`.
fn told(bytes: impl AsRef<[u8]>) -> String {
    let fleet = read_with(bytes, Choices::default()).unwrap();
    assert!(fleet.problems.is_empty(), "{:?}", fleet.problems);
    let line = |Listed { vehicle, own, .. }: &Listed| {
        let others = vehicle.values().into_iter().filter(|(name, _)| name != "placa").map(|(_, value)| value);
        let own = own.cells.iter().filter(|(_, text)| !text.is_empty()).map(|(_, text)| format!("+{text}"));
        [vehicle.get(Field::Placa).unwrap().to_owned()]
            .into_iter()
            .chain(others)
            .chain(own)
            .collect::<Vec<_>>()
            .join(" ")
    };
    fleet.vehicles.iter().map(line).collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_value_goes_to_its_own_vehicle_and_field_or_stays_the_customers() {
    for (header, row, expected) in [
        ("Placa;Placa do implemento", "ABC1D23;DEF4G56", "ABC1D23 | DEF4G56"),
        ("Placa;Placa do engate", "ABC1D23;DEF4G56", "ABC1D23 | DEF4G56"),
        ("Cavalo;1ª Carreta;Placa SR II", "ABC1D23;DEF4G56;GHI7J89", "ABC1D23 | DEF4G56 | GHI7J89"),
        ("Placa;Placa anterior", "ABC1D23;DEF4G56", "ABC1D23 +DEF4G56"),
        ("Placa;Placa Mercosul", "ABC1323;ABC1D23", "ABC1D23"),
        ("Cavalo;Carreta;Renavam do reboque", "ABC1D23;DEF4G56;639884962", "ABC1D23 | DEF4G56 00639884962"),
        ("Placa;Carreta 1;Carreta 2;Eixos carreta", "ABC1D23;DEF4G56;;3", "ABC1D23 +3 | DEF4G56 +3"),
        ("Placa;Tipo de carreta;Eixos do cavalo", "ABC1D23;SIDER;3", "ABC1D23 3 +SIDER"),
        ("Placa;Tipo (carreta ou cavalo)", "ABC1D23;CAVALO", "ABC1D23 CAVALO"),
        ("Placa;Placa;Renavam;Renavam", "ABC1D23;DEF4G56;639884962;", "ABC1D23 00639884962 | DEF4G56"),
        ("Placa;Eixos;;Implemento;Eixos", "ABC1D23;;;DEF4G56;3", "ABC1D23 | DEF4G56 3"),
        (
            "Marca;Modelo;Placa cavalo;Marca;Modelo;Placa carreta",
            "VOLVO;FH;ABC1D23;RANDON;SR;DEF4G56",
            "ABC1D23 VOLVO/FH | DEF4G56 RANDON/SR",
        ),
        ("Cavalo;UF;Frota;Carreta;UF;Frota", "ABC1D23;;10;DEF4G56;SC;C20", "ABC1D23 +10 | DEF4G56 SC +C20"),
        ("Placa;Motorista;CPF", "ABC1D23;Joao;52998224725", "ABC1D23 +Joao +52998224725"),
        ("Placa;Proprietário;Motorista;CPF", "ABC1D23;SUL;Joao;52998224725", "ABC1D23 SUL +Joao +52998224725"),
        ("Placa;Nome;CPF;Motorista", "ABC1D23;ANA;52998224725;Joao", "ABC1D23 52998224725 ANA +Joao"),
        ("Veículo;;Motorista;\nPlaca;UF;Nome;CPF", "ABC1D23;SC;Joao;52998224725", "ABC1D23 SC +Joao +52998224725"),
        ("Carretas\nPlaca;Obs", "ABC1D23;boa", "ABC1D23 +boa"),
        (
            "Placa;Capacidade (m³);Motor (cv);Ano (compra);UF (sigla)",
            "ABC1D23;90;540;2022;SC",
            "ABC1D23 SC +90 +540 +2022",
        ),
        (
            "Placa;Marca;Fabricação;Modelo",
            "ABC1D23;VW;2019;2020\nDEF4G56;VW;2015;-",
            "ABC1D23 2019 2020 VW | DEF4G56 2015 VW",
        ),
        ("Placa;Marca/Modelo;Marca", "ABC1D23;VOLVO/FH 540;VOLVO", "ABC1D23 VOLVO/FH 540"),
        ("Placa;Ano/Modelo", "ABC1D23;2019/2020", "ABC1D23 2019 2020"),
    ] {
        assert_eq!(told(format!("{header}\n{row}")), expected, "{header}");
    }
}

#[test]
fn no_plate_is_passed_over_unless_a_person_says_so() {
    for (list, column, code) in [
        ("Placa;Engate\nABC1D23;DEF4G56", "Engate", Code::ColumnHasPlates),
        ("Placas;\nABC1D23;DEF4G56", "", Code::ColumnHasPlates),
        ("Placa;Carreta\nABC1D23;DEF4G56 / GHI7J89", "Carreta", Code::PlacaFormat),
        ("Placa;Obs;UF;Cor\nABC1D23;\"pneu;RS;AZUL\nDEF4G56;ok\nGHI7J89;aro 22\";SC;PRETA", "", Code::RowMisaligned),
    ] {
        assert_eq!(problems(list), [(2, column.to_owned(), code)], "{list}");
    }
    for (meaning, count) in [(Some(Meaning::Field(Field::Placa)), 2), (Some(Meaning::Own), 1), (None, 1)] {
        let choices = Choices { meanings: [(1, meaning)].into(), ..Choices::default() };
        let fleet = read_with("Placa;Engate\nABC1D23;DEF4G56", choices).unwrap();
        assert_eq!((fleet.vehicles.len(), fleet.problems.len()), (count, 0));
    }
}

#[test]
fn a_workbook_is_read_as_it_is_seen_with_merged_cells_times_and_every_sheet_of_plates() {
    use rust_xlsxwriter::{Format, Workbook};
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Outras").unwrap().write_column(0, 0, ["Engate", "JKL1M23"]).unwrap();
    let sheet = book.add_worksheet().set_name("Cavalos").unwrap();
    sheet.write_column(0, 0, ["Placa", "ABC1D23", "DEF4G56", "GHI7J89"]).unwrap();
    sheet.write_row(0, 1, ["Hora", "Proprietário"]).unwrap();
    sheet.merge_range(1, 2, 2, 2, "DONO LTDA", &Format::new()).unwrap();
    for (row, time, format) in [(1, 14.5 / 24.0, "hh:mm"), (3, 46_391.25, "dd/mm/yyyy hh:mm")] {
        sheet.write_with_format(row, 1, time, &Format::new().set_num_format(format)).unwrap();
    }
    let bytes = book.save_to_buffer().unwrap();
    assert_eq!(told(&bytes), "ABC1D23 DONO LTDA +14:30 | DEF4G56 DONO LTDA | GHI7J89 +04/01/2027 06:00");

    let of_sheet = |name: &str| read_with(&bytes, Choices { sheet: Some(name.into()), ..Choices::default() });
    assert_eq!(of_sheet("outras").unwrap().sheets, ["Cavalos", "Outras"]);
    assert_eq!(of_sheet("Carretas").err().unwrap().code, Code::SheetUnknown);
}

#[test]
fn a_list_with_no_header_waits_for_its_columns_and_loses_no_row() {
    let list = "ABC1234;639884962\nABC1235;12345678900";
    assert!(read_with(list, Choices::default()).unwrap().lacks_plate_column());
    let meanings = [(0, Field::Placa), (1, Field::Renavam)].map(|(place, field)| (place, Some(Meaning::Field(field))));
    let fleet = read_with(list, Choices { meanings: meanings.into(), ..Choices::default() }).unwrap();
    let renavams: Vec<_> = fleet.vehicles.iter().map(|listed| listed.vehicle.get(Field::Renavam)).collect();
    assert_eq!(renavams, [Some("00639884962"), Some("12345678900")]);
}

#[test]
fn a_file_that_is_no_list_or_is_too_long_is_named() {
    let refusal = |bytes: &[u8]| read_with(bytes, Choices::default()).err().unwrap().code;
    assert_eq!(refusal(b"<html><table>"), Code::FleetIsWebPage);
    assert_eq!(refusal(b"Bom dia; segue a lista"), Code::FleetHasNoHeader);
    assert_eq!(refusal(b"PK\x03\x04cut"), Code::FleetUnreadable);
    assert_eq!(refusal(format!("placa{}", "\nABC1234".repeat(100_001)).as_bytes()), Code::FleetTooLong);
}

#[test]
fn a_saved_sheet_keeps_formulas_as_text_and_identifiers_whole() {
    let row = ["ABC1234", "00639884962", "=1+1"].map(String::from).to_vec();
    let header = ["Placa", "RENAVAM", "Nome"].map(String::from);
    let saved = |name: &str| sheet(name.as_ref(), &header, [Ok(row.clone())].into_iter(), &[]).unwrap().0;
    for name in ["a.csv", "a.xlsx"] {
        let read = &vehicles(saved(name))[0];
        assert_eq!((&read["renavam"], &read["proprietario_nome"]), (&json!("00639884962"), &json!("=1+1")));
    }
    assert!(saved("a.csv").ends_with(b"ABC1234;00639884962;'=1+1\r\n"));
}

#[test]
fn a_long_sheet_is_made_whole_and_a_row_that_fails_makes_none() {
    let header = ["Placa".to_owned()];
    let plates = || (0..500).map(|number| Ok(vec![format!("ABC{number:04}")]));
    for name in ["a.csv", "a.xlsx"] {
        let broken = plates().take(3).chain([Err(Code::DataDamaged.into())]).chain(plates());
        assert_eq!(sheet(name.as_ref(), &header, broken, &[]), Err(Code::DataDamaged.into()));

        let (bytes, count) = sheet(name.as_ref(), &header, plates(), &[]).unwrap();
        let read = vehicles(bytes);
        assert_eq!((count, &read[0]["placa"], &read[499]["placa"]), (500, &json!("ABC0000"), &json!("ABC0499")));
    }
}
