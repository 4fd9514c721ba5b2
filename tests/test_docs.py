"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "CHANGELOG.md"]


def examples(page):
    """Each example as a command line and the output that the page shows, in order."""
    python = ""
    for language, text in re.findall(r"(?ms)^```(python|console)\n(.*?)^```", page.read_text("utf-8")):
        if language == "python":
            python += text
            continue
        for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
            command, _, output = example.partition("\n")
            yield ["bash", "-c", command], output
    if python:
        yield [sys.executable, "-c", python], ""


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples(page, tmp_path):
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, output in examples(page):
        if command[0] == "bash" and os.name != "posix":
            pytest.skip("the page's commands are written for a POSIX shell")
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=240)
        # An example may show a check that fails.
        assert done.returncode == 0 or (done.returncode == 1 and output), (command, done.stderr)
        lines = [r"(.*\n)*" if line == "..." else re.escape(line) + " *\n" for line in output.splitlines()]
        assert not output or re.fullmatch("".join(lines), done.stdout), (command, done.stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
