"""Times Covey beside its peers: one run, interleaved, after a warm-up, with answers compared."""

import gc
import statistics
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

SECONDS_EACH = 4.0
MOST_ROUNDS = 25
SHORT_SECONDS = 0.05
LONG_SECONDS = 15.0
PAUSE_SECONDS, MOST_PAUSES = 0.02, 50


class PeerAbsentError(Exception):
    """A peer that is not a Python package, such as R, cannot be found."""


@dataclass
class Race:
    """One job, done by Covey and by each peer.

    Every runner takes no argument and returns its answer. A peer imports its package inside its
    runner, so that an absent one is reported and skipped. `agree(ours, theirs)` checks answers.
    """

    title: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]] = field(default_factory=dict)
    agree: Callable[[Any, Any], bool] | None = None
    target: float | None = None
    needs_peer: bool = False  # Covey's job is set by the peer's answer.


@dataclass
class SelfTimed:
    """An answer from a runner that keeps its own clock, to leave out the start of a process."""

    answer: Any
    seconds: float


class _Cost(NamedTuple):
    seconds: float
    waited: float  # With whatever a self-timed runner leaves out.


def run(race: Race) -> bool:
    """Print the race's median times and ratio; return whether all the answers agreed."""
    print(f"\n{race.title}")
    runners, answers, warm_up = {}, {}, {}
    for name, runner in {**race.peers, "covey": race.ours}.items():
        if name == "covey" and race.needs_peer and not runners:
            return True
        try:
            answers[name], warm_up[name] = _warm_up(runner)
            runners[name] = runner
        except (ImportError, PeerAbsentError) as error:
            print(f"  {name:24} absent ({error})")
    seconds = _interleave(runners, warm_up)
    ours = seconds.pop("covey")
    print(f"  {'covey':24} {ours:10.4f} s   peak extra memory {_peak_megabytes(race.ours):.0f} MB")
    compared = seconds if race.agree else ()
    agreed = {name: bool(race.agree(answers["covey"], answers[name])) for name in compared}
    for name, theirs in seconds.items():
        verdict = {True: "agrees", False: "ANSWERS DIFFER", None: "not compared"}[agreed.get(name)]
        print(f"  {name:24} {theirs:10.4f} s   {theirs / ours:8.1f} x   {verdict}")
    if seconds and race.target:
        ratio = min(seconds.values()) / ours
        outcome = "met" if ratio >= race.target else "SHORT"
        print(f"  ratio {ratio:.2f}, target {race.target:.3g}: {outcome}")
    return all(agreed.values())


def _interleave(
    runners: dict[str, Callable[[], Any]], warm_up: dict[str, _Cost]
) -> dict[str, float]:
    # A peer that runs for many seconds gains nothing from a warm-up, so that run is its time.
    slow = {name for name in runners if warm_up[name].waited > LONG_SECONDS and name != "covey"}
    times = {name: [warm_up[name].seconds] if name in slow else [] for name in runners}
    for _ in range(MOST_ROUNDS):
        for name, runner in runners.items():
            if len(times[name]) * warm_up[name].waited < SECONDS_EACH:
                _wait_for_idle_threads()
                if warm_up[name].waited < SHORT_SECONDS:
                    runner()  # Or the time would be that of refilling caches.
                times[name].append(timed(runner)[1])
    return {name: statistics.median(values) for name, values in times.items()}


def _warm_up(runner: Callable[[], Any]) -> tuple[Any, _Cost]:
    """Return the answer and the cost of a run; a short one is run twice, to import and compile."""
    for _ in range(2):
        began = time.perf_counter()
        answer, seconds = timed(runner)
        waited = time.perf_counter() - began
        if waited > LONG_SECONDS:
            break
    return answer, _Cost(seconds, waited)


def _wait_for_idle_threads() -> None:
    """Wait until the last runner's threads stop spinning, which takes OpenBLAS about 0.1 s."""
    for _ in range(MOST_PAUSES):
        used = time.process_time()
        time.sleep(PAUSE_SECONDS)
        if time.process_time() - used < PAUSE_SECONDS / 4:
            return


def timed(runner: Callable[[], Any]) -> tuple[Any, float]:
    """Return the answer and the seconds that it took."""
    start = time.perf_counter()
    answer = runner()
    seconds = time.perf_counter() - start
    return (answer.answer, answer.seconds) if isinstance(answer, SelfTimed) else (answer, seconds)


def _peak_megabytes(runner: Callable[[], Any]) -> float:
    gc.collect()
    tracemalloc.start()
    try:
        runner()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
