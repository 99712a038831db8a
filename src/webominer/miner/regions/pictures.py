"""Pictures outside products: Noise where linked ones stand together, a Singleton where one stands alone."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from webominer.miner.regions.survey import Step, Survey
from webominer.miner.regions.tuples import Noise, Singleton
from webominer.page import objects as flag
from webominer.page.images import image_kind, image_url
from webominer.page.objects import ImageObject, Separator
from webominer.page.tree import UNSEEN, link_address, texts_in, upwards

_PICTURE_FILES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif")
_MOST_LEVELS = 7
_LARGEST_TILE = 8
_LONGEST_CAPTION = 200


class Picture(NamedTuple):
    at: int
    """Its index among the content objects."""
    box: Separator
    image: str
    url: str | None


def find_pictures(survey: Survey) -> list[Picture]:
    """Rules, buttons and icons are decoration, but a logo is a picture."""
    content = survey.content
    pictures: list[Picture] = []
    for index, leaf in enumerate(content.objects):
        if type(leaf) is ImageObject and not survey.claimed[index] and not leaf.flags & (flag.NOSCRIPT | flag.BUTTON):
            box, kind = leaf.parent, image_kind(leaf)
            is_logo = kind == "icon" and "logo" in f"{box.classes} {box.element.attr('src')}".lower()
            # One link often holds a wide and a narrow copy.
            is_copy = pictures and box.link and pictures[-1].box.link is box.link
            if (kind == "photo" or is_logo) and not is_copy and (image := image_url(leaf, content)):
                pictures.append(Picture(index, box, image, link_address(content, box.link)))
    return pictures


def find_noise(survey: Survey, pictures: list[Picture]) -> Iterator[Noise]:
    # A gallery's pictures lead to larger copies of themselves.
    linked = [one for one in pictures if one.url and not one.url.partition("?")[0].lower().endswith(_PICTURE_FILES)]
    for region, members in _regions(linked).items():
        if len({picture.url for picture in members}) < survey.minimums["noise"]:
            continue
        tiles = {picture: _tile(survey, picture, region) for picture in members}
        steps = [_steps(survey, picture, tile, _LARGEST_TILE) for picture, tile in tiles.items()]
        if region.flags & flag.NAVIGATION and all(len(each) > 2 for each in steps):
            continue  # A menu with pictures.
        start, end = tiles[members[0]].start, tiles[members[-1]].end
        adverts: dict[object, Noise] = {}
        for picture, fields in _read(survey, "noise", [step for each in steps for step in each], start, end):
            survey.claimed.add(tiles[picture].start, tiles[picture].end)
            adverts.setdefault((picture.url, picture.image), Noise(**fields))  # Carousels repeat their slides to loop.
        yield from adverts.values()


def find_singletons(survey: Survey, pictures: list[Picture]) -> Iterator[Singleton]:
    seen = set()
    for picture in pictures:
        if survey.claimed[picture.at] or picture.box.flags & UNSEEN or picture.image in seen:
            continue
        tile = next((box for box in upwards(picture.box, 4) if box.tag == "figure"), picture.box.link or picture.box)
        steps = _steps(survey, picture, tile, int(tile.end - tile.start <= _LARGEST_TILE))
        for _, fields in _read(survey, "singleton", steps, min(steps)[0], max(steps)[0] + 1):
            seen.add(picture.image)
            for at, _, _ in steps:
                survey.claimed[at] = 1
            yield Singleton(**fields)


def _regions(pictures: list[Picture]) -> dict[Separator, list[Picture]]:
    """Each picture joins the innermost element that holds another, unless much else lies between them."""
    inside: dict[Separator, list[Picture]] = {}
    for picture in pictures:
        for box in upwards(picture.box.parent, _MOST_LEVELS):
            inside.setdefault(box, []).append(picture)
    regions: dict[Separator, list[Picture]] = {}
    for picture in pictures:
        for box in upwards(picture.box.parent, _MOST_LEVELS):
            if any(other.url != picture.url for other in inside[box][:20]):
                if box.end - box.start <= 2 * _LARGEST_TILE * len(inside[box]):
                    regions.setdefault(box, []).append(picture)
                break
    return regions


def _tile(survey: Survey, picture: Picture, region: Separator) -> Separator:
    """The advert: the largest small element around the picture that leads to nowhere else."""
    tile = picture.box.link or picture.box
    href = tile.element.attr("href")
    for box in upwards(tile.parent, tile.depth - region.depth - 1):
        leaves = survey.content.objects[box.start : min(box.end, box.start + _LARGEST_TILE + 1)]
        elsewhere = any(leaf.parent.link and leaf.parent.link.element.attr("href") != href for leaf in leaves)
        if len(leaves) > _LARGEST_TILE or elsewhere or not survey.is_free(box):
            break
        tile = box
    return tile


def _steps(survey: Survey, picture: Picture, tile: Separator, most_captions: int) -> list[Step]:
    captions: list[Step] = [
        (at, "caption", (picture, text.text))
        for at, text in texts_in(survey.content, tile.start, min(tile.end, tile.start + _LARGEST_TILE))
        if not survey.claimed[at] and not text.flags & UNSEEN & ~tile.flags and len(text.text) <= _LONGEST_CAPTION
    ]
    inside = sorted([(picture.at, "image", (picture, picture.image)), *captions[:most_captions]])
    return [(picture.at, "link", (picture, picture.url)), *inside] if picture.url else inside


def _read(
    survey: Survey, kind: str, steps: list[Step], start: int, end: int
) -> Iterator[tuple[Picture, dict[str, Any]]]:
    """Each picture on the accepting path, with its fields. Words on the page go before those in attributes."""
    for picture, own in groupby(survey.accept(kind, steps, start, end, "image"), lambda step: step[2][0]):
        roles = {value: role for _, role, (_, value) in own}
        element, link = picture.box.element, (picture.box.link or picture.box).element
        spoken = element.attr("alt") or element.attr("title") or link.attr("title") or link.attr("aria-label") or ""
        caption = " ".join([text for text, role in roles.items() if role == "caption"] or spoken.split()) or None
        if "image" in roles.values():
            url = picture.url if picture.url in roles else None
            yield picture, {"image": picture.image, "url": url, "caption": caption, "zone": survey.zones.of(start)}
