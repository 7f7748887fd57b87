"""SIMD operations for the kernels: arithmetic on LANES float32 numbers at once.

Each function's Python body defines what it does, and is what runs under NUMBA_DISABLE_JIT=1. Its decorator
gives the same operation in LLVM's portable vector instructions, from which LLVM picks AVX, SSE or NEON.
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
"""Numbers in a SIMD vector."""
CACHE_LINE = 64
"""Bytes in a cache line."""

SimdVector = NDArray[np.floating[Any]]
Index = int | np.int64
Function = TypeVar("Function", bound=Callable[..., Any])

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)


class _SimdType(types.Type):  # type: ignore[misc]
    """The numba type of a SIMD vector."""

    def __init__(self) -> None:
        super().__init__(f"float32x{LANES}")


@register_model(_SimdType)
class _SimdModel(models.PrimitiveModel):  # type: ignore[misc]
    """The mapping from that type to an LLVM vector."""

    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_SIMD = _SimdType()


def _compiles_to(
    emit: Callable[..., Any], result: Any, *argument_types: Any
) -> Callable[[Function], Function]:
    """Return a decorator that makes numba compile calls of a function to `emit(builder, *values)`.

    It applies to calls with these `argument_types`, and `result` is the type returned. `emit` is given an
    array as the address of its data, a float as a float32, and an integer as an int64.
    """

    def register(function: Function) -> Function:
        def result_type(*arguments: Any) -> Any:
            return result if all(map(isinstance, arguments, argument_types)) else None

        typers = [
            lambda a: result_type(a),
            lambda a, b: result_type(a, b),
            lambda a, b, c: result_type(a, b, c),
        ]
        type_callable(function)(lambda _: typers[len(argument_types) - 1])

        @lower_builtin(function, *argument_types)
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            def convert(value: Any, numba_type: Any) -> Any:
                if isinstance(numba_type, types.Array):
                    return context.make_array(numba_type)(context, builder, value).data
                if isinstance(numba_type, types.Number):
                    target_type = types.float32 if isinstance(numba_type, types.Float) else types.int64
                    return context.cast(builder, value, numba_type, target_type)
                return value

            value = emit(builder, *map(convert, arguments, signature.args))
            return context.get_dummy_value() if result is types.void else value

        return function

    return register


def _call(builder: Any, name: str, result: Any, *values: Any, flags: tuple[str, ...] = ()) -> Any:
    """Emit a call of the intrinsic `llvm.<name>`, with these fast-math `flags`."""
    function_type = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, function_type, f"llvm.{name}")
    return builder.call(function, values, fastmath=flags)


def _address(builder: Any, array: Any, index: Any, pointee: Any = _VECTOR) -> Any:
    """Emit the address of `array[index]`, as a pointer to `pointee`."""
    return builder.bitcast(builder.gep(array, [index]), pointee.as_pointer())


def _emit_broadcast(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


def _emit_reduce_sum(builder: Any, lanes: Any) -> Any:
    return _call(
        builder, f"vector.reduce.fadd.v{LANES}f32", _FLOAT, _FLOAT(0), lanes, flags=("reassoc", "nsz")
    )


def _emit_divide_by_sqrt(builder: Any, numerator: Any, denominator: Any) -> Any:
    root = _call(builder, f"sqrt.v{LANES}f32", _VECTOR, denominator, flags=("fast",))
    # With fast-math, LLVM may refine an estimate of 1/√ instead of dividing.
    return builder.fdiv(numerator, root, flags=("fast",))


def _emit_clip(builder: Any, lanes: Any, high: Any) -> Any:
    low = builder.fneg(high)
    lanes = builder.select(builder.fcmp_ordered(">", lanes, low), lanes, low)
    return builder.select(builder.fcmp_ordered("<", lanes, high), lanes, high)


def _emit_prefetch(builder: Any, array: Any, index: Any) -> Any:
    address = _address(builder, array, index, ir.IntType(8))
    return _call(builder, "prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


for _operator, _emit in [
    (operator.add, lambda builder, a, b: builder.fadd(a, b, flags=("contract",))),
    (operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=("contract",))),
    (operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=("contract",))),
]:
    _compiles_to(_emit, _SIMD, _SimdType, _SimdType)(_operator)


@_compiles_to(
    lambda b, array, index: b.load(_address(b, array, index), align=4), _SIMD, types.Array, types.Integer
)
def load(array: NDArray[np.float32], index: Index) -> SimdVector:
    """Return the LANES numbers that begin at `array[index]`."""
    return array[index : index + LANES].copy()


@_compiles_to(
    lambda b, array, index, lanes: b.store(lanes, _address(b, array, index), align=4),
    types.void,
    types.Array,
    types.Integer,
    _SimdType,
)
def store(array: NDArray[np.float32], index: Index, lanes: SimdVector) -> None:
    """Write a vector to the LANES numbers that begin at `array[index]`."""
    array[index : index + LANES] = lanes


@_compiles_to(_emit_broadcast, _SIMD, types.Float)
def broadcast(number: float | np.float32) -> SimdVector:
    """Return a vector with `number` in every lane."""
    return np.full(LANES, number, np.float32)


@_compiles_to(_emit_reduce_sum, types.float32, _SimdType)
def reduce_sum(lanes: SimdVector) -> np.floating[Any]:
    return lanes.sum()


@_compiles_to(lambda b, lanes: _call(b, f"fabs.v{LANES}f32", _VECTOR, lanes), _SIMD, _SimdType)
def absolute(lanes: SimdVector) -> SimdVector:
    return np.abs(lanes)


@_compiles_to(_emit_divide_by_sqrt, _SIMD, _SimdType, _SimdType)
def divide_by_sqrt(numerator: SimdVector, denominator: SimdVector) -> SimdVector:
    return numerator / np.sqrt(denominator)


@_compiles_to(_emit_clip, _SIMD, _SimdType, _SimdType)
def clip(lanes: SimdVector, limits: SimdVector) -> SimdVector:
    return np.clip(lanes, -limits, limits)


@_compiles_to(_emit_prefetch, types.void, types.Array, types.Integer)
def prefetch(array: NDArray[Any], index: Index) -> None:
    """Hint that `array[index]` will soon be needed."""


@_compiles_to(lambda b, bits: b.cttz(bits, ir.IntType(1)(1)), types.int64, types.Integer)
def trailing_zeros(bits: int) -> int:
    """Return the index of the lowest bit that is set."""
    return (int(bits) & -int(bits)).bit_length() - 1
