"""How asking a language model fails."""

from dwellsim._base.errors import DwellsimError

_KEPT = "Finished calls are cached, so the same command continues from here."


class LlmError(DwellsimError):
    """The server cannot be used: no key, no connection, an error that retries did not cure."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}. {_KEPT}")
        self.cause = cause

    def __reduce__(self) -> tuple[type["LlmError"], tuple[str]]:
        return type(self), (self.cause,)


class BudgetSpentError(LlmError):
    """The next call could exceed the budget."""


class BadReplyError(LlmError):
    """The server works, but the model gave no usable answer in the attempts allowed."""
