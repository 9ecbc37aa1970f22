"""Keeps an unexpected error from passing through Qt, where PySide can crash on it."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

Arguments = ParamSpec("Arguments")


def guarded(handler: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """For a method that Qt calls and that does real work: an error is reported like any other."""

    @wraps(handler)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        try:
            handler(*arguments, **options)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return call
