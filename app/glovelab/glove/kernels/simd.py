"""Arithmetic on many float32 numbers at once, for the tuned kernels.

Each function's Python body says what it means, and is what runs under NUMBA_DISABLE_JIT=1. Above it is the
same thing in LLVM's portable vector operations, from which LLVM picks AVX, SSE or NEON instructions.
Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

LANES = 16
CACHE_LINE = 64
"""Bytes in a cache line."""

SimdVector = NDArray[np.floating[Any]]
Index = int | np.int64
Function = TypeVar("Function", bound=Callable[..., Any])

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)


class _SimdType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(f"float32x{LANES}")


@register_model(_SimdType)
class _SimdModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_SIMD = _SimdType()


def _compiles_to(emit: Callable[..., Any], result: Any, *takes: Any) -> Callable[[Function], Function]:
    """Teach numba that a function of these types is `emit(builder, *values)`. An array is its address."""

    def teach(function: Function) -> Function:
        def result_type(*given: Any) -> Any:
            return result if all(map(isinstance, given, takes)) else None

        typers = [
            lambda a: result_type(a),
            lambda a, b: result_type(a, b),
            lambda a, b, c: result_type(a, b, c),
        ]
        type_callable(function)(lambda _: typers[len(takes) - 1])

        @lower_builtin(function, *takes)
        def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            def convert(value: Any, kind: Any) -> Any:
                if isinstance(kind, types.Array):
                    return context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Number):
                    wanted = types.float32 if isinstance(kind, types.Float) else types.int64
                    return context.cast(builder, value, kind, wanted)
                return value

            value = emit(builder, *map(convert, given, signature.args))
            return context.get_dummy_value() if result is types.void else value

        return function

    return teach


def _call(builder: Any, name: str, result: Any, *values: Any, flags: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, values, fastmath=flags)


def _address(builder: Any, array: Any, at: Any, of: Any = _VECTOR) -> Any:
    return builder.bitcast(builder.gep(array, [at]), of.as_pointer())


def _emit_broadcast(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


def _emit_reduce_sum(builder: Any, lanes: Any) -> Any:
    return _call(
        builder, f"vector.reduce.fadd.v{LANES}f32", _FLOAT, _FLOAT(0), lanes, flags=("reassoc", "nsz")
    )


def _emit_divide_by_sqrt(builder: Any, above: Any, below: Any) -> Any:
    root = _call(builder, f"sqrt.v{LANES}f32", _VECTOR, below, flags=("fast",))
    return builder.fdiv(above, root, flags=("fast",))  # so LLVM may refine an estimate of 1/√ instead


def _emit_clip(builder: Any, lanes: Any, high: Any) -> Any:
    low = builder.fneg(high)
    lanes = builder.select(builder.fcmp_ordered(">", lanes, low), lanes, low)
    return builder.select(builder.fcmp_ordered("<", lanes, high), lanes, high)


def _emit_prefetch(builder: Any, array: Any, at: Any) -> Any:
    address = _address(builder, array, at, ir.IntType(8))
    return _call(builder, "prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


for _operator, _emit in [
    (operator.add, lambda builder, a, b: builder.fadd(a, b, flags=("contract",))),
    (operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=("contract",))),
    (operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=("contract",))),
]:
    _compiles_to(_emit, _SIMD, _SimdType, _SimdType)(_operator)


@_compiles_to(lambda b, array, at: b.load(_address(b, array, at), align=4), _SIMD, types.Array, types.Integer)
def load(array: NDArray[np.float32], at: Index) -> SimdVector:
    return array[at : at + LANES].copy()


@_compiles_to(
    lambda b, array, at, lanes: b.store(lanes, _address(b, array, at), align=4),
    types.void,
    types.Array,
    types.Integer,
    _SimdType,
)
def store(array: NDArray[np.float32], at: Index, lanes: SimdVector) -> None:
    array[at : at + LANES] = lanes


@_compiles_to(_emit_broadcast, _SIMD, types.Float)
def broadcast(number: float | np.float32) -> SimdVector:
    return np.full(LANES, number, np.float32)


@_compiles_to(_emit_reduce_sum, types.float32, _SimdType)
def reduce_sum(lanes: SimdVector) -> np.floating[Any]:
    return lanes.sum()


@_compiles_to(lambda b, lanes: _call(b, f"fabs.v{LANES}f32", _VECTOR, lanes), _SIMD, _SimdType)
def absolute(lanes: SimdVector) -> SimdVector:
    return np.abs(lanes)


@_compiles_to(_emit_divide_by_sqrt, _SIMD, _SimdType, _SimdType)
def divide_by_sqrt(above: SimdVector, below: SimdVector) -> SimdVector:
    return above / np.sqrt(below)


@_compiles_to(_emit_clip, _SIMD, _SimdType, _SimdType)
def clip(lanes: SimdVector, limits: SimdVector) -> SimdVector:
    return np.clip(lanes, -limits, limits)


@_compiles_to(_emit_prefetch, types.void, types.Array, types.Integer)
def prefetch(array: NDArray[Any], at: Index) -> None:
    """Hint that `array[at]` will soon be needed."""


@_compiles_to(lambda b, bits: b.cttz(bits, ir.IntType(1)(1)), types.int64, types.Integer)
def trailing_zeros(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (int(bits) & -int(bits)).bit_length() - 1
