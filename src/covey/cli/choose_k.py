"""``covey choose-k``."""

from typing import Any

from covey.cli.compiling import explaining_compilation
from covey.cli.inputs import read_input, read_settings
from covey.cli.layout import records, show_table
from covey.cli.options import ChooseK
from covey.cli.terminal import say, show_json, tell
from covey.compute.progress import stage
from covey.selection.result import Selection
from covey.table.columnwise import table_threads
from covey.workflow.plan import make_plan


def run(given: ChooseK) -> None:
    with stage("Analysing"), explaining_compilation(), table_threads(given.jobs):
        source = read_input(given)
        plan = make_plan(source, read_settings(given, source))
        selection = plan.select()
    notes = [*source.notes, *plan.prepared.notes, *plan.notes, *selection.notes]
    tell("Note", notes)
    if given.json:
        show_json(_as_json(selection, notes))
        return
    say(f"Recommended k: {selection.best_k}. Verdict: {selection.verdict}.", bold=True)
    say(f"{selection.reason} {selection.verdict_reason}")
    if selection.runners_up:
        say(f"Runners-up: {', '.join(map(str, selection.runners_up))}")
    for heading, table in selection.summary().tables.items():
        show_table(heading, table)


def _as_json(selection: Selection, notes: list[str]) -> dict[str, Any]:
    return {
        "best_k": selection.best_k,
        "reason": selection.reason,
        "runners_up": selection.runners_up,
        "verdict": selection.verdict,
        "verdict_reason": selection.verdict_reason,
        "table": records(selection.table.reset_index(names="k")),
        "undefined": selection.undefined,
        "elbow": records(selection.elbow.rename_axis("k").reset_index(name="error")),
        "votes": selection.votes.dropna().astype(int).to_dict(),
        "notes": notes,
    }
