"""A form that was refused is shown again with what was typed, and with the field at fault marked."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi.exceptions import RequestValidationError

from webominer.page.dom import Element, parse
from webominer.web.messages import as_html
from webominer.web.outcomes import Refusal

_CONTROLS = "input:not([type=hidden], [type=file], [type=password]), select, textarea"
_PLAINER = {
    "it should be a valid decimal": "it should be a number",
    "it should be a valid number": "it should be a number",
    "it should be a valid integer": "it should be a whole number",
}


def field_of(fault: Mapping[str, Any]) -> str | None:
    return next((part for part in reversed(fault["loc"][1:]) if isinstance(part, str)), None)


def describe(fault: Mapping[str, Any]) -> str:
    """One of Pydantic's complaints, for a program: with the name and the value that it is about."""
    name = field_of(fault)
    if name is None:
        is_own = fault["type"] == "value_error"
        return _cause(fault) if is_own else "the body should be a JSON object, sent as application/json"
    if fault["type"] == "missing":
        return f"`{name}` is required"
    return f"`{name}` cannot be {reprlib.repr(fault['input'])}: {_cause(fault)}"


def _cause(fault: Mapping[str, Any]) -> str:
    cause: str = fault["msg"].removeprefix("Value error, ").partition(", unable to")[0]
    return cause if fault["type"] == "value_error" else re.sub(r"^.*?(?=should)", "it ", cause)


def refusal_of(error: Exception, path: str, typed: Sequence[tuple[str, str]]) -> Refusal:
    if not isinstance(error, RequestValidationError):
        return Refusal(path, typed, {_blamed(str(error), typed): str(error)})
    faults = {
        field_of(fault): "fill this in" if fault["type"] == "missing" else _PLAINER.get(_cause(fault), _cause(fault))
        for fault in error.errors()
    }
    return Refusal(path, typed, faults)


def _blamed(message: str, typed: Sequence[tuple[str, str]]) -> str | None:
    """The field whose value the message quotes, or else the one that it names."""
    values = sorted(((name, value.strip()) for name, value in typed if value.strip()), key=lambda it: -len(it[1]))
    signs = [(name, rf"""['"“]{re.escape(value)}['"”]""") for name, value in values]
    signs += [(name, rf"(?<![\w.]){re.escape(value)}(?!\w)") for name, value in values if len(value) > 2]
    signs += [(name, rf"(--|`){re.escape(name).replace('_', '[-_]')}\b") for name, _ in typed]
    return next((name for name, sign in signs if re.search(sign, message, re.IGNORECASE)), None)


def show_refusal(page: str, refusal: Refusal) -> str:
    document = parse(page)
    form = _sent_form(document.select("main form"), refusal)
    controls = form.select(_CONTROLS) if form else []
    _fill(controls, refusal.typed)
    for name, message in refusal.faults.items():
        if control := next((each for each in controls if each.attr("name") == name), None):
            _mark(control, message)
        elif place := (form if controls else document.select_one("main")):
            place.insert_adjacent_html("afterbegin", f'<p class="notice bad" role="alert">{as_html(message)}</p>')
            _unfold(place)
    return document.html


def _sent_form(forms: Sequence[Element], refusal: Refusal) -> Element | None:
    """Rows repeat a form, and only its hidden fields tell them apart."""

    def likeness(form: Element) -> tuple[int, int]:
        hidden = {(each.attr("name"), each.attr("value")) for each in form.select("[type=hidden]")}
        names = {each.attr("name") for each in form.select(_CONTROLS)}
        return -len(hidden - set(refusal.typed)), len(names & {name for name, _ in refusal.typed})

    def leads_there(form: Element) -> bool:
        targets = [form.attr("action"), *(button.attr("formaction") for button in form.select("[formaction]"))]
        return any((target or "").partition("#")[0] == refusal.path for target in targets)

    return max(filter(leads_there, forms), key=likeness, default=None)


def _fill(controls: Sequence[Element], typed: Sequence[tuple[str, str]]) -> None:
    left = list(typed)
    for control in controls:
        name = control.attr("name")
        if control.attr("type") in ("checkbox", "radio"):
            control.checked = (name, control.attr("value")) in typed
        elif pair := next((pair for pair in left if pair[0] == name), None):
            left.remove(pair)
            control.field_value = pair[1]
        elif control.tag != "select":
            control.field_value = ""


def _mark(control: Element, message: str) -> None:
    id = f"fault-{control.attr('name')}"
    for name, value in {"aria-invalid": "true", "aria-describedby": id, "autofocus": ""}.items():
        control.attrs[name] = value
    # After the row of fields, so that a long message does not push them apart.
    row = control.closest(".fields") or control
    row.insert_adjacent_html("afterend", f'<p class="fault" id="{id}" role="alert">{as_html(message)}</p>')
    _unfold(control)


def _unfold(element: Element) -> None:
    for above in element.ancestors:
        if isinstance(above, Element) and above.tag == "details":
            above.attrs["open"] = ""
