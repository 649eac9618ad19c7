"""Single requests to an OpenAI-compatible server: the rate limit, retries and named failures."""

import json
import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlsplit

import openai
import pydantic
import tenacity
from langchain_core.rate_limiters import InMemoryRateLimiter

from dwellsim.behaviour.llm.budget import Budget
from dwellsim.behaviour.llm.errors import LlmError
from dwellsim.behaviour.llm.settings import OPENAI_URL, LlmSettings

MAX_WAIT_SECONDS = 120
REASONING_TOKENS = 16_000  # Room for a model's hidden thinking.
CHARACTERS_PER_TOKEN = 3  # Fewer than English has, so that costs are overestimated.

# Parameters that some servers or models reject, and the words that their errors then contain.
_OPTIONAL = {
    "response_format": "response_format|json_schema|json schema|grammar",
    "max_tokens": "max_completion_tokens",
    "temperature": "temperature",
    "seed": "seed",
}
# How vLLM and OpenAI refuse a limit that their context or model does not allow.
_TOO_LONG = "maximum context length|is too large"
# OpenAI sends these with 429, as it does a rate limit, but waiting cures none of them.
_BILLING = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
}
_backoff = tenacity.wait_random_exponential(multiplier=1, min=0.5, max=30)

Messages = list[dict[str, str]]
Body = TypeVar("Body", bound="_Body")


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool
    refusal: str | None


class Server:
    def __init__(self, settings: LlmSettings, budget: Budget) -> None:
        self.url = settings.server()
        self._settings, self._budget = settings, budget
        self._key = os.environ.get(settings.key_variable(), "").strip()
        self._slots = threading.Semaphore(settings.concurrency)
        self._rate = InMemoryRateLimiter(
            requests_per_second=settings.requests_per_minute / 60,
            check_every_n_seconds=min(0.05, 15 / settings.requests_per_minute),
        )
        self._rejected: set[str] = set()
        self._thinks = False
        self._resume_at = 0.0
        self._stopped = threading.Event()

    def stop(self) -> None:
        """Let the requests in flight finish, and start no more."""
        self._stopped.set()

    def chat(self, messages: Messages, schema: dict[str, Any], seed: int, max_tokens: int) -> Reply:
        """One reply of up to `max_tokens`, not counting the model's thinking.

        Servers do count it, so a model that is seen to think gets more room from then on.
        """
        if not self._thinks:
            reply = self._complete(messages, schema, seed, max_tokens)
            if not (self._thinks and reply.cut_off):
                return reply
        thinking = min(REASONING_TOKENS, self._settings.max_tokens // 4)
        return self._complete(messages, schema, seed, max_tokens + thinking)

    def _complete(self, messages: Messages, schema: dict[str, Any], seed: int, limit: int) -> Reply:
        def send(max_tokens: int | None = limit) -> str:
            request = self._chat_request(messages, schema, seed, max_tokens)
            try:
                return str(self._client.chat.completions.with_raw_response.create(**request).text)
            except openai.APIStatusError as error:
                if error.status_code not in (400, 422, 500, 501):
                    raise
                if re.search(_TOO_LONG, error.message, re.I):
                    if max_tokens is None:
                        raise
                    return send(None)  # The server's own limit is lower, so the budget holds.
                for name, words in _OPTIONAL.items():
                    if name in request and re.search(words, error.message, re.I):
                        self._rejected.add(name)
                        return send(max_tokens)
                raise

        sent = _estimate(json.dumps([messages, schema]))
        with self._slots, self._budget.reserve(sent + limit):
            body = self._request(send, _Completion)
            choice = body.choices[0] if body.choices else _Choice()
            text = choice.message.content or ""
            used = body.usage or _Tokens(prompt_tokens=sent, completion_tokens=_estimate(text))
            self._budget.charge(used.prompt_tokens, used.completion_tokens)
        if choice.shows_thinking() or "max_tokens" in self._rejected:
            self._thinks = True
        filtered = "content filter" if choice.finish_reason == "content_filter" else None
        return Reply(text, choice.finish_reason == "length", choice.message.refusal or filtered)

    def embed(self, texts: list[str], model: str) -> list[list[float]]:
        def send() -> str:
            create = self._client.embeddings.with_raw_response.create
            return create(model=model, input=texts, encoding_format="float").text

        sent = _estimate(json.dumps(texts))
        with self._slots, self._budget.reserve(sent):
            body = self._request(send, _Embeddings)
            self._budget.charge(body.usage.prompt_tokens if body.usage else sent, 0)
        if len(body.data) != len(texts):
            raise LlmError(f"{self.url} sent {len(body.data)} embeddings for {len(texts)} texts")
        return [item.embedding for item in sorted(body.data, key=lambda item: item.index)]

    def quote(self, text: str) -> str:
        """Something that the server said, fit for a message: short, printable, without the key."""
        text = text.replace(self._key, "***") if self._key else text
        text = re.sub(r"\bsk-[\w*-]+", "***", text)  # OpenAI echoes both ends of a wrong key.
        return repr(" ".join(text.split())[:200])

    @cached_property
    def _client(self) -> openai.OpenAI:
        variable = self._settings.key_variable()
        if not self._key and self.url == OPENAI_URL:
            raise LlmError(f"{variable} is not set; set it, or name a local server with --llm-url")
        if not re.fullmatch(r"[!-~]*", self._key):
            raise LlmError(f"{variable} holds spaces or other characters that no key has")
        # A proxy cannot reach this machine's own servers, and would see the key.
        is_local = urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")
        key = self._key or "none"
        return openai.OpenAI(
            base_url=self.url,
            api_key=key,
            timeout=self._settings.timeout,
            max_retries=0,
            default_headers=None if self._settings.is_default_server() else _own_headers(key),
            http_client=openai.DefaultHttpxClient(trust_env=False) if is_local else None,
        )

    def _chat_request(
        self, messages: Messages, schema: dict[str, Any], seed: int, max_tokens: int | None
    ) -> dict[str, Any]:
        rejected = set(self._rejected)
        shape = {"name": "answer", "schema": schema, "strict": True}
        optional = {
            "response_format": {"type": "json_schema", "json_schema": shape},
            "max_tokens": max_tokens,
            "temperature": self._settings.temperature,
            "seed": seed % 2**31,
        }
        request = {name: value for name, value in optional.items() if name not in rejected}
        if "max_tokens" in rejected:
            request["max_completion_tokens"] = max_tokens
        request = {name: value for name, value in request.items() if value is not None}
        if "response_format" in rejected:
            wanted = f"Reply with one JSON object that fits this schema: {json.dumps(schema)}"
            messages = [{"role": "system", "content": wanted}, *messages]
        return {"model": self._settings.model, "messages": messages, **request}

    def _request(self, send: Callable[[], str], body: type[Body]) -> Body:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_transient),
            stop=tenacity.stop_after_attempt(self._settings.retries + 1),
            wait=_wait,
            sleep=self._pause,
            reraise=True,
        )
        try:
            text = retrying(self._in_turn, send)
        except openai.APIError as error:
            raise LlmError(self._explain(error)) from None
        try:
            return body.model_validate_json(text)
        except pydantic.ValidationError:
            cause = f"{self.url} did not answer as an OpenAI-compatible server: {self.quote(text)}"
            raise LlmError(cause) from None

    def _pause(self, seconds: float) -> None:
        # A server that is short of capacity for one thread is so for all.
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def _in_turn(self, send: Callable[[], str]) -> str:
        while not self._stopped.wait(max(self._resume_at - time.monotonic(), 0)):
            if time.monotonic() >= self._resume_at and self._rate.acquire(blocking=False):
                return send()
            self._stopped.wait(self._rate.check_every_n_seconds)
        raise StoppedError("stopped, because another call failed")

    def _explain(self, error: openai.APIError) -> str:
        if isinstance(error, openai.APITimeoutError):
            return f"{self.url} timed out: no reply in {self._settings.timeout:g} s (timeout)"
        if not isinstance(error, openai.APIStatusError):
            return f"cannot connect to {self.url}; is the server running?"
        said = error.body.get("message") if isinstance(error.body, dict) else error.body
        cause = f"{self.url} answered {error.status_code}: {self.quote(str(said or ''))}"
        if error.status_code in (401, 403):
            return f"{cause}; {'check' if self._key else 'set'} {self._settings.key_variable()}"
        if _is_billing(error):
            return f"{cause}; check the account's credit and spending limits"
        if error.status_code == 404:
            return f"{cause}; check the model's name, and that the URL ends in /v1"
        if (seconds := _retry_after(error)) > MAX_WAIT_SECONDS:
            return f"{cause}; it asks to wait {seconds:,.0f} s"
        return cause


