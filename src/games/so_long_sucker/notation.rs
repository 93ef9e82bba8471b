//! Reading and writing positions, such as `R:r,B:b,Y:r6b6y7g4,G:g g Y YGBR`.

use std::fmt::{self, Write};
use std::iter::Peekable;
use std::str::{Chars, FromStr};

use super::position::{COLOURS, Position};
use super::words::{CHIP_LETTERS, PLAYER_LETTERS, PLAYER_NAMES};
use crate::game::PlayerSet;
use crate::{Error, Result};

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rest = text.trim_start_matches('\u{feff}').chars().peekable();
        let position = Self::opening(0, 0);
        let mut reader = Reader { rest, line: 1, column: 1, chips: 0, position };
        reader.skip_spaces();
        reader.hands()?;
        reader.next_word("the piles, or - for none")?;
        reader.piles()?;
        reader.next_word("the mover")?;
        reader.mover()?;
        reader.recent_placers()?;
        Ok(reader.position)
    }
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    line: usize,
    column: usize,
    chips: usize,
    position: Position,
}

impl Reader<'_> {
    /// An error at the character that comes next.
    fn error(&self, reason: impl Into<String>) -> Error {
        Error::Parse { line: self.line, column: self.column, reason: reason.into() }
    }

    fn expected(&mut self, what: &str) -> Error {
        let found = self.rest.peek().map_or("the end".into(), |found| format!("{found:?}"));
        self.error(format!("expected {what}, found {found}"))
    }

    fn advance(&mut self) {
        self.column += 1;
        if self.rest.next() == Some('\n') {
            (self.line, self.column) = (self.line + 1, 1);
        }
    }

    fn take(&mut self, wanted: char) -> bool {
        let found = self.rest.peek() == Some(&wanted);
        if found {
            self.advance();
        }
        found
    }

    fn skip_spaces(&mut self) {
        while self.rest.peek().is_some_and(|next| next.is_whitespace()) {
            self.advance();
        }
    }

    fn at_word_end(&mut self) -> bool {
        self.rest.peek().is_none_or(|next| next.is_whitespace())
    }

    fn at_item_end(&mut self) -> bool {
        self.at_word_end() || self.rest.peek() == Some(&',')
    }

    /// Takes a comma, and any spaces typed after it.
    fn another_item(&mut self) -> bool {
        let found = self.take(',');
        if found {
            self.skip_spaces();
        }
        found
    }

    fn next_word(&mut self, what: &str) -> Result<()> {
        let apart = self.at_word_end();
        self.skip_spaces();
        if !apart || self.rest.peek().is_none() {
            return Err(self.expected(&format!("a space and then {what}")));
        }
        Ok(())
    }

    /// The number of the next letter, which is not yet taken.
    fn letter(&mut self, letters: [char; COLOURS], what: &str, hint: &str) -> Result<usize> {
        let next = self.rest.peek().copied().unwrap_or(' ');
        match letters.iter().position(|letter| letter.eq_ignore_ascii_case(&next)) {
            Some(number) if letters[number] == next => Ok(number),
            Some(_) => Err(self.error(format!(
                "expected {what}, found {next:?}; case matters: players are upper case and chips \
                 lower case{hint}"
            ))),
            None => Err(self.expected(what)),
        }
    }

    fn player(&mut self) -> Result<usize> {
        self.letter(PLAYER_LETTERS, "a player (R, B, Y or G)", "")
    }

    fn chip(&mut self, hint: &str) -> Result<usize> {
        self.letter(CHIP_LETTERS, "a chip (r, b, y or g)", hint)
    }

    /// Takes a chip's letter and any count after it.
    fn count(&mut self) -> Result<usize> {
        let (line, column) = (self.line, self.column);
        self.advance();
        let mut count = None;
        while let Some(digit) = self.rest.peek().and_then(|next| next.to_digit(10)) {
            count = Some((count.unwrap_or(0) * 10 + digit as usize).min(Position::MAX_CHIPS + 1));
            self.advance();
        }
        let count = count.unwrap_or(1);
        self.chips += count;
        if self.chips > Position::MAX_CHIPS {
            let reason = format!("more than the {} chips a position holds", Position::MAX_CHIPS);
            return Err(Error::Parse { line, column, reason });
        }
        Ok(count)
    }

    fn hands(&mut self) -> Result<()> {
        loop {
            let player = self.player()?;
            if self.position.living.contains(player) {
                return Err(self.error(format!("a second hand for {}", PLAYER_NAMES[player])));
            }
            self.position.living = self.position.living | PlayerSet::only(player);
            self.advance();
            if !self.take(':') {
                return Err(self.expected("':' and the player's chips"));
            }
            while !self.at_item_end() {
                let colour = self.chip(", and a comma goes between hands")?;
                self.position.hands[player][colour] += self.count()? as u8;
            }
            if !self.another_item() {
                return Ok(());
            }
        }
    }

    fn piles(&mut self) -> Result<()> {
        if self.take('-') {
            return Ok(());
        }
        loop {
            let mut pile = self.position.piles.vacant();
            while pile.len == 0 || !self.at_item_end() {
                let colour = self.chip(", and - stands for no piles")?;
                let (line, column) = (self.line, self.column);
                for _ in 0..self.count()? {
                    if pile.top() == Some(colour) {
                        let reason = format!(
                            "two {} chips are adjacent in a pile, which would have been captured",
                            CHIP_LETTERS[colour]
                        );
                        return Err(Error::Parse { line, column, reason });
                    }
                    pile = self.position.piles.push(pile, colour);
                }
            }
            if !self.another_item() {
                return Ok(());
            }
        }
    }

    fn mover(&mut self) -> Result<()> {
        let mover = self.player()?;
        if !self.position.living.contains(mover) {
            let name = PLAYER_NAMES[mover];
            let hand = PLAYER_LETTERS[mover];
            return Err(self.error(format!("the mover, {name}, is out; {hand}: is an empty hand")));
        }
        self.position.mover = mover as u8;
        self.advance();
        if self.at_word_end() { Ok(()) } else { Err(self.expected("a space after the mover")) }
    }

    fn recent_placers(&mut self) -> Result<()> {
        self.skip_spaces();
        let mut order = Vec::new();
        while !self.at_word_end() {
            let player = self.player()?;
            if order.contains(&player) {
                return Err(self.error(format!("{} is listed twice", PLAYER_NAMES[player])));
            }
            order.push(player);
            self.advance();
        }
        self.skip_spaces();
        if self.rest.peek().is_some() {
            return Err(self.expected("no more than four words"));
        }
        let Position { living, mover, .. } = self.position;
        let seats = (0..COLOURS).map(|seats| (usize::from(mover) + seats) % COLOURS);
        let unlisted = seats.filter(|player| !order.contains(player));
        let everyone = order.iter().copied().chain(unlisted);
        self.position.recent = everyone.filter(|&player| living.contains(player)).collect();
        Ok(())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, player) in self.living.iter().enumerate() {
            write!(f, "{}{}:", if index == 0 { "" } else { "," }, PLAYER_LETTERS[player])?;
            for (letter, count) in CHIP_LETTERS.into_iter().zip(self.hands[player]) {
                match count {
                    0 => {}
                    1 => f.write_char(letter)?,
                    _ => write!(f, "{letter}{count}")?,
                }
            }
        }
        if self.piles.iter().next().is_none() {
            f.write_str(" -")?;
        }
        for (index, pile) in self.piles.iter().enumerate() {
            f.write_char(if index == 0 { ' ' } else { ',' })?;
            pile.bottom_up().try_for_each(|chip| f.write_char(CHIP_LETTERS[chip]))?;
        }
        write!(f, " {} ", PLAYER_LETTERS[self.mover()])?;
        self.recent.iter().try_for_each(|player| f.write_char(PLAYER_LETTERS[player]))
    }
}
