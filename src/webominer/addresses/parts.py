"""An address split into normalised parts, without its tracking. Warehouses store hashes of these spellings."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

_PARTS = re.compile(
    r"(?:([a-z][a-z0-9+.-]*):(?=//))?(?://(?:[^/?#]*@)?([^/?#]*))?([^?#]*)\??([^#]*)#?(.*)", re.I | re.S
)
_TRACKING = re.compile(
    r"utm_.*|(?:g|fb|ms|d|y|tt|tw)cl(?:k?id|src)|[gw]braid|gad_.*|srsltid|mc_[ce]id|_ga|_gl|igshid|(?:pk|mtm|itm|cm)_.*"
    r"|ref_?|ref(?:err?er|_?src)|aff(?:iliate)?(?:_?id)?|campaign(?:_?id)?|cmpid|intcmp|icid|spm|scm|_?trk.*|tracking.*"
    r"|\w*sess(?:ion)?_?id.*|oscsid|zenid|_pos|_sid|_ss|_psq|_fid|p[df]_rd_.*|qid|queryid|click_?id",
)
_SHORTEST_SESSION = 16
_INDEX = re.compile(r"/(?:index|default)\.(?:html?|php|aspx?)$", re.I)
_PATH_NOISE = re.compile(r";j?sessionid=[^/]*|/ref=[^/]*$|^/collections/[^/]+(?=/products/)", re.I)
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cfm|cgi|do)$")


class Parts(NamedTuple):
    host: str
    path: str
    parameters: tuple[tuple[str, str], ...]
    """Decoded and sorted, with names in lower case."""
    route: str
    """A fragment that names a page of a one-page application."""

    @property
    def is_script(self) -> bool:
        """Whether the parameters, not the path, say what is shown."""
        return not self.path or bool(_SCRIPT.search(self.path))

    def spelled(self, parameters: Iterable[tuple[str, str]], path: str | None = None) -> str:
        query = "&".join(f"{name}={value}" for name, value in parameters)
        return f"{self.host}{self.path if path is None else path}?{query}#{self.route}"


@lru_cache(maxsize=4096)
def split(url: str) -> Parts:
    found = _PARTS.match(url.strip())
    assert found
    _, written_host, path, query, fragment = found.groups("")
    path = _INDEX.sub("", _PATH_NOISE.sub("", unquote(path))).rstrip("/")
    parts = Parts(_ascii_host(written_host), path, (), fragment if fragment.startswith(("/", "!")) else "")
    if not query:
        return parts
    pairs = sorted(_decoded(pair) for pair in query.split("&") if pair)
    return parts._replace(parameters=tuple(pair for pair in pairs if not _is_tracking(*pair, parts)))


def _decoded(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    return unquote_plus(name).lower(), unquote_plus(value)


def _is_tracking(name: str, value: str, parts: Parts) -> bool:
    if name == "ref":  # to a script, it is as often a product's reference as a referrer
        return not parts.is_script
    if name == "sid":  # a short one names a store or a subcategory
        return len(value) >= _SHORTEST_SESSION
    return bool(_TRACKING.fullmatch(name))


@lru_cache(maxsize=256)
def _ascii_host(written: str) -> str:
    name, port = _name_and_port(unquote(written).lower())
    if not name.isascii():
        import idna

        try:
            name = idna.encode(name, uts46=True).decode()
        except UnicodeError:
            return name + port
    return name.removesuffix(".").removeprefix("www.") + ("" if port in (":80", ":443") else port)


def _name_and_port(written: str) -> tuple[str, str]:
    name, colon, port = written.rpartition(":")
    return (name, colon + port) if colon and port.isdigit() else (written, "")


def host(url: str) -> str:
    """The host for comparing: in lower case and punycode, without `www.`, and with any unusual port."""
    return split(url).host


def shop_name(url: str) -> str:
    """The host for people to read: as `host`, but in its own letters."""
    name, port = _name_and_port(host(url))
    if "xn--" not in name:
        return name + port
    import idna

    try:
        return idna.decode(name) + port
    except UnicodeError:
        return name + port


def parameters(url: str) -> dict[str, str]:
    """The decoded query without tracking, with names in lower case."""
    return dict(split(url).parameters)


def is_home(url: str) -> bool:
    parts = split(url)
    return not (parts.path or parts.parameters or parts.route)


def page_address(url: str) -> str:
    """One spelling for all the addresses of a page."""
    parts = split(url)
    return parts.spelled(parts.parameters)


def same_page(left: str, right: str | None) -> bool:
    """Whether a server would answer both with the same page. It never sees a fragment."""
    return right is not None and split(left)[:3] == split(right)[:3]


def without_parameters(url: str, is_unwanted: Callable[[str, str], object]) -> str:
    """The address as written, less its fragment and the parameters whose decoded name and value are unwanted."""
    path, _, query = url.partition("#")[0].partition("?")
    kept = [pair for pair in query.split("&") if pair and not is_unwanted(*_decoded(pair))]
    return f"{path}?{'&'.join(kept)}" if kept else path
