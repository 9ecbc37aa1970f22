"""Lets one stage of reading work on the next piece while a later stage has this one."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")

# Idle workers are kept, since on Windows Polars can crash once a thread that used it has ended.
WORKERS = ThreadPoolExecutor(max_workers=16, thread_name_prefix="job-reading")


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    following = WORKERS.submit(next, items, None)
    try:
        while (item := following.result()) is not None:
            following = WORKERS.submit(next, items, None)
            yield item
    finally:
        wait([following])
