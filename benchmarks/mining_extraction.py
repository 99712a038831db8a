"""`oem extract` at the paper's scale: a folder of linked pages, into the warehouse.

    python benchmarks/mining_extraction.py [PLAYERS ...]

Each player has two small pages, and each hundred a list page. Figures are for the whole process.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples" / "oem"
NEXT_PAGE = "[\nSelect: a[rel=next]\nPage type: players\n]\nPage type: player\n"


def write_site(folder, players):
    player = (EXAMPLES / "cricket/players/devraj.html").read_text()
    runs = (EXAMPLES / "cricket/more/runs+devraj.html").read_text()
    for name in ("players", "more"):
        (folder / name).mkdir()
    for number in range(players):
        (folder / f"players/{number}.html").write_text(player.replace("devraj", str(number)))
        (folder / f"more/runs+{number}.html").write_text(runs.replace("862", str(number)))
    for first in range(0, players, 100):
        links = "".join(f'<a href="/players/{number}.html">Player</a>' for number in range(first, first + 100))
        (folder / f"{first or 'index'}.html").write_text(f'{links}<a rel="next" href="/{first + 100}.html">Next</a>')
    rules = (EXAMPLES / "cricket.spec").read_text().replace("\nPage type: player\n", f"\n{NEXT_PAGE}")
    (folder / "cricket.spec").write_text(rules)


def main():
    for players in map(int, sys.argv[1:] or [5_000, 50_000]):
        with tempfile.TemporaryDirectory() as folder:
            write_site(Path(folder), players)
            command = ["oem", "extract", f"{folder}/cricket.spec", folder, "--db", f"{folder}/objects.db"]
            process = subprocess.Popen([sys.executable, "-m", "webominer", *command], stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0
            print(f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
