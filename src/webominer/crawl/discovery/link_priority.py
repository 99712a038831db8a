"""How likely a link is to lead to a list of products, by the words in its address."""

import re
from enum import IntEnum

from webominer import addresses


class Priority(IntEnum):
    NONE = 0
    """Never fetched: an action, an account page, a file, or a combination of filters."""
    POOR = 1
    """Reading matter, such as a blog. A shop may sell under the same word, so a few are tried."""
    FILTER = 2
    """Part of a list that is read anyway."""
    PLAIN = 3
    GOOD = 4


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()))


_FILES = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|pdf|zip|rar|gz|exe|dmg|apk|mp[34]|webm|mov|css|js|json|xml|rss|atom|txt|"
    r"csv|ics|docx?|xlsx?|woff2?)$"
)
# Whole folder or file names only: "baskets" and "tool-cart" are things that shops sell.
_NEVER = _any_of(r"""
    (?:my|view|shopping)?[-_]?(?:cart|basket) checkout\w* (?:my[-_]?|create[-_]?)?account log[-_]?(?:in|out|off|on)
    sign[-_]?(?:in|up|out) register (?:lost|forgot|reset)[-_]?password wish[-_]?list product_compare compare
    add[-_]?to[-_]?\w+ unsubscribe sendfriend wp-admin wp-login wp-json cdn-cgi currency warenkorb kasse (?:mein-)?konto
    anmelden abmelden merkzettel panier (?:mon-)?compte connexion carrito (?:mi-)?cuenta carrello carrinho winkelwagen
    inloggen koszyk logowanie kosik varukorg sepet(?:im)? korzina корзина
""")
_READING = _any_of(r"""
    blogs? news articles? posts? press forums? community magazine? magazin ratgeber actualites noticias stories
    recipes? guides? events? calendar archives? authors? tags? help faqs? support service about\S* contact\S* kontakt
    careers? jobs terms\S* privacy\S* policies policy cookies?-\S+ legal\S* imprint impressum agb datenschutz\S* cgv
    mentions-legales shipping(?:info)? conditions accessibility information product_reviews\S* \w+_faq
    delivery returns? newsletter reviews? store-?(?:locator|finder) stores feed
    (?:catalog)?search suche recherche buscar
""")
_LISTS = _any_of(r"""
    (?:product[-_])?categor\w+ collections? (?:c|k)atalog\w* shop store c cat kategori\w* departments? browse
    sale outlet rayons? boutique tienda loja sklep all(?:[-_]products)? products(?:_all)?
""")
_ACTION_KEYS = _any_of(r"""
    \w*add[-_]?to[-_]?\w+ add remove\w* delete buy\w* (?:set_?|id_|submit)?currency curr wmc-currency ___\w+ redirect\w*
    layout_?type return_?(?:url|to) replytocom share print form_key _wpnonce token
""")
_FILTER_KEYS = _any_of(r"""
    \w*filter\S* facet\S* f f\[.* pref[nv]\d+ refine\S* attr\S* colou?r\S* size\S* brand\S* material rating\S*
    availability in_?stock farbe groesse couleur taille marque marke tag q query search\w* view show
    (?:min|max|from|to)[-_]?price price\S*
""")
_CATEGORY_KEYS = _any_of(r"(?:id_|product_)?cat(?:egor(?:y|ies|ia|ie))?_?(?:id)? c c?path cid cgid collection dept\w*")
_ACTION_WORDS = _any_of(r"""
    add buy remove delete cart checkout account log(?:in|out|off) wishlist compare notify (?:un)?subscribe redirect
    banners? write ask tell popup password register download vote rate
""")
_ACTION_NAMES = _any_of(r"""
    (?:write|add|new|post)[-_]?(?:a[-_])?review ask[-_]?(?:a[-_])?question
    (?:tell|e?mail|send)[-_]?(?:to[-_]?)?(?:a[-_]?)?friend
    notify(?:[-_]?me)? (?:product|stock|price)[-_]?alerts? redirect banner[-_]?click
""")
_VERB_KEYS = ("action", "do", "task", "act")
_SHOWING = re.compile(
    r"show|view|list|browse|display|index|detail|categor|catalog|search|^(?:product|item|cat|shop|page)s?$"
)


def is_off_limits(url: str) -> bool:
    """Whether it is a file or an account page, or may do something, such as fill a cart or ask for a notification."""
    names, query = addresses.segments(url), addresses.parameters(url)
    verbs = [verb.lower() for name in _VERB_KEYS if (verb := query.get(name))]
    words = re.findall("[a-z]+", " ".join([*addresses.route(url), *verbs]))
    return bool(
        (names and _FILES.search(names[-1]))
        or any(
            _NEVER.fullmatch(name) or _ACTION_NAMES.fullmatch(name) for name in map(addresses.without_extension, names)
        )
        or any(map(_ACTION_KEYS.fullmatch, query))
        or any(map(_ACTION_WORDS.fullmatch, words))
        # No list of the verbs that change something can be complete, so only those that show something pass.
        or not all(map(_SHOWING.search, verbs))
    )


def priority(url: str) -> Priority:
    names = [*map(addresses.without_extension, addresses.segments(url))]
    query = addresses.parameters(url)
    if is_off_limits(url) or len(names) - len(set(names)) > 2:
        return Priority.NONE
    filters = sum(1 for name in query if _FILTER_KEYS.fullmatch(name)) + ("filter" in names)
    if filters:
        return Priority.FILTER if filters == 1 else Priority.NONE
    # "/collections/magazine" is a list, and "/blog/category/shoes" is not: the first telling word decides.
    for name in (*names, *addresses.route(url)):
        if _READING.fullmatch(name):
            return Priority.POOR
        if _LISTS.fullmatch(name):
            return Priority.GOOD
    return Priority.GOOD if any(map(_CATEGORY_KEYS.fullmatch, query)) else Priority.PLAIN


def narrows(url: str, listing_url: str) -> bool:
    """Whether the address is the listing's own with more parameters, none of which names a category."""
    own, wider = addresses.parameters(url), addresses.parameters(listing_url)
    added = own.keys() - wider.keys()
    return (
        bool(added)
        and wider.items() <= own.items()
        and addresses.segments(url) == addresses.segments(listing_url)
        and addresses.route(url) == addresses.route(listing_url)
        and not any(map(_CATEGORY_KEYS.fullmatch, added))
    )
