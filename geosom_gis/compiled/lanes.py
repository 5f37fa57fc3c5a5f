"""Sixteen floats, or four, as one value inside a kernel, with ``+``, ``-`` and ``*``.

LLVM maps them onto whatever SIMD registers the processor has. Unlike a loop left to the
vectoriser, they stay in registers across an inner loop whose length is known only at run time.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

intrinsic: Any = extending.intrinsic  # its stub does not know that the first argument is dropped
WIDTH, FEW = 16, 4
IS_WIDE = bool(binding.get_host_cpu_features().get("avx512f"))  # one register holds them all
_LINE = 64  # bytes; a load that straddles two cache lines costs double


class _Lanes(types.Type):
    def __init__(self, dtype: Any, width: int = WIDTH) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(name=f"Lanes({dtype}, {width})")


def _vector(lanes: _Lanes) -> Any:
    item = ir.FloatType() if lanes.dtype.bitwidth == 32 else ir.DoubleType()
    return ir.VectorType(item, lanes.width)


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _vector(kind))


def aligned(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Give zeros that start on a cache line."""
    size = math.prod(shape)
    memory = np.zeros(size + _LINE, dtype)
    return memory[-memory.ctypes.data % _LINE // memory.itemsize :][:size].reshape(shape)


def padded(n_rows: int, length: int, dtype: Any) -> np.ndarray:
    """Give aligned rows of zeros, with room for lanes after `length` places."""
    return aligned((n_rows, (length + 2 * WIDTH - 1) // WIDTH * WIDTH), dtype)


def _address(context: Any, builder: Any, signature: Any, args: Any, width: int = WIDTH) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, args[0]).data
    pointer = _vector(_Lanes(array.dtype, width)).as_pointer()
    return builder.bitcast(builder.gep(data, [args[1]]), pointer)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """Read lanes at a flat offset of a C-ordered array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _Lanes(array.dtype)(array, types.intp), build


@intrinsic
def load_few(_: Any, array: Any, offset: Any, count: Any) -> Any:
    """Read up to `count` values into four lanes, and put 1 in those that are left."""
    few = _Lanes(array.dtype, FEW)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, found = _address(context, builder, signature, args, FEW), _vector(few)
        slot = cgutils.alloca_once(builder, found)
        with builder.if_else(builder.icmp_signed(">=", args[2], args[2].type(FEW))) as (full, part):
            with full:
                builder.store(builder.load(address, align=4), slot)
            with part:
                builder.store(found([1.0] * FEW), slot)
                items = builder.bitcast(address, found.element.as_pointer())
                for lane in map(args[2].type, range(FEW - 1)):
                    with builder.if_then(builder.icmp_signed(">", args[2], lane)):
                        item = builder.load(builder.gep(items, [lane]))
                        builder.store(builder.insert_element(builder.load(slot), item, lane), slot)
        return builder.load(slot)

    return few(array, types.intp, types.intp), build


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write lanes at a flat offset of a C-ordered array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args, lanes.width), align=4)

    return types.void(array, types.intp, _Lanes(array.dtype, lanes.width)), build


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start fetching the lanes that will soon be read."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, word = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(_address(context, builder, signature, args), pointer)
        builder.call(function, [address, word(0), word(3), word(1)])  # to read, and keep, data

    return types.void(array, types.intp), build


def _broadcast(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    empty = _vector(signature.return_type)(None)
    first = builder.insert_element(empty, args[0], ir.IntType(32)(0))
    return builder.shuffle_vector(
        first, first, ir.VectorType(ir.IntType(32), empty.type.count)(None)
    )


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """Put one number in every lane, as float32."""
    return _Lanes(types.float32)(types.float32), _broadcast


@intrinsic
def spread_like(_: Any, value: Any, model: Any) -> Any:
    """Put one number in every lane, like other lanes or in the precision of an array."""
    return _Lanes(model.dtype, getattr(model, "width", WIDTH))(model.dtype, model), _broadcast


def _built_in(function: str, lanes: Any, n_args: int) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_vector(lanes), [_vector(lanes)] * n_args)
        name = f"llvm.{function}.v{lanes.width}f{lanes.dtype.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return lanes(*[lanes] * n_args), build


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """Compute ``a * b + c`` in each lane, in one step where the processor can."""
    return _built_in("fmuladd", a, 3)


@intrinsic
def absolute(_: Any, a: Any) -> Any:
    """Drop each lane's sign."""
    return _built_in("fabs", a, 1)


@intrinsic
def root(_: Any, a: Any) -> Any:
    """Take each lane's square root."""
    return _built_in("sqrt", a, 1)


@intrinsic
def where_bit(_: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    """Take `then` in the lanes whose bit is set, and `otherwise` in the rest."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        low = builder.trunc(args[0], ir.IntType(WIDTH))
        return builder.select(builder.bitcast(low, ir.VectorType(ir.IntType(1), WIDTH)), *args[1:])

    return then(types.int64, then, then), build


@intrinsic
def where_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Compute ``then if a < b else otherwise`` in each lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", args[0], args[1]), args[2], args[3])

    return a(a, a, a, a), build


def _chosen(comparison: str, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(comparison, *args), *args)

    return lanes(lanes, lanes), build


@intrinsic
def lower(_: Any, a: Any, b: Any) -> Any:
    """Take each lane's lower value, or `b` if either is NaN."""
    return _chosen("<", a)


@intrinsic
def higher(_: Any, a: Any, b: Any) -> Any:
    """Take each lane's higher value, or `b` if either is NaN."""
    return _chosen(">", a)


@intrinsic
def all_less(_: Any, a: Any, b: Any) -> Any:
    """Tell whether ``a < b`` in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", *args), ir.IntType(WIDTH))
        return builder.icmp_signed("==", bits, ir.IntType(WIDTH)(-1))

    return types.boolean(a, a), build


def _define(sign: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return a(a, a), lambda _, builder, __, args: getattr(builder, instruction)(*args)

    @overload(sign, strict=False)
    def choose(a: Any, b: Any) -> Any:
        return (lambda a, b: apply(a, b)) if isinstance(a, _Lanes) and a == b else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
