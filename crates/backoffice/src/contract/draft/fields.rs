//! Drafts the fields of one message from its outline.

use std::collections::BTreeSet;

use domain::{Derived, Field, fold, value};

use super::{
    guess::Side,
    matching::{Matches, is_list},
    sheet::{Sheet, quoted},
};
use crate::contract::{
    STATUS,
    outline::{Kind, Part, QName, Text},
    spec::BLANK,
};

/// An EPC of 96 bits, which every Gen2 tag has room for.
const TAG_BYTES: &str = "number:12";

const XSI: &str = "http://www.w3.org/2001/XMLSchema-instance";
const OPTIONAL: &str = ", optional = true";

/// The place of an element in its message.
#[derive(Clone, Default)]
struct Trail {
    steps: Vec<String>,
    /// The last step that repeats.
    repeated: Option<usize>,
    /// Whether it is one of a choice.
    is_branch: bool,
}

impl Trail {
    fn path(&self, is_list: bool) -> String {
        let mut steps = self.steps.clone();
        if let Some(at) = self.repeated.filter(|_| is_list) {
            steps[at].push('*');
        }
        if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
    }
}

/// Where a request's schema has `ds:Signature`.
#[derive(Clone)]
pub(super) struct SignaturePlace {
    /// The path of the element that it covers, unless it is the operation's own signature.
    pub follows: Option<String>,
}

pub(super) struct Drafter<'s, 'p> {
    sheet: &'s mut Sheet,
    /// The operation's name in the contract, and the step that it is.
    operation: &'s str,
    step: Option<&'s str>,
    side: Side,
    matches: Matches<'p>,
    pub lines: Vec<String>,
    pub signature: Option<SignaturePlace>,
    /// The element that the signature covers, and its `Id`.
    signed: Vec<&'p Part>,
}

impl<'s, 'p> Drafter<'s, 'p> {
    pub fn new(sheet: &'s mut Sheet, operation: &'s str, step: Option<&'s str>, side: Side) -> Self {
        Self {
            sheet,
            operation,
            step,
            side,
            matches: Matches::default(),
            lines: Vec::new(),
            signature: None,
            signed: Vec::new(),
        }
    }

