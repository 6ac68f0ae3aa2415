//! Drafts the fields of one message from its outline.

use std::collections::{BTreeMap, BTreeSet};

use domain::{Field, fold, value};

use super::{
    Sheet,
    guess::{self, Side},
    quoted,
};
use crate::contract::{
    STATUS,
    outline::{Kind, Part, Text},
    spec::BLANK,
};

/// An EPC of 96 bits, which every Gen2 tag has room for.
const TAG_BYTES: &str = "number:12";

const OPTIONAL: &str = ", optional = true";

/// The place of an element in its message.
#[derive(Clone, Default)]
struct Trail<'p> {
    /// From the message's own element down.
    names: Vec<&'p str>,
    steps: Vec<String>,
    /// The last step that repeats.
    repeated: Option<usize>,
}

impl Trail<'_> {
    fn path(&self, is_list: bool) -> String {
        let mut steps = self.steps.clone();
        self.repeated.filter(|_| is_list).into_iter().for_each(|at| steps[at].push('*'));
        if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
    }
}

/// Where a request's schema has `ds:Signature`.
#[derive(Clone)]
pub(super) struct SignaturePlace {
    /// The path of the element before it, unless it is the operation's own last child.
    pub follows: Option<String>,
}

pub(super) struct Drafter<'s, 'p> {
    sheet: &'s mut Sheet,
    /// The operation's name in the contract, and the step that it is.
    operation: &'s str,
    step: Option<&'s str>,
    side: Side,
    /// The value guessed for each part, by its address.
    values: BTreeMap<*const Part, String>,
    pub lines: Vec<String>,
    pub signature: Option<SignaturePlace>,
    /// The last element that was written.
    written: Option<Trail<'p>>,
}

impl<'s, 'p> Drafter<'s, 'p> {
    pub fn new(sheet: &'s mut Sheet, operation: &'s str, step: Option<&'s str>, side: Side) -> Self {
        Self {
            sheet,
            operation,
            step,
            side,
            values: BTreeMap::new(),
            lines: Vec::new(),
            signature: None,
            written: None,
        }
    }

