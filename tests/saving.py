"""Takes a state or a fit through JSON and back, as a model file does."""

import json

from covey.table.saved import Saved, to_json


def through_json(state):
    return json.loads(json.dumps(to_json(state), allow_nan=False))


def reloaded(fitted):
    """Copy an estimator, which loads into a new instance, or an encoder, whose class loads it."""
    loader = type(fitted)() if hasattr(fitted, "fit") else type(fitted)
    return loader.import_state(Saved(through_json(fitted.export_state())))
