//! Turns a path into the one place that it means.
//!
//! The server is given the result: absolute, with no `.`, `..` or link left in it. That leaves it nothing
//! to resolve in a way of its own, and a spelling that it still might is refused.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

use super::config::Depth;

const LONGEST: usize = 4096;
const MOST_LINKS: u32 = 40;

/// What is added to a store's name for the files that belong to it.
const COMPANIONS: [&str; 5] = ["", "-wal", "-shm", "-journal", "-locks"];

/// Why a path is not judged. The message never holds a name that the caller did not give.
#[derive(Debug, thiserror::Error)]
pub(super) enum PathError {
    #[error("it is empty, or longer than {LONGEST} bytes")]
    Length,
    #[error("`~` is not expanded; give the path in full")]
    Home,
    #[error("servers differ on backslashes, control characters, and a last space or quote")]
    Spelling,
    #[error("it is relative, and the gate has no `base`")]
    Relative,
    #[error("it leads through too many links")]
    Loop,
    #[error("it differs from another name only in case or Unicode form")]
    Lookalike,
    #[error("it is or holds one of the gate's own files")]
    Protected,
    #[error("it is in none of the gate's directories")]
    Outside,
    #[error("{}", .0.kind())]
    Unreadable(#[from] io::Error),
}

/// The places that a configuration names.
#[derive(Debug, Default)]
pub(super) struct Tree {
    base: Option<PathBuf>,
    scopes: Vec<(PathBuf, String)>,
    /// Every directory at which a scope or a fact changes, and its [`folded`] form.
    landmarks: Vec<(PathBuf, String)>,
    /// In [`folded`] form.
    protected: Vec<String>,
}

impl Tree {
    pub fn set_base(&mut self, base: PathBuf) {
        self.base = Some(base);
    }

    /// Says whether the directory is new.
    pub fn add_scope(&mut self, directory: PathBuf, scope: &str) -> bool {
        let is_new = self.scopes.iter().all(|(known, _)| *known != directory);
        self.base.get_or_insert_with(|| directory.clone());
        self.add_landmark(directory.clone());
        self.scopes.push((directory, scope.into()));
        is_new
    }

    pub fn add_landmark(&mut self, directory: PathBuf) {
        let folded = folded(&directory);
        self.landmarks.push((directory, folded));
    }

    pub fn protect(&mut self, file: &Path) {
        // A file that cannot be reached this way cannot be opened either.
        let Ok(file) = anchor(file).map(|file| folded(&file)) else { return };
        self.protected.extend(COMPANIONS.map(|suffix| format!("{file}{suffix}")));
    }

    pub fn has_scopes(&self) -> bool {
        !self.scopes.is_empty()
    }

    pub fn scopes(&self) -> impl Iterator<Item = &str> {
        self.scopes.iter().map(|(_, scope)| scope.as_str())
    }

    /// The scope of the deepest directory that holds a resolved path.
    pub fn scope_of(&self, path: &str) -> Result<&str, PathError> {
        let holders =
            self.scopes.iter().filter(|(directory, _)| Path::new(path).starts_with(directory));
        let deepest = holders.max_by_key(|(directory, _)| directory.as_os_str().len());
        deepest.map(|(_, scope)| scope.as_str()).ok_or(PathError::Outside)
    }

    /// The landmarks that a tool reaches from a resolved path, since moving or searching a directory
    /// takes in all that it holds.
    pub fn below<'t>(&'t self, path: &'t str, depth: Depth) -> impl Iterator<Item = String> {
        let reached = self
            .landmarks
            .iter()
            .filter(move |(it, _)| depth == Depth::Deep && it.starts_with(path));
        reached.map(|(directory, _)| directory.to_string_lossy().into())
    }

    /// The place that a tool's argument means.
    pub fn resolve(&self, written: &str, depth: Depth) -> Result<String, PathError> {
        if !(1..=LONGEST).contains(&written.len()) {
            return Err(PathError::Length);
        }
        if written.starts_with('~') {
            return Err(PathError::Home);
        }
        let start = if Path::new(written).is_absolute() {
            Some(Path::new(""))
        } else {
            self.base.as_deref()
        };
        let path = anchor(&start.ok_or(PathError::Relative)?.join(written))?;
        let text = path.to_str().filter(|text| is_plain(text)).ok_or(PathError::Spelling)?;

        let folded = folded(&path);
        let nested = |a: &Path, b: &Path| (a.starts_with(b), b.starts_with(a));
        if self
            .landmarks
            .iter()
            .any(|(it, its)| nested(&path, it) != nested(folded.as_ref(), its.as_ref()))
        {
            return Err(PathError::Lookalike);
        }
        let touches = |file: &String| {
            let (is_in, holds) = nested(folded.as_ref(), file.as_ref());
            is_in || (holds && depth == Depth::Deep)
        };
        if self.protected.iter().any(touches) { Err(PathError::Protected) } else { Ok(text.into()) }
    }
}

fn is_plain(path: &str) -> bool {
    !path.contains(|c: char| c == '\\' || c.is_control())
        && !path.ends_with(|c| crate::values::is_white_space(c) || c == '"' || c == '\'')
}

/// The same for any two names that some file system takes for one.
fn folded(path: &Path) -> String {
    path.to_string_lossy()
        .nfkd()
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfkc()
        .collect()
}

/// Like [`fs::canonicalize`], but the end of the path need not exist, and a link that dangles leads to
/// where its target would be created.
pub(super) fn anchor(path: &Path) -> Result<PathBuf, PathError> {
    let mut place = PathBuf::new();
    walk(&mut place, &std::path::absolute(path)?, &mut 0)?;
    // Where case is ignored, this gives the names as they are stored.
    let stored = place
        .ancestors()
        .find_map(|part| Some((part.canonicalize().ok()?, place.strip_prefix(part).ok()?)));
    Ok(stored
        .map_or_else(|| place.clone(), |(existing, rest)| existing.iter().chain(rest).collect()))
}

fn walk(place: &mut PathBuf, path: &Path, links: &mut u32) -> Result<(), PathError> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(place.pop()),
            Component::Prefix(_) | Component::RootDir => place.push(component),
            Component::Normal(name) => {
                let next = place.join(name);
                match next.symlink_metadata() {
                    Ok(found) if found.is_symlink() => {
                        *links += 1;
                        if *links > MOST_LINKS {
                            return Err(PathError::Loop);
                        }
                        walk(place, &next.read_link()?, links)?;
                    }
                    Err(error) if error.kind() != io::ErrorKind::NotFound => {
                        return Err(error.into());
                    }
                    Err(_) if has_equivalent(place, name)? => return Err(PathError::Lookalike),
                    _ => *place = next,
                }
            }
        }
    }
    Ok(())
}

/// Whether `directory` has the missing `name` in another Unicode form. Some servers would take that
/// entry instead, and follow it if it is a link.
fn has_equivalent(directory: &Path, name: &OsStr) -> io::Result<bool> {
    // These three are the only ASCII characters that others normalize to.
    let name = name.to_string_lossy();
    if name.is_ascii() && !name.contains(['K', ';', '`']) {
        return Ok(false);
    }
    let mut entries = match fs::read_dir(directory) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
        entries => entries?,
    };
    entries.try_fold(false, |found, entry| {
        Ok(found || entry?.file_name().to_string_lossy().nfc().eq(name.nfc()))
    })
}
