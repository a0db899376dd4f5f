"""Options that many functions share: a dataclass holds, describes and checks them, and a
`TypedDict` tells type checkers and editors which of them a function takes."""

import dataclasses
import difflib
import functools
import inspect
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ParamSpec, TypeVar, get_args

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_DESCRIBED = re.compile(r'^    (\w+): .*\n    """((?s:.*?))"""', re.MULTILINE)


def keywords(
    *kinds: type,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Spells out a function's `**options: Unpack[...]` in its signature and its help."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(function)
        own = {name: p for name, p in signature.parameters.items() if p.kind != p.VAR_KEYWORD}
        *_, options = signature.parameters.values()
        fields = {parameter.name: (parameter, text) for parameter, text in _parameters(kinds)}
        shared = {name: fields[name] for name in get_args(options.annotation)[0].__annotations__}

        @functools.wraps(function)
        def checked(*arguments: Arguments.args, **given: Arguments.kwargs) -> Result:
            for name in given.keys() - own.keys() - shared.keys():
                close = difflib.get_close_matches(name, [*own, *shared], n=1)
                hint = f"; did you mean {close[0]!r}?" if close else ""
                raise TypeError(f"{function.__name__}() has no keyword argument {name!r}{hint}")
            return function(*arguments, **given)

        parameters = [*own.values(), *(parameter for parameter, _ in shared.values())]
        vars(checked)["__signature__"] = signature.replace(parameters=parameters)
        lines = "".join(f"\n{name}\n    {text}" for name, (_, text) in shared.items())
        checked.__doc__ = f"{inspect.getdoc(function)}\n\nOther Parameters\n{'-' * 16}{lines}"
        return checked

    return decorate


def _parameters(kinds: Sequence[type]) -> Iterator[tuple[inspect.Parameter, str]]:
    for kind in kinds:
        for field in dataclasses.fields(kind):
            if field.init:
                default: Any = (
                    field.default_factory() if callable(field.default_factory) else field.default
                )
                parameter = inspect.Parameter(
                    field.name,
                    inspect.Parameter.KEYWORD_ONLY,
                    default=default,
                    annotation=field.type,
                )
                yield parameter, _descriptions(kind)[field.name]


@functools.cache
def _descriptions(kind: type) -> dict[str, str]:
    """The strings that follow the fields in the source. Python itself does not keep them."""
    inherited = {n: t for base in kind.__mro__[1:-1] for n, t in _descriptions(base).items()}
    # Parsing the source would take a tenth of a quick command's time.
    module = inspect.getsource(sys.modules[kind.__module__])
    body = re.split(rf"\nclass {kind.__name__}\b", module)[1].partition("\n\n\n")[0]
    return inherited | {name: " ".join(text.split()) for name, text in _DESCRIBED.findall(body)}
