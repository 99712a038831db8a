"""Arithmetic on times in SQL, which the two engines spell differently."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, FunctionElement, literal_column
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from webominer.warehouse.schema.columns import Instant


class _Shifted(FunctionElement[datetime]):
    type = Instant()
    inherit_cache = True


class _Seconds(FunctionElement[int]):
    type = BigInteger()
    inherit_cache = True


def epoch_seconds(time: ColumnElement[Any]) -> ColumnElement[int]:
    """Whole seconds since 1970, rounded down."""
    return _Seconds(time)


def shifted(time: ColumnElement[Any], by: timedelta) -> ColumnElement[datetime]:
    """A later time, or an earlier one if `by` is negative. It is exact to the second."""
    return _Shifted(time, literal_column(f"'{int(by.total_seconds())} seconds'"))


@compiles(_Shifted, "sqlite")
def _shifted_on_sqlite(element: _Shifted, compiler: SQLCompiler, **options: Any) -> str:
    return f"datetime({compiler.process(element.clauses, **options)})"


@compiles(_Shifted)
def _shifted_on_postgresql(element: _Shifted, compiler: SQLCompiler, **options: Any) -> str:
    time, seconds = (compiler.process(clause, **options) for clause in element.clauses)
    return f"({time} + INTERVAL {seconds})"


@compiles(_Seconds, "sqlite")
def _seconds_on_sqlite(element: _Seconds, compiler: SQLCompiler, **options: Any) -> str:
    # This is quicker than strftime. The fraction is cut off first, because SQLite would round it.
    day = f"julianday(substr({compiler.process(element.clauses, **options)}, 1, 19))"
    return f"CAST(({day} - 2440587.5) * 86400 + 0.5 AS INTEGER)"


@compiles(_Seconds)
def _seconds_on_postgresql(element: _Seconds, compiler: SQLCompiler, **options: Any) -> str:
    return f"CAST(FLOOR(date_part('epoch', {compiler.process(element.clauses, **options)})) AS BIGINT)"
