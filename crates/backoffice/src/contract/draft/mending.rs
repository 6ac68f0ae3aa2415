//! Makes a WSDL's schemas whole, where they name what no schema at hand declares.
//!
//! SOAP encoding's types, .NET's `xs:schema` in a DataSet and imports that were not read would each fail validation.

use std::collections::BTreeSet;

use domain::Result;
use quick_xml::escape::escape;
use uppsala::{Document, NodeId, XS_NAMESPACE};

use crate::{
    contract::{
        Files,
        outline::{QName, Schemas},
        schemas,
    },
    signature::DS,
    xml,
};

const ENCODING: &str = "http://schemas.xmlsoap.org/soap/encoding/";

/// The type to validate by: that one, its plain form, or any content.
pub(super) fn usable_type(kind: &QName, known: &Schemas) -> QName {
    let built_in = |name: &str| (XS_NAMESPACE.to_owned(), name.to_owned());
    match (kind.0.as_str(), kind.1.as_str()) {
        (XS_NAMESPACE, _) => kind.clone(),
        _ if known.declares("type", kind) => kind.clone(),
        (ENCODING, "base64") => built_in("base64Binary"),
        (ENCODING, name) if name.starts_with(char::is_lowercase) => built_in(name),
        _ => built_in("anyType"),
    }
}

/// An attribute that names a type or an element, with the declaration that it needs.
pub(super) fn naming(attribute: &str, (namespace, local): &QName) -> String {
    match namespace.as_str() {
        "" => format!(r#"{attribute}="{}""#, escape(local)),
        _ => format!(r#"xmlns:it="{}" {attribute}="it:{}""#, escape(namespace), escape(local)),
    }
}

/// Also gives the names that nothing declared.
pub(super) fn mended(files: &Files) -> Result<(Files, BTreeSet<String>)> {
    let known = Schemas::parse(files)?;
    let (mut mended, mut missing) = (Files::new(), BTreeSet::new());
    for (name, text) in files {
        let mut document = schemas::parse(name, text)?;
        for node in document.descendants(document.root()) {
            if xml::name(&document, node).0 == Some(XS_NAMESPACE) {
                let gap = mend(&mut document, node, &known)?;
                missing.extend(gap.filter(|(namespace, _)| namespace != ENCODING).map(|(_, name)| name));
            }
        }
        mended.insert(name.clone(), document.to_xml());
    }
    Ok((mended, missing))
}

/// Gives the name that the node wanted, if it had to do without.
fn mend(document: &mut Document, node: NodeId, known: &Schemas) -> Result<Option<QName>> {
    let kind = xml::name(document, node).1.to_owned();
    let is_unknown = |name: &QName| name.0 != DS && !known.declares("element", name);
    if let Some(name) = xml::name_in(document, node, "ref").filter(|name| kind == "element" && is_unknown(name)) {
        let namespace = escape(if name.0.is_empty() { "##local" } else { &name.0 });
        let any =
            format!(r#"<xs:any namespace="{namespace}" minOccurs="0" maxOccurs="unbounded" processContents="skip"/>"#);
        replace(document, node, &any)?;
        return Ok(Some(name));
    }
    let attribute = if ["element", "attribute"].contains(&kind.as_str()) { "type" } else { "base" };
    let Some(wanted) = xml::name_in(document, node, attribute) else { return Ok(None) };
    let mut usable = usable_type(&wanted, known);
    if usable == wanted {
        return Ok(None);
    }
    let parent = document.parent(node).unwrap_or(node);
    let is_complex = xml::name(document, parent).1 == "complexContent";
    if wanted == (ENCODING.to_owned(), "Array".to_owned()) && is_complex {
        let list = as_list(document, node, known);
        return replace(document, parent, &list).map(|()| None);
    }
    if usable.1 == "anyType" && kind != "element" && !is_complex {
        "string".clone_into(&mut usable.1);
    }
    if let Some(element) = document.element_mut(node) {
        let prefix = element.name.prefix.as_ref().map(|prefix| format!("{prefix}:")).unwrap_or_default();
        element.set_attribute(uppsala::QName::local(attribute), format!("{prefix}{}", usable.1).into());
    }
    Ok(Some(wanted))
}

/// An array of SOAP encoding, as the elements that it is on the wire.
fn as_list(document: &Document, restriction: NodeId, known: &Schemas) -> String {
    let of_items = |node| xml::name_in(document, node, "arrayType").or_else(|| xml::name_in(document, node, "type"));
    let (namespace, local) = document.descendants(restriction).into_iter().find_map(of_items).unwrap_or_default();
    let kind = naming("type", &usable_type(&(namespace, local.trim_end_matches("[]").to_owned()), known));
    let item = format!(r#"<xs:element name="item" form="unqualified" {kind} minOccurs="0" maxOccurs="unbounded"/>"#);
    format!("<xs:sequence>{item}</xs:sequence>")
}

/// `text` is one element, with the prefix `xs`.
fn replace(document: &mut Document, old: NodeId, text: &str) -> Result<()> {
    let end = text.find([' ', '>']).unwrap_or_default();
    let text = format!(r#"{} xmlns:xs="{XS_NAMESPACE}"{}"#, &text[..end], &text[end..]);
    let source = schemas::parse("", &text)?;
    let new = source.document_element().and_then(|root| document.import_subtree(&source, root));
    if let Some((parent, new)) = document.parent(old).zip(new) {
        document.replace_child(parent, new, old);
    }
    Ok(())
}
