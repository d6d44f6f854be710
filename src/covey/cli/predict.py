"""``covey predict``."""

import io
import sys
from pathlib import Path
from types import SimpleNamespace

from covey.cli.compiling import explaining_compilation
from covey.cli.inputs import read_input
from covey.cli.outputs import check_free
from covey.cli.terminal import say, show, tell
from covey.compute.progress import stage
from covey.table.wording import counted
from covey.table.write import check_output
from covey.workflow.assignment import write_results
from covey.workflow.model_file import load


def run(given: SimpleNamespace) -> None:
    output = given.output and Path(given.output).expanduser()
    with stage("Labelling"), explaining_compilation():
        model = load(given.model)
        source = read_input(given, model.encoder.expected)
        if output:
            check_free([output], [source.path, given.model], overwrite=given.overwrite)
            check_output(output, source)
        results, notes = model.assign_source(source)
    if output:
        notes += write_results(source, results, output)
        say(f"Labelled {counted(results['cluster'].count(), 'row')}. Wrote {output}")
    elif sys.stdout.isatty():
        screen = io.BytesIO()
        notes += write_results(source, results, screen)
        show("\n".join(screen.getvalue().decode().splitlines()))
    else:
        notes += write_results(source, results, sys.stdout.buffer)
        sys.stdout.flush()
    tell("Note", [*source.notes, *notes])
