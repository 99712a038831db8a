"""What the keys of a script's objects mean. Programmers name them in English nearly everywhere."""

import re
from functools import lru_cache
from operator import itemgetter

_OF_ITEM = "(?:product|item|article|goods|prod|offer)?"
_PRICE = "(?:price|prices|amount)(?:value|amount|raw|info|range|v2)?"
_WRITTEN = "(?:show|str|string|text|formatted|display|label|withcurrency)?"

# Each role's patterns, the likeliest first, against a key in lower case without separators.
_ROLES = {
    "title": (
        f"{_OF_ITEM}(?:display|full|raw)(?:name|title)",
        "(?:product|item|article|goods)(?:name|title)",
        "title|name",
    ),
    "old_price": (
        f"(?:old|was|original|orig|origin|compareat|compare|strike(?:through)?|crossed|previous|before){_PRICE}{_WRITTEN}",
        "price(?:old|was|before(?:discount)?|original|withoutreduction|withoutdiscount)|compareat|was|mrp|msrp|rrp",
        f"(?:list|regular|initial|retail|market|full|normal|standard){_PRICE}{_WRITTEN}",
    ),
    "price": (
        f"(?:final|current|sale|sales|selling|sell|special|discounted|actual|now|offer|promo){_PRICE}{_WRITTEN}",
        "price(?:with|inc|incl|including)(?:tax|vat)|pricetaxinc|grossprice|pricewithdiscount|pricenow",
        f"(?:display|view|formatted|raw|line)?{_OF_ITEM}{_PRICE}{_WRITTEN}",
        "(?:min|minimum|lowest|low|from|minvariant)price|pricemin|pricing|price(?:data|details|set|incents|cents)|offer",
    ),
    "url": (f"(?:{_OF_ITEM}|canonical|pdp|detail|details|landingpage)(?:url|link|href|uri)|permalink", "seourl|path"),
    "slug": (f"{_OF_ITEM}(?:handle|slug|urlkey|linktext)",),
    "image": (
        f"(?:{_OF_ITEM}|main|primary|featured|default|cover|search)(?:image|img|pic|picture|photo)(?:url|src|link|info)?",
        f"{_OF_ITEM}(?:images|imageurls|pictures|photos|media|mediaurls|gallery)|thumb(?:nail)?(?:image)?(?:url|link)?",
    ),
    "brand": (f"{_OF_ITEM}brand(?:name|title)?|brands", "manufacturer(?:name)?|vendor"),
    "sku": (f"{_OF_ITEM}sku(?:code)?", "(?:product|item|article)(?:code|number|no)|reference"),
    "id": ("(?:product|item|article|goods|prod)id|idproduct", "id|entityid|objectid|skuid|code|[a-z]{1,2}itemid"),
    "gtin": (f"(?:{_OF_ITEM}|primary)(?:gtins?|gtin1[234]|ean|ean13|upc|barcode|isbn)",),
    "mpn": ("mpn|(?:manufacturer|mfr|mfg)part(?:number|no)",),
    "rating": (
        "(?:average|avg|overall|star|review|customer)(?:rating|score|stars)|ratings?(?:average|avg|value|score)",
        f"{_OF_ITEM}ratings?|stars|aggregaterating|reviews?(?:summary|stats|statistics)?",
    ),
    "review_count": (
        "(?:total|num|numberof|nb)?reviews?(?:count|total|number|num)?|comments?count",
        "(?:total|num|numberof)ratings?(?:count)?|ratings?(?:count|total)",
    ),
    "sold_out": ("(?:is)?(?:outofstock|soldout|oos)",),
    "in_stock": ("(?:is)?instock|availableforsale", "(?:is)?available|availability(?:status)?|stock(?:status|state)"),
    "currency": ("(?:price)?currency(?:code|iso|id)?",),
    "seller": ("(?:seller|merchant)(?:name|nickname|displayname)?",),
    "description": (f"{_OF_ITEM}(?:short)?description|bodyhtml",),
    "variants": ("variants|variations|skus",),
    "part": ("product|item|copy|description|attributes|content|details|info|summary|masterdata|mastervariant",),
}
_PATTERNS = [(role, rank, re.compile(each)) for role, ranked in _ROLES.items() for rank, each in enumerate(ranked)]
_ANY = re.compile("|".join(pattern.pattern for _, _, pattern in _PATTERNS))
_NO_PRODUCTS = re.compile(
    r"i18n|translation|messages|locales?$|dictionary|navigation|menu|facet|filter|footer|header|breadcrumb|taxonom"
    r"|experiment|featureflag|refinement|shipping|delivery|payment|^(?:mini)?(?:cart|basket)$|warrant|highlightresult"
)

Plan = dict[str, tuple[str, ...]]


@lru_cache(maxsize=20_000)
def plan_of(keys: tuple[str, ...]) -> Plan:
    """The keys of one shape of object by role, the likeliest first. Those under "skip" lead to no products."""
    plan: Plan = {}
    found = [(rank, role, key) for key in filter(_roles, keys) for role, rank in _roles(key)]
    for _, role, key in sorted(found, key=itemgetter(0)):
        plan[role] = (*plan.get(role, ()), key)
    return plan


@lru_cache(maxsize=50_000)
def _roles(key: str) -> tuple[tuple[str, int], ...]:
    name = key[:60].partition("(")[0].lower().replace("_", "").replace("-", "")
    if _ANY.fullmatch(name):
        return tuple((role, rank) for role, rank, pattern in _PATTERNS if pattern.fullmatch(name))
    return (("skip", 0),) if _NO_PRODUCTS.search(name) else ()
