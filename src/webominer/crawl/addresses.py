"""What an address says about its page, before that page is fetched."""

import re
from urllib.parse import unquote, urlsplit

from webominer.warehouse.addresses import page_address

LOCALE_PARAMETERS = ("lang", "language", "locale")

_TRACKING = re.compile(
    r"utm_\w+|[a-z]*clid|[gw]braid|srsltid|_ga|_gl|mc_[ce]id|pk_\w+|mtm_\w+|_(?:pos|sid|ss|fid)|ref_?|spm|"
    r"sid|\w*sess(?:ion)?_?id|oscsid|zenid|intcmp|icid|cm_\w+",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";j?sessionid=[^/?]*", re.IGNORECASE)
_INDEX_FILE = re.compile(r"(?:^|/)(?:index|default)\.(?:s?html?|php|aspx?|jsp)$|/+$", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[a-z]{2,5}$", re.IGNORECASE)
_PAGE_WORDS = "page|seite|pagina|strona|sayfa|sida|stranka"
_PAGE_IN_PATH = re.compile(rf"[/_,-](?:{_PAGE_WORDS})[/_-]?(\d{{1,5}})(?=(?:\.\w+|/)?$)", re.IGNORECASE)
_PAGE_KEY = re.compile(
    rf"(?:current_?|product-)?(?:{_PAGE_WORDS}|paged|pg)_?(?:no|nr|num|number|index|id)?", re.IGNORECASE
)
_TYPE_MARK = re.compile(r"(?:^|[-_.,])([a-z]|cat|pid|cid)[-_]?\d{2,}(?=$|\.)")
_LOCALE = re.compile(
    r"(?:ar|at|au|be|bg|br|ca|ch|cn|cs|cz|da|de|dk|ee|el|en|es|et|eu|fi|fr|gb|gr|he|hr|hu|id|ie|it|ja|jp|ko|kr|lt|lv|"
    r"mx|nb|nl|no|nz|pl|pt|ro|ru|se|sk|sl|sv|th|tr|ua|uk|us|vi|zh)(?:[-_][a-z]{2})?",
)


def without_tracking(url: str) -> str:
    base, _, query = _PATH_SESSION.sub("", url.partition("#")[0]).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _TRACKING.fullmatch(pair.partition("=")[0])]
    return f"{base}?{'&'.join(kept)}" if kept else base


def page_key(url: str) -> str:
    """Equal for the spellings of one page's address."""
    return page_address(without_tracking(url))


def parameters(url: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in url.partition("?")[2].split("&") if pair)
    return {unquote(name).lower(): unquote(value.replace("+", " ")) for name, _, value in pairs}


def segments(url: str) -> list[str]:
    return [segment for segment in _INDEX_FILE.sub("", unquote(urlsplit(url).path)).lower().split("/") if segment]


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name)


def locale(url: str) -> str:
    """The language or country that a leading folder or a parameter names, if any."""
    query = parameters(url)
    return _locale_folder(url) or next((query[name].lower() for name in LOCALE_PARAMETERS if name in query), "")


def own_segments(url: str) -> list[str]:
    """Those after any leading folder for a language or a country."""
    return segments(url)[bool(_locale_folder(url)) :]


def _locale_folder(url: str) -> str:
    first = next(iter(segments(url)), "")
    return first if _LOCALE.fullmatch(first) else ""


def shape(url: str) -> str:
    """What the pages of one template have in common, such as `product/*.html` or `*?cat`."""
    names = own_segments(url)
    query = parameters(url)
    kept = ["*"] * len(names)
    if len(names) > 1 and names[0].replace("-", "").isalpha():
        kept[0] = names[0]
    if names and query and _EXTENSION.search(names[-1]):
        kept[-1] = names[-1]
    elif names:
        mark, extension = _TYPE_MARK.search(names[-1]), _EXTENSION.search(names[-1])
        kept[-1] += (mark[1] if mark else "") + (extension[0] if extension else "")
    routes = ("route", "controller", "main_page", "cl")
    keys = sorted(f"{name}={value}" if name in routes else name for name, value in query.items())
    return "/".join(kept) + ("?" + "&".join(keys) if keys else "")


def is_page_parameter(name: str) -> bool:
    return bool(_PAGE_KEY.fullmatch(name)) and not name.lower().endswith("id")


def page_number(url: str) -> tuple[str, int, str] | None:
    """The address around its page number: what is before it, the number, and what is after it."""
    for found in re.finditer(r"[?&]([\w-]+)=(\d{1,5})(?=&|$)", url):
        if is_page_parameter(found[1]):
            return url[: found.start(2)], int(found[2]), url[found.end(2) :]
    numbered = _PAGE_IN_PATH.search(url.partition("?")[0])
    return (url[: numbered.start(1)], int(numbered[1]), url[numbered.end(1) :]) if numbered else None


def without_page_number(url: str) -> str:
    path, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and not is_page_parameter(pair.partition("=")[0])]
    if numbered := _PAGE_IN_PATH.search(path):
        path = path[: numbered.start()]
    return f"{path}?{'&'.join(kept)}" if kept else path
