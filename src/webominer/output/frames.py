"""pandas and Polars. WebOMiner depends on neither, and imports one only when it is asked for a frame."""

import sys
from functools import cache, wraps
from importlib import import_module
from typing import Any

from webominer.errors import WebominerError


def library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise WebominerError(f"this needs {name}: pip install {name}") from None


def to_pandas(table: Any) -> Any:
    import pyarrow

    pandas = library("pandas")
    # Without these types, one missing value would turn a column of integers into floats.
    nullable = {pyarrow.int64(): pandas.Int64Dtype(), pyarrow.bool_(): pandas.BooleanDtype()}
    return table.to_pandas(types_mapper=nullable.get, date_as_object=False)


def teach_constructors() -> None:
    """Make `DataFrame(answer)` the same as `answer.to_pandas()` or `.to_polars()`, in the libraries that are loaded.

    An answer is a list, and both constructors treat a list as plain values before they look for Arrow's interface.
    Polars then guesses the types from 100 rows and fails on the next, and pandas keeps amounts as objects.
    Neither has a hook for this, so the constructor is wrapped. Any other argument passes through unchanged.
    """
    for name in ("pandas", "polars"):
        if frame := getattr(sys.modules.get(name), "DataFrame", None):
            _teach(frame, f"to_{name}")


@cache
def _teach(frame: Any, method: str) -> None:
    from webominer.output.rows import Answer

    construct = frame.__init__

    @wraps(construct)
    def constructor(self: object, data: object = None, *arguments: Any, **options: Any) -> None:
        # Options such as `index` mean something else beside a frame, so a call that has any is left alone.
        is_ours = isinstance(data, Answer) and not arguments and not options
        construct(self, getattr(data, method)() if is_ours else data, *arguments, **options)

    frame.__init__ = constructor
