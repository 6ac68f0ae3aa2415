//! A PDF's signature, after ETSI EN 319 142-1 at level B-B: no time stamp and no revocation data, so it needs no network.
//!
//! The CMS is put together here, since a card signs bytes and no library's builder can be handed one.

use std::ops::Range;

use domain::{Code, Context, Result, Scheme, SigningKey};
use jiff::Timestamp;
use openssl::{error::ErrorStack, sha::sha256, x509::X509};
use pdf_extract::{Document, Object, StringFormat, dictionary};
use yasna::{DERWriter, Tag, construct_der, models::ObjectIdentifier};

const SIGNED_DATA: &[u64] = &[1, 2, 840, 113_549, 1, 7, 2];
const DATA: &[u64] = &[1, 2, 840, 113_549, 1, 7, 1];
const CONTENT_TYPE: &[u64] = &[1, 2, 840, 113_549, 1, 9, 3];
const MESSAGE_DIGEST: &[u64] = &[1, 2, 840, 113_549, 1, 9, 4];
const SIGNING_CERTIFICATE_V2: &[u64] = &[1, 2, 840, 113_549, 1, 9, 16, 2, 47];
const SHA256: &[u64] = &[2, 16, 840, 1, 101, 3, 4, 2, 1];
const SHA256_WITH_RSA: &[u64] = &[1, 2, 840, 113_549, 1, 1, 11];

/// Room for all of the CMS but its certificates.
const SPARE_BYTES: usize = 4096;
/// Stands for an offset until that is known, and is wider than any.
const UNKNOWN: i64 = 9_999_999_999;
/// Print the field, and lock it.
const FIELD_FLAGS: i64 = 132;
/// The document has signatures, and may only be appended to.
const FORM_FLAGS: i64 = 3;

pub(super) fn sign(pdf: &[u8], key: &dyn SigningKey, now: Timestamp) -> Result<Vec<u8>> {
    let room = SPARE_BYTES + key.chain().iter().map(Vec::len).sum::<usize>();
    let mut pdf = with_empty_signature(pdf, room, now).context(Code::Unexpected)?;

    // The signature is the last object, so nothing that a person wrote can follow it and be taken for it.
    let hole = last_place_of(&pdf, format!("<{}>", "00".repeat(room)).as_bytes())?;
    let ranges = last_place_of(&pdf, format!("0 {UNKNOWN} {UNKNOWN} {UNKNOWN}").as_bytes())?;
    let offsets = format!("0 {} {} {}", hole.start, hole.end, pdf.len() - hole.end);
    pdf[ranges.clone()].copy_from_slice(format!("{offsets:0$}", ranges.len()).as_bytes());

    let digest = sha256(&[&pdf[..hole.start], &pdf[hole.end..]].concat());
    let cms = hex::encode(cms(&digest, key)?);
    let inside = &mut pdf[hole.start + 1..hole.end - 1];
    inside.get_mut(..cms.len()).ok_or(Code::Unexpected)?.copy_from_slice(cms.as_bytes());
    Ok(pdf)
}

fn last_place_of(pdf: &[u8], text: &[u8]) -> Result<Range<usize>> {
    let start = pdf.windows(text.len()).rposition(|window| window == text).ok_or(Code::Unexpected)?;
    Ok(start..start + text.len())
}

