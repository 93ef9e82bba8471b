//! Runs the command in a scratch folder that holds a copy of `cases/`.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/small_games/cases");
        for case in fs::read_dir(cases).unwrap().map(Result::unwrap) {
            fs::copy(case.path(), folder.0.path().join(case.file_name())).unwrap();
        }
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Standard output and standard error. In `line`, `~` is a space within a word.
    #[track_caller]
    pub fn run(&self, line: &str, code: i32) -> (String, String) {
        let words = line.split(' ').map(|word| word.replace('~', " "));
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
        let done = command.args(words).current_dir(&self.0).output().unwrap();
        let [out, errors] = [done.stdout, done.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(done.status.code(), Some(code), "{line}: {errors}");
        (out, errors)
    }

    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        self.run(line, 0).0
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        let errors = self.run(line, 2).1;
        assert!(errors.contains(cause), "{line}: {errors}");
    }
}
