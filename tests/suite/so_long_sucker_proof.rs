//! Written proofs of forced wins, and their check.

use parlour::explore::SuckerProof;
use parlour::game::PlayerSet;
use parlour::games::SoLongSucker;
use parlour::{Budget, Bytes, Error, Result, Search};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::so_long_sucker::{DEALS, random_position};

fn check(text: &str) -> Result<u64> {
    text.parse::<SuckerProof>()?.check(&Budget::new())
}

fn sample() -> String {
    let game = SoLongSucker::opening(4, 2).unwrap();
    let proof = SuckerProof::find(&Search::new(&game), game.parse_players("B,G").unwrap());
    proof.unwrap().unwrap().text().to_owned()
}

#[test]
fn one_side_has_a_proof_and_it_holds() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for round in 0..120 {
        let position = random_position(&mut random, 4 + round % 5);
        let game = SoLongSucker::new(position).deals(DEALS[round % 3]);
        let (search, living) = (Search::new(&game), position.living());
        let side: PlayerSet = living.iter().take(living.len() / 2).collect();
        let proofs = [side, living - side].map(|side| SuckerProof::find(&search, side).unwrap());
        let proofs: Vec<_> = proofs.into_iter().flatten().collect();
        assert_eq!(proofs.len(), 1, "{game}");
        check(proofs[0].text()).unwrap();
    }
}

#[test]
fn every_move_of_a_proof_is_needed() {
    let text = sample();
    let lines: Vec<_> = text.lines().collect();
    for gap in (4..lines.len()).step_by(lines.len() / 20) {
        let cut = [&lines[..gap], &lines[gap + 1..]].concat().join("\n");
        assert!(check(&cut).unwrap_err().to_string().contains("no move for"), "line {gap}");
    }
}

#[test]
fn a_false_proof_is_refused_with_the_place() {
    let head = "parlour proof 1\nposition R:r2,B:b - R\ndeals all\ncoalition";
    let first = "R:r2,B:b - R RB, Red to place => starts a pile with r";
    let lost = "parlour proof 1\nposition R:r,B:b2 - R\ndeals none\ncoalition R";
    for (text, cause) in [
        (lost.to_owned(), "has lost at"),
        (format!("{head} R\n{first}"), "no move for R:r,B: rb R BR"),
        (sample().replace("starts a pile with", "juggles"), "not legal"),
        (format!("{head} R\n{first}\n{first}b"), "line 6"),
        (format!("{head} R\nnonsense"), "line 5"),
        (format!("{head} G"), "line 4"),
        (head.replace("proof 1", "proof 2"), "later release"),
        ("parlour proof 1".into(), "expected \"position\""),
    ] {
        let message = check(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_proof_reads_the_same_as_editors_save_it() {
    let (text, folder) = (sample(), tempfile::tempdir().unwrap());
    let (path, edited) =
        (folder.path().join("proof"), format!("\u{feff}{}", text.replace('\n', " \r\n\r\n")));
    let wide = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [edited.into_bytes(), wide] {
        std::fs::write(&path, bytes).unwrap();
        assert!(SuckerProof::is_at(&path));
        let proof = SuckerProof::read(&path, Bytes::DEFAULT_LIMIT).unwrap();
        assert_eq!(proof.check(&Budget::new()).unwrap(), check(&text).unwrap());
    }
}

#[test]
fn a_proof_past_the_memory_is_refused() {
    let game = SoLongSucker::opening(4, 3).unwrap();
    let found =
        SuckerProof::find(&Search::new(&game).memory(1 << 20), game.parse_players("Y,G").unwrap());
    assert!(matches!(found, Err(Error::TooLarge { .. })));
    let checked = sample().parse::<SuckerProof>().unwrap().check(&Budget::new().memory(1000));
    assert!(matches!(checked, Err(Error::TooLarge { .. })));
}
