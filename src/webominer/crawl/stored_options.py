"""An address's options as `refresh` finds them again: the public ones in the warehouse, the others in its secrets.

In the warehouse, `secret` is the reference to the private part, and `withheld` names what that part must hold.
"""

import json
from dataclasses import asdict
from typing import Any

from yarl import URL

from webominer.crawl.options import CrawlOptions
from webominer.errors import WebominerError
from webominer.fetch.credentials import PROXY_HEADER, private_headers, public_headers, same_origin, secret_names
from webominer.warehouse.secrets import MissingSecretError, SecretStore

Json = dict[str, Any]

_CHOOSING_PAGES = ("details", "render", "include", "exclude", "secret")
_KEYS = "_address_keys"


def to_store(url: str, options: CrawlOptions, secrets: SecretStore, earlier: Json) -> Json:
    """The public part. The private part is put into `secrets`, unless the `earlier` options refer to its equal."""
    flat = asdict(options)
    flat |= flat.pop("fetching")
    has_login = "@" in (flat["proxy"] or "")
    private = {
        "headers": private_headers(flat["headers"]),
        "cookies": flat["cookies"],
        "proxy": flat["proxy"] if has_login else None,
    }
    if keys := flat.pop(_KEYS):
        private[_KEYS] = keys
    flat |= {"headers": public_headers(flat["headers"]), "cookies": {}, "withheld": sorted(_withheld(private))}
    flat["proxy"] = None if has_login else flat["proxy"]
    if flat["withheld"]:
        try:
            is_kept = _private_part(url, earlier, secrets) == private
        except MissingSecretError:
            is_kept = False
        flat["secret"] = earlier["secret"] if is_kept else secrets.put(json.dumps({"url": url, **private}))
    return dict(json.loads(json.dumps(flat)))


def restore(url: str, stored: Json, secrets: SecretStore, overrides: Json) -> CrawlOptions:
    missing = "it was crawled with a password that was not stored"
    try:
        private = _private_part(url, stored, secrets)
    except MissingSecretError as error:
        private, missing = {}, str(error)
    merged = stored | {"proxy": private.get("proxy") or stored.get("proxy")}
    is_other_proxy = overrides.get("proxy", merged["proxy"]) != merged["proxy"]
    headers = {name.lower(): text for part in (stored, private) for name, text in part.get("headers", {}).items()}
    needed = set(stored.get("withheld", ()))
    if is_other_proxy:
        headers.pop(PROXY_HEADER, None)
        needed -= {PROXY_HEADER}
    merged |= overrides
    merged["headers"] = headers | {name.lower(): text for name, text in overrides.get("headers", {}).items()}
    merged["cookies"] = private.get("cookies", {}) | dict(overrides.get("cookies", {}))
    merged[_KEYS] = private.get(_KEYS, {})
    if _KEYS in needed and not merged[_KEYS]:
        raise WebominerError(f"{missing}: crawl the address with its key again")
    if lacking := min(needed - _withheld(merged), default=None):
        cookie = lacking.partition(" ")[2]
        option = f"--cookie {cookie}=..." if cookie else f"--header '{lacking.title()}: ...'"
        raise WebominerError(f"{missing}: give {'--proxy' if lacking == 'proxy' else option} again")
    return CrawlOptions.of(**{name: value for name, value in merged.items() if name not in ("secret", "withheld")})


def _withheld(options: Json) -> set[str]:
    return secret_names(options) | {name for name in ("proxy", _KEYS) if options.get(name)}


def reads_same_pages(one: Json, other: Json) -> bool:
    """Whether a crawl with one set of stored options can go on from a crawl with the other."""
    return all(one.get(name) == other.get(name) for name in _CHOOSING_PAGES)


def _private_part(url: str, stored: Json, secrets: SecretStore) -> Json:
    if "secret" not in stored:
        return {}
    private: Json = json.loads(secrets.get(stored["secret"]))
    # The secret names its own origin, so that no edit of the warehouse can send it elsewhere.
    if not same_origin(URL(private.pop("url")), URL(url)):
        raise MissingSecretError("its stored password is for another address")
    return private
