//! Where the national template prints each value. Reading by position is what keeps a trailer's empty fields empty.

use domain::{Code, Field, Result, VehicleForm, fold};

use super::{
    is_blank,
    page::{Page, Spot},
};

/// A label, folded; where it stands, in points from the bottom left; how far below it the value is; the value's width.
type Place = (&'static str, f64, f64, f64, f64);

/// Security codes and the former plate are not listed, so they are never read.
const PLACES: [(Field, Place); 19] = [
    (Field::Renavam, ("CODIGORENAVAM", 31.02, 746.69, 13.69, 125.0)),
    (Field::Placa, ("PLACA", 31.02, 720.44, 13.69, 68.0)),
    (Field::Exercicio, ("EXERCICIO", 102.66, 720.44, 13.69, 55.0)),
    (Field::AnoFabricacao, ("ANOFABRICACAO", 31.02, 694.19, 13.69, 68.0)),
    (Field::AnoModelo, ("ANOMODELO", 102.66, 694.19, 13.69, 55.0)),
    (Field::MarcaModelo, ("MARCAMODELOVERSAO", 31.02, 564.18, 22.76, 275.0)),
    (Field::Especie, ("ESPECIETIPO", 31.02, 528.93, 22.76, 275.0)),
    (Field::Chassi, ("CHASSI", 130.42, 493.68, 22.76, 175.0)),
    (Field::Cor, ("CORPREDOMINANTE", 31.02, 458.43, 22.76, 68.0)),
    (Field::Combustivel, ("COMBUSTIVEL", 102.43, 458.43, 22.76, 210.0)),
    (Field::Categoria, ("CATEGORIA", 316.67, 772.69, 11.02, 188.0)),
    (Field::CapacidadeKg, ("CAPACIDADE", 510.56, 772.69, 25.77, 70.0)),
    (Field::PbtKg, ("PESOBRUTOTOTAL", 510.34, 734.43, 13.76, 70.0)),
    (Field::Motor, ("MOTOR", 316.67, 708.18, 13.76, 133.0)),
    (Field::CmtKg, ("CMT", 453.07, 708.18, 13.76, 47.0)),
    (Field::Eixos, ("EIXOS", 503.90, 708.18, 13.76, 31.0)),
    (Field::Carroceria, ("CARROCERIA", 316.67, 681.93, 13.76, 275.0)),
    (Field::ProprietarioNome, ("NOME", 316.67, 655.68, 12.10, 275.0)),
    (Field::ProprietarioDocumento, ("CPFCNPJ", 463.00, 625.93, 14.01, 125.0)),
];
/// The issuing state follows `DETRAN-` on the line above the title.
const ISSUER: Place = ("", 31.02, 784.31, 0.0, 60.0);
const TITLE: &str = "CERTIFICADODEREGISTROELICENCIAMENTODEVE";
/// A transfer form shares several labels with a CRLV.
const ATPV_TITLE: &str = "TRANSFERENCIADEPROPRIEDADE";
/// Two labels far apart, which give the page's shift and scale.
const ANCHORS: [Field; 2] = [Field::Cor, Field::PbtKg];
/// How far, in points, a value may stand from where it is expected.
const SLACK: f64 = 3.0;
/// A scanner or a browser may add a line of its own to a page that is only a picture.
const LEAST_TEXT: usize = 40;

/// Whatever stands where the template has each value.
pub(super) fn read(page: &Page) -> Result<VehicleForm> {
    let runs: Vec<_> = page.runs().into_iter().map(|(spot, text)| (spot, fold(&text))).collect();
    let all: String = runs.iter().map(|(_, text)| text.as_str()).collect();
    if !all.contains(TITLE) {
        return Err(match all.len() {
            _ if all.contains(ATPV_TITLE) => Code::PdfIsAtpv,
            ..LEAST_TEXT => Code::PdfScan,
            _ => Code::PdfUnrelated,
        }
        .into());
    }
    let labelled = |label: &'static str| runs.iter().filter(move |(_, text)| text == label).map(|(spot, _)| *spot);
    let anchor = |wanted: Field| {
        let (_, (label, x, y, ..)) = PLACES.into_iter().find(|(field, _)| *field == wanted)?;
        // Twice would be two documents on one sheet.
        let [spot] = labelled(label).collect::<Vec<_>>()[..] else { return None };
        Some((spot, x, y))
    };
    let ((a, ax, ay), (b, bx, by)) = anchor(ANCHORS[0]).zip(anchor(ANCHORS[1])).ok_or(Code::CrlvLayout)?;
    let (scale_x, scale_y) = ((b.x - a.x) / (bx - ax), (b.y - a.y) / (by - ay));

    let value = |(label, x, y, drop, width): Place, extra_depth: f64| {
        let expected = Spot { x: a.x + (x - ax) * scale_x, y: a.y + (y - ay) * scale_y, ..a };
        let distance = |spot: &Spot| (spot.x - expected.x).hypot(spot.y - expected.y);
        // A label is followed wherever it has moved to.
        let found = if label.is_empty() {
            Some(expected)
        } else {
            labelled(label).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let Spot { x, y, .. } = found.unwrap_or(expected);
        let xs = x - SLACK * scale_x..x + width * scale_x;
        page.text_in(xs, y - (drop + SLACK + extra_depth) * scale_y..y - (drop - SLACK) * scale_y)
    };
    let mut form = VehicleForm::new();
    for (field, place) in PLACES {
        // A long name may run onto a second line.
        let text = value(place, if field == Field::ProprietarioNome { 11.0 } else { 0.0 });
        let parts = match field {
            _ if is_blank(field, &text) => Vec::new(),
            Field::Especie => [Field::Especie, Field::Tipo].into_iter().zip(text.splitn(2, ' ')).collect(),
            _ => vec![(field, text.as_str())],
        };
        form.extend(parts.into_iter().map(|(field, text)| (field.to_string(), text.to_owned())));
    }
    let issuer = fold(&value(ISSUER, 0.0)).replace("DETRAN", "");
    form.extend(Field::Uf.read(&issuer).ok().flatten().map(|uf| (Field::Uf.to_string(), uf)));
    Ok(form)
}

/// Values that are not where the template has them could only be misread.
pub(super) fn is_sound(form: &VehicleForm) -> bool {
    let is_valid = |field: Field| form.get(&field.to_string()).is_some_and(|text| field.read(text).is_ok());
    is_valid(Field::Placa) && is_valid(Field::Chassi)
}
