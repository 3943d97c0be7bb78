//! Runs the commands on the pages that teach authoring, as a reader would.

use std::fs;

use crate::support::Scratch;

/// Saves each block that follows the words "as `NAME`:", and runs each `sh` block. A command must
/// succeed, unless its comment says that it exits with 1.
fn follow(page: &str, scratch: &Scratch) {
    let text = fs::read_to_string(page).unwrap();
    let pieces: Vec<_> = text.split("```").collect();
    let mut commands = 0;
    for [prose, fenced] in pieces.as_chunks::<2>().0 {
        let (language, block) = fenced.split_once('\n').unwrap();
        let introduction = prose.trim_end().strip_suffix("`:");
        if language == "sh" {
            commands += block.lines().count();
            let script: String = block.lines().map(checked).collect();
            super::bash(scratch, &script, &[]).exits(0);
        } else if let Some((_, name)) = introduction.and_then(|it| it.rsplit_once("as `")) {
            scratch.write(name, block);
        }
    }
    assert!(commands > 0, "{page} has no commands");
}

fn checked(command: &str) -> String {
    let code = u8::from(command.ends_with("# exits with 1"));
    format!(
        "{command}\n[ $? = {code} ] || {{ echo \"wrong exit code at line $LINENO\"; exit 9; }}\n"
    )
}

#[test]
fn the_guide() {
    follow("docs/guide.md", &Scratch::new());
}

#[test]
fn writing_rulebooks() {
    follow("docs/authoring.md", &Scratch::new());
}

#[test]
fn what_the_language_cannot_say() {
    follow("docs/harness-facts.md", &Scratch::new());
}

#[test]
fn role_contracts() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("examples/contracts")).unwrap();
    for file in fs::read_dir("examples/contracts").unwrap().map(|entry| entry.unwrap().path()) {
        fs::copy(&file, scratch.path(file.to_str().unwrap())).unwrap();
    }
    follow("docs/contracts.md", &scratch);
}
