"""New inputs for a function, made by varying those of its tests."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from eiplgrader.values.data import SEQUENCES, SETS, Value, frozen

Arguments = tuple[Value, ...]
_Place = tuple[object, ...]  # where in the arguments a value sits; a list's items share one

_ATTEMPTS = 3000
_LONGEST = 40  # items in a list or a string that is made here
_FARTHEST = 5000
_SMALL = (0, 1, 2, 3, -1, -2, -3, 4, 5, 7, 9, 10, 11, 12, 100)
_LETTERS = "abezAZ019 "
_ITEM = "item"


class Inputs:
    """Keeps to the kinds of value that the tests show, so that a record stays a record."""

    def __init__(self, tested: Sequence[Arguments], constants: Sequence[float | str]) -> None:
        self._tested, self._chance = tested, random.Random(0)
        self._seen: defaultdict[_Place, list[Value]] = defaultdict(list)
        for arguments in tested:
            for position, value in enumerate(arguments):
                self._note(value, (position,))
        numbers = [value for value in constants if not isinstance(value, str)]
        near = (n + step for n in numbers for step in (0, 1, -1))
        self._numbers = list(dict.fromkeys([*near, *(-n for n in numbers), *_SMALL]))
        self._texts = [value for value in constants if isinstance(value, str)]
        ends = {end for text in self._texts for end in text[:1] + text[-1:]}
        beside = (
            chr(ord(end) + step) for end in sorted(ends) if "!" < end < "~" for step in (1, -1)
        )
        self._letters = "".join([*self._texts, *beside]) + _LETTERS

    def __iter__(self) -> Iterator[Arguments]:
        """The same ones every time, with repeats. The likeliest to matter come first."""
        for arguments in self._tested[:3]:
            for position, value in enumerate(arguments):
                for other in self._plain_choices(value):
                    yield _replaced(arguments, position, other)
        made = list(self._tested)
        for _ in range(_ATTEMPTS if self._tested[0] else 0):
            arguments = self._chance.choice(self._chance.choice([made, self._tested]))
            for _ in range(self._chance.randint(1, 3) if arguments else 0):
                position = self._chance.randrange(len(arguments))
                other = self._vary(arguments[position], (position,), list(_scalars(arguments)))
                arguments = _replaced(arguments, position, other)
            made.append(arguments)
            yield arguments

    def _note(self, value: Value, place: _Place) -> None:
        self._seen[place].append(value)
        for key, item in _parts(value):
            self._note(item, (*place, _step(value, key)))

    def _plain_choices(self, value: Value) -> list[Value]:
        if _is_number(value):
            return [type(value)(number) for number in self._numbers]
        if isinstance(value, list) and value and all(map(_is_number, value)):
            return [[], *([item] for item in self._plain_choices(value[0]))]
        return []

    def _vary(self, value: Value, place: _Place, nearby: Sequence[Value]) -> Value:
        """`nearby` are the scalars among the arguments: two that are equal often make an edge."""
        pick = self._chance.choice
        if value is None or self._chance.random() < 0.1:
            return pick(self._seen.get(place) or [value])
        if isinstance(value, bool):
            return not value
        if _is_number(value):
            steps = [value + 1, value - 1, -value, value * 2, value + 0.5, value + 10]
            others = [number for number in nearby if _is_number(number)] or [0]
            anywhere = self._chance.randint(-9, 30 + 2 * int(min(_FARTHEST, abs(value))))
            number = pick([pick(steps), pick(self._numbers), pick(others), anywhere])
            whole = isinstance(value, int) and abs(number) < float("inf")
            return int(number) if whole else number if isinstance(value, int) else float(number)
        if isinstance(value, str):
            return self._vary_text(value, place, nearby)
        if isinstance(value, SETS):
            return set(map(frozen, self._vary_list(sorted(value, key=repr), place, nearby)))
        if isinstance(value, dict):
            return self._vary_map(value, place, nearby)
        if _is_record(value) and value:
            at = self._chance.randrange(len(value))
            item = self._vary(value[at], (*place, at), nearby)
            return type(value)(_replaced(tuple(value), at, item))
        return self._vary_list(value, place, nearby) if isinstance(value, list) else value

    def _vary_text(self, text: str, place: _Place, nearby: Sequence[Value]) -> str:
        pick = self._chance.choice
        others = [other for other in nearby if isinstance(other, str)]
        letters = pick([self._letters, "".join(others) or self._letters])
        if all(len(seen) == 1 for seen in self._seen[place] if isinstance(seen, str)):
            return pick(letters)
        if self._chance.random() < 0.25:
            return pick([*self._texts, *others, text.swapcase(), text + text[::-1]])[:_LONGEST]
        return "".join(self._edited(list(text), [pick(letters) for _ in range(3)]))

    def _vary_list(self, items: list[Value], place: _Place, nearby: Sequence[Value]) -> list[Value]:
        inner = (*place, _ITEM)
        # With only empty lists to go by, the function's own types or errors weed out wrong guesses.
        known = self._seen.get(inner) or items or [self._chance.choice([1, "a"])]
        fresh = [self._vary(self._chance.choice(known), inner, nearby) for _ in range(3)]
        return self._edited(items, fresh)

    def _vary_map(self, pairs: dict[Value, Value], place: _Place, nearby: Sequence[Value]) -> Value:
        pick = self._chance.choice
        known = [
            pair for seen in self._seen[place] if isinstance(seen, dict) for pair in seen.items()
        ]
        if not known:
            return pairs
        key, item = pick(pick([list(pairs.items()) or known, known]))
        varied = {key: self._vary(item, (*place, _ITEM), nearby)}
        added = {frozen(self._vary(key, (*place, "key"), nearby)): item}
        return pick([pairs | varied, pairs | added, {k: v for k, v in pairs.items() if k != key}])

    def _edited(self, items: list[Value], fresh: list[Value]) -> list[Value]:
        pick, at = self._chance.choice, self._chance.randint(0, len(items))
        length = pick([n for n in self._numbers if isinstance(n, int) and 0 <= n <= _LONGEST])
        edits = [
            [*items[:at], fresh[0], *items[at + 1 :]],
            [*items[:at], fresh[0], *items[at:]],
            items[:at] + items[at + 1 :],
            items[: at + 1] + items[at:],
            items[:at],
            items[::-1],
            fresh[: pick([1, 2, 3])],
            ((items + fresh) * length)[:length],
        ]
        with suppress(TypeError):
            edits.append(sorted(items))
        return pick(edits)[:_LONGEST]


def _replaced(values: Arguments, position: int, value: Value) -> Arguments:
    return (*values[:position], value, *values[position + 1 :])


def _is_number(value: Value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_record(value: Value) -> bool:
    """Such as ["milk", 2], whose every position has a meaning of its own."""
    if not isinstance(value, list):
        return isinstance(value, tuple)
    return len({_is_number(item) or type(item) for item in value if item is not None}) > 1


def _parts(value: Value) -> list[tuple[object, Value]]:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, SETS):
        value = sorted(value, key=repr)
    return list(enumerate(value)) if isinstance(value, SEQUENCES) else []


def _step(container: Value, key: object) -> object:
    return key if _is_record(container) else _ITEM


def _scalars(value: Value) -> Iterator[Value]:
    if not isinstance(value, (*SEQUENCES, *SETS, dict)):
        yield value
    for _, item in _parts(value)[:_LONGEST]:
        yield from _scalars(item)
