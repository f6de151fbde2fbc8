"""What the calls take, what they refuse, and the shapes that come back."""

import pickle
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import lanedoku
from support import CONFLICT, EMPTY, PUZZLES, SHORT, SOLUTIONS, UNSOLVABLE, cells

ROWS, SOLVED = cells(PUZZLES), cells(SOLUTIONS)
CALLS = [
    getattr(lanedoku, name) for name in ("solve", "count", "check", "rate", "minimize", "canon", "augment")
]
SHAPES = [(-1, 81), (-1, 9, 9)]


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "backwards": lambda array: array[::-1].copy()[::-1],
    "read-only": read_only,
    "unaligned": unaligned,
}


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", ">i2", ">u8"])
@pytest.mark.parametrize("shape", SHAPES)
def test_any_integer_type_in_any_memory_order(dtype, shape):
    for name, layout in LAYOUTS.items():
        puzzles = layout(ROWS.astype(dtype).reshape(shape))
        solutions = lanedoku.solve(puzzles).solutions
        np.testing.assert_array_equal(solutions, SOLVED.reshape(shape), err_msg=name, strict=True)
        np.testing.assert_array_equal(puzzles, ROWS.reshape(shape), err_msg=name)


@pytest.mark.parametrize(
    "puzzles",
    [ROWS.tolist(), list(ROWS), pd.DataFrame(ROWS), pd.Series(list(ROWS)), pa.array(ROWS.tolist())],
    ids=["lists", "arrays", "frame", "series", "arrow"],
)
def test_other_holders_of_cells(puzzles):
    np.testing.assert_array_equal(lanedoku.solve(puzzles).solutions, SOLVED, strict=True)


@pytest.mark.parametrize("shape", [(81,), (9, 9)])
def test_one_grid_gives_one_grid_and_scalars(shape):
    result = lanedoku.solve(ROWS[0].reshape(shape))
    np.testing.assert_array_equal(result.solutions, SOLVED[0].reshape(shape), strict=True)
    assert (result.status, result.ok) == ("solved", True)
    assert lanedoku.augment(ROWS[0].reshape(shape), copies=2).puzzles.shape == (3, *shape)


@pytest.mark.parametrize("shape", [(81, 81), (9, 81), (9, 9, 9), (1, 81), (0, 81), (0, 9, 9)])
def test_a_batch_is_not_taken_for_one_grid(shape):
    result = lanedoku.solve(ROWS[: shape[0]].reshape(shape))
    assert (result.solutions.shape, result.status.shape) == (shape, shape[:1])


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("nothing", [[], np.empty((0, 81), int), pa.array([], pa.string())])
def test_no_puzzles(call, nothing):
    assert call(nothing).status.shape == (0,)


def test_one_string_gives_one_string():
    assert lanedoku.solve(PUZZLES[0]).solutions == SOLUTIONS[0]
    assert lanedoku.solve(f" {PUZZLES[0].replace('.', '0')}\r\n".encode()).solutions == SOLUTIONS[0]
    failed = lanedoku.solve(SHORT)
    assert (failed.solutions, failed.status, failed.ok) == (None, "malformed", False)


COLUMNS = {
    "list": list,
    "tuple": tuple,
    "nan": lambda items: [float("nan") if item is None else item for item in items],
    "numpy": lambda items: np.array([item or "" for item in items]),
    "bytes": lambda items: np.array([(item or "").encode() for item in items]),
    "pandas": pd.Series,
    "pandas-object": lambda items: pd.Series(items, dtype=object, index=range(len(items), 0, -1)),
    "pandas-string": lambda items: pd.Series(items, dtype="string"),
    "pandas-arrow": lambda items: pd.Series(items, dtype=pd.ArrowDtype(pa.string())),
    "pandas-category": lambda items: pd.Series(items, dtype="category"),
    "arrow": pa.array,
    "arrow-large": lambda items: pa.array(items, pa.large_string()),
    "arrow-slice": lambda items: pa.array([EMPTY, *items])[1:],
    "arrow-chunks": lambda items: pa.chunked_array([items[:2], items[2:]]),
    "arrow-dictionary": lambda items: pa.array(items).dictionary_encode(),
    "arrow-dictionary-chunks": lambda items: pa.chunked_array([items[:2], items[2:]]).dictionary_encode(),
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_a_bad_string_keeps_its_row(column):
    items = [None, PUZZLES[0], SHORT, PUZZLES[1] + "1", "é" * 81, CONFLICT, UNSOLVABLE, PUZZLES[2]]
    result = lanedoku.solve(column(items))
    assert result.status.tolist() == [
        "malformed",
        "solved",
        *["malformed"] * 3,
        "conflict",
        "unsolvable",
        "solved",
    ]
    assert result.solutions.tolist() == [None, SOLUTIONS[0], *[None] * 5, SOLUTIONS[2]]
    assert result.ok.tolist() == (result.status == "solved").tolist()


@pytest.mark.parametrize("call", CALLS)
def test_every_call_reports_a_malformed_row(call):
    result = call([SHORT, "\ud800" * 81, PUZZLES[0]])
    assert np.flatnonzero(result.status == "malformed").tolist() == [0, 1]
    assert np.flatnonzero(~result.ok).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        ("u1", 10),
        ("u1", 255),
        ("i1", -1),
        ("i2", 266),
        (">i4", 257),
        ("i8", -255),
        ("u8", 2**63),
        ("O", 2**70),
    ],
)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_value_out_of_range_is_named_with_its_place(dtype, value, shape):
    bad = ROWS.astype(dtype)
    bad[7, 12] = value
    bad = np.asfortranarray(bad.reshape(shape))
    with pytest.raises(ValueError, match=f"^puzzles: {value} in r2c4 of grid 7 is not 0 to 9$"):
        lanedoku.solve(bad)
    with pytest.raises(ValueError, match=f"^answers: {value} in r2c4 of grid 7 "):
        lanedoku.check(ROWS, bad)


@pytest.mark.parametrize("shape", [(80,), (162,), (3, 80), (81, 3), (2, 9, 8), (2, 3, 27), (1, 2, 81), (0,)])
def test_a_wrong_shape_is_named(shape):
    with pytest.raises(ValueError, match=re.escape(f"not {shape}")):
        lanedoku.solve(np.zeros(shape, np.uint8))


@pytest.mark.parametrize(
    ("puzzles", "named"),
    [
        (ROWS.astype(float), "float64"),
        (ROWS.astype(bool), "bool"),
        (ROWS.astype(str), "U3"),
        ([[1.5] * 81], "float64"),
        (None, "NoneType"),
        (7, "int"),
        ({"puzzle": EMPTY}, "dict"),
        ([EMPTY, 7], r"puzzles\[1\].* int"),
    ],
)
def test_a_wrong_type_is_named(puzzles, named):
    with pytest.raises(TypeError, match=named):
        lanedoku.solve(puzzles)


def test_ragged_rows_are_refused():
    with pytest.raises(ValueError, match="grids of one shape"):
        lanedoku.solve([[0] * 81, [0] * 80])


def test_results_are_the_callers_own_and_can_be_pickled():
    result = lanedoku.solve(ROWS)
    result.solutions[0] = 0
    copy = pickle.loads(pickle.dumps(result))
    np.testing.assert_array_equal(copy.solutions, result.solutions)
    assert copy.status[0] == "solved"
