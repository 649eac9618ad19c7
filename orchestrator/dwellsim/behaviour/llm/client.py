"""Ask a question, get a checked and typed answer."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import pydantic
from langchain_core.utils.function_calling import convert_to_json_schema
from tqdm import tqdm

from dwellsim._base.yamlfile import explain
from dwellsim.behaviour.llm.budget import Budget
from dwellsim.behaviour.llm.cache import Cache
from dwellsim.behaviour.llm.errors import BadReplyError
from dwellsim.behaviour.llm.server import Reply, Server, StoppedError
from dwellsim.behaviour.llm.settings import LlmSettings
from dwellsim.behaviour.llm.templates import Prompts

MAX_REPLY_CHARACTERS = 200_000
MAX_REPLY_TOKENS = 64_000
EMBEDDING_BATCH = 256

Answer = TypeVar("Answer", bound=pydantic.BaseModel)
Item = TypeVar("Item")
Result = TypeVar("Result")


class Llm:
    """One run's access to a model. Threads may share it, and with it the budget and rate limit."""

    def __init__(self, settings: LlmSettings) -> None:
        self.settings = settings
        self._prompts = Prompts(settings.prompts)
        self._cache = Cache(settings.cache_folder())
        self._budget = Budget(settings.max_tokens, settings.max_calls)
        self._server = Server(settings, self._budget)
        self.usage = self._budget.usage

    def ask(
        self,
        prompt: str,
        values: Mapping[str, object],
        answer: type[Answer],
        *,
        check: Callable[[Answer], object] = lambda answer: None,
        seed: int = 0,
        max_tokens: int = 1000,
        remember_failure: bool = False,
    ) -> Answer:
        """Fill the prompt of that name with `values`, and read the reply as an `answer`.

        `check` rejects an answer by raising ValueError; the model is told why and asked again.
        After `settings.attempts` this raises BadReplyError. A caller that carries on without the
        answer sets `remember_failure`, so that a rerun does the same and pays nothing.
        The same question with another `seed` gets another answer.
        """
        question = self._prompts.fill(prompt, values)
        schema = convert_to_json_schema(answer, strict=True)
        settings = self.settings
        key = Cache.key(
            self._server.url, settings.model, settings.temperature, question, schema, seed
        )
        with self._cache.lock(key):
            entry = self._cache.get(key)
            if remember_failure and "failure" in entry:
                self._budget.count_cached()
                raise BadReplyError(str(entry["failure"]))
            with suppress(ValueError):
                found = _read(str(entry.get("reply", "")), answer, check)
                self._budget.count_cached()
                return found

            messages = [{"role": "user", "content": question}]
            # A server may answer one seed in one way, so a rerun must not repeat those that failed.
            tried = int(entry.get("attempts", 0))
            max_tokens = max(max_tokens, int(entry.get("max_tokens", 0)))
            for attempt in range(tried, tried + settings.attempts):
                reply = self._server.chat(messages, schema, seed + attempt, max_tokens)
                try:
                    found = _read(_complete_text(reply), answer, check)
                except ValueError as error:
                    problem = str(error)
                    if reply.cut_off:
                        max_tokens = min(2 * max_tokens, MAX_REPLY_TOKENS)
                    messages = [messages[0], *self._complaint(reply, problem, schema)]
                else:
                    self._cache.put(key, {"question": question, "reply": reply.text})
                    return found

            failure = (
                f"{settings.model} gave no usable answer to the {prompt!r} prompt in "
                f"{settings.attempts} attempts: {self._server.quote(problem)}"
            )
            progress = {"attempts": attempt + 1, "max_tokens": max_tokens}
            self._cache.put(key, {"question": question, "failure": failure, **progress})
            raise BadReplyError(failure)

    def embed(self, texts: Sequence[str], model: str) -> list[list[float]]:
        keys = {text: Cache.key(self._server.url, model, text) for text in texts}
        vectors: dict[str, Any] = {
            text: self._cache.get(key).get("embedding") for text, key in keys.items()
        }
        missing = [text for text, vector in vectors.items() if not vector]
        for start in range(0, len(missing), EMBEDDING_BATCH):
            batch = missing[start : start + EMBEDDING_BATCH]
            for text, vector in zip(batch, self._server.embed(batch, model), strict=True):
                self._cache.put(keys[text], {"embedding": vector})
                vectors[text] = vector
        return [vectors[text] for text in texts]

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Do `work`, which asks questions, on all items at once. Results keep the items' order.

        The first exception ends the run: calls in flight finish and are cached, and this `Llm`
        starts no others.
        """

        def guarded(item: Item) -> Result:
            try:
                return work(item)
            except BaseException:
                self._server.stop()
                raise

        with ThreadPoolExecutor(self.settings.concurrency) as pool:
            try:
                futures = [pool.submit(guarded, item) for item in items]
                for future in futures:
                    with suppress(StoppedError):  # Raise the failure that stopped the others.
                        future.result()
            except BaseException:
                self._server.stop()
                pool.shutdown(cancel_futures=True)
                raise
        return [future.result() for future in futures]

    @contextmanager
    def progress(self) -> Iterator[None]:
        """Count the calls on the terminal, if there is one."""
        with tqdm(desc="LLM", unit="call", disable=None, leave=False) as bar:
            self._budget.on_call = bar.update
            yield

    def _complaint(self, reply: Reply, problem: str, schema: object) -> list[dict[str, str]]:
        if reply.cut_off or not reply.text.strip():
            return []  # Nothing to correct; the next attempt has more room and another seed.
        again = self._prompts.fill("again", {"problem": problem, "schema": json.dumps(schema)})
        return [{"role": "assistant", "content": reply.text}, {"role": "user", "content": again}]


def _complete_text(reply: Reply) -> str:
    if reply.refusal:
        raise ValueError(f"the model refused: {reply.refusal}")
    if reply.cut_off:
        raise ValueError("the reply was cut off at the token limit")
    if not reply.text.strip():
        raise ValueError("the reply was empty")
    if len(reply.text) > MAX_REPLY_CHARACTERS:
        raise ValueError(f"the reply is longer than {MAX_REPLY_CHARACTERS:,} characters")
    return reply.text


def _read(text: str, answer: type[Answer], check: Callable[[Answer], object]) -> Answer:
    """The last JSON object in `text` that fits: drafts and reasoning come before an answer."""
    problems = []
    for data in reversed(list(_json_objects(text))):
        try:
            found = answer.model_validate(data)
        except pydantic.ValidationError as error:
            problems.append(explain(error)[0])
        else:
            check(found)
            return found
    raise ValueError(problems[0] if problems else f"the reply holds no JSON object: {text[:80]}")


def _json_objects(text: str) -> Iterator[object]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while (position := text.find("{", position)) >= 0:
        try:
            data, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            # Skip what parsed: a piece of a broken object is not an answer.
            position = max(error.pos, position + 1)
        except RecursionError:
            return
        else:
            yield data
