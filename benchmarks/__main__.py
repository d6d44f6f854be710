"""Run the races: ``python -m benchmarks [GROUP[:TEXT]]...``.

A group is a module of `benchmarks.races`; TEXT keeps only the races whose title contains it.
"""

import pkgutil
import sys
from importlib import import_module

from benchmarks import harness, races


def main(requests: list[str]) -> int:
    agreed = True
    for request in requests or [module.name for module in pkgutil.iter_modules(races.__path__)]:
        group, _, text = request.partition(":")
        for race in import_module(f"benchmarks.races.{group}").races():
            if text in race.title:
                agreed &= harness.run(race)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
