"""The text of arithmetic circuits."""

import pytest

from weir.arithmetic import language

CLEAN = "x = input(0, 2)\ny = input(1)\nx += y ** 5 * 0x10\noutput(sum(x) - x[0] * -3)\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        file = tmp_path / "mine.circuit"
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return language.read(file)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\N{BYTE ORDER MARK}" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  # note\n\n\t").replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace("\n", "; ").strip(),
        CLEAN.upper(),
    ],
)
def test_a_circuit_means_the_same_however_it_is_saved(read, text):
    circuit = read(text)
    assert (circuit.inputs, circuit.products) == ([2, 1], 3)
    assert list(circuit.evaluate([iter([1, 7]), iter([2])], 1000)) == [(513 + 519 + 3 * 513) % 1000]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("output(z)", "'z' is used before it is set"),
        ("output(x ^ 2)", r"cannot compute 'x \^ 2'.* \*\* for a power"),
        ("output(x / 2)", "cannot compute"),
        ("output(x * 1.5)", "'1.5' is not a whole number"),
        ("output(x + input(1, 2))", "vectors of 2 and 3 values"),
        ("output(x[3])", "places 0 to 2"),
        ("output(x[2:1])", "one value or more"),
        ("output(x ** 0)", "exponent"),
        ("output(x, x)", r"expected output\(x\)"),
        ("y = ouput(x)", "did you mean 'output'"),
        ("x + 1", "expected NAME = EXPRESSION"),
        ("y = __import__('os')", "there is no function"),
        ("output((x)", "never closed"),
        ("y = input(0, 99999999999999)", "values on wires"),
        (f"y = {2**128}", "at most 128 bits"),
        ("y = x" + "+x" * 4000, "too many terms"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_named_with_its_line(read, line, cause):
    with pytest.raises(ValueError, match=f"mine.circuit:2: .*{cause}"):
        read(f"x = input(0, 3)\n{line}\n")


@pytest.mark.parametrize(("text", "cause"), [("", "no output"), (CLEAN.encode("utf-16"), "UTF-8")])
def test_a_file_that_is_no_circuit_is_refused(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)
