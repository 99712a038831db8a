from pathlib import Path

import webominer


def test_no_folder_but_the_commands_has_more_than_25_modules():
    packages = [path.parent for path in Path(webominer.__file__).parent.rglob("__init__.py")]
    assert [folder.name for folder in packages if len(list(folder.glob("*.py"))) > 25] == ["cli"]
