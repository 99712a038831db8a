"""Forms, with the fields that a visitor sees."""

from collections.abc import Iterator

from webominer.automata import Block
from webominer.miner.regions.survey import Survey
from webominer.miner.regions.tuples import Form, FormField
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import FormObject, Separator, TextObject
from webominer.page.tree import UNSEEN, shown_text, texts_in, upwards

_FORM, _FIELD, _TEXT = {"form": 1.0}, {"field": 1.0}, {"text": 0.5}
_BUTTONS = ("submit", "button", "reset", "image")
_TYPED = ("text", "search", "email", "password", "tel", "textarea")
_LARGEST_BARE_FORM = 6
_LARGEST_FORM = 400
_MOST_LINKS = 12
_LARGEST_LABEL = 12
_LONGEST_LABEL = 120


def find_forms(survey: Survey) -> Iterator[Form]:
    content = survey.content
    boxes = [box for box in content.separators if box.tag in ("form", "label")]
    labels = {box.element.attr("for"): box for box in boxes if box.tag == "label"}
    labels.pop(None, None)
    for form, start, end in _extents(content, [box for box in boxes if box.tag == "form"]):
        path = survey.decode("form", _block(survey, form, start, end))
        if path is None or len(indexes := path.fields.get("field", [])) < survey.minimums["form"]:
            continue
        texts = (content.objects[index] for index in path.fields.get("text", ()))
        for index in path.indexes[1:]:
            survey.claim(index, index + 1)
        yield Form(
            action=content.absolute(form.element.attr("action")),
            method="post" if (form.element.attr("method") or "").lower() == "post" else "get",
            fields=[_field(content, content.objects[index].parent, labels) for index in indexes],
            text=" ".join(text.text for text in texts if type(text) is TextObject) or None,
            zone=survey.accept("form", start, end, path),
        )


def _extents(content: Content, forms: list[Separator]) -> list[tuple[Separator, int, int]]:
    """Each form with its slice, in page order. Scripts also make forms of a bare field and its button."""
    extents = []
    for form, limit in zip(forms, [*(form.start for form in forms[1:]), len(content.objects)], strict=False):
        # Between a table's rows, a parser leaves the element empty, and its fields follow it.
        is_emptied = form.start == form.end and form.parent.tag in ("table", "tbody", "tr")
        extents.append((form, form.start, min(form.parent.end, limit) if is_emptied else form.end))
    inside = bytearray(len(content.objects))
    for _, start, end in extents:
        inside[start:end] = b"\1" * (end - start)
    for index, leaf in enumerate(content.objects):
        if type(leaf) is FormObject and not inside[index] and _type(leaf.parent) in _TYPED and not leaf.flags & UNSEEN:
            small = [box for box in upwards(leaf.parent, 4) if box.end - box.start <= _LARGEST_BARE_FORM]
            if small and inside.find(1, small[-1].start, small[-1].end) < 0:
                box = small[-1]
                inside[box.start : box.end] = b"\1" * (box.end - box.start)
                extents.append((box, box.start, box.end))
    return sorted(extents, key=lambda extent: extent[1])


def _block(survey: Survey, form: Separator, start: int, end: int) -> Block:
    leaves = survey.content.objects[start:end]
    # Some sites wrap the whole page in one form. Its text is not the form's.
    is_wrapper = len(leaves) > _LARGEST_FORM or sum(leaf.parent.link is not None for leaf in leaves) > _MOST_LINKS
    unread = (flag.OPTION | UNSEEN) & ~form.flags
    block = [(start, _FORM)]
    for index, leaf in enumerate(leaves, start):
        if survey.claimed[index]:
            continue
        if type(leaf) is FormObject and _type(leaf.parent) != "hidden":
            block.append((index, _FIELD))
        elif type(leaf) is TextObject and not is_wrapper and not leaf.flags & unread:
            block.append((index, _TEXT))
    return block


def _type(control: Separator) -> str:
    if control.tag in ("select", "textarea"):
        return control.tag
    return (control.element.attr("type") or ("submit" if control.tag == "button" else "text")).strip().lower()


def _field(content: Content, control: Separator, labels: dict[str | None, Separator]) -> FormField:
    options = (
        [text.text for _, text in texts_in(content, control.start, control.end)] if control.tag == "select" else []
    )
    label = " ".join((_label(content, control, labels) or "").split()).rstrip(":*： ")
    return FormField(name=control.element.attr("name"), type=_type(control), label=label or None, options=options)


def _label(content: Content, control: Separator, labels: dict[str | None, Separator]) -> str | None:
    element = control.element
    spoken = element.attr("aria-label") or element.attr("placeholder") or element.attr("title")
    if control.tag == "button":
        return shown_text(content, control) or spoken
    if _type(control) in _BUTTONS:
        return element.attr("value") or element.attr("alt") or spoken
    label = labels.get(element.attr("id")) or next((box for box in upwards(control, 4) if box.tag == "label"), None)
    # An unclosed <label> swallows the rest of the form.
    is_sound = label and label.end - label.start <= _LARGEST_LABEL + control.end - control.start
    if written := (label and is_sound and shown_text(content, label)) or spoken:
        return written
    # With no <label>, the words stand after a tick box and before any other field.
    index = control.end if _type(control) in ("checkbox", "radio") else control.start - 1
    beside = content.objects[index] if 0 <= index < len(content.objects) else None
    if type(beside) is TextObject and not beside.parent.link and not beside.flags & (flag.OPTION | flag.BUTTON):
        return beside.text if len(beside.text) <= _LONGEST_LABEL else None
    return None
