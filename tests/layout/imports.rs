//! Which file uses an item of which other. A re-export counts for the file that defines the item.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The text of each file of one crate, by its path from the crate's folder.
pub type Sources = BTreeMap<String, String>;
/// For each file, the files whose items it uses.
pub type Imports = BTreeMap<String, BTreeSet<String>>;
type Segments = Vec<String>;

pub fn read_sources(root: &Path) -> Sources {
    let (mut sources, mut folders) = (Sources::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
            if path.is_dir() && name != "bin" {
                folders.push(path);
            } else if name.ends_with(".rs") && !name.ends_with("tests.rs") {
                sources.insert(name, fs::read_to_string(path).unwrap());
            }
        }
    }
    sources
}

pub fn imports(sources: &Sources) -> Imports {
    let modules: BTreeMap<Segments, Module> =
        sources.iter().map(|(file, text)| (module_path(file), Module::new(file, text))).collect();
    let of_module = |(here, module): (&Segments, &Module)| {
        let used = module.paths.iter().filter_map(|path| match resolve(&modules, here, path)? {
            Found::Item(home) if home != *here => Some(modules[&home].file.clone()),
            _ => None,
        });
        (module.file.clone(), used.collect())
    };
    modules.iter().map(of_module).collect()
}

fn module_path(file: &str) -> Segments {
    let names = file.trim_end_matches(".rs").split('/');
    names.filter(|name| !["lib", "main", "mod"].contains(name)).map(String::from).collect()
}

enum Found {
    Module(Segments),
    /// An item of this module.
    Item(Segments),
}

/// What `path` means in the module `from`. `None` for an item of another crate.
fn resolve(
    modules: &BTreeMap<Segments, Module>,
    from: &Segments,
    path: &[String],
) -> Option<Found> {
    let mut at = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [at.as_slice(), std::slice::from_ref(name)].concat();
        // A function may have the name of a module. The last segment then means the function.
        let is_module = modules.contains_key(&child);
        let alias = modules[&at].aliases.get(name).filter(|to| to[0] != *name || is_module);
        match (name.as_str(), alias.filter(|_| !is_module || index + 1 == path.len())) {
            ("crate", _) => at.clear(),
            ("super", _) => drop(at.pop()),
            ("self", _) => {}
            (_, Some(target)) => match resolve(modules, &at, target)? {
                Found::Module(module) => at = module,
                item => return Some(item),
            },
            _ if is_module => at = child,
            _ => return (index > 0).then_some(Found::Item(at)),
        }
    }
    Some(Found::Module(at))
}

#[derive(Default)]
struct Module {
    file: String,
    /// What each name that `use` brings in stands for.
    aliases: BTreeMap<String, Segments>,
    /// The paths in its code and in its private `use` lines.
    paths: BTreeSet<Segments>,
}

impl Module {
    fn new(file: &str, text: &str) -> Self {
        let mut module = Self { file: file.into(), ..Self::default() };
        let tokens = tokens(text);
        let mut at = 0;
        while let Some(&token) = tokens.get(at) {
            let before = tokens[at.saturating_sub(1)];
            match tokens[at..] {
                ["mod", "tests", "{", ..] => break,
                ["mod", _, ";", ..] => at += 3,
                ["use", next, ..] if next != "<" => {
                    at += 1;
                    module.read_use(&tokens, &mut at, Vec::new(), matches!(before, "pub" | ")"));
                }
                _ if is_word(token) && before != "." => {
                    module.paths.insert(read_path(&tokens, &mut at));
                }
                _ => at += 1,
            }
        }
        module
    }

    fn read_use(&mut self, tokens: &[&str], at: &mut usize, mut path: Segments, is_public: bool) {
        path.extend(read_path(tokens, at));
        if tokens[*at] == "{" {
            while tokens[*at] != "}" {
                *at += 1;
                if tokens[*at] != "}" {
                    self.read_use(tokens, at, path.clone(), is_public);
                }
            }
            *at += 1;
            return;
        }
        path.pop_if(|last| last == "self");
        let mut name = path[path.len() - 1].clone();
        if tokens[*at] == "as" {
            name = tokens[*at + 1].into();
            *at += 2;
        }
        if !is_public {
            self.paths.insert(path.clone());
        }
        self.aliases.insert(name, path);
    }
}

fn read_path(tokens: &[&str], at: &mut usize) -> Segments {
    let mut path = Vec::new();
    while tokens.get(*at).is_some_and(|&token| is_word(token) || token == "*") {
        path.push(tokens[*at].to_owned());
        *at += 1;
        if !tokens[*at..].starts_with(&[":", ":"]) {
            break;
        }
        *at += 2;
    }
    path
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || first == '_')
}

/// Words and single signs, without comments, strings and characters.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let through = |from: usize, end: &str| from + text[from..].find(end).unwrap() + end.len();
        let length = match text.as_bytes() {
            [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
            [b'r', b'#', b'"', ..] => through(3, "\"#"),
            [b'r', b'"', ..] => through(2, "\""),
            [b'\'', b'\\', ..] => through(3, "'"),
            [b'\'', _, b'\'', ..] => 3,
            [b'"', rest @ ..] => {
                let mut end = 0;
                while rest[end] != b'"' {
                    end += 1 + usize::from(rest[end] == b'\\');
                }
                end + 2
            }
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let word = text.find(|sign: char| !sign.is_alphanumeric() && sign != '_');
                let length = word.unwrap_or(text.len()).max(first.len_utf8());
                tokens.push(&text[..length]);
                length
            }
        };
        text = &text[length..];
    }
    tokens
}
