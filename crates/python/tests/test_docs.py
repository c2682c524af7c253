"""The examples in the documentation, and the type stubs."""

import doctest
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

import grundy

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["docs/python.md", "crates/python/README.md"])
def test_examples_print_what_the_page_says(page, tmp_path, monkeypatch):
    matplotlib.use("agg")
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    # A closing fence is not part of the expected output.
    text = (ROOT / page).read_text(encoding="utf-8").replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.failed == 0 < results.attempted


def test_docstring_examples():
    results = doctest.testmod(grundy)
    assert results.failed == 0 < results.attempted


def test_stubs_match_the_module(tmp_path):
    config = f"--mypy-config-file={ROOT}/crates/python/pyproject.toml"
    command = [sys.executable, "-m", "mypy.stubtest", "grundy._core", config]
    subprocess.run(command, cwd=tmp_path, check=True)
