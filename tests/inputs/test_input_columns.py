import numpy as np
import pytest

from weir.inputs import InputError, arrays, read_column, stage_column, text
from weir.verifier.rings import integers_of, words_of

MODULUS = 2**100 + 277
SECRET = 987654321


def values_of(path, modulus=MODULUS, rows=None):
    return [value for chunk in read_column(path, modulus, rows) for value in integers_of(chunk)]


def saved(folder, content):
    path = folder / "input"
    with path.open("wb") as file:
        if isinstance(content, np.ndarray):
            np.save(file, content)
        else:
            file.write(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.fixture(autouse=True)
def tiny_chunks(monkeypatch):
    monkeypatch.setattr(arrays, "CHUNK_ROWS", 2)
    monkeypatch.setattr(text, "CHUNK_CHARACTERS", 5)


@pytest.mark.parametrize(
    "content",
    [
        "7\n0\n1000\n",
        "7\r0\r1000",
        "\ufeff7\r\n0\r\n1000\r\n\r\n",
        "# prices\nprice in cents\n 7 \n\n+0\n1_000\n",
        '"x";\n"7";\n"0";\n"0x3E8";\n;\n',
        "7.0\n0.000000000000000000e+00\n1.000000000000000000e+03\n",
        np.array([7, 0, 1000]),
        np.array([[7], [0], [1000]], ">u2"),
        np.array([7.0, 0.0, 1000.0]),
        np.asfortranarray(words_of([7, 0, 1000], 2)),
    ],
)
def test_every_spelling_gives_the_same_values(tmp_path, content):
    assert values_of(saved(tmp_path, content), rows=3) == [7, 0, 1000]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"x\n1\n2\n{MODULUS + SECRET}\n", rf"row 2 \(from 0; line 4\) is out of .* {MODULUS}"),
        (f"1\n2\n{MODULUS}\n", "row 2 .* out of range"),
        (f"1\n-{SECRET}\n3\n", "row 1 .* out of range"),
        (words_of([1, 2, MODULUS], 2), f"row 2 .* out of range.* {MODULUS}"),
        (np.array([1, 2, -SECRET]), "row 2 .* out of range"),
        (np.array([1, np.nan, 3]), "row 1 .* not a whole number"),
        (np.array([1, 2, 2.0**60]), "row 2 .* holds exactly"),
        (np.array([1, 2, 2**70]), "Python objects"),
        (np.array([[1, 2], [3, 4], [5, 6]]), "shape"),
        (f"1\n{SECRET},5\n3\n", "row 1 .* not one whole number"),
        ("1\n1.000\n3\n", "row 1 .* not one whole number"),
        ("1\n2\n9.87654E+11\n", "row 2 .* rounded"),
        ("NaN\n1\n2\n3\n", "row 0 .* not one whole number"),
        ("1\n#N/A\n2\n3\n", "row 1 .* not one whole number"),
        ("1\n" + "9" * 5000, "row 1 .* longer"),
        ("1\n2\n3\n".encode("utf-16"), "UTF-8"),
        ("1\n2\n", "row 2 .* missing"),
        ("1\n2\n3\n4\n", "row 3 .* too many"),
    ],
)
def test_errors_name_the_row_and_never_the_value(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as raised:
        values_of(saved(tmp_path, content), rows=3)
    assert "98765" not in str(raised.value)
    assert str(MODULUS + SECRET) not in str(raised.value)


def test_the_staged_copy_is_private_and_whole(tmp_path):
    values = [MODULUS - 1, 0, 2**64]
    staged = tmp_path / "staged.npy"
    stage_column(saved(tmp_path, "\n".join(map(str, values))), MODULUS, 3, staged)
    assert integers_of(np.load(staged)) == values
    assert staged.stat().st_mode & 0o777 == 0o600


def test_an_empty_line_is_a_missing_value_unless_the_length_is_known(tmp_path):
    assert values_of(saved(tmp_path, "\n1\n2\n\n\n")) == [1, 2]
    with pytest.raises(InputError, match=r"row 1 .* is empty"):
        values_of(saved(tmp_path, "1\n\n\n\n\n\n\n2\n3\n"))
