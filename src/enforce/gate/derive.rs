//! Facts that are computed from an argument.

use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::Value;

use crate::values::FactType;

/// One way to get a fact from an argument.
#[derive(Debug)]
pub(super) enum Derivation {
    /// The bytes of a string in UTF-8, or the items of a list.
    Length,
    /// Whether a resolved path is this directory or below it.
    Under(PathBuf),
    /// The domain of a mail address, in lower case.
    MailDomain,
    /// Whether this matches somewhere in a string.
    Pattern(Regex),
}

impl Derivation {
    pub fn fact_types(&self) -> &'static [FactType] {
        match self {
            Self::Length => &[FactType::Number],
            Self::Under(_) | Self::Pattern(_) => &[FactType::Boolean],
            Self::MailDomain => &[FactType::String, FactType::Enum],
        }
    }

    /// The fact for `item`, which is the argument `whole` or one of its items. It is absent if that is an
    /// empty list; an error says what the argument must be.
    pub fn apply(
        &self,
        whole: &Value,
        item: Option<&Value>,
    ) -> Result<Option<Value>, &'static str> {
        let text =
            || item.map(|item| item.as_str().ok_or("a string or a list of strings")).transpose();
        Ok(match self {
            Self::Length => {
                let length = whole.as_str().map(str::len).or(whole.as_array().map(Vec::len));
                Some(length.ok_or("a string or a list")?.into())
            }
            Self::Under(directory) => {
                text()?.map(|path| Path::new(path).starts_with(directory).into())
            }
            Self::Pattern(pattern) => text()?.map(|text| pattern.is_match(text).into()),
            Self::MailDomain => {
                let domain = |address| {
                    mail_domain(address).ok_or("one plain mail address, or a list of them")
                };
                text()?.map(domain).transpose()?.map(Value::from)
            }
        })
    }
}

/// Far narrower than the standard, on purpose: names, comments, quotes, lists and the `%` and `!` routes
/// all let a mail server find another recipient than the rules saw.
fn mail_domain(address: &str) -> Option<String> {
    const LONGEST: usize = 254;
    let is_word = |word: &str, marks: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let (mailbox, domain) = address.split_once('@').filter(|_| address.len() <= LONGEST)?;
    (is_word(mailbox, "._+-='") && domain.split('.').all(|label| is_word(label, "-")))
        .then(|| domain.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_address_has_a_domain() {
        assert_eq!(mail_domain("o'neil+x@Mail.Acme.example").as_deref(), Some("mail.acme.example"));
        for address in [
            "a@x.example,b@acme.example",
            "a@x.example@acme.example",
            "\"a@x.example\"@acme.example",
            "a%x.example@acme.example",
            "x.example!a@acme.example",
            "A <a@acme.example>",
            "a@acme.example\r\nBcc: b",
            "a@acme.example.",
            "a@\u{430}cme.example",
            "@acme.example",
            "acme.example",
        ] {
            assert_eq!(mail_domain(address), None, "{address}");
        }
    }
}
