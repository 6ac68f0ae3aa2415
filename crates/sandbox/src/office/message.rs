//! The sandbox's own reading and writing of SOAP.

use std::fmt::Display;

use anyhow::{Context, Result, bail};
use quick_xml::escape::escape;
use uppsala::{Document, NodeId, XmlWriteOptions, XsdValidator};

pub(super) const SOAP: &str = "http://schemas.xmlsoap.org/soap/envelope/";

pub(super) struct Service {
    pub path: &'static str,
    pub namespace: &'static str,
    pub schema_file: &'static str,
    pub schema: &'static str,
    pub wsdl: &'static str,
    validator: XsdValidator,
}

macro_rules! service {
    ($path:literal, $name:literal) => {{
        let schema = include_str!(concat!("../../../../xsd/", $name, ".xsd"));
        Service {
            path: $path,
            namespace: concat!("http://webservices.brasil-id.org.br", $path, "/"),
            schema_file: concat!("/", $name, ".xsd"),
            schema,
            wsdl: include_str!(concat!("../../../../xsd/", $name, ".wsdl")),
            validator: XsdValidator::from_schema(&uppsala::parse(schema)?)?,
        }
    }};
}

impl Service {
    pub fn all() -> Result<Vec<Self>> {
        Ok(vec![service!("/ivce", "BackofficeBrasilIdIVCe"), service!("/tag", "BackofficeBrasilIdTag")])
    }
}

/// A request that is valid by its schema.
pub(super) struct Message<'d> {
    document: &'d Document<'d>,
    pub body: NodeId,
    element: NodeId,
    pub operation: &'d str,
}

impl<'d> Message<'d> {
    pub fn read(service: &Service, document: &'d Document<'d>) -> Result<Self> {
        let envelope = document.document_element().context("no envelope")?;
        let [body] = document.child_elements_by_name_ns(envelope, SOAP, "Body")[..] else {
            bail!("not one SOAP 1.1 Body")
        };
        let element =
            document.children_iter(body).find(|node| document.element(*node).is_some()).context("empty Body")?;
        let operation = &document.element(element).context("empty Body")?.name.local_name;
        let mut alone = Vec::new();
        document.write_node_standalone_bytes(element, &XmlWriteOptions::compact(), false, &mut alone);
        // The validator counts bytes where XSD counts characters. These schemas care for no accented letter.
        let alone = str::from_utf8(&alone)?.replace(|c: char| !c.is_ascii(), "x");
        if let Some(error) = service.validator.validate(&uppsala::parse(&alone)?).first() {
            bail!("{}", error.message);
        }
        if operation.ends_with("Response") {
            bail!("{operation} is not a request");
        }
        Ok(Self { document, body, element, operation })
    }

    /// The text of the first element with this name, or nothing.
    pub fn text(&self, name: &str) -> &'d str {
        self.texts(name).next().unwrap_or_default()
    }

    pub fn client(&self) -> &'d str {
        self.text("Signature")
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &'d str> {
        let document = self.document;
        let named = move |node: &NodeId| document.element(*node).is_some_and(|element| element.name.local_name == name);
        document.descendants(self.element).into_iter().filter(named).filter_map(|node| document.element_text(node))
    }

    pub fn reply(&self, result: &str) -> Reply {
        Reply { operation: self.operation.to_owned(), content: String::new() }.with("resultado", result)
    }
}

pub(super) struct Reply {
    operation: String,
    content: String,
}

impl Reply {
    /// Adds text under a path such as `token/valor`.
    pub fn with(mut self, path: &str, text: impl Display) -> Self {
        let wrap = |inner: String, name: &str| format!("<{name}>{inner}</{name}>");
        self.content += &path.rsplit('/').fold(escape(text.to_string()).into_owned(), wrap);
        self
    }

    pub fn into_answer(self, service: &Service) -> Answer {
        let Self { operation, content } = self;
        Answer::soap(
            200,
            &format!(r#"<ns:{operation}Response xmlns:ns="{}">{content}</ns:{operation}Response>"#, service.namespace),
        )
    }
}

/// An HTTP response that carries an envelope.
pub(super) struct Answer {
    pub status: u16,
    pub xml: String,
}

impl Answer {
    fn soap(status: u16, content: &str) -> Self {
        let xml = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?><S:Envelope xmlns:S="{SOAP}"><S:Body>{content}</S:Body></S:Envelope>"#
        );
        Self { status, xml }
    }

    pub fn fault(code: &str, reason: &str) -> Self {
        Self::soap(
            500,
            &format!("<S:Fault><faultcode>S:{code}</faultcode><faultstring>{}</faultstring></S:Fault>", escape(reason)),
        )
    }
}
