//! Files that we write for an author to take over.

use std::io::Write;
use std::path::Path;

use ruleproof::document::{Document, Syntax};
use ruleproof::report::visible;

use super::exit::Error;
use super::output;

const READ_AND_WRITE: u32 = 0o666;

/// Creates a file that does not exist yet, as JSON if its name says so, and says what to do `next`.
/// For `-`, it prints the YAML.
pub fn create(path: &Path, yaml: &str, next: &str) -> Result<(), Error> {
    let name = path.display().to_string();
    if name == "-" {
        return output::print_with(|out| out.write_all(yaml.as_bytes()));
    }
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        let document = Document::parse_as(Syntax::Yaml, &name, yaml.as_bytes())?;
        output::create_file(path, READ_AND_WRITE, |out| output::write_json(out, document.value()))?;
    } else {
        output::create_file(path, READ_AND_WRITE, |out| out.write_all(yaml.as_bytes()))?;
    }
    output::eprint(format_args!("Wrote {}. {next}\n", visible(&name)));
    Ok(())
}
