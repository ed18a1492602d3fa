"""The compatibility check notices each kind of break, and allows additions."""

from cli_interface import file_facts, flag_facts, key_facts
from rust_interface import changed_signatures

HELP = """Options:
      --games <N>  Games to play [default:
                   100]
  -q, --quiet      Show no progress
"""


def lost(before, after):
    return sorted(set(before) - set(after))


def test_a_flag_cannot_lose_its_name_value_default_or_short_form():
    def lost_by(old, new):
        return lost(flag_facts("run", HELP), flag_facts("run", HELP.replace(old, new)))

    assert lost_by("Show no progress", "Be quiet\n      --new  A new flag") == []
    assert lost_by("--games <N>", "--games") == ["run: --games VALUE"]
    assert lost_by("100", "10") == ["run: --games defaults to 100"]
    assert lost_by("-q,", "   ") == ["run: -q means --quiet"]


def test_a_key_cannot_go_or_change_its_type():
    released = list(key_facts("", {"bots": [{"games": 1, "low": None}]}))
    assert lost(released, key_facts("", {"bots": [{"games": 2.0, "low": 3, "new": 4}]})) == []
    assert lost(released, key_facts("", {"bots": [{"games": "1"}]})) == [".bots[].games is a number", ".bots[].low"]


def test_columns_can_only_be_added_at_the_end(tmp_path):
    def columns(header):
        (tmp_path / "a.csv").write_text(header + "\n")
        return list(file_facts(tmp_path / "a.csv"))

    assert lost(columns("bot,seed"), columns("bot,seed,new")) == []
    assert lost(columns("bot,seed"), columns("bot,new,seed")) == ["a.csv: column 2 is seed"]


def crate_with(parameter, path, visibility="public"):
    signature = {"inputs": [[parameter, {"resolved_path": {"path": path, "id": len(path)}}]], "output": None}
    function = {"name": "play", "visibility": visibility, "inner": {"function": {"sig": signature, "generics": {}}}}
    root = {"name": "sim", "visibility": "public", "inner": {"module": {"items": [1]}}}
    return {"root": 0, "index": {"0": root, "1": function}}


def test_a_function_may_rename_a_parameter_but_not_change_its_type():
    released = crate_with("rules", "Rules")
    assert changed_signatures(released, crate_with("settings", "crate::engine::Rules")) == []
    assert changed_signatures(released, crate_with("rules", "Board")) == ["sim::play"]
    assert changed_signatures(released, crate_with("rules", "Rules", "crate")) == ["sim::play"]
