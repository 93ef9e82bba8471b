//! Cuts a Gambit file into words, strings and braces, and places errors in the text.

use crate::{Error, Number, Result};

/// How much of an unexpected token an error shows.
const SHOWN_CHARACTERS: usize = 30;

/// Commas carry no meaning. Nor do a byte-order mark and the end-of-file mark of DOS.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | '\u{feff}' | '\u{1a}')
}

/// A cursor that always rests on the start of a token, or on the end of the text.
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self { text, rest: text.trim_start_matches(is_blank) }
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start_matches(is_blank);
    }

    /// The offset of the next token, for an error that is found later.
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// An upper bound on the number of tokens left.
    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// The line and column of an offset. Takes time in proportion to the offset.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..offset];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    pub fn error_at(&self, offset: usize, reason: impl Into<String>) -> Error {
        let (line, column) = self.place(offset);
        Error::Parse { line, column, reason: reason.into() }
    }

    /// The error for a next token that is not `what`.
    pub fn expected(&self, what: &str) -> Error {
        let found = match (self.rest.chars().next(), self.peek_word()) {
            (None, _) => "the end of the file".to_owned(),
            (Some('"'), _) => "a quoted string".to_owned(),
            (Some(brace), "") => format!("\"{brace}\""),
            (_, word) => format!("{:?}", word.chars().take(SHOWN_CHARACTERS).collect::<String>()),
        };
        self.error_at(self.offset(), format!("expected {what}, found {found}"))
    }

    /// Whether the next token starts with a brace or a quote.
    pub fn at(&self, mark: char) -> bool {
        self.rest.starts_with(mark)
    }

    /// Passes a brace if it is next.
    pub fn skip(&mut self, brace: char) -> bool {
        let found = self.at(brace);
        if found {
            self.advance(1);
        }
        found
    }

    pub fn open(&mut self, what: &str) -> Result<()> {
        if self.skip('{') { Ok(()) } else { Err(self.expected(&format!("\"{{\" and {what}"))) }
    }

    /// The next token if it is unquoted text, else nothing.
    pub fn peek_word(&self) -> &'a str {
        let ends = |character| is_blank(character) || matches!(character, '{' | '}' | '"');
        self.rest.split(ends).next().unwrap_or_default()
    }

    /// Passes so many words, and returns their text.
    pub fn words(&mut self, count: usize) -> &'a str {
        let start = self.offset();
        (0..count).for_each(|_| self.advance(self.peek_word().len()));
        self.text[start..self.offset()].trim_end()
    }

    /// Passes a word that `read` accepts.
    pub fn word<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let word = self.peek_word();
        let value = read(word).ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(value)
    }

    /// Passes one of `choices`, in either case, and returns which.
    pub fn keyword(&mut self, what: &str, choices: &[&str]) -> Result<usize> {
        self.word(what, |word| choices.iter().position(|choice| choice.eq_ignore_ascii_case(word)))
    }

    /// Passes a whole number that is not negative, however it is spelled.
    pub fn index(&mut self, what: &str) -> Result<u64> {
        self.word(what, |word| {
            word.parse().ok().or_else(|| {
                let exact = super::numbers::parse(word)?.to_rational()?;
                exact.is_integer().then(|| exact.numer().try_into().ok())?
            })
        })
    }

    pub fn number(&mut self, what: &str) -> Result<Number> {
        let is_numeral = |word: &str| {
            word.bytes().any(|byte| byte.is_ascii_digit())
                && word.bytes().all(|byte| b"0123456789+-./eE".contains(&byte))
        };
        let word = self.peek_word();
        self.word(what, super::numbers::parse).map_err(|error| {
            if is_numeral(word) {
                self.expected(&format!("{what} ({})", super::numbers::RANGE))
            } else {
                error
            }
        })
    }

    pub fn string(&mut self, what: &str) -> Result<String> {
        self.optional_string()?.ok_or_else(|| self.expected(&format!("{what} in quotes")))
    }

    pub fn optional_string(&mut self) -> Result<Option<String>> {
        let Some(inside) = self.rest.strip_prefix('"') else {
            return Ok(None);
        };
        let mut string = String::new();
        let mut characters = inside.char_indices().peekable();
        while let Some((index, character)) = characters.next() {
            match character {
                '"' => {
                    self.advance(index + 2);
                    return Ok(Some(string));
                }
                '\\' => {
                    let escaped = characters.next_if(|&(_, next)| matches!(next, '"' | '\\'));
                    string.push(escaped.map_or('\\', |(_, next)| next));
                }
                _ => string.push(character),
            }
        }
        Err(self.error_at(self.offset(), "this quoted string is never closed"))
    }

    /// Passes `{ "a" "b" ... }`, which must not be empty.
    pub fn names(&mut self, what: &str) -> Result<Vec<String>> {
        self.open(what)?;
        let mut names = vec![self.string(what)?];
        while !self.skip('}') {
            names.push(self.string(&format!("\"}}\" or {what}"))?);
        }
        Ok(names)
    }

    /// Passes one payoff a player, and the brace that closes them.
    pub fn payoffs(&mut self, players: usize) -> Result<Vec<Number>> {
        let start = self.offset();
        let mut payoffs = Vec::with_capacity(players);
        while !self.at('}') && payoffs.len() <= players {
            payoffs.push(self.number("a payoff")?);
        }
        if payoffs.len() == players && self.skip('}') {
            return Ok(payoffs);
        }
        let found = if payoffs.len() < players {
            payoffs.len().to_string()
        } else {
            "more (a comma separates payoffs, so write decimals with a point)".to_owned()
        };
        Err(self.error_at(start, format!("expected {players} payoffs, found {found}")))
    }
}
