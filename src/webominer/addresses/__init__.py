"""The one grammar of web addresses: shop, product, listing, page number, cursor and tracking.

Normalised spellings are for comparing only. An address is always fetched and stored as it was written.
"""

from webominer.addresses.listings import is_view_parameter, listing_address, listing_path, plain_view
from webominer.addresses.paging import PageNumber, has_cursor, page_after, page_number, without_page_number
from webominer.addresses.parts import (
    host,
    is_home,
    page_address,
    parameters,
    same_page,
    shop_name,
    without_parameters,
)
from webominer.addresses.paths import LOCALE_PARAMETERS, locale, own_segments, route, segments, shape, without_extension
from webominer.addresses.products import (
    are_variants,
    choices,
    path_and_query,
    product_address,
    product_slug,
    same_product_page,
)

__all__ = [
    "LOCALE_PARAMETERS",
    "PageNumber",
    "are_variants",
    "choices",
    "has_cursor",
    "host",
    "is_home",
    "is_view_parameter",
    "listing_address",
    "listing_path",
    "locale",
    "own_segments",
    "page_address",
    "page_after",
    "page_number",
    "parameters",
    "path_and_query",
    "plain_view",
    "product_address",
    "product_slug",
    "route",
    "same_page",
    "same_product_page",
    "segments",
    "shape",
    "shop_name",
    "without_extension",
    "without_page_number",
    "without_parameters",
]
