"""The rule for k: the table's density sets the range, and the silhouette chooses within it."""

from typing import NamedTuple

import pandas as pd

from covey.selection.survey import Survey

_RECOVERED = 0.9
_CLOSE = 0.9  # A runner-up's silhouette, as a share of the recommended one's.
_MOST_RUNNERS_UP = 3


class Recommendation(NamedTuple):
    """A k, the reason for it in words, and other values that are nearly as good."""

    k: int
    reason: str
    runners_up: list[int]


def recommend(found: Survey, widths: pd.Series, agreement: float) -> Recommendation:
    """Choose among the k that index `widths`, the mean silhouettes.

    `agreement` is that of the method's clusters with the groups, at k equal to their number.
    """
    widths = widths.fillna(-1.0)
    if len(widths) == 1:
        return Recommendation(int(widths.index[0]), f"Only k={widths.index[0]} was tried.", [])
    widths = widths.drop(1, errors="ignore")
    least, most = found.n_groups, found.n_lumps
    # The silhouette would cut up long or bent groups, which take several lumps each.
    if most >= 2 * least > 2 and agreement >= _RECOVERED:
        most = least
    allowed = widths.loc[least:most]
    if most == 1:
        k = int((widths >= widths.max() - (1 - _CLOSE) * abs(widths.max())).idxmax())
    elif allowed.empty:
        k = int(min(widths.index, key=lambda k: max(least - k, k - most)))
    else:
        k = int(allowed.idxmax())
    plausible = widths.loc[min(least, k - 1) : max(most, k + 1)] if most > 1 else widths
    close = plausible[plausible >= _CLOSE * widths[k]].drop(k, errors="ignore")
    runners_up = close.nlargest(_MOST_RUNNERS_UP).index.tolist()
    return Recommendation(k, _reason(k, least, most, found.has_valley), runners_up)


def _reason(k: int, least: int, most: int, has_valley: bool) -> str:
    if most == 1:
        return f"The rows form one lump, and k={k} is the fewest with nearly the widest silhouette."
    if not has_valley:
        finding = f"No clear gap parts the rows, but a mixture tells {most} lumps apart"
    elif least == most:
        finding = f"The rows fall into {least} distinct groups"
    else:
        finding = f"The rows fall into {least} distinct groups, and up to {most} lumps"
    if not least <= k <= most:
        return f"{finding}; k={k} is the nearest that was tried."
    if max(least, 2) == most:
        return f"{finding}, so k={k}."
    return f"{finding}. From {max(least, 2)} to {most}, k={k} has the widest silhouette."
