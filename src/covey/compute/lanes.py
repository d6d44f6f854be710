"""Vector values for kernels: one number for each of `WIDTH` rows, held in registers.

A kernel written with lanes reads like the formula for one row and runs on `WIDTH` at once.
``+ - * /`` and comparisons work between lanes, or lanes and a scalar; comparisons give masks,
which combine with ``& |``. LLVM splits each operation over the registers that the machine has, so
nothing here names an instruction set, and nothing depends on a loop being auto-vectorised.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 32
PARTIALS = 8

Lanes: TypeAlias = Any
"""In a kernel's signature: `WIDTH` floats, or a mask of `WIDTH` truth values."""

_INT32 = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


_MASK = _LanesType(types.boolean)


def _common(*operands: Any) -> _LanesType | None:
    """Return the one kind of lanes among the operands; scalars take its precision."""
    kinds = {operand for operand in operands if not isinstance(operand, types.Number)}
    return kinds.pop() if len(kinds) == 1 and isinstance(next(iter(kinds)), _LanesType) else None


def _broadcast(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    if isinstance(source, _LanesType):
        return value
    empty = ir.Constant(context.get_value_type(target), None)
    scalar = context.cast(builder, value, source, target.dtype)
    first = builder.insert_element(empty, scalar, _INT32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT32, WIDTH), None))


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Turn `emit(builder, *vectors)` into a code generator that broadcasts scalars first."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target = _common(*signature.args)
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_broadcast(context, builder, *pair, target) for pair in pairs))

    return generate


def _define(emit: Callable[..., Any], *operands: Any) -> Any:
    result = _common(*operands)
    return result and (result(*operands), _lanewise(emit))


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *vectors: Any) -> Any:
        vector = vectors[0].type
        declared = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(vector, [vector] * len(vectors)),
            f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}",
        )
        return builder.call(declared, vectors)

    return emit


def _compare(symbol: str) -> Callable[..., Any]:
    # As in Python, only != holds for NaN.
    compare = ir.IRBuilder.fcmp_unordered if symbol == "!=" else ir.IRBuilder.fcmp_ordered
    return lambda builder, a, b: compare(builder, symbol, a, b)


def _pick(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, b, a), b, a)


def _register(function: Any, emit: Callable[..., Any], result: Any = None) -> None:
    @type_callable(function)
    def infer(context: Any) -> Any:
        return lambda a, b: _common(a, b) and (result or _common(a, b))

    for pair in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(function, *pair)(_lanewise(emit))


for _name, _emit in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _register(getattr(operator, _name), getattr(ir.IRBuilder, _emit))
    _register(getattr(operator, "i" + _name), getattr(ir.IRBuilder, _emit))
for _name, _symbol in dict(lt="<", le="<=", gt=">", ge=">=", eq="==", ne="!=").items():  # noqa: C408
    _register(getattr(operator, _name), _compare(_symbol), _MASK)
_register(operator.and_, ir.IRBuilder.and_)
_register(operator.or_, ir.IRBuilder.or_)


def _address(context: Any, builder: Any, signature: Any, values: Any, span: int) -> Any:
    """Point at array[index], checking `span` elements from there when Numba checks bounds."""
    kind, index_kind = signature.args[:2]
    array = context.make_array(kind)(context, builder, values[0])
    if isinstance(index_kind, types.BaseTuple):
        parts = zip(cgutils.unpack_tuple(builder, values[1]), index_kind, strict=True)
    else:
        parts = zip([values[1]], [index_kind], strict=True)
    index = [context.cast(builder, value, source, types.intp) for value, source in parts]
    if span and context.enable_boundscheck:
        last = [*index[:-1], builder.add(index[-1], index[-1].type(span - 1))]
        for checked in index, last:
            cgutils.get_item_pointer(context, builder, kind, array, checked, boundscheck=True)
    return cgutils.get_item_pointer(context, builder, kind, array, index)


def _is_indexed(array: Any, index: Any) -> bool:
    depth = len(index) if isinstance(index, types.BaseTuple) else 1
    return isinstance(array, types.Array) and array.layout == "C" and array.ndim == depth


