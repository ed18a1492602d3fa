"""The public Rust API of a source tree, as rustdoc describes it."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checkout import ROOT, output

TARGET = ROOT / "target" / "compatibility"


def describe(tree: Path, name: str) -> Path:
    """Writes rustdoc's JSON for the crate in `tree`, and returns the file."""
    # The JSON output is an unstable feature of rustdoc. cargo-semver-checks turns it on in the same way.
    flags = "-Z unstable-options --output-format json --document-private-items --document-hidden-items"
    env = {**os.environ, "RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": flags + " --cap-lints allow"}
    # Both trees share the folder, so that dependencies are checked once.
    written = TARGET / "doc" / "tetris_sim.json"
    written.unlink(missing_ok=True)
    output("cargo", "doc", "--locked", "--lib", "--no-deps", "--target-dir", TARGET, cwd=tree, env=env, quiet=True)
    return Path(shutil.move(written, TARGET / f"{name}.json"))


def type_text(node: Any) -> Any:
    """A type without what may change freely: the ids of items, and the private paths that they are imported by."""
    if isinstance(node, list):
        return [type_text(inner) for inner in node]
    if isinstance(node, dict):
        return {
            key: inner.split("::")[-1] if key == "path" else type_text(inner)
            for key, inner in node.items()
            if key != "id"
        }
    return node


def signatures(rustdoc: dict[str, Any]) -> dict[str, Any]:
    """The types of every public function, field and constant, by public path.

    cargo-semver-checks finds an item that is removed, but not one whose types have changed.
    """
    index = rustdoc["index"]

    def walk(item_id: int | None, path: str, in_trait_or_enum: bool = False) -> Iterator[tuple[str, Any]]:
        item = index.get(str(item_id))
        if item is None:
            return
        ((kind, inner),) = item["inner"].items()
        if kind != "impl" and item["visibility"] != "public" and not in_trait_or_enum:
            return
        if kind == "use":
            yield from walk(inner["id"], path)
            return
        if kind != "impl":
            path = f"{path}::{item['name']}"
        match kind:
            case "function":
                inputs = [parameter_type for _, parameter_type in inner["sig"]["inputs"]]
                yield path, type_text([inputs, inner["sig"]["output"], inner["generics"]])
            case "struct_field":
                yield path, type_text(inner)
            case "constant" | "assoc_const" | "type_alias":
                yield path, type_text(inner["type"])
            case "impl" if inner["trait"] is not None:
                pass
            case "impl" | "module" | "trait" | "enum" | "struct" | "variant":
                for member in members(inner):
                    yield from walk(member, path, kind in ("trait", "enum", "variant"))

    return dict(walk(rustdoc["root"], ""))


def members(inner: dict[str, Any]) -> list[int | None]:
    """The items, variants, fields and impl blocks of an item."""
    found = [member for key in ("items", "variants", "impls") for member in inner.get(key, [])]
    if isinstance(inner.get("kind"), dict):
        (fields,) = inner["kind"].values()
        found += fields["fields"] if isinstance(fields, dict) else fields
    return found


def changed_signatures(released: dict[str, Any], current: dict[str, Any]) -> list[str]:
    """The released items that are gone, or whose types differ."""
    now = signatures(current)
    return [path.removeprefix("::") for path, types in signatures(released).items() if now.get(path) != types]


def load(file: Path) -> dict[str, Any]:
    """The JSON that `describe` wrote."""
    return dict(json.loads(file.read_text(encoding="utf-8")))
