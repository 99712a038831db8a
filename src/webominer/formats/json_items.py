"""JSON values one at a time, since a whole document takes many times its size in memory."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from webominer.errors import WebominerError

_NEXT = re.compile(r"[^\s,]")


def json_items(text: str, inside_array: int | None = None) -> Iterator[Any]:
    """The values of JSON Lines, or those of the array whose opening bracket ends at `inside_array`."""
    read, position = json.JSONDecoder(parse_float=Decimal).raw_decode, inside_array or 0
    while found := _NEXT.search(text, position):
        if inside_array and found[0] == "]":
            return
        try:
            item, position = read(text, found.start())
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise WebominerError(f"it is cut short or is not valid JSON ({error})") from None
        yield item
    if inside_array:
        raise WebominerError("it is cut short: its list does not end")
