"""Fails if something that the user docs show has gone or changed.

`released.txt` has a line for each part of the released surface that those docs name: paths,
signatures, fields, variants, trait implementations, what is exhaustive or required, flags and JSON
keys. This lists the present surface in the same way, from rustdoc and the built command. Every
released line must still be there. At a release, `--write` lists it afresh.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
RELEASED = ROOT / ".ci" / "released.txt"
# Unstable traits, which no program can name.
IGNORED_TRAITS = {"Freeze", "StructuralPartialEq", "UnsafeUnpin", "TrivialClone"}
WHERE = " | "
JSON_COMMANDS = [
    "info kuhn",
    "solve kuhn --algorithm exact",
    "solve kuhn --memory 1 --iterations 1",
    "solve liars-dice --dice 1,1 --iterations 1",
    "solve liars-dice --dice 1,1 --match dice --iterations 1",
    "solve seven-fields --iterations 1",
    "check tests/fixtures/liars-dice.parlour",
    "advise tests/fixtures/liars-dice.parlour --hand 1,1,2",
]


def commas(parts: Iterable[Any]) -> str:
    return ", ".join(map(show, parts))


def show(node: Any) -> str:
    """A type or a bound from rustdoc's JSON, without the private modules that it is defined in."""
    match node:
        case None:
            return ""
        case list():
            return commas(node)
        case {"qualified_path": {"name": name, "self_type": owner}}:
            return f"{show(owner)}::{name}"
        case {"path": str(path), "args": arguments}:
            return path.split("::")[-1] + show(arguments)
        case {"angle_bracketed": {"args": arguments, "constraints": constraints}}:
            inside = commas(arguments + constraints)
            return f"<{inside}>" if inside else ""
        case {"parenthesized": {"inputs": inputs, "output": output}}:
            return f"({show(inputs)}) -> {show(output)}"
        case {"borrowed_ref": {"is_mutable": is_mutable, "lifetime": lifetime, "type": inner}}:
            return f"&{lifetime + ' ' if lifetime else ''}{'mut ' * is_mutable}{show(inner)}"
        case {"slice": inner}:
            return f"[{show(inner)}]"
        case {"array": {"type": inner, "len": length}}:
            return f"[{show(inner)}; {length}]"
        case {"tuple": parts}:
            return f"({show(parts)})"
        case {"impl_trait": bounds}:
            return "impl " + " + ".join(map(show, bounds))
        case {"params": parameters, "where_predicates": predicates}:
            named = [one for one in parameters if not one["name"].startswith("impl ")]
            return f"<{commas(named + predicates)}>" if named or predicates else ""
        case dict():
            parts = (value for key, value in node.items() if key != "id" and value != "none")
            return " ".join(filter(None, (show(part) for part in parts if part)))
        case _:
            return str(node)


def is_named_type(parameter: Any) -> bool:
    return not parameter["name"].startswith(("impl ", "'"))


def bounds(generics: Any) -> str:
    """What a function asks of its type parameters, each bound after a `WHERE`."""
    named = filter(is_named_type, generics["params"])
    pairs = [(one["name"], one["kind"].get("type", {}).get("bounds", [])) for one in named]
    for [predicate] in (one.values() for one in generics["where_predicates"]):
        pairs.append((show(predicate.get("type")), predicate.get("bounds", [])))
    return "".join(f"{WHERE}{name}: {show(bound)}" for name, some in pairs for bound in some)


def lost(released: Iterable[str], present: Iterable[str]) -> Iterator[str]:
    """The released lines that are gone. A function may have dropped some of its bounds."""
    asked = {head: set(rest) for head, *rest in (line.split(WHERE) for line in present)}
    for line in released:
        head, *rest = line.split(WHERE)
        if head not in asked or not asked[head] <= set(rest):
            yield line


