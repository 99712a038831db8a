"""The product that an address names, whichever list or campaign led to it."""

import re

from webominer.addresses.parts import page_address, split

# How the shopper came to a product. On a listing, the same names choose what is listed.
_CONTEXT = re.compile(
    r"c_?path|path|cat(?:egory)?(?:_?id)?|cgid|collection|from|source|src|list|pos(?:ition)?|rank|sr"
    r"|(?:manufacturers?|brand)_?id|q|query|search|keywords?|sort|order|page|limit"
)
_CHOICE = re.compile(r".*id|id_.*|.*sku.*|.*variant.*|v|var|p|prod.*|item.*|art.*|.*colou?r.*|.*size.*|option.*|attr.*")


def product_address(url: str) -> str:
    """One spelling for a product's address."""
    parts = split(url)
    if parts.is_script and not choices(url):
        return page_address(url)
    return parts.spelled(pair for pair in parts.parameters if not _CONTEXT.fullmatch(pair[0]))


def product_slug(url: str) -> str:
    """What is left of a product's address without the category that it stands under."""
    parts = split(url)
    if parts.is_script:
        return product_address(url)
    *folders, last = parts.path.split("/")
    numbered = [folder for folder in folders if folder.isdigit() or re.search(r"\d{4}|\d\D+\d", folder)]
    return parts.spelled(choices(url).items(), "/".join([*numbered, last]))


def choices(url: str) -> dict[str, str]:
    """The parameters that pick a product or one of its variants."""
    return {
        name: value for name, value in split(url).parameters if _CHOICE.fullmatch(name) and not _CONTEXT.fullmatch(name)
    }


def are_variants(left: str, right: str) -> bool:
    """Whether two addresses pick different things from one page."""
    ours, theirs = choices(left), choices(right)
    return split(left).path == split(right).path and any(theirs.get(name, ours[name]) != ours[name] for name in ours)


def path_and_query(url: str | None) -> tuple[str, frozenset[str]]:
    """The address without its host, since a page's embedded data often names another host of the same shop."""
    parts = split(url or "")
    return parts.path.lstrip("/").lower(), frozenset(f"{name}={value}" for name, value in parts.parameters)


def same_product_page(one: str | None, other: str | None) -> bool:
    """Whether the paths are equal, and the parameters of one are among the other's."""
    (path, query), (other_path, other_query) = path_and_query(one), path_and_query(other)
    return bool(one and other) and path == other_path and (query <= other_query or other_query <= query)
