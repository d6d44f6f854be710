"""Takes a state or a fit through JSON and back, as a model file does."""

import json

from covey.table.saved import Saved, to_json


def through_json(state):
    return json.loads(json.dumps(to_json(state), allow_nan=False))


def reloaded(model):
    return type(model)().import_state(Saved(through_json(model.export_state())))
