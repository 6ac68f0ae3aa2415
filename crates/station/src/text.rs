//! The Fluent texts of `locales/`, for the command line and for documents. The window reads the same files.

use domain::{Authenticity, Problem};
use fluent_bundle::{FluentArgs, FluentResource, FluentValue, concurrent::FluentBundle};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS, Display, EnumString, EnumIter)]
pub enum Language {
    #[default]
    #[serde(rename = "pt-BR")]
    #[strum(serialize = "pt-BR")]
    Portuguese,
    #[serde(rename = "en")]
    #[strum(serialize = "en")]
    English,
}

macro_rules! files {
    ($language:literal) => {
        [
            include_str!(concat!("../../../locales/", $language, "/problems.ftl")),
            include_str!(concat!("../../../locales/", $language, "/terms.ftl")),
            include_str!(concat!("../../../locales/", $language, "/output.ftl")),
        ]
    };
}

pub struct Texts(FluentBundle<FluentResource>);

impl Texts {
    pub fn new(language: Language) -> Self {
        let mut bundle = FluentBundle::new_concurrent(language.to_string().parse().into_iter().collect());
        // Isolation marks would show as junk in a terminal or a spreadsheet.
        bundle.set_use_isolating(false);
        let sources = match language {
            Language::Portuguese => files!("pt-BR"),
            Language::English => files!("en"),
        };
        for source in sources {
            bundle.add_resource_overriding(
                FluentResource::try_new(source.to_owned()).unwrap_or_else(|(partial, _)| partial),
            );
        }
        Self(bundle)
    }

    fn format<'a>(
        &self,
        id: &str,
        attribute: Option<&str>,
        args: impl Iterator<Item = (&'a str, String)>,
    ) -> Option<String> {
        let message = self.0.get_message(id)?;
        let pattern = attribute.map_or(message.value(), |name| Some(message.get_attribute(name)?.value()))?;
        // Only a count becomes a number, for plurals. Any other run of digits may be an identifier.
        let typed = |(name, text): (&'a str, String)| match text.parse::<i64>() {
            Ok(number) if matches!(name, "count" | "days") => (name, FluentValue::from(number)),
            _ => (name, FluentValue::from(text)),
        };
        Some(
            self.0
                .format_pattern(pattern, Some(&args.map(typed).collect::<FluentArgs>()), &mut Vec::new())
                .into_owned(),
        )
    }

    pub fn get(&self, id: &str) -> String {
        self.with(id, &[])
    }

    pub fn with(&self, id: &str, args: &[(&str, &dyn ToString)]) -> String {
        self.format(id, None, args.iter().map(|(name, value)| (*name, value.to_string())))
            .unwrap_or_else(|| id.to_owned())
    }

    /// The name of an enum's variant, such as `state-queued` for `("state", State::Queued)`.
    pub fn term(&self, family: &str, variant: impl Serialize) -> String {
        self.get(&format!("{family}-{}", serde_json::json!(variant).as_str().unwrap_or("none")))
    }

    /// What happened, and then what to do about it.
    pub fn problem(&self, problem: &Problem) -> String {
        let part = |attribute| {
            self.format(
                &problem.code.to_string(),
                attribute,
                problem.args.iter().map(|(name, value)| (name.as_str(), value.clone())),
            )
        };
        [part(None).or(Some(problem.to_string())), part(Some("hint"))]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// What a vehicle's CRLV showed, in a line.
    pub fn authenticity(&self, authenticity: &Authenticity) -> String {
        let id = format!("authenticity-{}", <&str>::from(authenticity));
        match authenticity {
            Authenticity::Verified { issued } => self.with(&id, &[("day", &self.in_zone(*issued, "day-format"))]),
            Authenticity::Edited { fields } => {
                let names: Vec<_> = fields.iter().map(|field| self.term("field", field)).collect();
                self.with(&id, &[("fields", &names.join(", "))])
            }
            Authenticity::Unverified | Authenticity::Disputed => self.get(&id),
        }
    }

    /// A time in this machine's zone.
    pub fn time(&self, time: jiff::Timestamp) -> String {
        self.in_zone(time, "time-format")
    }

    fn in_zone(&self, time: jiff::Timestamp, format: &str) -> String {
        time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime(&self.get(format)).to_string()
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn every_problem_has_words_in_every_language() {
        for language in Language::iter() {
            let texts = Texts::new(language);
            let missing: Vec<_> = domain::Code::iter().filter(|code| !texts.0.has_message(&code.to_string())).collect();
            assert_eq!(missing, [], "{language}");
        }
    }
}
