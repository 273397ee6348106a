"""What scikit-learn asks of an estimator, without depending on it."""

import sys
from dataclasses import fields
from functools import cache
from typing import Any, ClassVar, Self

from patchface.errors import InputError

NESTED = "params__"


class Estimator:
    """For a dataclass whose fields are its settings, one of which is the dict `params`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    params: Any

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        settings = {field.name: getattr(self, field.name) for field in fields(self)}
        nested = self.params if deep and isinstance(self.params, dict) else {}
        return settings | {NESTED + name: value for name, value in nested.items()}

    def set_params(self, **settings: Any) -> Self:
        """`params__seed=1` sets one of the method's parameters, and keeps the others."""
        own, nested = self.get_params(deep=False), {}
        for name, value in settings.items():
            if name.startswith(NESTED):
                nested[name.removeprefix(NESTED)] = value
            elif name in own:
                own[name] = value
            else:
                raise InputError(
                    "invalid_params",
                    f"There is no setting {name!r}. Use one of {', '.join(own)}, "
                    f"or {NESTED}{name} for a parameter of the method.",
                )
        vars(self).update(own)
        if nested:
            self.params = {**(self.params or {}), **nested}
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())


def not_fitted() -> InputError:
    """It is scikit-learn's own error too, for a program that has imported that."""
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", AttributeError)
    return _also(theirs)("not_fitted", "Call fit or load first.")


@cache
def _also(base: type[Exception]) -> type[InputError]:
    return type("NotFittedError", (InputError, base), {})
