"""Forms, with the fields that a visitor sees."""

from collections.abc import Iterator

from webominer.miner.regions.survey import Step, Survey
from webominer.miner.regions.tuples import Form, FormField
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import FormObject, Separator, TextObject
from webominer.page.tree import UNSEEN, Coverage, shown_text, texts_in, upwards

_BUTTONS = ("submit", "button", "reset", "image")
_TYPED = ("text", "search", "email", "password", "tel", "textarea")
_LARGEST_BARE_FORM = 6
_LARGEST_FORM = 400
_MOST_LINKS = 12
_LARGEST_LABEL = 12
_LONGEST_LABEL = 120


def find_forms(survey: Survey) -> Iterator[Form]:
    content = survey.content
    boxes = [box for box in content.notable if box.tag in ("form", "label")]
    labels = {box.element.attr("for"): box for box in boxes if box.tag == "label" and box.element.attr("for")}
    for form, start, end in _extents(content, [box for box in boxes if box.tag == "form"]):
        if kept := survey.accept("form", _steps(survey, form, start, end), start, end, counted="field"):
            for index, _, _ in kept[1:]:
                survey.claimed[index] = 1
            yield Form(
                action=content.absolute(form.element.attr("action")),
                method="post" if (form.element.attr("method") or "").lower() == "post" else "get",
                fields=[_field(content, control, labels) for _, role, control in kept if role == "field"],
                text=" ".join(text for _, role, text in kept if role == "text") or None,
                zone=survey.zones.of(start),
            )


def _extents(content: Content, forms: list[Separator]) -> list[tuple[Separator, int, int]]:
    """Each form with its slice, in page order. Scripts also make forms of a bare field and its button."""
    extents = []
    for form, limit in zip(forms, [*(form.start for form in forms[1:]), len(content.objects)], strict=False):
        # Between a table's rows, a parser leaves the element empty, and its fields follow it.
        is_emptied = form.start == form.end and form.parent.tag in ("table", "tbody", "tr")
        extents.append((form, form.start, min(form.parent.end, limit) if is_emptied else form.end))
    inside = Coverage(content, [extent[1:] for extent in extents])
    for index, leaf in enumerate(content.objects):
        if type(leaf) is FormObject and not inside[index] and _type(leaf.parent) in _TYPED and not leaf.flags & UNSEEN:
            small = [box for box in upwards(leaf.parent, 4) if box.end - box.start <= _LARGEST_BARE_FORM]
            if small and inside.is_free((box := small[-1]).start, box.end):
                inside.add(box.start, box.end)
                extents.append((box, box.start, box.end))
    return sorted(extents, key=lambda extent: extent[1])


def _steps(survey: Survey, form: Separator, start: int, end: int) -> list[Step]:
    leaves = survey.content.objects[start:end]
    # Some sites wrap the whole page in one form. Its text is not the form's.
    is_wrapper = len(leaves) > _LARGEST_FORM or sum(leaf.parent.link is not None for leaf in leaves) > _MOST_LINKS
    unread = (flag.OPTION | UNSEEN) & ~form.flags
    steps: list[Step] = [(start, "form", form)]
    for index, leaf in enumerate(leaves, start):
        if type(leaf) is FormObject and not survey.claimed[index] and _type(leaf.parent) != "hidden":
            steps.append((index, "field", leaf.parent))
        elif type(leaf) is TextObject and not (survey.claimed[index] or is_wrapper or leaf.flags & unread):
            steps.append((index, "text", leaf.text))
    return steps


def _type(control: Separator) -> str:
    if control.tag in ("select", "textarea"):
        return control.tag
    return (control.element.attr("type") or ("submit" if control.tag == "button" else "text")).strip().lower()


def _field(content: Content, control: Separator, labels: dict[str | None, Separator]) -> FormField:
    options = [text.text for _, text in texts_in(content, control.start, control.end) if control.tag == "select"]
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
