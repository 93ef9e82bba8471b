//! Written proofs of forced wins, and their check.

use parlour::explore::SuckerProof;
use parlour::formats::saved::SavedSearch;
use parlour::game::PlayerSet;
use parlour::games::so_long_sucker::{Deals, SoLongSucker};
use parlour::{Budget, Bytes, Error, Game, Result, Search};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::so_long_sucker::{DEALS, random_position};

fn check(text: &str) -> Result<u64> {
    text.parse::<SuckerProof>()?.check(&Budget::new())
}

type Find = fn(&Search<'_, SoLongSucker>, PlayerSet) -> Result<Option<SuckerProof>>;

const KINDS: [Find; 2] = [SuckerProof::find, SuckerProof::find_unreduced];

fn sample() -> String {
    written(SuckerProof::find_unreduced)
}

fn written(find: Find) -> String {
    let game = SoLongSucker::opening(4, 2).unwrap();
    let proof = find(&Search::new(&game), game.parse_players("B,G").unwrap());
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
        let proven = KINDS.map(|find| {
            let proofs = [side, living - side].map(|side| find(&search, side).unwrap());
            let proofs: Vec<_> = proofs.into_iter().flatten().collect();
            assert_eq!(proofs.len(), 1, "{game}");
            check(proofs[0].text()).unwrap();
            proofs[0].coalition()
        });
        assert_eq!(proven[0], proven[1], "{game}");
    }
}

#[test]
fn every_move_of_a_proof_is_needed() {
    for text in KINDS.map(written) {
        let lines: Vec<_> = text.lines().collect();
        for gap in (4..lines.len()).step_by(lines.len() / 20) {
            let cut = [&lines[..gap], &lines[gap + 1..]].concat().join("\n");
            assert!(check(&cut).unwrap_err().to_string().contains("no move for"), "line {gap}");
        }
    }
}

#[test]
fn a_start_that_a_count_decides_still_has_its_move() {
    let game = SoLongSucker::opening(3, 3).unwrap();
    let proof = SuckerProof::find(&Search::new(&game), game.parse_players("R,B").unwrap());
    let text = proof.unwrap().unwrap().text().to_owned();
    assert!(text.lines().count() > 4 && check(&text).unwrap() > 1);
}

#[test]
fn an_edited_reduced_proof_is_refused() {
    let text = written(SuckerProof::find);
    let last = text.lines().last().unwrap();
    for (edited, cause) in [
        (text.replace("coalition BG", "coalition RY"), "invalid strategy"),
        (text.replace("coalition BG", "coalition B"), "no move for"),
        (text.replace("position R:r2", "position R:r3"), "no move for"),
        (text.replace("proof 2", "proof 1"), "no move for"),
        (text.replace("starts a pile with", "juggles"), "not legal"),
        (
            text.replacen("=> any", "=> starts a pile with r and passes to Blue", 1),
            "opponents choose",
        ),
        (text.replace("passes to Red", "passes to Green"), "invalid strategy"),
        (format!("{text}{last}"), "an earlier line"),
        (format!("{text}R:r9,B:b - R RB => any"), "never lead here"),
    ] {
        let message = check(&edited).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_reduced_proof_of_an_opening_holds_under_each_form_of_deals() {
    for deals in DEALS {
        let game = SoLongSucker::opening(4, 3).unwrap().deals(deals);
        let proof = SuckerProof::find(&Search::new(&game), game.parse_players("B,Y").unwrap());
        assert!(check(proof.unwrap().unwrap().text()).unwrap() > 100);
    }
}

#[test]
fn the_proofs_and_searches_of_the_first_release_still_serve() {
    let fixture = |name| format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    let proof = SuckerProof::read(fixture("sucker.proof"), Bytes::DEFAULT_LIMIT).unwrap();
    assert!(!proof.is_reduced() && proof.check(&Budget::new()).unwrap() == 68);
    for (name, deals) in
        [("sucker-all.search", Deals::All), ("sucker-rescue.search", Deals::Rescue)]
    {
        let game = SoLongSucker::opening(4, 2).unwrap().deals(deals);
        let search = Search::new(&game).resume(&SavedSearch::read(fixture(name)).unwrap()).unwrap();
        let (before, pair) = (search.positions(), game.parse_players("B,G").unwrap());
        assert_eq!(search.forces_win(&game.start(), pair).unwrap(), Some(true));
        assert_eq!(search.positions(), before + 1, "the table of {name} has the answer");
        assert_eq!(search.solve().unwrap(), Search::new(&game).solve().unwrap());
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
        (head.replace("proof 1", "proof 3"), "later release"),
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
    for (find, chips) in KINDS.into_iter().zip([4, 3]) {
        let game = SoLongSucker::opening(4, chips).unwrap();
        let found = find(&Search::new(&game).memory(1 << 20), game.parse_players("Y,G").unwrap());
        assert!(matches!(found, Err(Error::TooLarge { .. })));
        let checked =
            written(find).parse::<SuckerProof>().unwrap().check(&Budget::new().memory(1000));
        assert!(matches!(checked, Err(Error::TooLarge { .. })));
    }
}
