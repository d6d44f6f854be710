"""Reads the cases of R's kohonen."""


def layout(case):
    """Return a case's grid, as the options of a `Grid` or a map."""
    params = case["params"]
    shape = params["ydim"], params["xdim"]
    return {"shape": shape, "topology": params["topology"], "toroidal": params["toroidal"]}