def _convert(context: Any, builder: Any, vector: Any, source: Any, target: Any) -> Any:
    if source == target:
        return vector
    if isinstance(source, types.Integer):
        convert = builder.sitofp
    elif isinstance(target, types.Integer):
        convert = builder.fptosi
    else:
        convert = builder.fpext if target.bitwidth > source.bitwidth else builder.fptrunc
    return convert(vector, context.get_value_type(_LanesType(target)))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Read `WIDTH` consecutive elements from array[index] on. Integers arrive as float64."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        stored = context.get_value_type(_LanesType(array.dtype))
        address = _address(context, builder, signature, values, WIDTH)
        vector = builder.load(builder.bitcast(address, stored.as_pointer()), align=1, typ=stored)
        return _convert(context, builder, vector, array.dtype, signature.return_type.dtype)

    if not _is_indexed(array, index):
        return None
    dtype = array.dtype if isinstance(array.dtype, types.Float) else types.float64
    return _LanesType(dtype)(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write lanes from array[index] on, converted to the array's type."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _convert(context, builder, values[2], lanes.dtype, array.dtype)
        address = _address(context, builder, signature, values, WIDTH)
        builder.store(vector, builder.bitcast(address, vector.type.as_pointer()), align=1)

    return (types.void(array, index, lanes), generate) if _is_indexed(array, index) else None


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching array[index] into the cache. An index out of range is harmless."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(
            _address(context, builder, signature, values, 0), cgutils.voidptr_t
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        declared = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(declared, [address, _INT32(0), _INT32(3), _INT32(1)])  # Read, keep, data.

    return (types.void(array, index), generate) if _is_indexed(array, index) else None


@intrinsic
def full(_: Any, value: Any, like: Any) -> Any:
    """Put `value` in every lane, at the precision of `like`: an array or other lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _broadcast(context, builder, values[0], value, signature.return_type)

    return _LanesType(like.dtype)(value, like), generate


@intrinsic
def cast_like(_: Any, lanes: Any, like: Any) -> Any:
    """Convert lanes to the precision of `like`: an array or other lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _convert(context, builder, values[0], lanes.dtype, like.dtype)

    return _LanesType(like.dtype)(lanes, like), generate


@intrinsic
def positions(_: Any, like: Any) -> Any:
    """Return 0, 1, 2 and so on across the lanes, at the precision of `like`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return ir.Constant(vector, [vector.element(lane) for lane in range(WIDTH)])

    return _LanesType(like.dtype)(like), generate


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """Choose lane by lane. One of the two choices may be a scalar."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        choices = zip(values[1:], signature.args[1:], strict=True)
        vectors = [_broadcast(context, builder, *choice, result) for choice in choices]
        return builder.select(values[0], *vectors)

    result = _common(chosen, otherwise)
    return result and (result(_MASK, chosen, otherwise), generate)


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """Return a * b + c, in one instruction where the machine has it."""
    return _define(_llvm("fmuladd"), a, b, c)


@intrinsic
def sqrt(_: Any, a: Any) -> Any:
    return _define(_llvm("sqrt"), a)


@intrinsic
def absolute(_: Any, a: Any) -> Any:
    return _define(_llvm("fabs"), a)


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    """Return the smaller value, or `a` where either is NaN."""
    return _define(_pick("<"), a, b)


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    """Return the larger value, or `a` where either is NaN."""
    return _define(_pick(">"), a, b)


def _split(builder: Any, vector: Any, length: int) -> list[Any]:
    picks = [list(range(start, start + length)) for start in range(0, vector.type.count, length)]
    masks = [ir.Constant(ir.VectorType(_INT32, length), pick) for pick in picks]
    return [builder.shuffle_vector(vector, vector, mask) for mask in masks]


def _reduce(combine: Callable[..., Any], lanes: Any) -> Any:
    """Fold halves together until one value is left: a fixed order, so sums are reproducible."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (vector,) = values
        while half := vector.type.count // 2:
            vector = combine(builder, *_split(builder, vector, half))
        return builder.extract_element(vector, _INT32(0))

    return lanes.dtype(lanes), generate


@intrinsic
def add_products(_: Any, array: Any, index: Any, a: Any, b: Any) -> Any:
    """Add a * b into `PARTIALS` float64 sums from array[index] on: a dot product, less its end."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first, *others = zip(*(_split(builder, v, PARTIALS) for v in values[2:]), strict=True)
        partials = builder.fmul(*first)
        for pair in others:
            partials = _llvm("fmuladd")(builder, *pair, partials)
        kind = ir.VectorType(ir.DoubleType(), PARTIALS)
        partials = partials if a.dtype == array.dtype else builder.fpext(partials, kind)
        address = _address(context, builder, signature, values, PARTIALS)
        address = builder.bitcast(address, kind.as_pointer())
        sums = builder.fadd(builder.load(address, align=1, typ=kind), partials)
        builder.store(sums, address, align=1)

    fits = _is_indexed(array, index) and array.dtype == types.float64 and a == b
    return (types.void(array, index, a, b), generate) if fits else None


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """Add the lanes up."""
    return _reduce(ir.IRBuilder.fadd, lanes)


@intrinsic
def smallest(_: Any, lanes: Any) -> Any:
    return _reduce(_pick("<"), lanes)


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    return _reduce(_pick(">"), lanes)


@intrinsic
def bits(_: Any, mask: Any) -> Any:
    """Pack a mask into an integer, lane 0 lowest; it is 0 when no lane is true."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(_MASK), generate


@intrinsic
def first_lane(_: Any, packed: Any) -> Any:
    """Return the lowest true lane of non-zero `bits`; ``packed &= packed - 1`` then drops it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.int64), generate


def _shift_bits(left: bool) -> Callable[..., Any]:
    def emit(builder: Any, vector: Any) -> Any:
        size, fraction = (64, 52) if vector.type.element == ir.DoubleType() else (32, 23)
        whole = ir.VectorType(ir.IntType(size), WIDTH)
        places = ir.Constant(whole, [fraction] * WIDTH)
        bias = ir.Constant(whole, [2 ** (size - fraction - 2) - 1] * WIDTH)
        if left:
            biased = builder.add(builder.fptosi(vector, whole), bias)
            return builder.bitcast(builder.shl(biased, places), vector.type)
        biased = builder.lshr(builder.bitcast(vector, whole), places)
        return builder.sitofp(builder.sub(biased, bias), vector.type)

    return emit


@intrinsic
def exponent_of(_: Any, positive: Any) -> Any:
    """Return floor(log2(positive)), read from the float's bits."""
    return _define(_shift_bits(left=False), positive)


@intrinsic
def two_to(_: Any, whole: Any) -> Any:
    """Return 2 ** whole, for whole numbers within the float's range of exponents."""
    return _define(_shift_bits(left=True), whole)


@intrinsic
def rounded(_: Any, a: Any) -> Any:
    return _define(_llvm("rint"), a)
