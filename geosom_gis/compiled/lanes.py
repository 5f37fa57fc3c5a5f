"""Sixteen float32 values as one value inside a kernel.

LLVM maps them onto whatever SIMD registers the processor has. Unlike a loop left to the
vectoriser, they stay in registers across an inner loop whose length is known only at run time.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

intrinsic: Any = extending.intrinsic  # its stub does not know that the first argument is dropped
WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """Read lanes at a flat offset of a C-ordered float32 array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _LANES(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write lanes at a flat offset of a C-ordered float32 array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, types.intp, _LANES), build


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """Put one number in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.float32), build


def _built_in(function: str, n_args: int) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * n_args)
        name = f"llvm.{function}.v{WIDTH}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return _LANES(*[_LANES] * n_args), build


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """Compute ``a * b + c`` in each lane."""
    return _built_in("fmuladd", 3)


@intrinsic
def absolute(_: Any, a: Any) -> Any:
    """Drop each lane's sign."""
    return _built_in("fabs", 1)


@intrinsic
def root(_: Any, a: Any) -> Any:
    """Take each lane's square root."""
    return _built_in("sqrt", 1)


@intrinsic
def where_bit(_: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    """Take `then` in the lanes whose bit is set, and `otherwise` in the rest."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        low = builder.trunc(args[0], ir.IntType(WIDTH))
        return builder.select(builder.bitcast(low, ir.VectorType(ir.IntType(1), WIDTH)), *args[1:])

    return _LANES(types.int64, _LANES, _LANES), build


@intrinsic
def where_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Compute ``then if a < b else otherwise`` in each lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", args[0], args[1]), args[2], args[3])

    return _LANES(_LANES, _LANES, _LANES, _LANES), build
