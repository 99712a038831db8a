"""What a page says about itself: that it is missing, that it found nothing, or that it has more to load."""

import re
from collections.abc import Sequence

from webominer.miner.page import Page
from webominer.miner.regions.failures import AROUND, UNSEEN, why_no_products
from webominer.miner.regions.next_controls import address_behind, sign_of_label
from webominer.miner.regions.words import any_of, words
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import FormObject, TextObject

NOT_FOUND = "The page says that it was not found. Any products on it are suggestions."
ONLY_SUGGESTIONS = "The page says that it found nothing. Its products are suggestions, not a listing."
LOADS_MORE = "The page has a button that loads more products, so the list is incomplete. Use --render to press it."

_TITLE_PARTS = re.compile(r" [-–—|:»·]+ ")
_WORD = re.compile(r"[\w']+")
_NOTICE_REACH = 30
_BUTTON_REACH = 12
_LONGEST_NOTICE = 120


def add_notices(page: Page, content: Content, cards: Sequence[tuple[int, int]]) -> None:
    """Sets the page's flags, failure and warnings. `cards` are the slices of its cards."""
    if content.has_unshown_products and not page.next_url:
        content.limit_reached("a list in a script that goes on far past its cards, and no next page")
    page.cut_short = any(content.limits_reached.values())
    page.warnings += content.limits_reached
    if _says_not_found(content, has_offer=page.kind == "detail" and page.products[0].price is not None):
        page.products = page.products[page.kind == "detail" :]
        page.kind, page.not_found, page.next_url = "other", True, None
        page.warnings.append(NOT_FOUND)
    elif not page.products:
        page.failure, warning = why_no_products(content)
        page.warnings.append(warning)
    elif page.kind == "list" and cards and _only_suggests(content, cards[0][0]):
        page.kind = "other"
        page.warnings.append(ONLY_SUGGESTIONS)
    elif page.kind == "list" and cards and not page.next_url and _loads_more(content, cards[-1][1]):
        page.loads_more = True
        page.warnings.append(LOADS_MORE)


def _says_not_found(content: Content, has_offer: bool) -> bool:
    """Whether the main heading or the title says so. `has_offer`: the page has a priced product of its own."""
    headings = [each for each in content.notable if each.tag == "h1" and not each.flags & UNSEEN]
    lines = [*map(content.text, headings[:3]), *_TITLE_PARTS.split(content.title or "")[:2]]
    for line in (line.lower().replace("’", "'") for line in lines if len(line) <= _LONGEST_NOTICE):
        phrase = next((phrase for phrase in words("not_found") if phrase in line), None)
        if phrase or "404" in line:
            rest = set(_WORD.findall(re.sub(any_of("not_found"), " ", line)))
            # A shirt may be called "404 Not Found", but then its heading says more than that.
            if rest <= words("missing_thing") or (phrase and not has_offer and len(rest - words("missing_thing")) < 6):
                return bool(phrase) or not has_offer
    return False


def _only_suggests(content: Content, first_card: int) -> bool:
    """Both signs are needed, since many lists hold a "nothing found" that a style sheet hides."""
    before = content.objects[max(0, first_card - _NOTICE_REACH) : first_card]
    texts = [leaf.text for leaf in before if type(leaf) is TextObject and not leaf.flags & (UNSEEN | AROUND)]
    if not any(len(text) < 60 and "related" in meanings(text) for text in texts[-3:]):
        return False
    said = " ".join(texts).lower()
    return any(phrase in said for phrase in words("nothing_found"))


def _loads_more(content: Content, list_end: int) -> bool:
    """Whether a working "Load more" control with no address follows the list, before any other part of the page."""
    for leaf in content.objects[list_end : list_end + _BUTTON_REACH]:
        if leaf.flags & (UNSEEN | flag.FOOT):
            continue
        text = leaf.text if type(leaf) is TextObject else ""
        if len(text) > _LONGEST_NOTICE or leaf.flags & flag.HEADING:
            break
        if sign_of_label(leaf.parent.element.attr("value") or "" if type(leaf) is FormObject else text) == "more":
            control = leaf.parent.element.closest("a, button, input") or leaf.parent.element
            is_off = control.closest("[disabled], [aria-disabled=true], .disabled") is not None
            return not is_off and not content.absolute(address_behind(leaf.parent.link or leaf.parent))
    return False
