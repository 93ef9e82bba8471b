//! Runs the command in a scratch folder.

use std::io::{Seek, Write};
use std::process::Command;

use tempfile::TempDir;

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub errors: String,
}

pub fn run(folder: &TempDir, line: &str, input: &[u8]) -> Run {
    let mut script = tempfile::tempfile().unwrap();
    script.write_all(input).and_then(|()| script.rewind()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
    let done = command.args(line.split(' ')).current_dir(folder).stdin(script).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: done.status.code(), out: text(done.stdout), errors: text(done.stderr) }
}

#[track_caller]
pub fn succeed(folder: &TempDir, line: &str, input: &str) -> String {
    let run = run(folder, line, input.as_bytes());
    assert_eq!(run.code, Some(0), "{}", run.errors);
    run.out
}
