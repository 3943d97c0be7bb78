//! Finds and reads cases.

use std::fs;
use std::ops::Index;
use std::path::{Path, PathBuf};

use ruleproof::Rulebook;
use ruleproof::document::Document;
use ruleproof::json::{Records, Value};

/// Why a case does not pass: a wrong answer, or any error on the way to one.
pub type Failure = Box<dyn std::error::Error>;

/// One case. Indexing gives its members, and `null` for an absent one.
pub struct Case {
    json: Value,
    folder: PathBuf,
}

impl Index<&str> for Case {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        &self.json[key]
    }
}

impl Case {
    pub fn id(&self) -> &str {
        self["id"].as_str().or(self["name"].as_str()).unwrap_or("(no id)")
    }

    pub fn json(&self) -> &Value {
        &self.json
    }

    pub fn has(&self, key: &str) -> bool {
        self.json.get(key).is_some()
    }

    /// The member `key`; or else the file that `<key>Ref` names, with the members of `with` laid over it.
    pub fn input(&self, key: &str) -> Result<Value, Failure> {
        if let Some(inline) = self.json.get(key) {
            return Ok(inline.clone());
        }
        let mut file = self.file(&self[&format!("{key}Ref")])?;
        if let (Some(members), Some(more)) = (file.as_object_mut(), self["with"].as_object()) {
            members.extend(more.clone());
        }
        Ok(file)
    }

    /// The file at a path that is relative to the case's own.
    pub fn file(&self, path: &Value) -> Result<Value, Failure> {
        read(&self.folder.join(path.as_str().ok_or("the case lacks an input")?))
    }

    /// The [`input`](Self::input) `key`, as a valid rulebook.
    pub fn rulebook(&self, key: &str) -> Result<Rulebook, Failure> {
        Ok(Rulebook::load(&self.input(key)?)?)
    }
}

/// `path` itself, or every JSON, JSON Lines and YAML file below it.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?.path();
        if entry.is_dir()
            || entry.extension().is_some_and(|it| it == "json" || it == "jsonl" || it == "yaml")
        {
            files.extend(files_under(&entry)?);
        }
    }
    files.sort();
    Ok(files)
}

/// The cases in a list or in JSON Lines. Any other file is one that cases refer to, and has none.
pub fn read_all(file: &Path) -> Result<Vec<Case>, Failure> {
    let mut cases = Vec::new();
    if file.extension().is_some_and(|extension| extension == "jsonl") {
        for batch in Records::new(fs::File::open(file)?) {
            for record in batch?.records() {
                cases.push(record.parse()?.into());
            }
        }
    } else if let Value::Array(list) = read(file)? {
        cases = list;
    }
    Ok(cases
        .into_iter()
        .map(|json| Case { json, folder: file.parent().unwrap_or(file).into() })
        .collect())
}

fn read(file: &Path) -> Result<Value, Failure> {
    let name = file.display().to_string();
    let bytes = fs::read(file).map_err(|error| format!("{name}: {error}"))?;
    Ok(Document::parse(&name, &bytes)?.into_value())
}
