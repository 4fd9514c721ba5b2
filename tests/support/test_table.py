import csv
import json
import shutil
import subprocess

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from nqueens_batch.support.table import formatted

NAME = r"=a|b_c *d* <i> & 5% $x$ #{}\^~--"
FRAME = pd.DataFrame({"n": [8, 9], "solver": [NAME, None], "speed_up": [0.0000123456, None]})


def test_csv_and_json_have_every_digit():
    assert list(csv.reader(formatted(FRAME, "csv").splitlines()))[1:] == [
        ["8", f"'{NAME}", "0.0000123456"],
        ["9", "", ""],
    ]
    assert json.loads(formatted(FRAME, "json")) == [
        {"n": 8, "solver": NAME, "speed_up": 0.0000123456},
        {"n": 9, "solver": None, "speed_up": None},
    ]


def test_a_name_stays_text_in_markdown():
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(formatted(FRAME, "markdown"))
    cells = [[part.content for part in token.children] for token in tokens if token.type == "inline"]
    assert cells == [["n"], ["solver"], ["speed_up"], ["8"], [NAME], ["0.00001235"], ["9"], [], []]


def test_a_name_stays_text_in_latex():
    lines = formatted(FRAME, "latex").splitlines()
    assert lines[1:4] == [r"\begin{tabular}{rlr}", r"\hline", r"n & solver & speed\_up \\"]
    assert lines[5] == (
        r"8 & =a\textbar{}b\_c *d* \textless{}i\textgreater{} \& 5\% \$x\$ "
        r"\#\{\}\textbackslash{}\textasciicircum{}\textasciitilde{}-{}- & 0.00001235 \\"
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize(("preamble", "columns"), [("", 6), (r"\usepackage{graphicx}", 20)])
def test_a_latex_table_fits_the_line(tmp_path, preamble, columns):
    table = formatted(pd.DataFrame({f"time_{at}": [0.00001234] for at in range(columns)}), "latex")
    (tmp_path / "lab.tex").write_text(rf"\documentclass{{article}}{preamble}\begin{{document}}{table}\end{{document}}")
    subprocess.run(["pdflatex", "-interaction=batchmode", "lab"], cwd=tmp_path, check=True, capture_output=True)
    assert b"Overfull" not in (tmp_path / "lab.log").read_bytes()
