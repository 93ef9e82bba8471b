//! A table is read as its author meant it, or not at all.

use parlour::formats::gambit::{GambitGame, TableOptions};
use parlour::{Budget, Error};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::running::Folder;

#[test]
fn tables_as_people_keep_them_give_their_value() {
    let folder = Folder::new();
    for (case, value) in [
        ("thousands.csv", "1000"),
        ("spaced-thousands.csv", "200"),
        ("total-column.csv", "-5/2"),
        ("percent.csv", "191/240"),
        ("numpy.txt", "1"),
        ("table.gbt", "1"),
        ("numeric-labels.csv --labels both", "1/5"),
        ("three-by-two.tsv --layout zero-sum", "5"),
    ] {
        assert_eq!(folder.json(&format!("solve {case}"))["exact_value"], value, "{case}");
    }
    for case in [
        "named-players.csv",
        "stacked.csv --layout stacked",
        "unquoted-pairs.csv --layout column-pairs",
    ] {
        let found = folder.json(&format!("solve {case} --all"));
        assert_eq!(found["equilibria"].as_array().unwrap().len(), 3, "{case}");
    }
    assert!(folder.text("export named-players.csv").contains(r#"{ "Ann" "Bob" }"#));
}

#[test]
fn what_was_read_is_shown() {
    let folder = Folder::new();
    let shown = "A table of 2 x 2, zero-sum; rows 5 €, 10 €; columns L, R";
    assert!(folder.text("solve windows-1252.csv").contains(shown));
    for line in ["solve", "info", "solve --all"] {
        assert_eq!(folder.json(&format!("{line} windows-1252.csv"))["game"], shown);
    }
    assert!(folder.run("solve total-column.csv", 0).1.contains("\"Total\" is left out"));
}

#[test]
fn a_table_with_two_readings_is_refused_with_the_flag_for_each() {
    let folder = Folder::new();
    folder.write("sums.csv", ",L,R,Summe\nU,-3,-1,-4\nD,-2,-4,-6");
    folder.write("marks.csv", ";L;R\nU;3,2;0,1\nD;4,0;2,3");
    for (case, choices) in [
        ("stacked.csv", ["--layout zero-sum for (4 x 2", "--layout stacked for (2 x 2"]),
        (
            "unquoted-pairs.csv",
            ["--layout zero-sum for (2 x 4", "--layout column-pairs for (2 x 2"],
        ),
        ("numeric-labels.csv", ["--labels rows for (3 x 2", "--labels both for (2 x 2"]),
        ("three-by-two.tsv", ["--layout lrsnash for (1 x 2", "--layout zero-sum for (3 x 2"]),
        ("sums.csv", ["--totals keep for (2 x 3", "--totals drop for (2 x 2"]),
        ("marks.csv", ["--layout zero-sum for (2 x 2, zero", "--layout pairs for (2 x 2, not"]),
    ] {
        choices.iter().for_each(|choice| folder.refuses(&format!("solve {case}"), choice));
    }
    folder.refuses("solve river.efg --layout stacked", "no table");
}

/// Both players' payoffs in hundredths, row by row.
type Payoffs = Vec<Vec<[i64; 2]>>;

#[derive(Clone, Copy, Debug)]
struct Style {
    layout: &'static str,
    delimiter: &'static str,
    /// The marks of decimals and of thousands.
    marks: [&'static str; 2],
    /// What stands before and after a number.
    unit: [&'static str; 2],
    /// What stands before, between and after two payoffs.
    pair: [&'static str; 3],
    labels: &'static str,
    has_title: bool,
}

impl Style {
    fn number(&self, hundredths: i64) -> String {
        let size = hundredths.abs() * if self.unit[1] == "%" { 100 } else { 1 };
        let mut whole = (size / 100).to_string();
        (1..whole.len())
            .rev()
            .skip(2)
            .step_by(3)
            .for_each(|at| whole.insert_str(at, self.marks[1]));
        let fraction = if size % 100 == 0 {
            String::new()
        } else {
            format!("{}{:02}", self.marks[0], size % 100)
        };
        let sign = if hundredths < 0 { "-" } else { "" };
        format!("{sign}{}{whole}{fraction}{}", self.unit[0], self.unit[1])
    }

    fn label(&self, axis: usize, index: usize) -> String {
        match self.labels {
            "numbers" | "corner and numbers" => (10 * (index + 1)).to_string(),
            _ => [["Up", "Mid", "Down", "Out"], ["Left", "Centre", "Right", "Wide"]][axis][index]
                .into(),
        }
    }

    /// The rows of one matrix. Each strategy takes as many lines as `copies` says for its axis.
    fn matrix(
        &self,
        size: [usize; 2],
        copies: [usize; 2],
        cell: impl Fn(usize, usize) -> String,
    ) -> Vec<Vec<String>> {
        let [height, width] = [0, 1].map(|axis| size[axis] * copies[axis]);
        let (has_rows, has_columns) =
            (!["none", "columns"].contains(&self.labels), !["none", "rows"].contains(&self.labels));
        let corner = if self.labels.starts_with("corner") { "bid" } else { "" };
        let header = (0..width).map(|at| self.label(1, at / copies[1]));
        let header = has_rows.then(|| corner.into()).into_iter().chain(header).collect();
        let row = |at: usize| {
            let label = has_rows.then(|| self.label(0, at / copies[0]));
            label.into_iter().chain((0..width).map(|column| cell(at, column))).collect()
        };
        has_columns.then_some(header).into_iter().chain((0..height).map(row)).collect()
    }

    fn write(&self, game: &Payoffs) -> String {
        let size = [game.len(), game[0].len()];
        let one = |row: usize, column: usize, player: usize| self.number(game[row][column][player]);
        let of = |player| self.matrix(size, [1, 1], |row, column| one(row, column, player));
        let plain = |player: usize, [open, between, close]: [&str; 3]| {
            let row = |row: &Vec<[i64; 2]>| {
                let cells = row.iter().map(|cell| (cell[player] as f64 / 100.0).to_string());
                format!("{open}{}{close}", cells.collect::<Vec<_>>().join(between))
            };
            game.iter().map(row).collect::<Vec<_>>().join("\n")
        };
        let rows = match self.layout {
            "lrsnash" => {
                let [first, second] = [0, 1].map(|player| plain(player, ["", " ", ""]));
                return format!("{} {}\n\n{first}\n\n{second}\n", size[0], size[1]);
            }
            "array" => return format!("[{}]", plain(0, ["[", " ", "]"])),
            "arrays" => {
                let [first, second] = [0, 1].map(|player| plain(player, ["[", ", ", "],"]));
                return format!("array([[{first}],\n\n[{second}]], dtype=float64)");
            }
            "zero-sum" => of(0),
            "total" => {
                let mut rows = of(0);
                let sums = game.iter().map(|row| self.number(row.iter().map(|cell| cell[0]).sum()));
                rows.iter_mut()
                    .zip(["Total".into()].into_iter().chain(sums))
                    .for_each(|(row, sum)| row.push(sum));
                rows
            }
            "pairs" => self.matrix(size, [1, 1], |row, column| {
                let [open, between, close] = self.pair;
                format!("{open}{}{between}{}{close}", one(row, column, 0), one(row, column, 1))
            }),
            "stacked" => [of(0), vec![vec![]], of(1)].concat(),
            "side-by-side" => of(0)
                .into_iter()
                .zip(of(1))
                .map(|(a, b)| [a, vec![String::new()], b].concat())
                .collect(),
            "row-pairs" => self.matrix(size, [2, 1], |row, column| one(row / 2, column, row % 2)),
            _ => self.matrix(size, [1, 2], |row, column| one(row, column / 2, column % 2)),
        };
        let quoted = |cell: &String| {
            if cell.contains(self.delimiter) { format!("\"{cell}\"") } else { cell.clone() }
        };
        let line = |row: &Vec<String>| {
            row.iter().map(quoted).collect::<Vec<_>>().join(self.delimiter) + "\r\n"
        };
        (if self.has_title { "Our game\r\n" } else { "" }).to_owned()
            + &rows.iter().map(line).collect::<String>()
    }

    /// Whether the text alone shows the layout. Where it does not, no reader could know it.
    fn is_visible(&self) -> bool {
        let (has_rows, has_columns) =
            (!["none", "columns"].contains(&self.labels), !["none", "rows"].contains(&self.labels));
        let is_textbook_pair = self.marks[0] == "," && [",", " "].contains(&self.delimiter);
        !is_textbook_pair
            && match self.layout {
                "row-pairs" => has_rows,
                "column-pairs" | "total" => has_columns,
                "side-by-side" => self.delimiter != " ",
                _ => true,
            }
    }
}

fn is_game(read: &GambitGame, game: &Payoffs) -> bool {
    (0..2).all(|player| {
        let array = read.payoff_array(player).unwrap();
        array.shape() == [game.len(), game[0].len()]
            && array
                .iter()
                .zip(game.concat())
                .all(|(&found, cell)| found == cell[player] as f64 / 100.0)
    })
}

#[test]
fn a_random_table_is_read_back_as_the_same_game_or_refused() {
    let (mut random, mut counts) = (ChaCha8Rng::seed_from_u64(0), [0; 3]);
    let layouts = [
        "zero-sum",
        "total",
        "array",
        "pairs",
        "stacked",
        "side-by-side",
        "row-pairs",
        "column-pairs",
        "lrsnash",
        "arrays",
    ];
    while counts.iter().sum::<usize>() < 1000 {
        let random = &mut random;
        let style = Style {
            layout: layouts.choose(random).unwrap(),
            delimiter: [",", ";", "\t", "|", " "].choose(random).unwrap(),
            marks: *[
                [".", ""],
                [".", ""],
                [".", ","],
                [".", " "],
                [".", "'"],
                [",", ""],
                [",", "."],
                [",", "\u{a0}"],
            ]
            .choose(random)
            .unwrap(),
            unit: *[["", ""], ["", ""], ["", ""], ["$", ""], ["", " €"], ["", "%"]]
                .choose(random)
                .unwrap(),
            pair: *[
                ["", ", ", ""],
                ["(", ", ", ")"],
                ["", " ", ""],
                ["", ";", ""],
                ["[", "; ", "]"],
            ]
            .choose(random)
            .unwrap(),
            labels: [
                "none",
                "rows",
                "columns",
                "both",
                "both",
                "corner",
                "numbers",
                "corner and numbers",
            ]
            .choose(random)
            .unwrap(),
            has_title: random.random_ratio(1, 4),
        };
        let (step, most) = *[(100, 5), (100, 5000), (25, 40), (1, 300_000)].choose(random).unwrap();
        let [height, width] = [(); 2].map(|()| random.random_range(2..=4));
        let mut cell = |_| {
            let [first, second] = [(); 2].map(|()| step * random.random_range(-most..=most));
            [first, if layouts[..3].contains(&style.layout) { -first } else { second }]
        };
        let game: Payoffs = (0..height).map(|_| (0..width).map(&mut cell).collect()).collect();
        if !style.is_visible() {
            continue;
        }
        let text = style.write(&game);
        match text.parse::<GambitGame>() {
            Ok(read) => {
                assert!(is_game(&read, &game), "{style:?}\n{text}\n{}", read.title());
                counts[0] += 1;
            }
            Err(Error::Ambiguous { readings, .. }) => {
                let gives_game = |reading: &parlour::formats::gambit::Reading| {
                    let mut options = TableOptions::default();
                    reading
                        .options
                        .iter()
                        .for_each(|(name, value)| options.set(name, value).unwrap());
                    GambitGame::parse_with(&text, &options, &Budget::new())
                        .is_ok_and(|read| is_game(&read, &game))
                };
                counts[if readings.iter().any(gives_game) { 1 } else { 2 }] += 1;
            }
            Err(_) => counts[2] += 1,
        }
    }
    // Refusing everything would pass the checks above.
    let [read, _, refused] = counts;
    assert!(
        read > 600 && refused < 40,
        "read, refused with the right choice, and without: {counts:?}"
    );
}
