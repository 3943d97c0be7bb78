//! Shows results to people and to the tools around them.
//!
//! Every command turns its result into one [`Report`], which knows no format. Its texts are plain:
//! each renderer escapes them for its own medium, so that users' text stays text everywhere.
//!
//! ```
//! use ruleproof::document::Document;
//! use ruleproof::report::{Diagnostic, Report, Severity, Verdict};
//!
//! let document = Document::parse("rules.json", br#"{"bye": "finance"}"#)?;
//! let mut report = Report::new("validate", document.name(), Verdict::Fail);
//! report.diagnostics.push(
//!     Diagnostic::new("unknown-member", Severity::Error, "`bye` means nothing here")
//!         .at(document.locate_key("/bye"), "")
//!         .help("did you mean `by`?".to_owned()),
//! );
//! assert!(report.markdown().contains("rules.json:1:2"));
//! # Ok::<(), ruleproof::document::Error>(())
//! ```

mod audit;
mod backtest;
#[cfg(feature = "contracts")]
mod contracts;
mod crosscheck;
mod decision;
mod diagnostic;
mod diff;
mod escape;
mod excerpt;
mod html;
mod junit;
mod manual;
mod markdown;
mod model;
mod properties;
mod rulebook;
mod run;
mod sarif;
mod text;

pub use crate::verify::{Standing, Verdict};
pub use audit::{AuditDocuments, audit_report};
pub use backtest::{backtest_text, comparison_text, totals_text};
#[cfg(feature = "contracts")]
pub use contracts::contracts_report;
pub use crosscheck::crosscheck_report;
pub use decision::{decision_text, plan_text, status_text};
pub use diagnostic::{Diagnostic, Note, Place, Severity};
pub use diff::{diff_check, diff_report};
pub use escape::visible;
pub use html::{Background, Timeline, replay_page};
pub use model::{Check, Outcome, Report};
pub use properties::proofs_report;
pub use rulebook::{findings_report, problems_report, validity_check};
pub use run::tests_report;
pub use text::Shown;
