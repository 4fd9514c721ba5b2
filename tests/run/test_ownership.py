from folder_support import contents, set_aside

from nqueens_batch.run.ownership import save_report_files


def test_a_report_replaces_its_own_files_and_keeps_every_other(tmp_path):
    (tmp_path / "comparison.csv").write_bytes(b"mine")
    save_report_files(tmp_path, dict.fromkeys(["report.html", "comparison.csv", "plots/a.svg", "plots/b.svg"], b"1"))
    (tmp_path / "plots/b.svg").write_bytes(b"edited")
    (tmp_path / "plots/c.svg").write_bytes(b"added")
    save_report_files(tmp_path, {"report.html": b"2", "comparison.csv": b"2"})
    assert contents(tmp_path / "plots") == {"c.svg": b"added"}
    assert (tmp_path / "report.html").read_bytes() == (tmp_path / "comparison.csv").read_bytes() == b"2"
    assert set_aside(tmp_path, "**/*.*") in ([b"mine", b"edited"], [b"edited", b"mine"])


def test_a_damaged_list_of_checksums_costs_no_file(tmp_path):
    save_report_files(tmp_path, {"report.html": b"1"})
    (tmp_path / "checksums.json").write_text("[")
    save_report_files(tmp_path, {"report.html": b"2"})
    assert set_aside(tmp_path, "report.html") == [b"1"]
    assert set_aside(tmp_path, "checksums.json") == [b"["]
