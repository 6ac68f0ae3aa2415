//! Schemas for the elements that a WSDL uses and does not declare, so that every message can be checked alike.

use std::collections::BTreeMap;

use quick_xml::escape::escape;
use uppsala::XS_NAMESPACE;

use super::{
    mending::{naming, usable_type},
    wsdl::{Body, Implied, MessagePart},
};
use crate::contract::outline::{QName, Schemas};

/// One schema for each namespace, and the elements among them that should have come from an import.
pub(super) fn declare<'b>(bodies: impl Iterator<Item = &'b Body>, known: &Schemas) -> (Vec<String>, Vec<QName>) {
    let mut by_namespace = BTreeMap::<&str, BTreeMap<&str, String>>::new();
    let mut missing = Vec::new();
    for Body { element, implied } in bodies.filter(|body| !known.declares("element", &body.element)) {
        let (namespace, name) = element;
        let declaration = match implied {
            Some(Implied::OfType(kind)) => of_type(name, Some(kind), known),
            Some(Implied::Wrapper(parts)) => {
                let parts: String = parts.iter().map(|part| of_part(part, known)).collect();
                let content = format!("<xs:complexType><xs:sequence>{parts}</xs:sequence></xs:complexType>");
                format!(r#"<xs:element name="{}">{content}</xs:element>"#, escape(name))
            }
            None => {
                missing.push(element.clone());
                of_type(name, None, known)
            }
        };
        by_namespace.entry(namespace).or_default().entry(name).or_insert(declaration);
    }
    let schema = |(namespace, declarations): (&str, BTreeMap<_, String>)| {
        let target =
            if namespace.is_empty() { String::new() } else { format!(r#" targetNamespace="{}""#, escape(namespace)) };
        let declarations: Vec<_> = declarations.into_values().collect();
        format!("<xs:schema xmlns:xs=\"{XS_NAMESPACE}\"{target}>\n{}\n</xs:schema>\n", declarations.join("\n"))
    };
    (by_namespace.into_iter().map(schema).collect(), missing)
}

fn of_part(part: &MessagePart, known: &Schemas) -> String {
    match &part.element {
        Some(element) => format!("<xs:element {}/>", naming("ref", element)),
        None => of_type(&part.name, part.kind.as_ref(), known),
    }
}

fn of_type(name: &str, kind: Option<&QName>, known: &Schemas) -> String {
    let kind = usable_type(kind.unwrap_or(&QName::default()), known);
    format!(r#"<xs:element name="{}" {}/>"#, escape(name), naming("type", &kind))
}
