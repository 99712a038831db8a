"""What an address says about identity: its shop, its product, and the listing of which it is a page."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

_PARTS = re.compile(
    r"(?:([a-z][a-z0-9+.-]*):(?=//))?(?://(?:[^/?#]*@)?([^/?#]*))?([^?#]*)\??([^#]*)#?(.*)", re.I | re.S
)
_TRACKING = re.compile(
    r"utm_.*|(?:g|fb|ms|d|y|tt|tw)cl(?:k?id|src)|[gw]braid|gad_.*|srsltid|mc_[ce]id|_ga|_gl|igshid|(?:pk|mtm|itm)_.*"
    r"|ref_?|ref(?:err?er|_?src)|aff(?:iliate)?(?:_?id)?|campaign(?:_?id)?|cmpid|icid|spm|scm|trk.*|_trk.*|tracking.*"
    r"|(?:j|php|asp)?sess(?:ion)?_?id.*|oscsid|zenid|_pos|_sid|_ss|_psq|_fid|p[df]_rd_.*|qid|queryid|click_?id",
)
# How the shopper came to a product; on a listing, the same names choose what is listed.
_CONTEXT = re.compile(
    r"c_?path|path|cat(?:egory)?(?:_?id)?|cgid|collection|from|source|src|list|pos(?:ition)?|rank|sr"
    r"|q|query|search|keywords?|sort|order|page|limit"
)
_CHOICE = re.compile(r".*id|id_.*|.*sku.*|.*variant.*|v|var|p|prod.*|item.*|art.*|.*colou?r.*|.*size.*|option.*|attr.*")
_PAGE_WORD = r"page|pg|seite|pagina|strona|strana|sida|side|sivu|sayfa|oldal"
_PAGE_PARAMETER = re.compile(
    rf"(?:cur(?:rent)?_?)?(?:{_PAGE_WORD})[-_]?(?:n(?:o|r|um|umber)?|index)?|paged|pagen_\d|p|pn"
)
_OFFSET_PARAMETER = re.compile(r"offset|start(?:_?index)?|skip|begin_?index|nao|cursor|after|page_?(?:token|info)")
_ORDER_PARAMETER = re.compile(r"sort.*|srule|order(?:_?(?:by|way))?|limit|per_?page|page_?size|product_list_.*")
_LAYOUT = re.compile(r"(?:dir|direction)=(?:asc|desc)|(?:view|mode|display|layout)=(?:grid|list|tiles?|table)", re.I)
_PAGE_IN_PATH = re.compile(rf"[/_-](?:{_PAGE_WORD})[/_=-]?(\d{{1,5}})(?=/|\.\w+$|$)", re.I)
_INDEX = re.compile(r"/(?:index|default)\.(?:html?|php|aspx?)$", re.I)
_PATH_NOISE = re.compile(r";jsessionid=[^/]*|/ref=[^/]*$|^/collections/[^/]+(?=/products/)", re.I)
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cfm|cgi|do)$")


class _Address(NamedTuple):
    host: str
    path: str
    parameters: list[tuple[str, str]]
    fragment: str

    def spelled(self, parameters: list[tuple[str, str]], path: str | None = None) -> str:
        query = "&".join(f"{name}={value}" for name, value in parameters)
        route = self.fragment if self.fragment.startswith(("/", "!")) else ""
        return f"{self.host}{self.path if path is None else path}?{query}#{route}"


@lru_cache(maxsize=256)
def _read(url: str) -> _Address:
    parts = _PARTS.match(url.strip())
    assert parts
    _, host, path, query, fragment = parts.groups("")
    host = host.lower().removesuffix(":80").removesuffix(":443").removesuffix(".").removeprefix("www.")
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    parameters = sorted((unquote_plus(name).lower(), unquote_plus(value)) for name, _, value in pairs)
    path = _INDEX.sub("", _PATH_NOISE.sub("", unquote(path))).rstrip("/")
    # To a script, `ref` is as often a product's reference as a referrer.
    kept = [pair for pair in parameters if not _TRACKING.fullmatch(pair[0]) or (pair[0] == "ref" and _is_script(path))]
    return _Address(host, path, kept, fragment)


def _is_script(path: str) -> bool:
    """Whether the path leaves it to the parameters to say what is shown."""
    return not path or bool(_SCRIPT.search(path))


def shop_name(url: str) -> str:
    """The host, without `www.` and with any unusual port."""
    return _read(url).host


def is_home(url: str) -> bool:
    return not (_read(url).path or _read(url).parameters or _read(url).fragment.startswith(("/", "!")))


def page_address(url: str) -> str:
    """One spelling for all the addresses of a page."""
    address = _read(url)
    return address.spelled(address.parameters)


def product_address(url: str) -> str:
    """One spelling for a product's address, whichever list or campaign led to it."""
    address = _read(url)
    if _is_script(address.path) and not choices(url):
        return page_address(url)
    return address.spelled([pair for pair in address.parameters if not _CONTEXT.fullmatch(pair[0])])


def product_slug(url: str) -> str:
    """What is left of a product's address without the category that it stands under."""
    address = _read(url)
    *folders, last = address.path.split("/")
    if _is_script(address.path):
        return product_address(url)
    numbered = [folder for folder in folders if folder.isdigit() or re.search(r"\d{4}|\d\D+\d", folder)]
    return address.spelled(list(choices(url).items()), "/".join([*numbered, last]))


def choices(url: str) -> dict[str, str]:
    """The parameters that pick a product or one of its variants."""
    parameters = _read(url).parameters
    return {name: value for name, value in parameters if _CHOICE.fullmatch(name) and not _CONTEXT.fullmatch(name)}


def are_variants(left: str, right: str) -> bool:
    """Whether two addresses pick different things from one page."""
    ours, theirs = choices(left), choices(right)
    return _read(left).path == _read(right).path and any(theirs.get(name, ours[name]) != ours[name] for name in ours)


def listing_address(url: str) -> tuple[str, bool]:
    """One spelling for all the pages and sort orders of a listing, and whether this can be its first page."""
    address = _read(url)
    is_first = all(int(number) <= 1 for number in _PAGE_IN_PATH.findall(address.path))
    kept = []
    for name, value in address.parameters:
        if _PAGE_PARAMETER.fullmatch(name) and (value.isdigit() or not value):
            is_first &= value in ("", "0", "1")
        elif _OFFSET_PARAMETER.fullmatch(name):
            is_first &= value in ("", "0")
        elif not _ORDER_PARAMETER.fullmatch(name) and not _LAYOUT.fullmatch(f"{name}={value}"):
            kept.append((name, value))
    return address.spelled(kept, _PAGE_IN_PATH.sub("", address.path).removesuffix(".html").rstrip("/")), is_first
