"""Pictures outside products: Noise where linked ones stand together, a Singleton where one stands alone."""

from collections.abc import Iterator
from typing import NamedTuple

from webominer.automata import Block
from webominer.miner.regions.survey import Survey
from webominer.miner.regions.tuples import Noise, Singleton
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.images import image_kind, image_url
from webominer.page.objects import ImageObject, Separator
from webominer.page.tree import UNSEEN, link_address, texts_in, upwards

_LINK, _IMAGE, _CAPTION = {"link": 1.0}, {"image": 1.0}, {"caption": 0.5}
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
            box = leaf.parent
            kind = image_kind(leaf)
            is_logo = kind == "icon" and "logo" in f"{box.classes} {box.element.attr('src')}".lower()
            if (kind == "photo" or is_logo) and (image := image_url(leaf, content)):
                url = link_address(content, box.link)
                # One link often holds a wide and a narrow copy.
                if not (pictures and box.link and pictures[-1].box.link is box.link):
                    pictures.append(Picture(index, box, image, url))
    return pictures


def find_noise(survey: Survey, pictures: list[Picture]) -> Iterator[Noise]:
    content = survey.content
    for region, members in _regions([picture for picture in pictures if _advertises(picture)]):
        if len({picture.url for picture in members}) < survey.minimums["noise"]:
            continue
        tiles = [_tile(survey, picture, region) for picture in members]
        captions = [_captions(survey, tile) for tile in tiles]
        if region.flags & flag.NAVIGATION and all(captions):
            continue  # A menu with pictures.
        block = [step for picture, texts in zip(members, captions, strict=True) for step in _steps(picture, texts)]
        path = survey.decode("noise", block)
        if path is None:
            continue
        zone = survey.accept("noise", tiles[0].start, tiles[-1].end, path)
        kept = {role: set(indexes) for role, indexes in path.fields.items()}
        seen = set()
        for picture, tile, texts in zip(members, tiles, captions, strict=True):
            if picture.at in kept.get("image", ()):
                survey.claim(tile.start, tile.end)
                # Carousels repeat their slides to loop.
                if (picture.url, picture.image) not in seen:
                    seen.add((picture.url, picture.image))
                    url = picture.url if picture.at in kept.get("link", ()) else None
                    caption = _caption(content, picture, [at for at in texts if at in kept.get("caption", ())])
                    yield Noise(url=url, image=picture.image, caption=caption, zone=zone)


def find_singletons(survey: Survey, pictures: list[Picture]) -> Iterator[Singleton]:
    seen = set()
    for picture in pictures:
        if survey.claimed[picture.at] or picture.box.flags & UNSEEN or picture.image in seen:
            continue
        figure = next((box for box in upwards(picture.box, 4) if box.tag == "figure"), None)
        tile = figure or picture.box.link or picture.box
        texts = _captions(survey, tile)[:1] if tile.end - tile.start <= _LARGEST_TILE else []
        path = survey.decode("singleton", _steps(picture, texts))
        if path is None or len(path.fields.get("image", ())) < survey.minimums["singleton"]:
            continue
        seen.add(picture.image)
        for index in path.indexes:
            survey.claim(index, index + 1)
        yield Singleton(
            image=picture.image,
            url=picture.url if "link" in path.roles else None,
            caption=_caption(survey.content, picture, path.fields.get("caption", [])),
            zone=survey.accept("singleton", min(path.indexes), max(path.indexes) + 1, path),
        )


def _advertises(picture: Picture) -> bool:
    """A gallery's pictures lead to larger copies of themselves."""
    return picture.url is not None and not picture.url.partition("?")[0].lower().endswith(_PICTURE_FILES)


def _regions(pictures: list[Picture]) -> list[tuple[Separator, list[Picture]]]:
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
    return list(regions.items())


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


def _captions(survey: Survey, tile: Separator) -> list[int]:
    return [
        index
        for index, text in texts_in(survey.content, tile.start, min(tile.end, tile.start + _LARGEST_TILE))
        if not survey.claimed[index] and not text.flags & UNSEEN & ~tile.flags and len(text.text) <= _LONGEST_CAPTION
    ]


def _steps(picture: Picture, captions: list[int]) -> Block:
    inside = sorted([(picture.at, _IMAGE), *((index, _CAPTION) for index in captions)], key=lambda step: step[0])
    return [(picture.at, _LINK), *inside] if picture.url else inside


def _caption(content: Content, picture: Picture, indexes: list[int]) -> str | None:
    """Its words on the page, else those that its attributes give."""
    written = " ".join(dict.fromkeys(text.text for at in indexes for _, text in texts_in(content, at, at + 1)))
    element, link = picture.box.element, (picture.box.link or picture.box).element
    spoken = element.attr("alt") or element.attr("title") or link.attr("title") or link.attr("aria-label") or ""
    return written or " ".join(spoken.split()) or None
