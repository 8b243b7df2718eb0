"""What `compiled` needs of numba: dispatchers with a cache, and two intrinsics."""

from __future__ import annotations

import functools
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from active_vision.progress import under_way

COMPILING = "compiling the inner loops"
_functions: list[Any] = []
_compiling: list[FunctionCache] = []  # a caller, and the functions that it calls


class _Cache(FunctionCache):
    """numba's cache, which also tells of compiling, and for which a full disk is no error."""

    def _index_key(self, *arguments: Any) -> Any:
        """numba watches only a function's own file, though it inlines callees from others."""
        named = map(self._py_func.__globals__.get, self._py_func.__code__.co_names)
        files = [inspect.getfile(each.py_func) for each in named if hasattr(each, "py_func")]
        return super()._index_key(*arguments), *(Path(file).stat().st_mtime for file in files)

    def load_overload(self, *arguments: Any) -> Any:
        if (code := super().load_overload(*arguments)) is None:
            _compiling.append(self)
            ready = sum(bool(each.signatures) for each in _functions)
            under_way[COMPILING] = f"{ready} are ready"
        return code

    def save_overload(self, *arguments: Any) -> None:
        _compiling.remove(self)
        if not _compiling:
            del under_way[COMPILING]
        try:
            super().save_overload(*arguments)
        except OSError as error:
            _warn_once(error.strerror)


@functools.cache
def _warn_once(cause: str) -> None:
    logging.getLogger(__name__).warning(
        "cannot write numba's cache (%s), so every start compiles again: "
        "make room, or set NUMBA_CACHE_DIR to another folder",
        cause,
    )


def dispatcher(function: Callable[..., Any], unlocked: bool) -> Any:
    made: Any = numba.njit(nogil=unlocked, fastmath=True, error_model="numpy")(function)
    _functions.append(made)
    try:
        made._cache = _Cache(function)  # as cache=True does
    except RuntimeError:
        _warn_once("no folder for it is writable")
    return made


@intrinsic
def _prefetch(_typing: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.gep(builder.bitcast(data, cgutils.voidptr_t), [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0i8")
        reading, keep_near, is_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [address, reading, keep_near, is_data])
        return context.get_dummy_value()

    return numba.void(array, offset), generate


# In compiled code, `prefetch(array, byte)` starts to load that part of an array into the cache.
prefetch = cast(Callable[[Any, int], None], _prefetch)


@intrinsic
def _distance_32(_typing: Any, a: Any, row_a: Any, b: Any, row_b: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def vector(bits: int, lanes: int = 32) -> Any:
            return ir.VectorType(ir.IntType(bits), lanes)

        def load(kind: Any, value: Any, row: Any) -> Any:
            array = context.make_array(kind)(context, builder, value)
            offset = builder.mul(row, builder.extract_value(array.strides, 0))
            address = builder.bitcast(builder.gep(array.data, [offset]), vector(8).as_pointer())
            return builder.sext(builder.load(address, align=1), vector(16))

        gaps = builder.sext(
            builder.sub(load(a, *arguments[:2]), load(b, *arguments[2:])), vector(32)
        )
        sums = builder.mul(gaps, gaps)
        for n in (16, 8, 4, 2, 1):  # neighbours first, which processors multiply and add at once
            halves = (range(0, 32, 2), range(1, 32, 2)) if n == 16 else (range(n), range(n, 2 * n))
            lanes = (ir.Constant(vector(32, n), list(half)) for half in halves)
            sums = builder.add(*(builder.shuffle_vector(sums, sums, each) for each in lanes))
        return builder.zext(builder.extract_element(sums, cgutils.int32_t(0)), ir.IntType(64))

    return numba.int64(a, numba.int64, b, numba.int64), generate


# And `distance_32(a, i, b, j)` is the squared distance between the first 32 values of rows a[i] and
# b[j] of C-ordered int8 arrays. The compiler does not vectorise so short a loop by itself.
distance_32 = cast(Callable[[Any, int, Any, int], int], _distance_32)