    pub fn draft(&mut self, root: &'p Part) {
        self.values.clear();
        let names = root.name().map(|name| name.1.as_str()).into_iter().collect();
        let mut trail = Trail { names, ..Trail::default() };
        if matches!(self.side, Side::Header | Side::Fault) {
            trail.steps.extend(root.name().map(|name| self.sheet.name(name)));
            // A header's own name tells what is in it, as a wrapper's does not.
            trail.names.insert(0, "");
        }
        self.guess(root, &trail.names, &[], false);
        if self.is_read() {
            self.settle_outcome();
        }
        self.element(root, &trail, true);
        if self.side == Side::Reply && !self.has(value::RESULT) {
            self.lines.push(format!(r#"{{ path = "{BLANK}", value = "result" }},"#));
            self.tell(true, "the reply's result code: give its path");
        }
    }

    fn is_read(&self) -> bool {
        matches!(self.side, Side::Reply | Side::Fault)
    }

    fn has(&self, value: &str) -> bool {
        self.values.values().any(|guessed| guessed == value)
    }

    fn guess(&mut self, part: &Part, names: &[&str], siblings: &[&str], repeats: bool) {
        let guessed = part
            .text
            .as_ref()
            .filter(|text| text.base != "ID")
            .and_then(|_| guess::value_of(self.step, self.side, names, siblings));
        let is_list = |value: &str| [value::TIDS, value::EPS].contains(&value);
        // A reply's value is read once, and only a list or a message can be read from what repeats.
        let fits = |value: &String| match self.is_read() {
            true => !self.has(value) && (is_list(value) == repeats || value == value::MESSAGE),
            false => !is_list(value) || repeats,
        };
        let is_second_code = guessed.as_deref() == Some(value::RESULT) && self.has(value::RESULT);
        if let Some(value) = (if is_second_code { Some(STATUS.to_owned()) } else { guessed }).filter(fits) {
            self.values.insert(part, value);
        }
        let members = part.members();
        let siblings: Vec<_> = members.iter().filter_map(|member| Some(member.name()?.1.as_str())).collect();
        for member in members {
            if let Some((_, name)) = member.name() {
                self.guess(member, &[names, &[name]].concat(), &siblings, repeats || member.repeats);
            }
        }
    }

    /// A status that stands alone is the result. A fault has only a result.
    fn settle_outcome(&mut self) {
        if !self.has(value::RESULT) {
            self.values.values_mut().filter(|value| *value == STATUS).for_each(|status| *status = value::RESULT.into());
        }
        if self.side == Side::Fault {
            self.values.retain(|_, value| value != STATUS);
        }
    }

    /// Whether anything in it has a value, or is the room for a payload.
    fn is_wanted(&self, part: &Part) -> bool {
        let is_payload = matches!(part.members()[..], [only] if only.kind == Kind::Any) && part.name().is_some();
        self.values.contains_key(&std::ptr::from_ref(part))
            || is_payload
            || part.parts.iter().any(|it| self.is_wanted(it))
    }

    /// `is_sent` is whether the element, if this is a request, goes in the message.
    fn element(&mut self, part: &'p Part, trail: &Trail<'p>, is_sent: bool) {
        let start = self.lines.len();
        if let Some(text) = &part.text {
            self.leaf(part, text, trail, is_sent);
        }
        let is_alone = part.members().len() == 1;
        part.parts.iter().for_each(|inner| self.part(inner, trail, is_sent, is_alone));
        if is_sent && !self.is_read() && part.text.is_none() && !trail.steps.is_empty() {
            self.make_sure_of(part, trail, start);
        }
        if is_sent && matches!(part.kind, Kind::Element(_)) {
            self.written = Some(trail.clone());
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

    fn part(&mut self, part: &'p Part, parent: &Trail<'p>, parent_is_sent: bool, is_alone: bool) {
        // Frameworks mark every parameter optional, yet a header or a request is of no use empty.
        let is_parameter =
            matches!(part.kind, Kind::Element(_)) && parent.steps.len() == usize::from(self.side == Side::Header);
        let is_needed = is_parameter && (self.side == Side::Header || self.values.is_empty());
        let is_sent = parent_is_sent && (is_needed || !part.optional || self.is_wanted(part));
        match &part.kind {
            _ if part.is_signature() => self.signature_at(parent, parent_is_sent, part.optional),
            Kind::Sequence => part.parts.iter().for_each(|inner| self.part(inner, parent, is_sent, is_alone)),
            Kind::Choice => {
                let chosen = part.parts.iter().position(|branch| self.is_wanted(branch)).unwrap_or(0);
                for (at, branch) in part.parts.iter().enumerate() {
                    // An owner has one of the two, so both can be listed.
                    let value = self.values.get(&std::ptr::from_ref(branch));
                    let is_owners = value.is_some_and(|value| value.parse().is_ok_and(domain::Derived::is_alternative));
                    self.part(branch, parent, is_sent && (at == chosen || is_owners || self.is_read()), false);
                }
            }
            Kind::Any => self.wildcard(parent, parent_is_sent && (is_alone || !part.optional)),
            Kind::Cut => self.comment(parent, "holds itself, or too much to list"),
            Kind::Element(name) | Kind::Attribute(name) => {
                let mut trail = parent.clone();
                let at = if matches!(part.kind, Kind::Attribute(_)) { "@" } else { "" };
                trail.repeated = part.repeats.then_some(trail.steps.len()).or(trail.repeated);
                trail.steps.push(format!("{at}{}", self.sheet.name(name)));
                trail.names.push(&name.1);
                self.element(part, &trail, is_sent);
            }
        }
    }

    fn signature_at(&mut self, parent: &Trail, parent_is_sent: bool, is_optional: bool) {
        let sibling = self
            .written
            .as_ref()
            .filter(|last| last.steps.split_last().is_some_and(|(_, above)| above == parent.steps));
        let place = match sibling {
            _ if self.side != Side::Request || !parent_is_sent => None,
            _ if parent.steps.is_empty() => Some(SignaturePlace { follows: None }),
            sibling => sibling.map(|sibling| SignaturePlace { follows: Some(sibling.path(false)) }),
        };
        if place.is_some() && (self.signature.is_none() || !is_optional) {
            self.signature = place;
        }
        self.lines.push(format!("# {} can hold a ds:Signature", parent.path(false)));
    }

    fn wildcard(&mut self, parent: &Trail, is_needed: bool) {
        if !is_needed || self.is_read() {
            return self.comment(parent, "can hold any element");
        }
        let path = parent.steps.iter().map(String::as_str).chain([BLANK]).collect::<Vec<_>>().join("/");
        self.lines.push(format!("{{ path = {}, value = \"{BLANK}\" }}, # any element", quoted(&path)));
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
            self.sheet.left.push(format!("{}: {what}{}", self.operation, if is_blank { "" } else { " (optional)" }));
        }
    }

    fn leaf(&mut self, part: &Part, text: &Text, trail: &Trail, is_sent: bool) {
        let guessed = self.values.get(&std::ptr::from_ref(part)).cloned();
        let is_list = guessed.as_deref().is_some_and(|value| [value::TIDS, value::EPS].contains(&value));
        let path = quoted(&trail.path(is_list));
        let is_id = trail.steps.last().is_some_and(|step| step.eq_ignore_ascii_case("@id")) && text.base == "ID";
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
        let field = value.parse::<Field>().ok();
        let is_bytes =
            [value::TID, value::TIDS, value::EPS, value::BLOCK, value::TAG_DATA, value::TAG_PASSWORD].contains(&value);
        let mut extra = String::new();
        let mut set = |key: &str, text: &str| extra += &format!(", {key} = {}", quoted(text));
        match text.base.as_str() {
            "base64Binary" if is_bytes || value == value::IDENTIFIER => set("format", "base64"),
            "hexBinary" if is_bytes || value == value::IDENTIFIER => set("format", "hex"),
            "date" => set("format", "date:%Y-%m-%d"),
            _ if text.is_whole_number() && value == value::TAG_DATA => set("format", TAG_BYTES),
            _ if text.is_whole_number() && is_bytes => {
                set("format", if value == value::TAG_PASSWORD { "number:4" } else { "number:8" });
                if !self.is_read() && text.base != "integer" && [value::TID, value::TIDS].contains(&value) {
                    set("example", "04A1B2C3D4E5F6");
                    self.tell(true, &format!("{path} is an xs:{}, which holds no TID of 96 bits", text.base));
                }
            }
            _ if text.is_whole_number() && value == value::IDENTIFIER && !self.is_read() => set("example", "123456"),
            _ if field.is_some_and(Field::is_weight) && !fold(path).contains("KG") => {
                let is_tonnes = !text.is_whole_number() && (text.base != "string" || fold(path).contains("TON"));
                if is_tonnes {
                    set("format", "scale:3");
                }
                self.tell(
                    true,
                    &format!("confirm that {path} is in {}", if is_tonnes { "tonnes" } else { "kilograms" }),
                );
            }
            _ => {}
        }
        if !text.choices.is_empty() {
            match value {
                value::RESULT => self.sheet.results.extend(text.choices.iter().cloned()),
                STATUS => self.sheet.statuses.extend(text.choices.iter().cloned()),
                _ if self.is_read() || (field == Some(Field::Uf) && text.choices.iter().any(|it| it == "SP")) => {}
                _ if field.is_some() => set("map", &self.map(value, &text.choices)),
                _ => self.tell(true, &format!("{path} takes only {}", describe(text, trail))),
            }
        } else if self.step.is_some() || self.side == Side::Fault {
            self.sheet.unlisted.extend([value::RESULT, STATUS].into_iter().filter(|it| *it == value));
        }
        // The console always has these.
        let optional = if field.is_some() || value.parse::<domain::Derived>().is_ok() || value == value::IDENTIFIER {
            optional
        } else {
            ""
        };
        self.lines.push(format!("{{ path = {path}, value = {}{extra}{optional} }},", quoted(value)));
        if self.is_read() && value == value::IDENTIFIER && text.is_whole_number() && !self.has(value::TAG_DATA) {
            self.lines.push(format!(r#"{{ path = {path}, value = "tag_data", format = "{TAG_BYTES}" }},"#));
        }
    }

    /// A code that is a word stands for itself. One that is a number needs a person to say what the CRLV calls it.
    fn map(&mut self, name: &str, codes: &[String]) -> String {
        let is_word = |code: &str| code.chars().filter(|c| c.is_alphabetic()).count() > 2;
        let key = |code: &String| if is_word(code) { code.replace('_', " ") } else { format!("{BLANK} {code}") };
        if !codes.iter().all(|code| is_word(code)) {
            self.tell(true, &format!("[maps.{name}]: name each code as the CRLV does"));
        }
        let codes: BTreeSet<_> = codes.iter().collect();
        self.sheet.maps.insert(name.to_owned(), codes.into_iter().map(|code| (key(code), code.clone())).collect());
        name.to_owned()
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
