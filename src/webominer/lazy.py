"""Package exports that are imported when first used, so that no command pays for what it does not use."""

from collections.abc import Callable
from importlib import import_module


def exports(
    package: str, homes: dict[str, str], packages: tuple[str, ...] = ()
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """Its `__getattr__` and `__dir__`. `homes` gives each module's names, parted by spaces; ".name" is a sibling."""
    modules = {name: module for module, names in homes.items() for name in names.split()}

    def find(name: str) -> object:
        if name in packages:
            return import_module(f"{package}.{name}")
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        from webominer.garbage import collector_paused

        with collector_paused():
            return getattr(import_module(f".{modules[name]}", package), name)

    def listed() -> list[str]:
        own = vars(import_module(package))
        return [*own["__all__"], *own.keys() & {"__version__"}]

    return find, listed
