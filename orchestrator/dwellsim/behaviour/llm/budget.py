"""Counting calls and tokens, and stopping before a limit is passed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dwellsim.behaviour.llm.errors import BudgetSpentError


@dataclass
class Usage:
    calls: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens

    def __str__(self) -> str:
        return (
            f"{self.calls:,} LLM calls, {self.tokens:,} tokens ({self.prompt_tokens:,} in, "
            f"{self.reply_tokens:,} out), {self.cached:,} answers from the cache"
        )


class Budget:
    def __init__(self, max_tokens: int, max_calls: int | None) -> None:
        self.usage = Usage()
        self._max_tokens, self._max_calls = max_tokens, max_calls
        self.on_call: Callable[[], object] = lambda: None  # For a progress bar.
        self._pending: list[int] = []
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, tokens: int) -> Iterator[None]:
        """Set aside the most that one call can cost, so that concurrent calls cannot overspend."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._pending and self._exceeded_by(tokens)))
            if limit := self._exceeded_by(tokens):
                raise BudgetSpentError(f"stopped at the budget of {limit}, after {self.usage}")
            self._pending.append(tokens)
        try:
            yield
        finally:
            with self._changed:
                self._pending.remove(tokens)
                self._changed.notify_all()

    def charge(self, prompt_tokens: int, reply_tokens: int) -> None:
        with self._changed:
            self.usage.calls += 1
            self.usage.prompt_tokens += prompt_tokens
            self.usage.reply_tokens += reply_tokens
            self.on_call()

    def count_cached(self) -> None:
        with self._changed:
            self.usage.cached += 1

    def _exceeded_by(self, tokens: int) -> str | None:
        if self._max_calls is not None and self.usage.calls + len(self._pending) >= self._max_calls:
            return f"{self._max_calls:,} calls (max_calls)"
        if self.usage.tokens + sum(self._pending) + tokens > self._max_tokens:
            return f"{self._max_tokens:,} tokens (max_tokens)"
        return None
