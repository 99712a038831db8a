"""Take the manual's screenshots: python scripts/screenshots.py URL, with `webominer demo --serve` at URL."""

import json
import shutil
import sys
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

FOLDER = Path(__file__).parents[1] / "docs" / "images"
LOOPBACK_ONLY = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def main(url: str) -> None:
    with urlopen(f"{url}/api/compare?q=monitor") as answer:
        product = json.load(answer)["products"][0]["product_id"]
    views = {
        "product": (f"/product?id={product}", "light"),
        "search": ("/search?sort=discount", "light"),
        "compare": ("/compare", "dark"),
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=LOOPBACK_ONLY)
        for name, (path, scheme) in views.items():
            page = browser.new_page(viewport={"width": 1360, "height": 900}, color_scheme=scheme)
            page.goto(url + path, wait_until="networkidle")
            page.wait_for_selector("[data-live]", state="detached")
            page.screenshot(path=FOLDER / f"{name}.png")


if __name__ == "__main__":
    main(sys.argv[1].rstrip("/"))
