"""The cleaned page: well-formed HTML in UTF-8, without comments, decoration and anything that can run code."""

import re

from webominer.page import objects as flag
from webominer.page.content import address_of
from webominer.page.dom import Comment, Document, Element, parse
from webominer.page.flags import attribute_flags

_DECORATION = (
    "script:not([type*=json i]), style, hr, wbr, basefont, bgsound, svg > *,"
    "template, iframe, frame, embed, param, portal, fencedframe, noembed, noframes, math script,"
    "link:not([rel~=canonical i]):not([rel~=next i]):not([rel~=prev i]):not([itemprop]):not([hreflang]),"
    "meta[charset], meta[http-equiv]:not([http-equiv=content-language i])"
)
# Renamed, not unwrapped: their edges part a name from its price.
_PLAIN_TAGS = {**dict.fromkeys(("font", "big", "blink", "nobr", "tt", "u"), "span"), "center": "div", "marquee": "div"}
_PLAIN_TAGS |= {"object": "span", "applet": "span", "frameset": "body", "xmp": "pre", "plaintext": "pre"}
_ADDRESS_ATTRIBUTE = re.compile(r"(?:.*:)?(?:href|src|srcset|action|formaction|poster|background|ping|cite|data|base)")
_SCHEME = re.compile(r"[^/?#:]*:")
_SAFE_SCHEME = re.compile(r"(?:https?|ftp|mailto|tel):")
_INLINE_PICTURE = re.compile(r"data:image/(?:png|gif|jpe?g|webp|avif)[;,]")
_IGNORED_IN_ADDRESSES = re.compile(r"[\x00-\x20]+")
_PLAIN_RELATIONS = ("canonical", "next", "prev", "alternate")
_DECORATIVE_ATTRIBUTE = re.compile(
    r"on\w+|style|srcdoc|v?align|bgcolor|border(?:color)?|cell(?:padding|spacing)|color|face|[hv]space|nowrap|[av]?link"
    r"|frameborder|margin\w+|\w+margin"
)
_BACKGROUND = re.compile(r"background[\w-]*\s*:[^;(]*url\([^)]*\)", re.IGNORECASE)
_LONGEST_INLINE_DATA = 2_000


def clean(html: bytes | str, url: str | None = None) -> str:
    """What extraction reads stays: classes, data, the page's address, and what is hidden or struck through."""
    document = parse(html)
    url = url or address_of(document)
    while shadows := document.select("template[shadowrootmode]:not(template *)"):
        for template in shadows:
            template.replace_with(*(node for fragment in template for node in fragment))
    flags, backgrounds = attribute_flags(document)
    for comment in [node for node in document.descendants if isinstance(node, Comment)]:
        comment.extract()
    document.remove(_DECORATION)
    for element in list(document.iter_elements()):
        background = _BACKGROUND.search(element.attr("style") or "") if element in backgrounds else None
        _strip(element)
        if background and not _is_safe(background[0].partition("(")[2].strip("'\" "), is_picture=True):
            background = None
        _keep_meaning(element, flags.get(element, 0), background[0] if background else None)
    _declare(document, url)
    return f"<!DOCTYPE html>\n{(document.root or Element('html')).html}\n"


def _strip(element: Element) -> None:
    if element.tag in _PLAIN_TAGS:
        element.tag = _PLAIN_TAGS[element.tag]
    elif element.tag == "script":
        # JSON reads the same, and no browser can take a part of it for a tag.
        element.text = element.text.replace("<![CDATA[", "").replace("<!--", "").replace("<", "\\u003c")
    elif element.tag == "link" and (relations := element.attr("rel")):
        element.attrs["rel"] = " ".join(each for each in relations.lower().split() if each in _PLAIN_RELATIONS)
    for name in list(element.attrs):
        value = (element.attr(name) or "").lstrip()
        if _DECORATIVE_ATTRIBUTE.fullmatch(name) or (value.startswith("data:") and len(value) > _LONGEST_INLINE_DATA):
            del element.attrs[name]
        elif _ADDRESS_ATTRIBUTE.fullmatch(name) and not _is_safe(value, is_picture=element.tag in ("img", "source")):
            element.attrs[name] = "#"


def _is_safe(address: str, *, is_picture: bool) -> bool:
    """Whether a browser that opens the address runs no code. Browsers drop tabs and line ends from an address."""
    address = _IGNORED_IN_ADDRESSES.sub("", address).lower()
    return bool(
        not _SCHEME.match(address) or _SAFE_SCHEME.match(address) or (is_picture and _INLINE_PICTURE.match(address))
    )


def _keep_meaning(element: Element, flags: int, background: str | None) -> None:
    if flags & flag.HIDDEN:
        element.attrs["hidden"] = ""
    if styles := [style for style in ("text-decoration:line-through" * bool(flags & flag.STRUCK), background) if style]:
        element.attrs["style"] = ";".join(styles)


def _declare(document: Document, url: str | None) -> None:
    head = document.select_one("head")
    if head is None:
        return
    if url:
        # A canonical address often lacks the page number, and the browser's note went with the comments.
        document.remove("link[rel~=canonical i]")
        head.insert(0, Element("link", {"rel": "canonical", "href": url}))
    head.insert(0, Element("meta", {"charset": "utf-8"}))
