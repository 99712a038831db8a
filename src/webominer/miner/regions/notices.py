"""Why a page has no products, or not all: it is missing, blocked or drawn by scripts, or it has more to load."""

import re
from itertools import islice

from webominer.miner.page import Page
from webominer.miner.regions.next_controls import address_behind, sign_of_label
from webominer.miner.regions.words import any_of, says, words
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import FormObject, ImageObject, TextObject
from webominer.page.sign_search import BREAK
from webominer.page.tree import Spans, texts_in

EMPTY = "The page is empty."
BOT_CHECK = "The page is a bot check, not the shop's own page. Save it from a browser, or ask the shop for access."
NEEDS_BROWSER = "The page is drawn by JavaScript and needs a browser: use --render, or save it from a browser."
NOTHING_LISTED = "The page says that it has no products."
NONE_FOUND = "No products were found on the page."
NOT_FOUND = "The page says that it was not found. Any products on it are suggestions."
CLOSED = "The page says that the shop is closed for maintenance. Any products on it are suggestions."
ONLY_SUGGESTIONS = "The page says that it found nothing. Its products are suggestions, not a listing."
LOADS_MORE = "The page has a button that loads more products, so the list is incomplete. Use --render to press it."

UNSEEN = flag.HIDDEN | flag.NOSCRIPT | flag.OPTION | flag.DIALOG | flag.SCREEN_READER
AROUND = flag.HEADER | flag.FOOT | flag.NAVIGATION
_CHALLENGE = re.compile(r"captcha|challenge-platform|cf[-_]chl|_incapsula_resource|challenge\.js", re.IGNORECASE)
_WAITING = re.compile(r"skeleton|shimmer|spinner|loader|(?<![a-z])loading|placeholder", re.IGNORECASE)
_DRAWN_HERE = re.compile(r"app|root|main|content|grid|list|result|product|item|catalog|search|shop|view", re.IGNORECASE)
_MOUNT = "#root, #app, #__next, #__nuxt, #___gatsby, app-root, [ng-app], [ng-view], [data-reactroot]"
_SHORT_PAGE = 1_500
_BARE_PAGE = 200
_TITLE_PARTS = re.compile(r" [-–—|:»·]+ ")
_TAX_NAMES = ("VAT", "GST", " tax", "MwSt", "USt", "TVA", " HT", "IVA", "BTW", "btw", "moms", "DPH", "НДС", "KDV", "税")
_WORD = re.compile(r"[\w']+")
_NOTICE_REACH = 30
_BUTTON_REACH = 12
_LONGEST_NOTICE = 120


def add_notices(page: Page, content: Content, cards: Spans) -> None:
    """Sets the page's flags, failure and warnings. `cards` are the slices of its cards."""
    if content.has_unshown_products and not page.next_url:
        content.limit_reached("a list in a script that goes on far past its cards, and no next page")
    page.cut_short = any(content.limits_reached.values())
    page.warnings += content.limits_reached
    if _says_not_found(content, has_offer=page.kind == "detail" and page.products[0].price is not None):
        if page.kind == "detail":
            del page.products[0], page.provenances[0]
        page.kind, page.not_found, page.next_url = "other", True, None
        page.warnings.append(NOT_FOUND)
    elif page.kind != "detail" and _says_it_is_closed(content, cards[0][0] if cards else len(content.objects)):
        page.kind, page.failure = "other", "maintenance"
        page.warnings.append(CLOSED)
    elif not page.products:
        page.failure, warning = _why_no_products(content)
        page.warnings.append(warning)
    elif page.kind == "list" and cards and _only_suggests(content, cards[0][0]):
        page.kind = "other"
        page.warnings.append(ONLY_SUGGESTIONS)
    elif page.kind == "list" and cards and not page.next_url and _loads_more(content, cards[-1][1]):
        page.loads_more = True
        page.warnings.append(LOADS_MORE)


def says_prices_are_net(content: Content) -> bool:
    """Whether the page says of all its prices that they are without tax, and nowhere that they are with it."""
    text = content.all_text
    found = [place.start() for name in _TAX_NAMES if name in text for place in islice(re.finditer(name, text), 20)]
    lines = {text[text.rfind(BREAK, 0, at) + 1 : text.find(BREAK, at)] for at in found}
    sentences = (sentence for line in lines for sentence in re.split(r"(?<=[a-z]{5})\. ", line[:1000]))
    said = {sentence: meanings(sentence) for sentence in sentences}
    # A longer sentence is an advert for a business account, which lists such prices among its advantages.
    is_net = any({"ex_tax", "price"} <= meant and len(sentence.split()) <= 12 for sentence, meant in said.items())
    return is_net and not any("with_tax" in meant for meant in said.values())