    pub fn draft(&mut self, root: &'p Part) {
        let own = root.name().filter(|_| matches!(self.side, Side::Header | Side::Fault));
        let trail = Trail { steps: own.map(|name| self.sheet.name(name)).into_iter().collect(), ..Trail::default() };
        let parents: Vec<_> =
            own.filter(|_| self.side == Side::Header).map(|name| name.1.as_str()).into_iter().collect();
        self.matches = Matches::of(root, &parents, self.step, self.side);
        self.element(root, &trail, true);
        if self.side == Side::Reply && !self.matches.has(value::RESULT) {
            self.lines.push(format!(r#"{{ path = "{BLANK}", value = "result" }},"#));
            self.tell(true, "the reply's result code: give its path");
        }
    }

    fn is_read(&self) -> bool {
        matches!(self.side, Side::Reply | Side::Fault)
    }

    /// Whether anything in it has a value, or is the room for a payload.
    fn is_wanted(&self, part: &Part) -> bool {
        let is_payload = matches!(part.members()[..], [Part { kind: Kind::Any(_), .. }]) && part.name().is_some();
        self.matches.value_of(part).is_some() || is_payload || part.parts.iter().any(|it| self.is_wanted(it))
    }

    /// `is_sent` is whether the element, if this is a request, goes in the message.
    fn element(&mut self, part: &'p Part, trail: &Trail, is_sent: bool) {
        let start = self.lines.len();
        if let Some(text) = &part.text {
            self.leaf(part, text, trail, is_sent);
        }
        if let Some(kind) = part.instead.as_ref().filter(|_| is_sent && !self.is_read()) {
            self.name_type(trail, kind);
        }
        if is_sent && self.side == Side::Request {
            self.place_signature(part, trail);
        }
        let is_alone = part.members().len() == 1;
        part.parts.iter().for_each(|inner| self.part(inner, trail, is_sent, is_alone));
        if is_sent && !self.is_read() && part.text.is_none() && !trail.steps.is_empty() {
            self.make_sure_of(part, trail, start);
        }
    }

    /// An element is written only by its fields, which begin at the line `start`. So one of them must always be.
    fn make_sure_of(&mut self, part: &Part, trail: &Trail, start: usize) {
        let mut fields: Vec<_> = self.lines[start..].iter_mut().filter(|line| !line.starts_with('#')).collect();
        let may_all_be_absent = fields.iter().all(|line| line.contains(OPTIONAL));
        match fields.first_mut() {
            Some(first) if may_all_be_absent && !part.optional => **first = first.replace(OPTIONAL, ""),
            Some(_) => {}
            None => self.lines.push(format!("{{ path = {}, constant = \"\" }},", quoted(&trail.path(false)))),
        }
    }

    fn part(&mut self, part: &'p Part, parent: &Trail, parent_is_sent: bool, is_alone: bool) {
        // Frameworks mark every parameter optional, yet a header or a request is of no use empty.
        let is_parameter =
            matches!(part.kind, Kind::Element(_)) && parent.steps.len() == usize::from(self.side == Side::Header);
        let is_needed = is_parameter && (self.side == Side::Header || self.matches.is_empty());
        let is_needed = is_needed || self.signed.iter().any(|signed| std::ptr::eq(*signed, part));
        let is_sent = parent_is_sent && (is_needed || !part.optional || self.is_wanted(part));
        match &part.kind {
            _ if part.is_signature() => self.comment(parent, "can hold a ds:Signature"),
            Kind::Sequence => part.parts.iter().for_each(|inner| self.part(inner, parent, is_sent, is_alone)),
            Kind::Choice => {
                let chosen = part.parts.iter().position(|branch| self.is_wanted(branch)).unwrap_or(0);
                for (at, branch) in part.parts.iter().enumerate() {
                    // An owner has one of the two, so both can be listed.
                    let value = self.matches.value_of(branch);
                    let is_owners = value.is_some_and(|value| value.parse().is_ok_and(Derived::is_alternative));
                    let parent = &Trail { is_branch: true, ..parent.clone() };
                    self.part(branch, parent, is_sent && (at == chosen || is_owners || self.is_read()), false);
                }
            }
            Kind::Any(namespace) => {
                self.wildcard(parent, namespace.as_deref(), parent_is_sent && (is_alone || !part.optional))
            }
            Kind::Cut => self.comment(parent, "holds itself, or too much to list"),
            Kind::Element(name) | Kind::Attribute(name) => {
                let mut trail = parent.clone();
                let at = if matches!(part.kind, Kind::Attribute(_)) { "@" } else { "" };
                trail.repeated = part.repeats.then_some(trail.steps.len()).or(trail.repeated);
                trail.steps.push(format!("{at}{}", self.sheet.name(name)));
                self.element(part, &trail, is_sent);
            }
        }
    }

    /// A signature covers the element before it that has an `Id`; or else, below the top, the one right before it.
    fn place_signature(&mut self, parent: &'p Part, trail: &Trail) {
        let members = parent.members();
        let Some(at) = members.iter().position(|member| member.is_signature()) else { return };
        if self.signature.is_some() {
            if !members[at].optional {
                let what = format!("{} wants a second signature, and a message has only one", trail.path(false));
                self.sheet.leave(format!("{}: {what}", self.operation));
            }
            return;
        }
        let id_of = |element: &'p Part| {
            let is_id =
                |part: &&Part| matches!(&part.kind, Kind::Attribute((_, name)) if name.eq_ignore_ascii_case("id"));
            element.members().into_iter().find(is_id)
        };
        let mut before = members[..at].iter().rev().copied().filter(|member| matches!(member.kind, Kind::Element(_)));
        let with_id = before.clone().find(|element| id_of(element).is_some());
        let covered = with_id.or_else(|| before.next().filter(|_| !trail.steps.is_empty()));
        self.signed = covered.into_iter().chain(covered.and_then(id_of)).collect();
        let step = covered.and_then(Part::name).map(|name| self.sheet.name(name));
        if step.is_some() || trail.steps.is_empty() {
            let follows = step.map(|step| [&trail.steps[..], &[step]].concat().join("/"));
            self.signature = Some(SignaturePlace { follows });
        }
    }

    /// An element of an abstract type must say which type it is.
    fn name_type(&mut self, trail: &Trail, kind: &QName) {
        let attribute = format!("@{}", self.sheet.name(&(XSI.to_owned(), "type".to_owned())));
        let path = [&trail.steps[..], &[attribute]].concat().join("/");
        self.lines.push(format!("{{ path = {}, constant = {} }},", quoted(&path), quoted(&self.sheet.name(kind))));
        self.tell(true, &format!("{} is abstract: confirm that it is a {}", trail.path(false), kind.1));
    }

    fn wildcard(&mut self, parent: &Trail, namespace: Option<&str>, is_needed: bool) {
        if !is_needed || self.is_read() {
            return self.comment(parent, "can hold any element");
        }
        let name = self.sheet.name(&(namespace.unwrap_or_default().to_owned(), BLANK.to_owned()));
        let path = quoted(&[&parent.steps[..], &[name]].concat().join("/"));
        let takes = if namespace.is_some() { "any element of this namespace" } else { "any element" };
        self.lines.push(format!("{{ path = {path}, value = \"{BLANK}\" }}, # {takes}"));
        self.tell(
            true,
            &format!("the payload in {}: list its fields, and add its schema if there is one", parent.path(false)),
        );
    }

    fn comment(&mut self, trail: &Trail, what: &str) {
        self.lines.push(format!("# {} {what}", trail.path(false)));
    }

    fn tell(&mut self, is_blank: bool, what: &str) {
        if self.step.is_some() || self.side == Side::Fault {
            self.sheet.leave(format!("{}: {what}{}", self.operation, if is_blank { "" } else { " (optional)" }));
        }
    }

    fn leaf(&mut self, part: &Part, text: &Text, trail: &Trail, is_sent: bool) {
        let guessed = self.matches.value_of(part).map(str::to_owned);
        let is_list = guessed.as_deref().is_some_and(is_list);
        let path = quoted(&trail.path(is_list));
        let is_id = self.signed.iter().any(|signed| std::ptr::eq(*signed, part));
        let optional = if part.optional && !self.is_read() { OPTIONAL } else { "" };
        let line = match (guessed, text.fixed.as_ref().or(text.choices.first().filter(|_| text.choices.len() == 1))) {
            (Some(value), _) if is_sent || self.is_read() => return self.matched(&value, &path, optional, text, trail),
            (_, Some(only)) if is_sent && !self.is_read() => {
                format!("{{ path = {path}, constant = {} }},", quoted(only))
            }
            _ if is_sent && is_id && !self.is_read() => {
                format!(r#"{{ path = {path}, value = "request_id", format = "prefix:ID" }},"#)
            }
            _ => {
                let is_blank = is_sent && !self.is_read();
                let side = match self.side {
                    Side::Header => "header",
                    Side::Request => "request",
                    Side::Reply => "reply",
                    Side::Fault => "fault",
                };
                self.tell(is_blank, &format!("{side} field {}", trail.path(false)));
                let (lead, optional) = if is_blank { ("", "") } else { ("# ", optional) };
                format!("{lead}{{ path = {path}, value = \"{BLANK}\"{optional} }}, # {}", describe(text, trail))
            }
        };
        self.lines.push(line);
    }

    fn matched(&mut self, value: &str, path: &str, optional: &str, text: &Text, trail: &Trail) {
        let mut settings = self.form_of(value, path, text);
        if value.parse().is_ok_and(Derived::is_alternative) && optional.is_empty() && !trail.is_branch {
            settings.push(("otherwise", if text.is_whole_number() { "0" } else { "" }));
        }
        if self.takes_map(value, path, text, trail) {
            self.map(value, &text.choices);
            settings.push(("map", value));
        }
        let settings: String = settings.iter().map(|(key, text)| format!(", {key} = {}", quoted(text))).collect();
        // The console always has the others.
        let may_lack = value.parse::<Field>().is_ok() || value.parse::<Derived>().is_ok() || value == value::IDENTIFIER;
        let optional = if may_lack { optional } else { "" };
        self.lines.push(format!("{{ path = {path}, value = {}{settings}{optional} }},", quoted(value)));

        let reads_number = self.is_read() && value == value::IDENTIFIER && text.is_whole_number();
        if reads_number && !self.matches.has(value::TAG_DATA) {
            self.lines.push(format!(r#"{{ path = {path}, value = "tag_data", format = "{TAG_BYTES}" }},"#));
        }
    }

    /// The format that the field's type asks of a value, and an example where the usual one would not fit it.
    fn form_of(&mut self, value: &str, path: &str, text: &Text) -> Vec<(&'static str, &'static str)> {
        let is_tid = [value::TID, value::TIDS].contains(&value);
        let is_bytes = is_tid || [value::EPS, value::BLOCK, value::TAG_DATA, value::TAG_PASSWORD].contains(&value);
        let is_identifier = value == value::IDENTIFIER;
        let is_number = text.is_whole_number();
        let format = match text.base.as_str() {
            "base64Binary" if is_bytes || is_identifier => "base64",
            "hexBinary" if is_bytes || is_identifier => "hex",
            "date" => "date:%Y-%m-%d",
            _ if is_number && value == value::TAG_DATA => TAG_BYTES,
            _ if is_number && value == value::TAG_PASSWORD => "number:4",
            base if is_number && is_tid && base != "integer" && !self.is_read() => {
                self.tell(true, &format!("{path} is an xs:{base}, which holds no TID of 96 bits"));
                return vec![("format", "number:8"), ("example", "04A1B2C3D4E5F6")];
            }
            _ if is_number && is_bytes => "number:8",
            _ if is_number && is_identifier && !self.is_read() => return vec![("example", "123456")],
            base if value.parse().is_ok_and(Field::is_weight) && !fold(path).contains("KG") => {
                let is_tonnes = !is_number && (base != "string" || fold(path).contains("TON"));
                let unit = if is_tonnes { "tonnes" } else { "kilograms" };
                self.tell(true, &format!("confirm that {path} is in {unit}"));
                return if is_tonnes { vec![("format", "scale:3")] } else { Vec::new() };
            }
            _ => return Vec::new(),
        };
        vec![("format", format)]
    }

    /// Takes note of the codes that a field lists, and says whether the value must be mapped to them.
    fn takes_map(&mut self, value: &str, path: &str, text: &Text, trail: &Trail) -> bool {
        if text.choices.is_empty() {
            if self.step.is_some() || self.side == Side::Fault {
                self.sheet.unlisted.extend([value::RESULT, STATUS].into_iter().filter(|it| *it == value));
            }
            return false;
        }
        let field = value.parse::<Field>().ok();
        match value {
            value::RESULT => self.sheet.results.extend(text.choices.iter().cloned()),
            STATUS => self.sheet.statuses.extend(text.choices.iter().cloned()),
            _ if self.is_read() || (field == Some(Field::Uf) && text.choices.iter().any(|it| it == "SP")) => {}
            _ if field.is_some() => return true,
            _ => self.tell(true, &format!("{path} takes only {}", describe(text, trail))),
        }
        false
    }

    /// A code that is a word stands for itself. One that is a number needs a person to say what the CRLV calls it.
    fn map(&mut self, name: &str, codes: &[String]) {
        let is_word = |code: &str| code.chars().filter(|c| c.is_alphabetic()).count() > 2;
        let key = |code: &String| if is_word(code) { code.replace('_', " ") } else { format!("{BLANK} {code}") };
        if !codes.iter().all(|code| is_word(code)) {
            self.tell(true, &format!("[maps.{name}]: name each code as the CRLV does"));
        }
        let codes: BTreeSet<_> = codes.iter().collect();
        self.sheet.maps.insert(name.to_owned(), codes.into_iter().map(|code| (key(code), code.clone())).collect());
    }
}

/// What a field takes, on one line.
fn describe(text: &Text, trail: &Trail) -> String {
    let mut words = vec![format!("xs:{}", text.base)];
    words.extend(text.limits.iter().cloned());
    words.extend((!text.choices.is_empty()).then(|| format!("one of {}", text.choices.join(" "))));
    words.extend(trail.repeated.map(|at| format!("{} repeats", trail.steps[at])));
    words.join(", ").replace(char::is_control, " ")
}
