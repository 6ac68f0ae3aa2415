//! Parsing XML that others wrote.

use uppsala::{Document, NodeId, Parser, XmlResult};

/// Deeper than any real message, and shallow enough for any stack.
const MAX_DEPTH: u32 = 64;

/// Refuses a DTD, which SOAP forbids and whose entities could expand without bound.
pub(crate) fn parse(text: &str) -> XmlResult<Document<'_>> {
    Parser::new().with_forbid_dtd(true).with_max_depth(MAX_DEPTH).parse(text)
}

pub(crate) fn elements<'d>(document: &'d Document, parent: NodeId) -> impl Iterator<Item = NodeId> + 'd {
    document.children_iter(parent).filter(|id| document.element_qname_parts(*id).is_some())
}

/// An element's namespace and local name.
pub(crate) fn name<'d>(document: &'d Document, element: NodeId) -> (Option<&'d str>, &'d str) {
    document.element(element).map_or((None, ""), |e| (e.name.namespace_uri.as_deref(), &e.name.local_name))
}

pub(crate) fn children<'d>(
    document: &'d Document,
    parent: NodeId,
    namespace: Option<&'d str>,
    local: &'d str,
) -> impl Iterator<Item = NodeId> + 'd {
    elements(document, parent).filter(move |id| name(document, *id) == (namespace, local))
}

/// `soap:Client` without its prefix.
pub(crate) fn local_part(qualified: &str) -> &str {
    qualified.rsplit(':').next().unwrap_or(qualified)
}

/// The qualified name in an attribute, as its namespace, which is empty for none, and its local part.
pub(crate) fn name_in(document: &Document, node: NodeId, attribute: &str) -> Option<(String, String)> {
    let text = document.get_attribute(node, attribute)?.trim();
    let (prefix, local) = text.split_once(':').unwrap_or(("", text));
    let scopes = [node].into_iter().chain(document.ancestors(node)).filter_map(|node| document.element(node));
    let declared = scopes.flat_map(|element| &element.namespace_declarations).find(|(declared, _)| declared == prefix);
    Some((declared.map(|(_, namespace)| namespace.to_string()).unwrap_or_default(), local.to_owned()))
}
