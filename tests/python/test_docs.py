"""The Python in the docs runs, and so do the examples, scaled down."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tetris_sim as ts

ROOT = Path(__file__).parents[2]
PAGES = [
    page for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")] if "import tetris_sim" in page.read_text("utf-8")
]


def output_of(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_blocks_of_a_page_run_in_order(page):
    Path("page.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)))
    assert output_of("page.py")


def test_the_example_in_the_package_docstring_is_true():
    assert doctest.testmod(ts) == (0, 5)


def test_the_new_feature_example_reaches_a_report():
    printed = output_of(
        ROOT / "python/examples/new_feature.py", "--height", "6", "--budget", "100000", "--games", "100"
    )
    assert "The tuned weight is" in printed
    assert re.search(r"mine .* dt20|dt20 .* mine", printed)


def test_the_value_network_learns():
    printed = output_of(ROOT / "python/examples/value_network.py", "--steps", "500", "--games", "2")
    # Random moves clear almost no lines.
    assert float(re.findall(r"100%: (\d+) lines", printed)[0]) > 30
