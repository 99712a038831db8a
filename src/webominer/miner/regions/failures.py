"""Why a page has no products."""

import re

from webominer.miner.regions.words import says
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import ImageObject, TextObject

EMPTY = "The page is empty."
BOT_CHECK = "The page is a bot check, not the shop's own page. Save it from a browser, or ask the shop for access."
NEEDS_BROWSER = "The page is drawn by JavaScript and needs a browser: use --render, or save it from a browser."
NOTHING_LISTED = "The page says that it has no products."
NONE_FOUND = "No products were found on the page."

UNSEEN = flag.HIDDEN | flag.NOSCRIPT | flag.OPTION | flag.DIALOG | flag.SCREEN_READER
AROUND = flag.HEADER | flag.FOOT | flag.NAVIGATION

_CHALLENGE = re.compile(r"captcha|challenge-platform|cf[-_]chl|_incapsula_resource|challenge\.js", re.IGNORECASE)
_WAITING = re.compile(r"skeleton|shimmer|spinner|loader|(?<![a-z])loading|placeholder", re.IGNORECASE)
_DRAWN_HERE = re.compile(r"app|root|main|content|grid|list|result|product|item|catalog|search|shop|view", re.IGNORECASE)
_MOUNT = "#root, #app, #__next, #__nuxt, #___gatsby, app-root, [ng-app], [ng-view], [data-reactroot]"
_SHORT_PAGE = 1_500
_BARE_PAGE = 200


def why_no_products(content: Content) -> tuple[str | None, str]:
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
