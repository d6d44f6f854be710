"""Run the races: ``python -m benchmarks [GROUP[:TEXT]]...``.

A group is a module of `benchmarks.races`; TEXT keeps only the races whose title contains it.
"""

import os
import pkgutil
import sys
from importlib import import_module

# These pin OpenBLAS to older, slower code, which would flatter us.
for variable in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":
    os.environ.pop(variable, None)


def main(requests: list[str]) -> int:
    from benchmarks import harness, races

    agreed = True
    for request in requests or [module.name for module in pkgutil.iter_modules(races.__path__)]:
        group, _, text = request.partition(":")
        for race in import_module(f"benchmarks.races.{group}").races():
            if text in race.title:
                agreed &= harness.run(race)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
