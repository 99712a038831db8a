"""The queries of the views in docs/views.md. Each view may read those before it."""

from sqlalchemy import Dialect, select

from webominer.warehouse.competition import Offers, is_believed, is_net, total_price
from webominer.warehouse.schema.core import offer, period

# The last price seen is taken to hold for a day.
_DAYS = {
    "sqlite": "COALESCE(julianday(p.valid_to), julianday(o.last_seen) + 1) - julianday(p.valid_from)",
    "postgresql": "EXTRACT(EPOCH FROM COALESCE(p.valid_to, o.last_seen + INTERVAL '1 day') - p.valid_from) / 86400",
}

_ON_ITS_PAGES = """
    FROM product p
    JOIN (SELECT DISTINCT c.offer_id, s.block_id FROM card c JOIN page_block s ON s.page_id = c.page_id) shown
        ON shown.offer_id = p.offer_id"""

_REVIEW_COUNT = """(SELECT review_count FROM observation s
    WHERE s.offer_id = p.offer_id AND s.review_count IS NOT NULL ORDER BY s.at {} LIMIT 1)"""

_IF_COMPARABLE = "CASE WHEN currency IS NOT NULL OR COUNT(DISTINCT shop) = 1 THEN {} END"

VIEWS = {
    "product": """
        SELECT o.id AS offer_id, o.company_id, c.name AS shop, o.title, o.price, o.currency, o.old_price,
            o.price_is_from, o.unit_price, o.unit, o.url, o.image, o.brand, o.sku, o.mpn, o.gtin, o.description,
            o.rating, o.review_count, o.shipping, o.seller, o.condition, o.availability, o.confidence, o.flag,
            o.first_seen, o.last_seen, o.page_id
        FROM offer o JOIN company c ON c.id = o.company_id
        WHERE NOT o.gone""",
    "offer_detail": """
        SELECT p.offer_id, COALESCE(m.product_id, p.offer_id) AS product_id, p.shop, p.title, f.brand,
            c.path AS category, p.price, p.currency, p.old_price, p.shipping,
            ROUND(s.total_price, 6) AS total_price,
            COALESCE(p.old_price > p.price, FALSE) AS on_sale, p.unit_price, p.unit, f.quantity, f.quantity_unit,
            p.availability, p.rating, p.review_count, l.place, l.latitude, l.longitude, p.url, p.last_seen, p.flag,
            s.excluded_because IS NULL AS competes, s.excluded_because
        FROM product p
        JOIN ({standing}) s ON s.id = p.offer_id
        LEFT JOIN offer_match m ON m.offer_id = p.offer_id
        LEFT JOIN offer_profile f ON f.offer_id = p.offer_id
        LEFT JOIN category c ON c.id = f.category_id
        LEFT JOIN shop_location l ON l.company_id = p.company_id""",
    "product_comparison": f"""
        SELECT product_id, currency, MIN(CASE WHEN standing = 1 THEN title END) AS title, COUNT(DISTINCT shop) AS shops,
            {_IF_COMPARABLE.format("MIN(CASE WHEN standing = 1 THEN shop END)")} AS cheapest_shop,
            {_IF_COMPARABLE.format("MIN(total_price)")} AS low, {_IF_COMPARABLE.format("MAX(total_price)")} AS high,
            {_IF_COMPARABLE.format("ROUND(MAX(total_price) - MIN(total_price), 6)")} AS spread
        FROM (
            SELECT product_id, currency, title, shop, total_price,
                ROW_NUMBER() OVER (PARTITION BY product_id, currency ORDER BY total_price, shop) AS standing
            FROM offer_detail WHERE competes
        ) ranked
        GROUP BY product_id, currency""",
    "price_period": """
        SELECT p.offer_id, COALESCE(m.product_id, p.offer_id) AS product_id, c.name AS shop, o.title,
            p.valid_from, p.valid_to, {days} AS days, p.price, p.currency, p.old_price,
            COALESCE(p.old_price > p.price, FALSE) AS on_sale, p.shipping, p.availability, p.flag
        FROM period p
        JOIN offer o ON o.id = p.offer_id
        JOIN company c ON c.id = o.company_id
        LEFT JOIN offer_match m ON m.offer_id = p.offer_id""",
    "offer_statistics": f"""
        SELECT offer_id, product_id, shop, title, currency, MIN(price) AS low, MAX(price) AS high,
            ROUND(SUM(price * days) / NULLIF(SUM(days), 0), 2) AS mean, ROUND(SUM(days), 1) AS days_listed,
            ROUND(SUM(CASE WHEN on_sale THEN days ELSE 0 END), 1) AS days_on_sale,
            {_REVIEW_COUNT.format("DESC")} - {_REVIEW_COUNT.format("ASC")} AS review_growth,
            {{is_net}} AS without_tax
        FROM price_period p
        WHERE price IS NOT NULL AND {{is_believed}}
        GROUP BY offer_id, product_id, shop, title, currency, {{is_net}}""",
    "category_summary": """
        SELECT c.path AS category, c.depth, p.shop, p.currency, COUNT(*) AS offers,
            MIN(p.price) FILTER (WHERE p.competes) AS low, ROUND(AVG(p.price) FILTER (WHERE p.competes), 2) AS mean,
            MAX(p.price) FILTER (WHERE p.competes) AS high
        FROM offer_detail p
        JOIN offer_category filed ON filed.offer_id = p.offer_id
        JOIN category c ON c.id = filed.category_id
        GROUP BY c.path, c.depth, p.shop, p.currency""",
    "product_attribute": """
        SELECT p.offer_id, p.shop, p.title, p.price, p.currency, a.name, a.value, a.number
        FROM product p JOIN offer_attribute a ON a.offer_id = p.offer_id""",
    "product_review": """
        SELECT p.offer_id, p.shop, p.title, r.text, r.rating, r.author, r.date AS written_on
        FROM product p JOIN review r ON r.offer_id = p.offer_id""",
    "product_list": f"""
        SELECT p.offer_id, p.shop, p.title, p.price, p.currency, t.name AS list_type, l.block_id, l.position,
            l.title AS entry, l.url AS entry_url
        {_ON_ITS_PAGES}
        JOIN list l ON l.block_id = shown.block_id
        LEFT JOIN list_type t ON t.id = l.list_type_id""",
    "product_text": f"""
        SELECT p.offer_id, p.shop, p.title, p.price, p.currency, t.heading, t.text
        {_ON_ITS_PAGES}
        JOIN text t ON t.block_id = shown.block_id""",
    "product_advert": f"""
        SELECT p.offer_id, p.shop, p.title, p.price, p.currency, n.caption, n.url AS advert_url, n.image AS advert_image
        {_ON_ITS_PAGES}
        JOIN noise n ON n.block_id = shown.block_id""",
}


def queries(dialect: Dialect) -> dict[str, str]:
    standing = select(
        offer.c.id, total_price(offer).label("total_price"), Offers().exclusion().label("excluded_because")
    )
    rules = {"standing": standing, "is_believed": is_believed(period.alias("p")), "is_net": is_net(period.alias("p"))}
    parts = {
        name: rule.compile(dialect=dialect, compile_kwargs={"literal_binds": True}) for name, rule in rules.items()
    }
    return {name: query.format(days=_DAYS[dialect.name], **parts) for name, query in VIEWS.items()}
