//! The operations of a WSDL 1.1, over all its documents and port types.

use std::collections::BTreeSet;

use uppsala::{Document, NodeId};
use url::Url;

use crate::{
    contract::{Soap, outline::QName},
    xml,
};

pub(super) const WSDL: &str = "http://schemas.xmlsoap.org/wsdl/";
const BINDINGS: [(Soap, &str); 2] =
    [(Soap::V11, "http://schemas.xmlsoap.org/wsdl/soap/"), (Soap::V12, "http://schemas.xmlsoap.org/wsdl/soap12/")];

pub(super) struct WsdlOperation {
    pub name: String,
    pub action: String,
    pub soap: Soap,
    pub address: Option<Url>,
    pub input: Body,
    /// None for an operation that gives no reply.
    pub output: Option<Body>,
    pub headers: Vec<Body>,
    pub faults: Vec<QName>,
}

/// An element of a message.
#[derive(Clone)]
pub(super) struct Body {
    pub element: QName,
    /// Set where the WSDL implies the element and no schema declares it.
    pub implied: Option<Implied>,
}

#[derive(Clone)]
pub(super) enum Implied {
    /// An RPC wrapper of these parts.
    Wrapper(Vec<MessagePart>),
    OfType(QName),
}

#[derive(Clone)]
pub(super) struct MessagePart {
    pub name: String,
    pub element: Option<QName>,
    pub kind: Option<QName>,
}

impl MessagePart {
    fn as_body(&self) -> Body {
        match &self.element {
            Some(element) => Body { element: element.clone(), implied: None },
            None => {
                Body { element: (String::new(), self.name.clone()), implied: self.kind.clone().map(Implied::OfType) }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Node<'d>(&'d Document<'d>, NodeId);

impl<'d> Node<'d> {
    fn get(self, attribute: &str) -> Option<&'d str> {
        self.0.get_attribute(self.1, attribute)
    }

    fn name(self) -> &'d str {
        self.get("name").unwrap_or_default()
    }

    fn name_in(self, attribute: &str) -> Option<QName> {
        xml::name_in(self.0, self.1, attribute)
    }

    fn children(self, namespace: &'d str, local: &'d str) -> impl Iterator<Item = Self> {
        xml::children(self.0, self.1, Some(namespace), local).map(move |child| Self(self.0, child))
    }

    fn child(self, namespace: &'d str, local: &'d str) -> Option<Self> {
        self.children(namespace, local).next()
    }

    fn is(self, other: Self) -> bool {
        std::ptr::eq(self.0, other.0) && self.1 == other.1
    }
}

/// A SOAP binding, with the namespace of its own elements.
#[derive(Clone, Copy)]
struct Binding<'d> {
    node: Node<'d>,
    soap: Soap,
    namespace: &'static str,
}

pub(super) struct Definitions<'d> {
    roots: Vec<Node<'d>>,
    /// What the draft cannot express.
    pub notes: BTreeSet<String>,
}

