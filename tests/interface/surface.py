"""The public surface as it is now, as entries that can be recorded and compared.

The key of a parameter, an option or a field is its owner's key, then " > ", then its name.
"""

import dataclasses
import inspect
import re
from importlib import import_module
from types import SimpleNamespace

import click

PACKAGES = ["webominer", *(f"webominer.{name}" for name in ("crawl", "oem", "patterns", "cluster"))]

BUILT_BY_USERS = {"Product", "Variant", "Review", "Snapshot", "Warehouse", "FetchSettings"}
BUILT_BY_USERS |= {"Graph", "Object", "Specification"}

RETURNED = {
    "webominer.miner.regions.tuples": "List ListItem Form FormField Text Noise Singleton Structure CustomTuple",
    "webominer.output.rows": "Rows",
    "webominer.analysis.report.contents": "Report",
    "webominer.warehouse.read_only": "Result",
    "webominer.api.alerts": "AlertCheck",
}
"""Classes that callers only receive. Their members are public; their names and homes are not."""

PRIVATE_MEMBERS = {
    "Snapshot": "html name",
    "Response": "trouble media_type is_html is_json retry_after",
    "Graph": "unfold",
    "Specification": "text name page_types",
}
"""Members that other packages of ours need, and so have no underscore."""


PARTS_OF_PAGES = {"/picture", "/report/page", "/inspect/outline"}
"""Addresses that only our own pages ask for."""


def python():
    from webominer.analysis.questions.filters import Filters
    from webominer.crawl.options import CrawlOptions

    found = {}
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            thing, key = getattr(package, name), f"{package.__name__}.{name}"
            found |= _class(key, thing) if inspect.isclass(thing) else _callable(key, thing)
    for module, names in RETURNED.items():
        for name in names.split():
            found |= _class(f"(returned) {name}", getattr(import_module(module), name))
    for key, keywords in {"(keywords) filters": Filters, "(keywords) crawl options": CrawlOptions}.items():
        taken = [field for field in dataclasses.fields(keywords) if field.name not in ("words", "fetching")]
        found |= {f"{key} > {field.name}": {"default": repr(field.default)} for field in taken}
    return found


def _class(key, cls):
    found = _callable(key, cls) if cls.__name__ in BUILT_BY_USERS else {key: {}}
    if bases := [base.__name__ for base in cls.__mro__[1:] if base in (list, tuple) or issubclass(base, Exception)]:
        found[key]["is_a"] = bases
    if hasattr(cls, "_fields"):
        found[key]["order"] = " ".join(cls._fields)
    if hasattr(cls, "__enter__"):
        found[key]["context_manager"] = True
    for name in sorted(_members(cls) - set(PRIVATE_MEMBERS.get(cls.__name__, "").split())):
        member = getattr(cls, name, None)
        found |= _callable(f"{key}.{name}", member) if inspect.isroutine(member) else {f"{key}.{name}": {}}
    return found


def _members(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("webominer")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    if inspect.isfunction(cls.__init__) and not dataclasses.is_dataclass(cls):
        names |= set(re.findall(r"self\.(\w+)(?=.* = )", inspect.getsource(cls.__init__)))
    return {name for name in names if not name.startswith("_")}


def _callable(key, function):
    found = {key: {}}
    declared = inspect.signature(function).parameters.values()
    parameters = [each for each in declared if each.name != "self" and not each.name.startswith("_")]
    for position, parameter in enumerate(parameters):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            found[f"{key} > {'*' if parameter.kind == parameter.VAR_POSITIONAL else '**'}"] = {}
            continue
        facts = {"required": True} if parameter.default is parameter.empty else {"default": repr(parameter.default)}
        found[f"{key} > {parameter.name}"] = facts | (
            {} if parameter.kind == parameter.KEYWORD_ONLY else {"position": position}
        )
    return found


def every_command():
    """Each command and group by its full name, such as "webominer oem show"."""
    from webominer.cli.main import main

    def below(name, command):
        yield name, command
        if isinstance(command, click.Group):
            context = click.Context(command)
            for part in command.list_commands(context):
                yield from below(f"{name} {part}", command.get_command(context, part))

    return dict(below("webominer", main))


def commands():
    found = {}
    for name, command in every_command().items():
        found[name] = {}
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for parameter in command.params:
            info = parameter.to_info_dict()
            facts = {
                "values": 0 if info.get("is_flag") else parameter.nargs,
                "required": parameter.required or None,
                "repeatable": parameter.multiple or None,
                "choices": list(info["type"].get("choices", ())) or None,
                "min": info["type"].get("min"),
                "max": info["type"].get("max"),
                "default": info["default"] if not info.get("is_flag") or parameter.secondary_opts else None,
                "variable": parameter.envvar,
            }
            facts = {fact: value for fact, value in facts.items() if value is not None}
            if parameter in arguments:
                found[f"{name} > argument {arguments.index(parameter) + 1}"] = facts
            else:
                found |= {f"{name} > {flag}": facts for flag in (*parameter.opts, *parameter.secondary_opts)}
    return found


def web():
    from webominer.web.app import SECTIONS, create_app
    from webominer.web.guards import Access

    routes = [route for section in SECTIONS for route in section.routes.routes]
    pages = {route.path for route in routes if "GET" in route.methods} - PARTS_OF_PAGES
    found = {f"GET {path}": {} for path in pages}
    description = create_app(SimpleNamespace(_database=None), Access.of("127.0.0.1", (), None)).openapi()
    shapes = description["components"]["schemas"]
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            key = f"{method.upper()} {path}"
            answer = operation["responses"]["200"].get("content", {}).get("application/json", {}).get("schema", {})
            found[key] = {"returns": sorted(set(_fields(answer, shapes)))}
            for each in operation.get("parameters", ()):
                found[f"{key} > {each['name']}"] = _input(each["schema"], each.get("required"))
            for content in operation.get("requestBody", {}).get("content", {}).values():
                body = _resolved(content["schema"], shapes)
                for name, schema in body.get("properties", {}).items():
                    found[f"{key} > {name}"] = _input(schema, name in body.get("required", ()))
    return found


def _input(schema, required):
    choices = [choice for each in (schema, *schema.get("anyOf", ())) for choice in each.get("enum", ())]
    facts = {"required": required or None, "default": schema.get("default"), "choices": choices or None}
    return {fact: value for fact, value in facts.items() if value is not None}


def _resolved(schema, shapes):
    return shapes[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _fields(schema, shapes, above=()):
    """The dotted paths of an answer's fields."""
    if (reference := schema.get("$ref")) and reference in above:
        return
    schema, above = _resolved(schema, shapes), (*above, reference)
    for inner in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from _fields(inner, shapes, above)
    for name, inner in schema.get("properties", {}).items():
        yield name
        yield from (f"{name}.{below}" for below in _fields(inner, shapes, above))


PARTS = {"python": python, "commands": commands, "web": web}
