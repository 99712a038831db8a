"""The folders of an address: the language that they name, and the template that they suggest."""

import re

from webominer.addresses.parts import parameters, split

LOCALE_PARAMETERS = ("lang", "language", "locale")

_ROUTE_PARAMETERS = ("route", "controller", "main_page", "cl")
_EXTENSION = re.compile(r"\.[a-z]{2,5}$", re.IGNORECASE)
_TYPE_MARK = re.compile(r"(?:^|[-_.,])([a-z]|cat|pid|cid)[-_]?\d{2,}(?=$|\.)")
_LOCALE = re.compile(
    r"(?:ar|at|au|be|bg|br|ca|ch|cn|cs|cz|da|de|dk|ee|el|en|es|et|eu|fi|fr|gb|gr|he|hr|hu|id|ie|it|ja|jp|ko|kr|lt|lv|"
    r"mx|nb|nl|no|nz|pl|pt|ro|ru|se|sk|sl|sv|th|tr|ua|uk|us|vi|zh)(?:[-_][a-z]{2})?",
)


def segments(url: str) -> list[str]:
    """The folders and the file name, in lower case. An index file is left out."""
    names = [name for name in split(url).path.lower().split("/") if name]
    return names[:-1] if names and without_extension(names[-1]) in ("index", "default") else names


def route(url: str) -> list[str]:
    """The parts of the page name that a shop's one script takes as a parameter, such as `route=product/category`."""
    query = parameters(url)
    return [part for name in _ROUTE_PARAMETERS for part in query.get(name, "").lower().split("/") if part]


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name)


def locale(url: str) -> str:
    """The language or country that a leading folder or a parameter names, if any."""
    query = parameters(url)
    return _locale_folder(url) or next((query[name].lower() for name in LOCALE_PARAMETERS if name in query), "")


def own_segments(url: str) -> list[str]:
    """The segments after any leading folder for a language or a country."""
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
    keys = sorted(f"{name}={value}" if name in _ROUTE_PARAMETERS else name for name, value in query.items())
    return "/".join(kept) + ("?" + "&".join(keys) if keys else "")
