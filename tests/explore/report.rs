use parlour::explore::{Advisor, Report};
use parlour::games::{Kuhn, Leduc, LiarsDice, SevenFields};
use parlour::{Algorithm, Game, Solution, Solver, TreeKind};
use serde_json::Value;

use crate::assert_near;

/// The figures of the game's view, as the page holds them.
pub fn body<G: Game + 'static>(game: &G, algorithm: Algorithm, iterations: u64) -> Value {
    let solution = Solver::new(game).algorithm(algorithm).iterations(iterations).solve().unwrap();
    figures(game, &solution)
}

fn figures<G: Game + 'static>(game: &G, solution: &Solution<G>) -> Value {
    let report = Report::new("</script><!--", game, solution).unwrap();
    assert!(report.html().len() < 10_000_000);
    let (_, rest) = report.html().split_once(r#"id="figures">"#).unwrap();
    let mut figures: Value = serde_json::from_str(rest.split_once('<').unwrap().0).unwrap();
    assert_eq!(figures["title"], "</script><!--");
    figures["body"].take()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub fn assert_consistent(body: &Value) {
    let nodes = items(&body["nodes"]);
    for node in nodes {
        let cells = items(&body["charts"][number(&node["chart"]) as usize]["cells"]).len();
        for action in items(&node["actions"]) {
            assert_eq!(items(&action["shares"]).len(), cells);
            if let Some(next) = action["next"].as_u64() {
                let reach = number(&node["reach"]) * number(&action["frequency"]);
                assert_near(number(&nodes[next as usize]["reach"]), reach, 1e-5);
            }
        }
    }
}

#[test]
fn a_small_game_is_covered_whatever_solved_it() {
    let game = LiarsDice::builder().dice([3, 1]).faces(2).reroll(true).build().unwrap();
    for algorithm in [Algorithm::Auto, Algorithm::Dcfr, Algorithm::Mccfr] {
        let body = body(&game, algorithm, 50);
        assert_consistent(&body);
        assert_near(number(&body["coverage"]), 1.0, 0.03);
    }
    let teams = SevenFields::builder().budgets([1, 1, 1]).teams([0, 0, 1]).build().unwrap();
    let body = body(&teams, Algorithm::Auto, 50);
    assert_consistent(&body);
    assert_eq!(body["sides"][0]["name"], "Team 0");
}

#[test]
fn serial_numbers_are_pooled_by_their_longest_set() {
    let body = body(&LiarsDice::builder().banknotes(7).build().unwrap(), Algorithm::Auto, 1);
    assert_consistent(&body);
    let cells = items(&body["charts"][0]["cells"]);
    assert!(cells.len() <= 70 && cells[1]["label"] == "999999·");
}

#[test]
fn each_information_set_hangs_under_the_players_last_decision() {
    let kuhn = body(&Kuhn::new(2).unwrap(), Algorithm::Auto, 10);
    let sets = items(&kuhn["sets"]);
    assert_eq!((sets.len(), sets.iter().filter(|set| set["parent"].is_null()).count()), (12, 9));

    let leduc = body(&Leduc::new(), Algorithm::Auto, 2);
    let (sets, view) =
        (items(&leduc["sets"]), |set: &Value| set["view"].as_str().unwrap().to_owned());
    for set in sets.iter().filter(|set| !set["parent"].is_null()) {
        let [parent, action] = [0, 1].map(|part| number(&set["parent"][part]) as usize);
        let action = sets[parent]["actions"][action].as_str().unwrap();
        assert!(view(set).starts_with(&format!("{} {action}", view(&sets[parent]))));
    }
}

#[test]
fn the_page_shows_what_is_advised() {
    let game = LiarsDice::builder().dice([1, 1]).build().unwrap();
    let solution = Solver::new(&game).tree(TreeKind::Public).iterations(1).solve().unwrap();
    let (body, advisor) =
        (figures(&game, &solution), Advisor::new(&game, solution.profile()).unwrap());
    let (mut lines, mut resolved) = (vec![(0, String::new())], 0);
    while let Some((index, bids)) = lines.pop() {
        let node = &body["nodes"][index];
        resolved += usize::from(node["origin"] == "resolved");
        let cells = items(&body["charts"][number(&node["chart"]) as usize]["cells"]);
        for action in items(&node["actions"]) {
            let label = action["label"].as_str().unwrap();
            for cell in (0..cells.len()).filter(|&cell| node["presence"][cell] != 0) {
                let advice = advisor.ask(cells[cell]["label"].as_str().unwrap(), &bids).unwrap();
                let entry = advice.actions.iter().find(|entry| entry.action == label).unwrap();
                assert_near(number(&action["shares"][cell]), 100.0 * entry.advised, 0.51);
            }
            lines
                .extend(action["next"].as_u64().map(|to| (to as usize, format!("{bids} {label}"))));
        }
    }
    assert!(resolved > 0);
}

#[test]
fn a_forced_or_best_default_has_no_warning() {
    let teams = SevenFields::builder().budgets([1; 4]).teams([0, 1, 0, 1]).build().unwrap();
    let body = figures(&teams, &Solver::new(&teams).solve().unwrap());
    assert!(items(&body["nodes"]).iter().all(|node| node["origin"] != "unsolved"));
}
