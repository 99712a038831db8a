"""What the page's own style sheets do to an element. This is slow, so it is asked of few elements."""

from contextlib import suppress

from turbohtml.cssom import computed_style

from webominer.page.objects import Separator

_LEVELS = 3


def is_hidden_by_a_sheet(box: Separator) -> bool:
    with suppress(RecursionError, ValueError):  # Selectors that would take too long to match.
        for _ in range(_LEVELS):
            style = computed_style(box.element)
            if style.get("display") == "none" or style.get("visibility") == "hidden":
                return True
            box = box.parent
    return False
