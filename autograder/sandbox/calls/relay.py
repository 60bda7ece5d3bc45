"""Lets each end of a channel call the other's functions, with plain data for arguments.

Student code is at one end and the judge's stand-ins at the other.
"""

import builtins
import json
import threading
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from autograder.kit.running.plain_data import is_tensor, plain
from autograder.kit.running.runner import MAX_ERROR
from autograder.kit.running.wire import ATOMS, Handle, Made
from autograder.sandbox.calls.channel import Channel, Garbled, frame, weight

_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
Generators = list[np.random.Generator]


class Relay:
    def __init__(self, channel: Channel, functions: Mapping[str, Callable[..., Any]]) -> None:
        self.functions = functions
        self._channel = channel
        self._lent: list[Callable[..., Any]] = []
        self._turn = threading.RLock()

    def proxy(self, target: str | int) -> Callable[..., Any]:
        """Calls the other end's function of that name, or the one it lent under that number."""
        return lambda *args, **kwargs: self.ask(target, args, kwargs)

    def ask(self, target: str | int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        with self._turn:
            generators: Generators = []
            named = {name: self._pack(value, generators) for name, value in kwargs.items()}
            placed = [self._pack(value, generators) for value in args]
            self._channel.write(self._framed("ask", target, placed, named or None))
            while (message := self._channel.receive())[0] == "ask":
                self._answer(message)
            kind, result, states = message
            for generator, state in zip(generators, states, strict=False):
                generator.bit_generator.state = json.loads(state)
            if kind == "raised":
                raise _exception(*result)
            return self._unpack(result, {})

    def serve(self) -> None:
        """Answers until the channel fails."""
        while True:
            self._answer(self._channel.receive())

    def _answer(self, message: list[Any]) -> None:
        if message[0] != "ask" or len(message) != 4:
            raise Garbled
        _, target, placed, named = message
        generators: dict[int, np.random.Generator] = {}
        try:
            function = self.functions[target] if type(target) is str else self._lent[target]
            args = [self._unpack(value, generators) for value in placed]
            kwargs = self._unpack(named, generators) if named else {}
            result = self._pack(function(*args, **kwargs), [])
            reply = self._framed("returned", result, [_state(g) for g in generators.values()])
        except Exception as error:
            # Not the traceback: at the judge's end it would show the reference's lines.
            kind = next(c for c in type(error).__mro__ if _known(c.__name__)).__name__
            states = [_state(generator) for generator in generators.values()]
            reply = frame("raised", [kind, str(error)[:MAX_ERROR]], states)
        self._channel.write(reply)

    def _framed(self, *message: Any) -> bytes:
        data = frame(*message)
        if weight(data) > self._channel.limit:
            raise ValueError("the arguments or the result of this call are far too large")
        return data

    def _pack(self, value: Any, generators: Generators) -> Any:
        kind = type(value)
        if kind in ATOMS or (kind is np.ndarray and value.dtype.kind in "biuf"):
            return value
        if kind is np.float64:
            return Made("float64", (float(value),))
        if kind in (list, tuple):
            return kind([self._pack(item, generators) for item in value])
        if isinstance(value, dict):
            return {plain(key): self._pack(item, generators) for key, item in value.items()}
        if isinstance(value, np.random.Generator):
            if value not in generators:
                generators.append(value)
            return Made("generator", (generators.index(value), _state(value)))
        if is_tensor(value):
            return Made("tensor", (plain(value),))
        return plain(value, self._lend)

    def _lend(self, value: Any) -> Handle:
        if not callable(value):
            raise TypeError(f"a {type(value).__name__} object cannot be passed to this function")
        self._lent.append(value)
        return Handle(len(self._lent) - 1)

    def _unpack(self, value: Any, generators: dict[int, np.random.Generator]) -> Any:
        kind = type(value)
        if kind in (list, tuple):
            return kind([self._unpack(item, generators) for item in value])
        if kind is dict:
            return {key: self._unpack(item, generators) for key, item in value.items()}
        if kind is Handle:
            return self.proxy(value.number)
        if kind is not Made:
            return value
        match value.name, value.args:
            case "float64", [float(number)]:
                return np.float64(number)
            case "generator", [int(place), str(state)]:
                return generators.setdefault(place, _generator(json.loads(state)))
            case "tensor", [np.ndarray() as array]:
                import torch

                return torch.from_numpy(array)
        raise TypeError("this value cannot be passed")


def _state(generator: np.random.Generator) -> str:
    return json.dumps(generator.bit_generator.state, default=np.ndarray.tolist)


def _generator(state: dict[str, Any]) -> np.random.Generator:
    # NumPy uses these two as indices into its buffers without checking them.
    inner = state["state"]
    in_range = 0 <= inner.get("pos", 0) <= 624 and 0 <= state.get("buffer_pos", 0) <= 4
    if state["bit_generator"] not in _BIT_GENERATORS or not in_range:
        raise TypeError("this kind of generator cannot be passed")
    bits = getattr(np.random, state["bit_generator"])(0)
    bits.state = state
    return np.random.Generator(bits)


def _known(name: str) -> type[Exception] | None:
    kind = np.linalg.LinAlgError if name == "LinAlgError" else getattr(builtins, name, None)
    return kind if isinstance(kind, type) and issubclass(kind, Exception) else None


def _exception(name: str, text: str) -> Exception:
    try:
        return (_known(name) or RuntimeError)(text)
    except TypeError:  # a few take more than a text
        return RuntimeError(text)
