"""A page's own addresses, against which its links and codes are judged."""

import re

from webominer.addresses import same_product_page
from webominer.miner.embedded.pairing import ids_in, title_key
from webominer.page.content import Content

_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b", re.IGNORECASE)
_HOST = re.compile(r"https?://([^/?#]*)")
_HOME = re.compile(r"https?://[^/?#]+/?")


class Address:
    def __init__(self, content: Content) -> None:
        self._content = content
        canonical = content.document.select_one("link[rel~=canonical i]")
        claimed = content.absolute(canonical.attr("href")) if canonical is not None else None
        self.all = [address for address in (content.url, claimed) if address]
        self.ids = {name for address in self.all for name in ids_in(address)}

    @property
    def is_home(self) -> bool:
        return _HOME.fullmatch(self._content.url or "") is not None

    def holds(self, code: str) -> bool:
        """Whatever the punctuation of either. A short code would be found there by chance."""
        key = title_key(code)
        return code.lower() in self.ids or (len(key) > 4 and key in title_key(" ".join(self.all)))

    def is_elsewhere(self, href: str | None) -> bool:
        """Whether a link leads to another page."""
        address = self._content.absolute(href)
        if address is None or _PICTURE_FILE.search(address):
            return False
        return not any(same_product_page(address, own) for own in self.all)

    def is_of_another(self, href: str | None) -> bool:
        """A link that carries the page's own id leads to more about the same product."""
        shared = ids_in(href) & self.ids
        return self.is_elsewhere(href) and not any(len(name) > 5 and not name.isalpha() for name in shared)

    def is_on_site(self, href: str | None) -> bool:
        hosts = {found[1] for address in self.all if (found := _HOST.match(address))}
        host = _HOST.match(self._content.absolute(href) or "")
        return not hosts or host is None or host[1] in hosts
