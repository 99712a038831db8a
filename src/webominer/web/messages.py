"""Messages that the commands also print, worded for a page: they name its controls and link to other pages."""

import re

from markupsafe import Markup, escape

_CONTROLS = {
    "--currency": "Currency",
    "--details": "Read product pages too",
    "--render": "Use a browser",
    "--max-pages": "Most pages",
    "--delay": "Delay",
    "--url": "Address",
    "--at": "Date",
    "--column": "Read as",
    "--sheet": "Sheets to read",
    "--whole": "Whole or part",
    "--part": "Whole or part",
}
"""Where a control's label is not its option's name."""

_PAGES = {
    "audit": ("/audit", "Audits"),
    "changes": ("/changes", "Changes"),
    "compare": ("/compare", "Compare"),
    "doubts": ("/audit", "Audits"),
    "crawl": ("/shops", "Shops"),
    "explain": ("/inspector", "Inspector"),
    "load": ("/upload", "Upload"),
    "match": ("/matches", "Matches"),
    "position": ("/position", "Position"),
    "rates": ("/settings#rates", "Exchange rates"),
    "refresh": ("/shops", "Shops"),
    "search": ("/search", "Search"),
    "shops": ("/shops", "Shops"),
    "watch": ("/alerts", "Alerts"),
}

_QUOTED_OR_OPTION = re.compile(r"(`[^`]*`|(?<![\w/='\"-])--[a-z][a-z-]+)")


def sentence(message: str) -> str:
    message = message.removesuffix(".")
    starts_with_a_word = re.match(r"[a-z]+([ ,]|: )", message)  # and not with an address
    return f"{message[0].upper()}{message[1:]}." if starts_with_a_word else f"{message}."


def as_html(message: str) -> Markup:
    pieces = _QUOTED_OR_OPTION.split(sentence(message))
    return Markup().join(_control(piece) if position % 2 else escape(piece) for position, piece in enumerate(pieces))


def _control(quoted: str) -> Markup:
    text = quoted.strip("`")
    first, _, rest = text.partition(" ")
    if first.startswith("--"):
        label = _CONTROLS.get(first) or first[2:].replace("-", " ").capitalize()
        return Markup("<b>{}</b>").format(f"{label}: {rest}" if rest and not rest.isupper() else label)
    if page := _PAGES.get(rest.partition(" ")[0] if first == "webominer" else first if "--" in rest else ""):
        return Markup('<a href="{}">{}</a>').format(*page)
    return Markup("<code>{}</code>").format(text)
