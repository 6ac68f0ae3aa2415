//! The CRLVs in a PDF, whether it is an original, a scan, or another document with pictures in it.

use std::{sync::LazyLock, thread};

use domain::{Code, Context, Problem, Result, VehicleForm};
use pictures::{
    pdf::{self, Shape},
    qr::{self, Codes},
};

use super::{Crlv, Finding, Key, Proof, in_codes, layout, page::Page, tells_little, vio, what_else};

const MAX_PAGES: usize = 1000;

/// Call this only in a worker: its libraries may loop or exhaust memory.
pub fn in_pdf(bytes: Vec<u8>, keys: &[Key]) -> Result<Vec<Finding>> {
    let document = pdf::Document::open(bytes.clone())?;
    let text = LazyLock::new(move || pdf_extract::Document::load_mem(&bytes).ok().filter(|text| !text.is_encrypted()));
    let count = document.pages().len();
    if count > MAX_PAGES {
        return Err(Code::PdfTooLong.with("limit", MAX_PAGES));
    }
    let (mut findings, mut others) = (Vec::new(), Vec::new());
    let mut has_original = false;
    for (page, number) in document.pages().zip(1..) {
        // The two take about as long. The reader of text panics on some files.
        let (printed, squares) = thread::scope(|scope| {
            let reader = scope.spawn(|| printed(text.as_ref().ok_or(Code::PdfDamaged)?, number));
            let squares = in_squares(&page);
            (reader.join().unwrap_or_else(|_| Err(Code::PdfDamaged.into())), squares)
        });
        has_original |= printed.is_ok();
        let on_page = |problem: Problem| problem.with("page", number);
        match squares.and_then(|squares| read_page(&page, printed, squares, keys)) {
            Ok(found) => findings.extend(found.into_iter().map(|mut finding| {
                match &mut finding {
                    Ok(crlv) => crlv.page = number as usize,
                    Err(refusal) => refusal.problem = on_page(refusal.problem.clone()),
                }
                finding
            })),
            Err(problem) => others.push(on_page(problem)),
        }
    }
    if findings.is_empty() {
        return Err(others.into_iter().min_by_key(vagueness).unwrap_or(Code::PdfDamaged.into()));
    }
    // Pages that are plainly something else are passed over. Among scans, one that gave nothing may be a truck's.
    others.retain(|problem| match problem.code {
        Code::PdfScan => !has_original,
        Code::CrlvLayout | Code::PdfDamaged | Code::PictureTooLarge | Code::CodeTemplateUnknown => true,
        _ => false,
    });
    findings.extend(others.into_iter().map(|problem| Err(problem.into())));
    Ok(findings)
}

fn vagueness(problem: &Problem) -> u8 {
    match problem.code {
        Code::PdfScan => 2,
        Code::PdfUnrelated => 1,
        _ => 0,
    }
}

/// A page at a time, because the library keeps fonts by name and joined files reuse the names.
fn printed(document: &pdf_extract::Document, number: u32) -> Result<VehicleForm> {
    let mut page = Page::default();
    pdf_extract::output_doc_page(document, &mut page, number).context(Code::PdfDamaged)?;
    layout::read(&page)
}

/// An original's code is a square image of its own, and its other images need not be decoded at all.
fn in_squares(page: &pdf::Page) -> Result<Codes> {
    let mut codes = Codes::default();
    page.each_image(&|shape| shape == Shape::Square, &mut |image| codes.add(qr::glance(&image))).map(|_| codes)
}

fn read_page(page: &pdf::Page, printed: Result<VehicleForm>, squares: Codes, keys: &[Key]) -> Result<Vec<Finding>> {
    let Searched { codes, is_scan } = search(page, &printed, squares)?;
    // A scan's text is some program's guess at the picture, and its slips are no contradiction.
    let findings = in_codes(&codes, keys, printed.as_ref().ok().filter(|_| !is_scan));
    if !findings.is_empty() {
        return Ok(findings);
    }
    match (printed, what_else(&codes, keys).filter(|problem| !tells_little(problem))) {
        (Ok(form), _) if layout::is_sound(&form) => Ok(vec![Ok(Crlv { form, proof: Proof::NoCode, page: 1 })]),
        (_, Some(other_document)) => Err(other_document),
        (Ok(_), None) if !is_scan => Err(Code::CrlvLayout.into()),
        (Err(problem), None) if problem.code == Code::PdfIsAtpv || !(is_scan || codes.has_unread) => Err(problem),
        (_, None) => Err(Code::PdfScan.into()),
    }
}

struct Searched {
    codes: Codes,
    /// Whether the page is one picture, and any CRLV's code is part of that.
    is_scan: bool,
}

fn has_a_crlvs(codes: &Codes) -> bool {
    codes.read.iter().any(|code| vio::is_a_crlvs(code))
}

fn search(page: &pdf::Page, printed: &Result<VehicleForm>, squares: Codes) -> Result<Searched> {
    if printed.is_ok() && has_a_crlvs(&squares) {
        return Ok(Searched { codes: squares, is_scan: false });
    }
    let mut codes = Codes::default();
    let artwork = page.each_image(&|_| true, &mut |image| codes.add(qr::find(&image)))?;
    let is_plainly_another =
        printed.as_ref().is_err_and(|problem| matches!(problem.code, Code::PdfUnrelated | Code::PdfIsAtpv));
    if !has_a_crlvs(&codes) && !is_plainly_another && artwork.may_form_a_code() {
        codes = qr::find(&page.grey());
    }
    Ok(Searched { codes, is_scan: artwork.has_scan() })
}
