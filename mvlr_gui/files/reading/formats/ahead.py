"""Lets one stage of reading work on the next piece while a later stage has this one."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")

# Idle workers are kept, as those of jobs are: on Windows, Polars is fragile about threads that end.
WORKERS = ThreadPoolExecutor(max_workers=16, thread_name_prefix="job-reading")


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    following = WORKERS.submit(next, items, None)
    while (item := following.result()) is not None:
        following = WORKERS.submit(next, items, None)
        yield item
