"""Run the races: ``python -m benchmarks [GROUP[:TEXT]]...``.

A group is a module of `benchmarks.races`; TEXT keeps only the races whose title contains it,
in upper or lower case.
"""

import pkgutil
import sys
from importlib import import_module

from benchmarks import harness, races


def main(requests: list[str]) -> int:
    groups = [module.name for module in pkgutil.iter_modules(races.__path__)]
    outcomes = []
    for request in requests or groups:
        group, _, text = request.partition(":")
        if group not in groups:
            sys.exit(f"There is no group {group!r}. Use one of: {', '.join(groups)}.")
        offered = import_module(f"benchmarks.races.{group}").races()
        agreed = [harness.run(race) for race in offered if text.lower() in race.title.lower()]
        if not agreed:
            sys.exit(f"No race in {group} has {text!r} in its title.")
        outcomes += agreed
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
