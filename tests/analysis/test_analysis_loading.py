import pandas as pd
import pytest
from made_up_results import quick, run, write

from weir.analysis import ResultsError, key_columns, load
from weir.analysis.cells import pool
from weir.analysis.measures import LINK_FLOOR


def test_columns_are_typed_even_where_values_are_missing(tmp_path):
    failed = run(status="failed", reason="'=1+1", offline_bytes="", offline_seconds="", dealer="")
    runs = load(write(tmp_path, [run(batch=4, fast="true", mode="NA"), failed], repetitions=1))
    types = {"bits": "Int64", "offline_bytes": "Int64", "offline_seconds": "Float64"}
    types |= {"dealer": "boolean", "batch": "Int64", "fast": "boolean", "mode": "string"}
    assert {name: runs[name].dtype for name in types} == types
    assert key_columns(runs)[-3:] == ["batch", "fast", "mode"]
    assert (runs["mode"][0], runs["reason"][1]) == ("NA", "=1+1")


def test_a_table_saved_by_a_spreadsheet_reads_the_same(tmp_path):
    clean = load(write(tmp_path, quick()))
    table = tmp_path / "runs.csv"
    text = table.read_text().replace("true", "TRUE").replace("false", "FALSE") + ",,,\n\n"
    table.write_text(text, encoding="utf-8-sig", newline="\r\n")
    pd.testing.assert_frame_equal(load(tmp_path), clean)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",65536,", ",many,", "line 2: count is 'many'"),
        (",65536,", ",-1,", "line 2: count is '-1'"),
        (",ok,", ",fine,", "line 2: status is 'fine'"),
        (",lean,", ",,", "line 2: protocol is ''"),
        (",m1", "", "line 2: .* fields"),
        ("backend", "engine", "lacks backend"),
        ("threads", "bits", "repeats bits"),
    ],
)
def test_a_damaged_table_is_refused_with_its_cause(tmp_path, old, new, message):
    table = write(tmp_path, [run()]) / "runs.csv"
    table.write_text(table.read_text().replace(old, new))
    with pytest.raises(ResultsError, match=message):
        load(tmp_path)


@pytest.mark.parametrize(
    ("record", "message"),
    [({"format": 2}, "newer release"), ({"machine": 3}, "machine is damaged")],
)
def test_an_unreadable_record_is_refused(tmp_path, record, message):
    with pytest.raises(ResultsError, match=message):
        load(write(tmp_path, [run()], record=record))


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(ResultsError, match="not a result folder"):
        load(tmp_path)


def test_machines_of_one_name_stay_apart(tmp_path):
    record = {"machine": {"hostname": "laptop"}}
    one = write(tmp_path / "one", [run(machine_id="m1")], record=record)
    two = write(tmp_path / "two", [run(machine_id="m2", batch=2)], record=record)
    runs = load(one, two)
    assert list(runs["machine"].unique()) == ["laptop (m1)", "laptop (m2)"]
    assert [len(cell.runs) for cell in pool(runs)] == [3, 3]


def test_a_copied_folder_adds_no_evidence_but_a_second_sweep_does(tmp_path):
    first, copy, again = (write(tmp_path / f"{n}", [run()], seed=n // 2) for n in range(3))
    assert [len(cell.runs) for cell in pool(load(first, copy))] == [3]
    assert [len(cell.runs) for cell in pool(load(first, again))] == [6]


def test_the_links_floor_follows_the_busiest_party(tmp_path):
    sent = [{"setup": {"bytes": 10**9}, "offline": {"bytes": size}} for size in (10**6, 25 * 10**6)]
    record = {"per_party": [{"phases": phases} for phases in sent]}
    [cell] = pool(load(write(tmp_path, [run(network="wan")], record=record)))
    assert cell[LINK_FLOOR].median == 2.0
