//! Where ships can lie.

use super::options::Options;

/// One bit for each cell, row by row.
pub type Cells = u128;

/// The places of each ship: those along the rows, and then those along the columns.
#[derive(Debug)]
pub struct Fleet(Vec<Vec<Cells>>);

impl Fleet {
    pub fn new(options: &Options) -> Self {
        let (width, height) = (options.board_width, options.board_height);
        let places = |&size: &usize| {
            let cells = |first: usize, step| {
                (0..size).map(|at| Cells::from(1u8) << (first + at * step)).sum::<Cells>()
            };
            let firsts = 0..width * height;
            let across = firsts.clone().filter(|first| first % width + size <= width);
            let down = firsts.filter(|first| size > 1 && first / width + size <= height);
            across
                .map(|first| cells(first, 1))
                .chain(down.map(|first| cells(first, width)))
                .collect()
        };
        Self(options.ship_sizes.iter().map(places).collect())
    }

    pub fn cells(&self, ship: usize, place: u8) -> Cells {
        self.0[ship][usize::from(place)]
    }

    /// The places of `ship` beside the cells that are `taken`, which leave room for the later ships.
    pub fn free_places(&self, ship: usize, taken: Cells) -> impl Iterator<Item = u8> {
        let mut later: Vec<&[Cells]> = self.0[ship + 1..].iter().map(Vec::as_slice).collect();
        // The longest ships fail soonest.
        later.sort_by_key(|places| std::cmp::Reverse(places[0].count_ones()));
        let is_free = move |cells: Cells| cells & taken == 0 && fits(&later, taken | cells, 0);
        (0..=u8::MAX).zip(&self.0[ship]).filter(move |(_, cells)| is_free(**cells)).map(|own| own.0)
    }
}

/// Whether `ships` fit beside `taken`. The first takes a place from `least` on, since ships of one
/// size need be tried in only one order.
fn fits(ships: &[&[Cells]], taken: Cells, least: usize) -> bool {
    let Some((first, later)) = ships.split_first() else { return true };
    let is_twin = later.first() == Some(first);
    (least..first.len()).any(|place| {
        first[place] & taken == 0
            && fits(later, taken | first[place], if is_twin { place + 1 } else { 0 })
    })
}