class Library:
    """The surface of the library, from rustdoc's JSON."""

    def __init__(self, path: Path) -> None:
        self.crate = json.loads(path.read_text())

    def items(self, ids: Iterable[int | None]) -> list[Any]:
        return [item for one in ids if (item := self.crate["index"].get(str(one)))]

    def lines(self) -> Iterator[str]:
        return self.describe(self.items([self.crate["root"]])[0], "parlour")

    def describe(self, item: Any, path: str) -> Iterator[str]:
        [(kind, inner)] = item["inner"].items()
        is_exhaustive = "non_exhaustive" not in str(item["attrs"])
        match kind:
            case "module":
                for child in self.items(inner["items"]):
                    alias = child["inner"].get("use")
                    for target in self.items([alias["id"]]) if alias else [child]:
                        yield from self.describe(target, f"{path}::{(alias or child)['name']}")
            case "function":
                inputs = commas(kind for _, kind in inner["sig"]["inputs"])
                types = [one["name"] for one in inner["generics"]["params"] if is_named_type(one)]
                signature = f"<{commas(types)}>({inputs}) {show(inner['sig']['output'])}".strip()
                yield f"{path} fn{signature.removeprefix('<>')}{bounds(inner['generics'])}"
                if inner["header"]["is_const"]:
                    yield f"{path} is const{bounds(inner['generics'])}"
            case "struct" | "variant":
                yield f"{path} {kind}{show(inner.get('generics'))}"
                yield from self.fields(inner["kind"], path, is_exhaustive)
            case "enum":
                variants = self.items(inner["variants"])
                yield f"{path} enum{show(inner['generics'])}"
                if is_exhaustive:
                    yield f"{path} is only {commas(one['name'] for one in variants)}"
                yield from self.members(variants, path)
            case "trait":
                members = self.items(inner["items"])
                required = sorted(one["name"] for one in members if is_required(one))
                yield f"{path} trait{show(inner['generics'])}: {show(inner['bounds'])}".strip()
                yield f"{path} requires {commas(required)}"
                if inner["is_dyn_compatible"]:
                    yield f"{path} can be dyn"
                yield from self.members(members, path)
            case "constant" | "assoc_const":
                yield f"{path} const {show(inner['type'])}"
            case _:
                yield f"{path} {kind} {show(inner)}"
        if kind in ("struct", "enum"):
            yield from self.implementations(inner["impls"], path)

    def members(self, members: Iterable[Any], path: str) -> Iterator[str]:
        for member in members:
            yield from self.describe(member, f"{path}::{member['name']}")

    def fields(self, shape: Any, path: str, is_exhaustive: bool) -> Iterator[str]:
        [layout] = shape.values() if isinstance(shape, dict) else [[]]
        ids = layout["fields"] if isinstance(layout, dict) else layout
        has_private = layout["has_stripped_fields"] if isinstance(layout, dict) else None in ids
        yield from self.members(self.items(ids), path)
        if is_exhaustive and not has_private:
            yield f"{path} has only ({commas(one['name'] for one in self.items(ids))})"

    def implementations(self, ids: Iterable[int], path: str) -> Iterator[str]:
        traits = set()
        for block in (item["inner"]["impl"] for item in self.items(ids)):
            members = self.items(block["items"])
            if block["trait"] is None:
                asked = bounds(block["generics"])
                yield from (line + asked for line in self.members(members, path))
            elif not block["blanket_impl"] and not block["is_negative"]:
                types = [one for one in members if "assoc_type" in one["inner"]]
                yield from self.members(types, f"{path} as {show(block['trait'])}")
                traits.add(show(block["trait"]))
        yield from (f"{path} implements {name}" for name in traits - IGNORED_TRAITS)


def is_required(member: Any) -> bool:
    [(kind, inner)] = member["inner"].items()
    return not inner[{"function": "has_body", "assoc_const": "value"}.get(kind, "type")]


def output(command: Path, arguments: list[str]) -> str:
    return subprocess.check_output([command, *arguments], cwd=ROOT, text=True)


def flags(command: Path, words: list[str]) -> Iterator[str]:
    text = output(command, [*words, "-h"])
    for names in re.findall(r"^ +((?:-\w, )?--[\w-]+)", text, re.MULTILINE):
        yield from (" ".join(["$ parlour", *words, name]) for name in names.split(", "))
    commands = re.search(r"^(?:Commands|Games):\n((?: .*\n)+)", text, re.MULTILINE)
    for name in re.findall(r"^  ([\w-]+)", commands[1] if commands else "", re.MULTILINE):
        if name != "help":
            yield from flags(command, [*words, name])


def keys(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys(inner, f"{path}.{key}")
    elif isinstance(value, list) and value:
        yield from keys(value[0], f"{path}[]")


def document() -> Path:
    environment = os.environ | {"RUSTDOC": str(ROOT / ".ci" / "rustdoc-json")}
    command = ["cargo", "rustdoc", "--locked", "--quiet", "--lib"]
    # Cargo does not know of this output, so an old one could pass for fresh.
    (TARGET / "doc" / "parlour" / "index.html").unlink(missing_ok=True)
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return TARGET / "doc" / "parlour.json"


def shown(lines: Iterable[str]) -> list[str]:
    """The lines whose every name is in the README, the manual or an example."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.rs")]
    text = "\n".join(page.read_text() for page in pages if page.name != "architecture.md")
    words = set(re.findall(r"\w+", text))
    subjects = ((line, line if line.startswith("$") else line.split()[0]) for line in lines)
    return sorted(line for line, subject in subjects if words >= set(re.findall(r"\w+", subject)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="list the present surface")
    parser.add_argument("--command", type=Path, default=TARGET / "debug" / "parlour")
    parser.add_argument("--rustdoc", type=Path, help="rustdoc's JSON, if it is made already")
    arguments = parser.parse_args()
    present = {*Library(arguments.rustdoc or document()).lines(), *flags(arguments.command, [])}
    for line in JSON_COMMANDS:
        printed = json.loads(output(arguments.command, [*line.split(), "--json"]))
        present.update(keys(printed, f"$ parlour {line} prints "))
    # The name of a lifetime means nothing to a caller.
    present = {re.sub(r"'(?!static)\w+", "'_", line) for line in present}
    released = set(RELEASED.read_text().splitlines())
    if gone := sorted(lost(released, present)):
        sys.exit("These were released, and have gone or changed:\n" + "\n".join(gone))
    if arguments.write:
        RELEASED.write_text("".join(f"{line}\n" for line in shown(present)))
    print(f"All {len(released)} parts of the released surface are there.")


if __name__ == "__main__":
    main()