class StoppedError(LlmError):
    """Raised in the other threads once one has failed."""


def _own_headers(key: str) -> dict[str, Any]:
    """Keeps the client from adding the credentials that the environment holds for OpenAI."""
    custom = re.findall(r"^\s*(.+?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""), re.M)
    omitted = dict.fromkeys([*custom, "OpenAI-Organization", "OpenAI-Project"], openai.Omit())
    return omitted | {"Authorization": f"Bearer {key}"}


def _estimate(text: str) -> int:
    return len(text) // CHARACTERS_PER_TOKEN + 1


def _is_transient(error: BaseException) -> bool:
    if not isinstance(error, openai.APIStatusError):
        return isinstance(error, openai.APIConnectionError)
    if _is_billing(error) or _retry_after(error) > MAX_WAIT_SECONDS:
        return False
    return error.status_code in (408, 409, 429) or error.status_code >= 500


def _is_billing(error: openai.APIStatusError) -> bool:
    return not _BILLING.isdisjoint((str(error.code), str(error.type)))


def _wait(state: tenacity.RetryCallState) -> float:
    return _retry_after(state.outcome.exception() if state.outcome else None) or _backoff(state)


def _retry_after(error: BaseException | None) -> float:
    """The seconds that the server asks us to wait. The header holds a number or a date."""
    if isinstance(error, openai.APIStatusError):
        header = error.response.headers.get("retry-after", "")
        with suppress(ValueError):
            return max(0.0, float(header))
        with suppress(ValueError):
            return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return 0.0


# The client does not check what a server sends, so these name the parts that we rely on.


class _Tokens(pydantic.BaseModel):
    prompt_tokens: pydantic.NonNegativeInt = 0
    completion_tokens: pydantic.NonNegativeInt = 0


class _Body(pydantic.BaseModel):
    usage: _Tokens | None = None


class _Message(pydantic.BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning: object = None  # As Ollama and vLLM call it.
    reasoning_content: object = None  # As llama.cpp and older vLLM do.


class _Choice(pydantic.BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None

    def shows_thinking(self) -> bool:
        message, text = self.message, self.message.content or ""
        cut_before_answer = self.finish_reason == "length" and "{" not in text
        tagged = "<think>" in text or "</think>" in text
        return bool(message.reasoning or message.reasoning_content or tagged or cut_before_answer)


class _Completion(_Body):
    choices: list[_Choice]


class _Embedding(pydantic.BaseModel):
    index: int = 0
    embedding: list[float]


class _Embeddings(_Body):
    data: list[_Embedding]