/// Adds an invisible signature field to the first page.
fn with_empty_signature(pdf: &[u8], room: usize, now: Timestamp) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut document = Document::load_mem(pdf)?;
    let page = document.page_iter().next().ok_or("there is no page")?;
    let field = document.new_object_id();
    let signature = document.add_object(dictionary! {
        "Type" => "Sig",
        "Filter" => "Adobe.PPKLite",
        "SubFilter" => "ETSI.CAdES.detached",
        "M" => Object::string_literal(now.strftime("D:%Y%m%d%H%M%SZ").to_string()),
        "ByteRange" => [0, UNKNOWN, UNKNOWN, UNKNOWN].map(Object::from).to_vec(),
        "Contents" => Object::String(vec![0; room], StringFormat::Hexadecimal),
    });
    let widget = dictionary! {
        "Type" => "Annot",
        "Subtype" => "Widget",
        "FT" => "Sig",
        "T" => Object::string_literal("Assinatura"),
        "F" => FIELD_FLAGS,
        "Rect" => vec![Object::from(0); 4],
        "P" => page,
        "V" => signature,
    };
    document.set_object(field, widget);
    document.get_dictionary_mut(page)?.set("Annots", vec![Object::from(field)]);
    let form = dictionary! { "Fields" => vec![Object::from(field)], "SigFlags" => FORM_FLAGS };
    document.catalog_mut()?.set("AcroForm", form);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes)?;
    Ok(bytes)
}

fn oid(arcs: &[u64]) -> Vec<u8> {
    construct_der(|der| der.write_oid(&ObjectIdentifier::from_slice(arcs)))
}

fn octets(bytes: &[u8]) -> Vec<u8> {
    construct_der(|der| der.write_bytes(bytes))
}

fn sequence(parts: &[Vec<u8>]) -> Vec<u8> {
    construct_der(|der| der.write_sequence(|items| parts.iter().for_each(|part| items.next().write_der(part))))
}

/// It is sorted, as DER asks.
fn write_set(der: DERWriter, parts: &[Vec<u8>]) {
    der.write_set_of(|items| parts.iter().for_each(|part| items.next().write_der(part)));
}

fn set(parts: &[Vec<u8>]) -> Vec<u8> {
    construct_der(|der| write_set(der, parts))
}

/// A set under the tag `[0] IMPLICIT`.
fn tagged_set(parts: &[Vec<u8>]) -> Vec<u8> {
    construct_der(|der| der.write_tagged_implicit(Tag::context(0), |der| write_set(der, parts)))
}

fn issuer_and_serial(certificate: &[u8]) -> Result<Vec<u8>, ErrorStack> {
    let certificate = X509::from_der(certificate)?;
    let serial = certificate.serial_number().to_bn()?.to_vec();
    let serial = construct_der(|der| der.write_bigint_bytes(&serial, true));
    Ok(sequence(&[certificate.issuer_name().to_der()?, serial]))
}

/// RFC 5652's `ContentInfo`, with the content left out.
fn cms(digest: &[u8], key: &dyn SigningKey) -> Result<Vec<u8>> {
    let certificate = key.chain().first().ok_or(Code::CertificateUnreadable)?;
    let attribute = |kind, value| sequence(&[oid(kind), set(&[value])]);
    let certificate_ids = sequence(&[sequence(&[octets(&sha256(certificate))])]);
    let attributes = [
        attribute(CONTENT_TYPE, oid(DATA)),
        attribute(MESSAGE_DIGEST, octets(digest)),
        attribute(SIGNING_CERTIFICATE_V2, sequence(&[certificate_ids])),
    ];
    let signature = key.sign(Scheme::Pkcs1Sha256, &set(&attributes))?;

    let version = construct_der(|der| der.write_u8(1));
    let signer = sequence(&[
        version.clone(),
        issuer_and_serial(certificate).context(Code::CertificateUnreadable)?,
        sequence(&[oid(SHA256)]),
        tagged_set(&attributes),
        sequence(&[oid(SHA256_WITH_RSA), construct_der(|der| der.write_null())]),
        octets(&signature),
    ]);
    let digests = set(&[sequence(&[oid(SHA256)])]);
    let signed = sequence(&[version, digests, sequence(&[oid(DATA)]), tagged_set(key.chain()), set(&[signer])]);
    let content = construct_der(|der| der.write_tagged(Tag::context(0), |der| der.write_der(&signed)));
    Ok(sequence(&[oid(SIGNED_DATA), content]))
}
