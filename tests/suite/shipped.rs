//! The release build answers as the tested build does, with every kind of solver and of saved file.
//!
//! `cargo build --release && cargo test --test suite shipped -- --ignored`

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::saved::fixtures;
use crate::saved_command::{FIXTURES, json, scratch};
use crate::support::assert_close;

#[track_caller]
fn assert_same_figures(arguments: &str, folder: &Path) {
    let tested = Path::new(env!("CARGO_BIN_EXE_parlour"));
    let release =
        tested.ancestors().nth(2).unwrap().join("release").join(tested.file_name().unwrap());
    let mut command = Command::new(release);
    let output =
        command.args(arguments.split(' ')).arg("--json").current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    let answers: [Value; 2] =
        [serde_json::from_slice(&output.stdout).unwrap(), json(arguments, folder)];
    for figure in ["/nash_conv", "/values/0"] {
        let [shipped, tested] = answers.each_ref().map(|it| it.pointer(figure).unwrap().as_f64());
        assert_close(&[shipped.unwrap()], &[tested.unwrap()], 1e-9);
    }
}

#[test]
#[ignore = "needs the release build"]
fn every_solver_gives_the_same_figures() {
    let folder = scratch();
    for (_, arguments) in FIXTURES {
        assert_same_figures(&format!("solve {arguments}"), folder.path());
    }
    assert_same_figures("solve liars-dice --dice 5,5 --iterations 60 --threads 2", folder.path());
}

#[test]
#[ignore = "needs the release build"]
fn every_fixture_opens_and_goes_on_with_the_same_figures() {
    for (name, arguments) in FIXTURES {
        assert_same_figures(&format!("check {name}.parlour"), &fixtures());
        if arguments.contains("--iterations") {
            let resume = format!("solve --resume {name}.parlour --iterations 3");
            assert_same_figures(&resume, &fixtures());
        }
    }
}
