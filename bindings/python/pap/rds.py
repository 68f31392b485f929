"""Writes a data frame in R's format, which keeps every bit and is many times quicker to write than CSV."""
import struct
from pathlib import Path
from typing import Any, BinaryIO, Callable, Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SYMBOL, PAIR, TEXT, INTEGERS, REALS, TEXTS, LIST, END = 1, 2, 9, 13, 14, 16, 19, 254
IS_OBJECT, HAS_ATTRIBUTES, HAS_TAG, IS_UTF8 = 1 << 8, 1 << 9, 1 << 10, 1 << 15
MISSING = -2 ** 31

_head: Callable[[int, int], bytes] = struct.Struct(">ii").pack


def _text(text: str) -> bytes:
    encoded = text.encode()
    return _head(TEXT | IS_UTF8, len(encoded)) + encoded


def _texts(texts: Iterable[object]) -> bytes:
    parts = [_text(str(text)) for text in texts]
    return _head(TEXTS, len(parts)) + b"".join(parts)


def _attributes(values: Mapping[str, bytes]) -> bytes:
    pairs = (_head(PAIR | HAS_TAG, SYMBOL) + _text(name) + value for name, value in values.items())
    return b"".join(pairs) + struct.pack(">i", END)


def _write_vector(file: BinaryIO, kind: int, values: NDArray[Any], attributes: Mapping[str, bytes]) -> None:
    file.write(_head(kind | (IS_OBJECT | HAS_ATTRIBUTES if attributes else 0), len(values)))
    file.write(values.astype(">f8" if kind == REALS else ">i4").data)
    file.write(_attributes(attributes) if attributes else b"")


def _is_exact_as_doubles(column: "pd.Series") -> bool:
    """A long whole number is an id, and must keep all its digits."""
    if pd.api.types.is_integer_dtype(column):
        return not ((column > 2 ** 53) | (column < -2 ** 53)).any()
    return bool(pd.api.types.is_float_dtype(column) or pd.api.types.is_bool_dtype(column))


def _write_column(file: BinaryIO, column: "pd.Series") -> None:
    if pd.api.types.is_datetime64_any_dtype(column):
        days = (column.dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1)
        _write_vector(file, REALS, days.to_numpy(), {"class": _texts(["Date"])})
    elif _is_exact_as_doubles(column):
        nullable = pd.api.types.is_extension_array_dtype(column)
        _write_vector(file, REALS, column.to_numpy("float64", na_value=np.nan) if nullable else column.to_numpy(), {})
    else:
        codes, levels = pd.factorize(column)
        _write_vector(file, INTEGERS, np.where(codes < 0, MISSING, codes + 1),
                      {"levels": _texts(levels), "class": _texts(["factor"])})


def write_rds(frame: "pd.DataFrame", path: Path) -> None:
    """An index with a name is a column too."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    with path.open("wb") as file:
        file.write(b"X\n" + struct.pack(">iii", 2, 0x40000, 0x20300))
        file.write(_head(LIST | IS_OBJECT | HAS_ATTRIBUTES, frame.shape[1]))
        for _, column in frame.items():
            _write_column(file, column)
        file.write(_attributes({"names": _texts(frame.columns), "class": _texts(["data.frame"]),
                                "row.names": _head(INTEGERS, 2) + _head(MISSING, -len(frame))}))
