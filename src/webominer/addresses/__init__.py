"""The one grammar of web addresses: shop, product, listing, page number, cursor and tracking.

Normalised spellings are for comparing only. An address is always fetched and stored as it was written.
"""

from webominer.addresses.listings import is_view_parameter, listing_address, listing_path, plain_view
from webominer.addresses.paging import PageNumber, has_cursor, page_after, page_number, without_page_number
from webominer.addresses.parts import host, is_home, page_address, parameters, same_page, shop_name, without_parameters
from webominer.addresses.paths import LOCALE_PARAMETERS, locale, own_segments, route, segments, shape, without_extension
from webominer.addresses.products import (
    are_variants,
    choices,
    path_and_query,
    product_address,
    product_slug,
    same_product_page,
)
