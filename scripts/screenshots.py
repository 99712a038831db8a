"""Take the manual's screenshots: python scripts/screenshots.py URL, with `webominer demo --serve` at URL.

It needs Pillow, which cuts each file to a third of its size.
"""

import io
import json
import shutil
import sys
from pathlib import Path
from urllib.request import urlopen

from PIL import Image
from playwright.sync_api import sync_playwright

FOLDER = Path(__file__).parents[1] / "docs" / "images"
LOOPBACK_ONLY = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
SMOOTH_TEXT = ["--disable-lcd-text", "--font-render-hinting=none"]


def main(url: str) -> None:
    with urlopen(f"{url}/api/compare?q=monitor") as answer:
        product = json.load(answer)["products"][0]["product_id"]
    views = {
        "product": (f"/product?id={product}", "light"),
        "position": ("/position?below=1&min_margin=15%25&endings=.99", "light"),
        "search": ("/search?sort=discount", "light"),
        "overview": ("/", "light"),
        "compare": ("/compare", "dark"),
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*LOOPBACK_ONLY, *SMOOTH_TEXT]
        )
        for name, (path, scheme) in views.items():
            page = browser.new_page(viewport={"width": 1360, "height": 900}, color_scheme=scheme)
            page.goto(url + path, wait_until="networkidle")
            page.wait_for_selector("[data-live]", state="detached")
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1000).save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main(sys.argv[1].rstrip("/"))
