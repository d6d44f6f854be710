"""Copies a patch of rows into a tile through registers, several times faster than by cell."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

PATCH_ROWS = 8
PATCH_COLUMNS = 4


@intrinsic
def copy_patch(_: Any, tile: Any, lane: Any, values: Any, rows: Any, j: Any) -> Any:
    """Set tile[j + b, lane + a] = values[rows[a], j + b]; `rows` is a tuple of `PATCH_ROWS`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        element = context.get_value_type(values.dtype)

        def address(kind: Any, array: Any, row: Any, column: Any, length: int) -> Any:
            struct = context.make_array(kind)(context, builder, array)
            last = builder.add(column, column.type(length - 1))
            check = context.enable_boundscheck
            cgutils.get_item_pointer(context, builder, kind, struct, [row, last], boundscheck=check)
            first = cgutils.get_item_pointer(context, builder, kind, struct, [row, column])
            return builder.bitcast(first, ir.VectorType(element, length).as_pointer())

        def pick(a: Any, b: Any, picks: list[int]) -> Any:
            return builder.shuffle_vector(
                a, b, ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks)
            )

        target, at, source, row_numbers, column = arguments
        piece = ir.VectorType(element, PATCH_COLUMNS)
        r = [
            builder.load(address(values, source, row, column, PATCH_COLUMNS), align=1, typ=piece)
            for row in cgutils.unpack_tuple(builder, row_numbers)
        ]
        # Pair rows 0|2, 1|3, 4|6 and 5|7; interleave them into even and odd columns; then gather.
        pairs = [pick(r[a], r[a + 2], list(range(8))) for a in (0, 1, 4, 5)]
        for odd in 0, 1:
            weave = [half + place + odd for place in (0, 2, 4, 6) for half in (0, 8)]
            low, high = pick(pairs[0], pairs[1], weave), pick(pairs[2], pairs[3], weave)
            for offset in 0, 2:
                cells = pick(
                    low, high, [place + offset + i for place in (0, 4, 8, 12) for i in (0, 1)]
                )
                line = builder.add(column, column.type(offset + odd))
                builder.store(cells, address(tile, target, line, at, PATCH_ROWS), align=1)

    if not (tile.dtype == values.dtype and tile.layout == values.layout == "C"):
        return None
    row_numbers = types.UniTuple(types.intp, PATCH_ROWS)
    return types.void(tile, types.intp, values, row_numbers, types.intp), generate
