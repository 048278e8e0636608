"""Run the benchmarks and print a Markdown table for each: `python -m tests.benchmarks [AREA...]`."""

import sys
from importlib import import_module

AREAS = ("rules", "solver", "text", "logs", "cards", "widgets", "site")

for area in sys.argv[1:] or AREAS:
    print(f"\n## {area.capitalize()}\n\n| What | Ours | Baseline |\n|---|---|---|")
    for row in import_module(f"tests.benchmarks.{area}").run():
        print(f"| {' | '.join(row)} |", flush=True)
