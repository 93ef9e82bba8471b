//! Saved solutions, through the library.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ndarray::array;
use parlour::formats::gambit::GambitGame;
use parlour::formats::saved::SavedSolution;
use parlour::games::{Kuhn, MatrixGame};
use parlour::{Error, Solution, Solver, evaluate};
use tempfile::TempDir;

use crate::gambit::BLUFF;
use crate::sampling::{Padded, VAST, sampler};
use crate::support::assert_close;

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.parlour");
    (folder, path)
}

fn own_game(corner: i32) -> MatrixGame {
    MatrixGame::zero_sum(&array![[2, -1], [-1, corner]]).unwrap()
}

#[test]
fn a_file_of_an_own_type_opens_with_its_game_and_no_other() {
    let file = SavedSolution::read(fixtures().join("own-type.parlour")).unwrap();
    assert!(file.game().is_none());
    let profile = file.profile(&own_game(1)).unwrap();
    assert_close(evaluate(&own_game(1), &profile).unwrap().values(), &[0.2, -0.2], 1e-6);
    assert!(matches!(file.profile(&own_game(2)), Err(Error::SavedFile { .. })));
    assert!(matches!(file.profile(&Kuhn::new(2).unwrap()), Err(Error::SavedFile { .. })));
}

#[test]
fn a_sampled_run_of_a_vast_game_goes_on_from_its_file() {
    let path = fixtures().join("own-type-sampled.parlour");
    assert!(Solution::load(&Padded { tosses: 41, ..VAST }, &path).is_err());
    let earlier = Solution::load(&VAST, &path).unwrap();
    assert!(earlier.summary().estimate.is_some());
    let mix = |solver: Solver<Padded>| {
        solver.solve().unwrap().profile().probabilities(&VAST, 0, &0, &[0, 1]).unwrap()
    };
    assert_eq!(
        mix(sampler(&VAST).resume(earlier).iterations(10)),
        mix(sampler(&VAST).iterations(20))
    );
}

#[test]
fn a_gambit_game_is_recognised_in_any_spelling() {
    let (_folder, path) = scratch();
    let game = |text: &str| text.parse::<GambitGame>().unwrap();
    Solver::new(&game(BLUFF)).solve().unwrap().save(&game(BLUFF), &path).unwrap();
    assert!(Solution::load(&game(&BLUFF.replace("1/4", "0.25")), &path).is_ok());
    assert!(Solution::load(&game(&BLUFF.replace("{ -2, 2 }", "{ -3, 3 }")), &path).is_err());
}

/// A small file with a sampled strategy and state.
fn sample_file(game: &Kuhn, path: &Path) -> Vec<u8> {
    sampler(game).iterations(1).solve().unwrap().save(game, path).unwrap();
    fs::read(path).unwrap()
}

#[test]
fn every_cut_and_every_changed_byte_is_an_error() {
    let ((_folder, path), game) = (scratch(), Kuhn::new(2).unwrap());
    let whole = sample_file(&game, &path);
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 1 << (place % 8);
        for damaged in [&whole[..place], &changed] {
            fs::write(&path, damaged).unwrap();
            assert!(matches!(SavedSolution::read(&path), Err(Error::SavedFile { .. })), "{place}");
        }
    }
}

#[test]
fn damage_behind_a_right_checksum_never_panics() {
    let ((_folder, path), game) = (scratch(), Kuhn::new(2).unwrap());
    let whole = sample_file(&game, &path);
    let mut refused = 0;
    for place in 0..whole.len() - 4 {
        let mut bytes = whole[..whole.len() - 4].to_vec();
        bytes[place] ^= 1 << (place % 8);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        fs::write(&path, bytes).unwrap();
        let outcome = Solution::load(&game, &path).and_then(|earlier| {
            evaluate(&game, earlier.profile())?;
            Solver::new(&game).resume(earlier).iterations(0).solve()
        });
        refused += usize::from(outcome.is_err());
    }
    assert!(refused > whole.len() / 4);
}

#[test]
fn a_run_saves_itself_on_the_way() {
    let ((folder, path), game) = (scratch(), Kuhn::new(2).unwrap());
    let solver = |count| Solver::new(&game).target(0.0).iterations(count);
    let whole = solver(40).autosave(&path, Duration::ZERO).solve().unwrap();
    let interim = Solution::load(&game, &path).unwrap();
    let left = 40 - interim.summary().iterations;
    assert_eq!(
        solver(left).resume(interim).solve().unwrap().bounds().unwrap(),
        whole.bounds().unwrap()
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_place_that_cannot_be_written_is_reported_before_solving() {
    let ((folder, path), game) = (scratch(), Kuhn::new(2).unwrap());
    for place in [path.join("below"), folder.path().to_owned()] {
        let solver = Solver::new(&game).on_progress(|_| panic!("the solving began"));
        assert!(matches!(solver.autosave(place, Duration::MAX).solve(), Err(Error::Io { .. })));
    }
}