impl<'d> Definitions<'d> {
    pub fn among(documents: &'d [Document<'d>]) -> Self {
        let roots = documents.iter().filter_map(|document| Some(Node(document, document.document_element()?)));
        let roots = roots.filter(|root| xml::name(root.0, root.1) == (Some(WSDL), "definitions")).collect();
        Self { roots, notes: BTreeSet::new() }
    }

    fn note(&mut self, what: String) {
        self.notes.insert(what);
    }

    fn all(&self, kind: &'d str) -> Vec<Node<'d>> {
        self.roots.iter().flat_map(|root| root.children(WSDL, kind)).collect()
    }

    /// What an attribute of `from` names. Many WSDLs get the namespace wrong, so that only decides among namesakes.
    fn referred(&self, kind: &'d str, from: Node, attribute: &str) -> Option<Node<'d>> {
        let (namespace, name) = from.name_in(attribute)?;
        let namesakes = self.all(kind).into_iter().filter(|node| node.name() == name);
        namesakes.min_by_key(|node| crate::contract::schemas::target_namespace(node.0) != namespace)
    }

    pub fn operations(&mut self) -> Vec<WsdlOperation> {
        let mut operations = Vec::new();
        for port_type in self.all("portType") {
            let is_its = |node: &Node| self.referred("portType", *node, "type").is_some_and(|it| it.is(port_type));
            let bindings: Vec<_> = self.all("binding").into_iter().filter(is_its).collect();
            let over_soap = BINDINGS.into_iter().flat_map(|(soap, namespace)| {
                let nodes = bindings.iter().filter(move |node| node.child(namespace, "binding").is_some());
                nodes.map(move |node| Binding { node: *node, soap, namespace })
            });
            // SOAP 1.1 comes first, since WCF's 1.2 wants WS-Addressing too.
            let binding = over_soap.min_by_key(|binding| self.address(*binding).is_none());
            match binding {
                None if !bindings.is_empty() => {
                    self.note(format!("the port type {} is not SOAP, and is left out", port_type.name()));
                    continue;
                }
                None => self.note(format!("{} has no binding: confirm each action and path", port_type.name())),
                Some(binding) => self.note_addressing(binding),
            }
            for operation in port_type.children(WSDL, "operation") {
                match self.operation(port_type, operation, binding) {
                    Some(operation) => operations.push(operation),
                    None => self.note(format!("{} is left out: a client does not start it", operation.name())),
                }
            }
        }
        operations
    }

    fn note_addressing(&mut self, binding: Binding) {
        let document = binding.node.0;
        let asks = |node: &NodeId| matches!(xml::name(document, *node).1, "UsingAddressing" | "Addressing");
        if binding.soap == Soap::V12 && document.descendants(document.root()).iter().any(asks) {
            self.note("the service may want WS-Addressing: add its Action and To to `header`".to_owned());
        }
    }

    fn address(&self, binding: Binding<'d>) -> Option<Url> {
        let ports = self.all("service").into_iter().flat_map(|service| service.children(WSDL, "port"));
        let mut ports =
            ports.filter(|port| self.referred("binding", *port, "binding").is_some_and(|it| it.is(binding.node)));
        ports.find_map(|port| Url::parse(port.child(binding.namespace, "address")?.get("location")?.trim()).ok())
    }

    fn parts(&self, user: Node) -> Vec<MessagePart> {
        let parts =
            self.referred("message", user, "message").into_iter().flat_map(|message| message.children(WSDL, "part"));
        let read = |part: Node| MessagePart {
            name: part.name().to_owned(),
            element: part.name_in("element"),
            kind: part.name_in("type"),
        };
        parts.map(read).collect()
    }

    fn operation(
        &mut self,
        port_type: Node<'d>,
        operation: Node<'d>,
        binding: Option<Binding<'d>>,
    ) -> Option<WsdlOperation> {
        let name = operation.name();
        let namespace = binding.map_or(BINDINGS[0].1, |binding| binding.namespace);
        // Operations of one name are told apart by the names of their inputs, or else by their order.
        let namesakes = |parent: Node<'d>| parent.children(WSDL, "operation").filter(move |it| it.name() == name);
        let input_name = |operation: Node<'d>| operation.child(WSDL, "input")?.get("name");
        let nth = namesakes(port_type).position(|it| it.is(operation))?;
        let bound = binding.and_then(|binding| {
            let named = namesakes(binding.node)
                .find(|it| input_name(*it).is_some() && input_name(*it) == input_name(operation));
            named.or_else(|| namesakes(binding.node).nth(nth))
        });
        let details = bound.and_then(|bound| bound.child(namespace, "operation"));
        let styles = [details, binding.and_then(|binding| binding.node.child(namespace, "binding"))];
        let is_rpc = styles.into_iter().flatten().find_map(|node| node.get("style")) == Some("rpc");
        let mut side = |direction, wrapper: String| {
            let bound = bound.and_then(|bound| bound.child(WSDL, direction));
            self.side(name, operation.child(WSDL, direction)?, bound, namespace, is_rpc.then_some(wrapper))
        };
        let (input, headers) = side("input", name.to_owned())?;
        let (output, reply_headers) = side("output", format!("{name}Response")).unzip();
        for header in reply_headers.into_iter().flatten() {
            self.note(format!("the reply header {} is not read", header.element.1));
        }
        let faults =
            operation.children(WSDL, "fault").flat_map(|fault| self.parts(fault)).filter_map(|part| part.element);
        Some(WsdlOperation {
            name: name.to_owned(),
            action: details.and_then(|details| details.get("soapAction")).unwrap_or_default().trim().replace('"', ""),
            soap: binding.map(|binding| binding.soap).unwrap_or_default(),
            address: binding.and_then(|binding| self.address(binding)),
            faults: faults.collect(),
            input,
            output,
            headers,
        })
    }

    /// The body and the headers of one direction. `wrapper` is the name of the body's element, in RPC style.
    fn side(
        &mut self,
        operation: &str,
        message: Node<'d>,
        bound: Option<Node<'d>>,
        namespace: &'d str,
        mut wrapper: Option<String>,
    ) -> Option<(Body, Vec<Body>)> {
        let mut parts = self.parts(message);
        let mut headers = Vec::new();
        for header in bound.into_iter().flat_map(|bound| bound.children(namespace, "header")) {
            let is_named = |part: &MessagePart| Some(part.name.as_str()) == header.get("part");
            headers.extend(self.parts(header).into_iter().find(is_named).map(|part| part.as_body()));
            if header.name_in("message") == message.name_in("message") {
                parts.retain(|part| !is_named(part));
            }
        }
        let body = bound.and_then(|bound| bound.child(namespace, "body"));
        if let Some(listed) = body.and_then(|body| body.get("parts")) {
            parts.retain(|part| listed.split_whitespace().any(|name| name == part.name));
        }
        if body.and_then(|body| body.get("use")) == Some("encoded") {
            self.note("SOAP encoding is written as plain elements, with no `xsi:type`".to_owned());
        }
        if parts.is_empty() && wrapper.is_none() && xml::name(message.0, message.1).1 == "input" {
            self.note(format!("{operation}: its Body is empty, and is drafted with an element of its name"));
            wrapper = Some(operation.to_owned());
        }
        if let Some(wrapper) = wrapper {
            let own = crate::contract::schemas::target_namespace(message.0);
            let namespace = body.and_then(|body| body.get("namespace")).unwrap_or(own).to_owned();
            return Some((Body { element: (namespace, wrapper), implied: Some(Implied::Wrapper(parts)) }, headers));
        }
        for extra in parts.iter().skip(1) {
            self.note(format!("{operation}: the part {} is left out, since a Body has one element", extra.name));
        }
        Some((parts.first()?.as_body(), headers))
    }
}