def _shown(content: Content, start: int, end: int) -> list[str]:
    return [leaf.text for _, leaf in texts_in(content, max(start, 0), end) if not leaf.flags & (UNSEEN | AROUND)]


def _says_it_is_closed(content: Content, first_card: int) -> bool:
    """Words such as "maintenance" also name categories, so the phrases are long, and the page has little else."""
    return first_card < 40 and says("closed", " ".join(_shown(content, 0, first_card)))


def _says_not_found(content: Content, has_offer: bool) -> bool:
    """Whether the main heading or the title says so. `has_offer`: the page has a priced product of its own."""
    headings = [each for each in content.notable if each.tag == "h1" and not each.flags & UNSEEN]
    lines = [*map(content.text, headings[:3]), *_TITLE_PARTS.split(content.title or "")[:2]]
    for line in (line.lower().replace("’", "'") for line in lines if len(line) <= _LONGEST_NOTICE):
        if (phrase := says("not_found", line)) or "404" in line:
            rest = set(_WORD.findall(re.sub(any_of("not_found"), " ", line)))
            # A shirt may be called "404 Not Found", but then its heading says more than that.
            if rest <= words("missing_thing") or (phrase and not has_offer and len(rest - words("missing_thing")) < 6):
                return phrase or not has_offer
    return False


def _only_suggests(content: Content, first_card: int) -> bool:
    """Both signs are needed, since many lists hold a "nothing found" that a style sheet hides."""
    texts = _shown(content, first_card - _NOTICE_REACH, first_card)
    is_shelf = any(len(text) < 60 and "related" in meanings(text) for text in texts[-3:])
    return is_shelf and says("nothing_found", " ".join(texts))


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


def _why_no_products(content: Content) -> tuple[str | None, str]:
    """The failure ("empty", "bot_check", "needs_browser", or None for a sound page), and a warning for the user."""
    texts = [leaf for leaf in content.objects if type(leaf) is TextObject and not leaf.flags & UNSEEN]
    own = " ".join(text.text for text in texts if not text.flags & AROUND and not text.parent.link).lower()
    if _is_bot_check(content, texts, own):
        return "bot_check", BOT_CHECK
    says_nothing = len(own) < _SHORT_PAGE and says("nothing_found", own)
    if not says_nothing and _needs_browser(content, texts, own):
        return "needs_browser", NEEDS_BROWSER
    if not texts and not any(type(leaf) is ImageObject for leaf in content.objects):
        return "empty", EMPTY
    return None, NOTHING_LISTED if says_nothing else NONE_FOUND


def _is_bot_check(content: Content, texts: list[TextObject], own: str) -> bool:
    """Sound pages mention a captcha too, under a form, so the words count on a page with little else."""
    if len(own) > _SHORT_PAGE:
        return False
    document, links = content.document, len({text.parent.link for text in texts})
    if links > 15 or document.select("input[type=email], input[type=password], textarea[name*=message i]"):
        own = " ".join(text.text for text in texts if text.flags & flag.HEADING).lower()
    elif len(own) < _BARE_PAGE and links <= 3 and not document.select(_MOUNT):
        parts = document.select("script, iframe, [id*=captcha]")
        if any(_CHALLENGE.search(f"{each.attr('src')} {each.attr('id')} {each.text[:5000]}") for each in parts):
            return True
    return says("bot_check", f"{content.title or ''} {own}")


def _needs_browser(content: Content, texts: list[TextObject], own: str) -> bool:
    document = content.document
    asks = any("javascript" in element.text.lower() for element in document.select("noscript"))
    has_scripts = any("json" not in (script.attr("type") or "") for script in document.select("script"))
    if not (asks or has_scripts or document.select(_MOUNT)):
        return False
    shown = sum(len(text.text) for text in texts if not text.flags & AROUND)
    empty = [box for box in content.separators if box.start == box.end and not box.flags & (UNSEEN | AROUND)]
    if shown < _BARE_PAGE:
        is_bare = shown < 40 and not any(text.flags & flag.HEADING for text in texts if not text.flags & AROUND)
        # An empty element whose id names a list or an app is where a script will draw. Others wait for a message.
        has_canvas = any(_DRAWN_HERE.search(box.element.attr("id") or "") for box in empty)
        return is_bare or asks or "javascript" in own or "loading" in own or has_canvas
    return shown < 2 * _SHORT_PAGE and sum(bool(_WAITING.search(box.classes)) for box in empty) >= 4
