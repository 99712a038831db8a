"""What an element's own names (class, itemprop, test id) suggest that it holds."""

import re
from functools import lru_cache

from webominer.page.dom import Element

_HINTS = {
    "title": r"title|name|headline|heading|titre|titel|titulo|nome|nombre|nazwa|designation|tit|ttl|\w+(?:title|name)",
    "clamp": r"clamp|truncate|ellipsis",
    "description": r"desc|description|summary|excerpt|subtitle|sub title|specs?|features?|attributes?|bullets?|tagline",
    "brand": r"brands?|vendor|manufacturer|maker|marque|marca|marke|merk|hersteller|designer|mfr|mfg|brandname",
    "category": r"category|categories|cat|collection|tags?|type|author|colou?rs?|swatch(?:es)?|sizes?|variants?",
    "badge": r"badges?|label|flag|ribbon|sticker|promo|promotion|chip|pill|sponsored|tooltip|popover",
    "action": r"btn|button|cta|compare|wishlist|quick ?view|quick ?shop|cart|basket|buy|add",
    "sku": r"sku|mpn|code|ref|reference|part ?(?:no|num|number)|model|art(?:icle)? ?n[ro]|item ?(?:no|num|number)",
    "rating": r"rating|ratings|stars?|score|rate|reviews?|avis|bewertung|comments?|votes",
    "stock": r"stock|availability|available|dispo|sold ?out",
    "seller": r"seller|merchant|shop name|store name|sold by",
    "price": r"\w*pric\w*|prix|preis|precio|preco|prezzo|prijs|pris|cena|fiyat|harga|amount|money|prc|cost",
    "now": r"current|final|now|(?<!non )sale|special|new|actual|selling|sales|offer price|discount price|discounted"
    r"|reduced|main|best|our|(?:sale|final|current|new|special|sell)price",
    "old": r"old|was|original|compare|before|previous|prev|non ?sale"
    r"|rrp|msrp|mrp|uvp|(?<!product )list price|price list|retail"
    r"|reference|standard|initial|orig|origin|market|former|strike\w*|crossed|barre|through"
    r"|suggest(?:ed)?|advies\w*|tachado|ancien|antes|anterior|streichpreis"
    r"|(?:old|was|list|original|market)price",
    "regular": r"(?:regular|normal|base|full) ?price|price (?:\w+ )?(?:regular|normal|base|full)",
    "saving": r"sav(?:e|ings?)|discount(?! price)|off|reduction|rebate|percent(?:age)?|cashback|points|bonus"
    r"|economy|diff",
    "unit": r"unit|per|ppu|uom|measure|grundpreis|kilo|comparison|(?:unit|base)price",
    "instalment": r"instal+ments?|month(?:ly)?|financ\w+|credit|emi|parcel\w+|cuotas?|klarna|afterpay|leas\w+|rata"
    r"|rent|rental",
    "member": r"members?|club|loyalty|prime|vip|coupon|voucher|subscri\w+|clubcard|autoship|tarjeta"
    r"|fidel\w+",
    "cash": r"pix|boleto|avista|vista|cash|contado|efectivo|havale|spot price",
    "trade_in": r"trade ?in|buy ?back|exchange|ankauf|reprise",
    "bulk": r"bulk|tiers?|wholesale|atacado|multibuy|staffel\w*",
    "other_offers": r"used|olp|other (?:sellers?|offers?)|more offers",
    "shipping": r"shipping|delivery|ship|freight|postage|versand|frete|envio|livraison",
    "ex_tax": r"ex(?:cl?|cluding)? ?(?:vat|tax|gst)|without (?:vat|tax)|netto?|ht|no ?(?:vat|tax)|tax excl\w*",
    "with_tax": r"inc(?:l|luding)? ?(?:vat|tax|gst)|with (?:vat|tax)|gross|brutto|ttc",
    "large": r"text (?:\d?xl|lg)|large|big|h[1-4]",
    "bold": r"bold|semibold|strong",
    "muted": r"text (?:xs|gr[ae]y|muted|neutral)|muted|small|secondary|subdued|caption",
    "product": r"\w*products?\w*|produ[ikt]\w+|goods|sku|prod|prd|offer|artikel",
    "item": r"item|card|tile|result|listing|cell",
    "post": r"post|posts|blog|news|story|comment|thread|topic|job|jobs|vacancy|event|faq|message|forum|entry",
    "menu": r"menu|megamenu|nav|navigation|dropdown|submenu|minicart|footer|header",
    "filter": r"filters?|facets?|refinement",
    "shelf": r"carousel|slider|slide(?! in)|swiper|slick|related|recommend\w*|recently|upsell|crosssell",
    "side": r"widget|side ?(?:bar|box)|featured|specials|bestsellers?|whats ?new",
    "promotion": r"banner|promo|teaser|hero|advert|ad|ads|skeleton|placeholder|template",
}
_PATTERNS = [(hint, re.compile(rf"\b(?:{words})\b")) for hint, words in _HINTS.items()]
_ANY_HINT = re.compile(rf"\b(?:{'|'.join(_HINTS.values())})\b")
_OPENERS = "sub quick art article item sold shop store price tax text side whats trade buy non other more slide".split()
_PHRASE = re.compile(f" (?:price|vat|tax|gst|{'|'.join(f'(?<={word} )' for word in _OPENERS)})")
_HAS_ANOTHER = re.compile(r"\b(?:with|has) (?:list|old|compare|original|rrp|unit|member|discount)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+xl")
_NAMING_ATTRIBUTES = re.compile(r"itemprop|data-(?:test|qa|cy|auto|selenium|e2e|ui|role|price-type|hook|component|el)")


def names_of(element: Element, classes: str) -> str:
    """The classes, and the values of the attributes that name an element for scripts and tests."""
    for attribute in filter(_is_naming, element.attrs):
        classes = f"{classes} {(element.attr(attribute) or '')[:60]}"
    return classes


@lru_cache(maxsize=4096)
def _is_naming(attribute: str) -> bool:
    return _NAMING_ATTRIBUTES.match(attribute) is not None


@lru_cache(maxsize=30_000)
def hints_of(names: str) -> frozenset[str]:
    return frozenset().union(*map(_hints_of_name, names[:1000].split()))


@lru_cache(maxsize=30_000)
def _hints_of_name(name: str) -> frozenset[str]:
    if ":" in name:  # A utility class for another state or width.
        return frozenset()
    words = " ".join(_WORD.findall(name)).lower()
    if ("with " in words or "has " in words) and _HAS_ANOTHER.search(words):
        return frozenset()  # It says what stands beside the element, or inside it.
    # Few names have a phrase, and words recur far more often than names do.
    return _hints_in(words) if _PHRASE.search(words) else frozenset().union(*map(_hints_in, words.split()))


@lru_cache(maxsize=30_000)
def _hints_in(words: str) -> frozenset[str]:
    find = re.Pattern.search if " " in words else re.Pattern.match
    return frozenset([hint for hint, pattern in _PATTERNS if find(pattern, words)] if find(_ANY_HINT, words) else ())
