import inspect
import json
import re
import threading
import time
from pathlib import Path

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai.types.shared import chat_model
from tests.behaviour.llm.fake_server import HANG, FakeServer, Response, completion, failure, in_turn

from dwellsim._base.errors import InputError
from dwellsim.behaviour.llm.client import Llm, _read
from dwellsim.behaviour.llm.errors import BadReplyError, BudgetSpentError, LlmError
from dwellsim.behaviour.llm.settings import LlmSettings

RED = {"colour": "red"}
KEY = "sk-test-0123456789"


class Colour(pydantic.BaseModel):
    colour: str


def ask(llm, topic="a rose", **options):
    return llm.ask("again", {"problem": topic, "schema": ""}, Colour, **options).colour


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "DWELLSIM_LLM_KEY"):
        monkeypatch.delenv(name, raising=False)


def test_a_rerun_pays_nothing_and_another_seed_asks_again(tmp_path):
    with FakeServer(in_turn(completion(json.dumps(RED)))) as server:
        first, second = Llm(server.settings(tmp_path)), Llm(server.settings(tmp_path))
        assert ask(first) == ask(second) == "red"
        assert (first.usage.calls, first.usage.tokens) == (1, 15)
        assert (second.usage.calls, second.usage.cached, len(server.requests)) == (0, 1, 1)
        ask(second, seed=1)
        assert len(server.requests) == 2
    assert server.requests[0].schema["additionalProperties"] is False


def test_a_damaged_cache_entry_is_asked_again(tmp_path):
    with FakeServer(in_turn(RED)) as server:
        ask(Llm(server.settings(tmp_path)))
        (entry,) = tmp_path.rglob("*.json")
        entry.write_text('{"reply": "{')
        assert ask(Llm(server.settings(tmp_path))) == "red"
    assert len(server.requests) == 2


def test_one_question_from_many_threads_is_paid_once(tmp_path):
    with FakeServer(in_turn(RED)) as server:
        llm = Llm(server.settings(tmp_path))
        assert llm.map(lambda _: ask(llm), range(8)) == ["red"] * 8
    assert len(server.requests) == 1


def test_calls_overlap_and_keep_their_order(tmp_path):
    together = threading.Barrier(3, timeout=60)

    def respond(request):
        together.wait()
        return {"colour": request.question.split("<")[1][0]}

    with FakeServer(respond) as server:
        llm = Llm(server.settings(tmp_path, concurrency=3))
        assert llm.map(lambda name: ask(llm, f"<{name}>"), "abcdef") == list("abcdef")


def test_the_rate_limit_spaces_calls(tmp_path):
    with FakeServer(in_turn(RED)) as server:
        llm, start = Llm(server.settings(tmp_path, requests_per_minute=600)), time.monotonic()
        llm.map(lambda seed: ask(llm, seed=seed), range(5))
    assert time.monotonic() - start >= 0.4


@pytest.mark.parametrize("limit", [{"max_calls": 3}, {"max_tokens": 3000}])
def test_the_budget_is_never_passed_and_a_rerun_continues(tmp_path, limit):
    with FakeServer(in_turn(completion(json.dumps(RED), tokens=(50, 800)))) as server:
        llm = Llm(server.settings(tmp_path, **limit))
        with pytest.raises(BudgetSpentError, match=next(iter(limit))):
            llm.map(lambda seed: ask(llm, seed=seed), range(5))
        assert len(server.requests) == 3
        llm = Llm(server.settings(tmp_path, **limit))
        assert llm.map(lambda seed: ask(llm, seed=seed), range(5)) == ["red"] * 5
        assert len(server.requests) == 5


def test_tokens_are_estimated_where_the_server_counts_none(tmp_path):
    with FakeServer(in_turn(completion(json.dumps(RED), tokens=None))) as server:
        llm = Llm(server.settings(tmp_path))
        ask(llm)
    assert llm.usage.prompt_tokens > 20
    assert llm.usage.reply_tokens > 3


def test_a_missing_key_is_named_before_any_request(tmp_path):
    with pytest.raises(LlmError, match="OPENAI_API_KEY is not set"):
        ask(Llm(LlmSettings(cache=tmp_path)))


def test_a_wrong_key_is_named_once_and_not_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("DWELLSIM_LLM_KEY", KEY)
    with FakeServer(in_turn(failure(401, f"Incorrect key {KEY}"))) as server:
        llm = Llm(server.settings(tmp_path, concurrency=1))
        with pytest.raises(LlmError, match=r"401.*check DWELLSIM_LLM_KEY") as caught:
            llm.map(lambda seed: ask(llm, seed=seed), range(20))
    assert KEY not in str(caught.value)
    assert [request.headers["authorization"] for request in server.requests] == [f"Bearer {KEY}"]


def test_the_openai_key_goes_only_to_the_server_that_the_environment_names(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with FakeServer(in_turn(RED)) as server:
        ask(Llm(server.settings(tmp_path)))
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        ask(Llm(server.settings(tmp_path, url=None)), seed=1)
    assert [KEY in request.headers["authorization"] for request in server.requests] == [False, True]
    assert not any(KEY in entry.read_text() for entry in tmp_path.rglob("*.json"))


@pytest.mark.parametrize("header", ["Authorization", "authorization", "api-key"])
def test_another_server_gets_nothing_of_the_openai_account(tmp_path, monkeypatch, header):
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Team: {KEY}\n{header}: Bearer {KEY}")
    monkeypatch.setenv("DWELLSIM_LLM_KEY", "own")
    with FakeServer(in_turn(RED)) as server:
        ask(Llm(server.settings(tmp_path)))
    assert KEY not in str(server.requests[0].headers)
    assert server.requests[0].headers["authorization"] == "Bearer own"


def test_a_local_server_is_not_reached_through_a_proxy(tmp_path, monkeypatch):
    with FakeServer(in_turn(RED)) as server, FakeServer(in_turn(RED)) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        ask(Llm(server.settings(tmp_path)))
    assert (len(server.requests), len(proxy.requests)) == (1, 0)


@pytest.mark.parametrize("url", ["localhost:80", "http://me:pw@localhost/v1", "http://localhost:x"])
def test_a_url_must_be_plain(url):
    with pytest.raises(pydantic.ValidationError):
        LlmSettings(url=url)


def test_retry_after_is_waited_for(tmp_path):
    with FakeServer(in_turn(failure(429, headers={"Retry-After": "1.1"}), RED)) as server:
        start = time.monotonic()
        assert ask(Llm(server.settings(tmp_path))) == "red"
    assert time.monotonic() - start >= 1.1


@pytest.mark.parametrize(
    ("reply", "requests", "message"),
    [
        (failure(429, headers={"Retry-After": "3600"}), 1, "asks to wait 3,600 s"),
        (failure(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), 1, "asks to wait"),
        (failure(429, "no credit", "insufficient_quota"), 1, "429: 'no credit'"),
        (failure(429, "no credit", "credit_balance_exhausted"), 1, "check the account's credit"),
        (failure(429, "at the cap", "project_spend_limit_exceeded"), 1, "429: 'at the cap'"),
        (Response({"error": {"type": "insufficient_quota", "code": "new"}}, 429), 1, "429"),
        (failure(503, "loading", headers={"Retry-After": "0.01"}), 3, "503: 'loading'"),
        (failure(404, "no such model"), 1, "check the model's name"),
        (Response("<html>Welcome</html>"), 1, "did not answer as an OpenAI-compatible"),
    ],
)
def test_failures_of_the_server_are_named(tmp_path, reply, requests, message):
    with FakeServer(in_turn(reply)) as server, pytest.raises(LlmError, match=message):
        ask(Llm(server.settings(tmp_path, retries=2)))
    assert len(server.requests) == requests


def test_a_timeout_is_named(tmp_path):
    with FakeServer(in_turn(HANG)) as server, pytest.raises(LlmError, match="timed out"):
        ask(Llm(server.settings(tmp_path, timeout=0.2, retries=1)))


BAD_REPLIES = [
    (completion(None, refusal="I cannot help"), "refused: I cannot help"),
    (completion("", "content_filter"), "refused: content filter"),
    (completion('{"colour": "r', "length"), "cut off"),
    (completion(""), "empty"),
    (Response({"choices": []}), "empty"),
    ("Sorry, I would rather not.", "no JSON object: Sorry"),
    ({"color": "red"}, "colour is missing"),
    ('{"a":' * 5000, "no JSON object"),
]


@pytest.mark.parametrize(("reply", "message"), BAD_REPLIES, ids=range(len(BAD_REPLIES)))
def test_an_unusable_reply_is_asked_again_and_then_named(tmp_path, reply, message):
    with FakeServer(in_turn(reply, reply, reply, reply, RED)) as server:
        with pytest.raises(BadReplyError, match=message):
            ask(Llm(server.settings(tmp_path)))
        assert len(server.requests) == 3
        assert ask(Llm(server.settings(tmp_path))) == "red"
    assert [request.body["seed"] for request in server.requests] == [0, 1, 2, 3, 4]


def test_a_cut_off_reply_gets_more_room(tmp_path):
    with FakeServer(in_turn(completion("{", "length"), RED)) as server:
        ask(Llm(server.settings(tmp_path)), max_tokens=100)
    assert [request.body["max_tokens"] for request in server.requests] == [100, 200]


def test_the_model_is_told_what_the_check_found(tmp_path):
    def check(answer):
        if answer.colour != "red":
            raise ValueError("roses are red")

    with FakeServer(in_turn({"colour": "blue"}, RED)) as server:
        assert ask(Llm(server.settings(tmp_path)), check=check) == "red"
    assert "roses are red" in server.requests[1].body["messages"][-1]["content"]


def test_a_remembered_failure_is_not_paid_twice(tmp_path):
    with FakeServer(in_turn("no")) as server:
        for _ in range(2):
            with pytest.raises(BadReplyError, match="no JSON"):
                ask(Llm(server.settings(tmp_path)), remember_failure=True)
    assert len(server.requests) == 3


def test_parameters_that_a_server_rejects_are_left_out(tmp_path):
    def respond(request):
        if "max_tokens" in request.body:
            return failure(400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead.")
        rejected = {"response_format", "temperature"} & set(request.body)
        return failure(400, f"{min(rejected)} is not supported") if rejected else RED

    with FakeServer(respond) as server:
        llm = Llm(server.settings(tmp_path))
        assert ask(llm) == ask(llm, seed=1) == "red"
    assert len(server.requests) == 5
    assert '"colour"' in server.requests[-1].body["messages"][0]["content"]


def test_a_reasoning_model_gets_room_to_think(tmp_path):
    def respond(request):
        if "max_tokens" in request.body:
            return failure(400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return RED if request.body["max_completion_tokens"] > 5000 else completion("", "length")

    with FakeServer(respond) as server:
        llm = Llm(server.settings(tmp_path))
        assert ask(llm, max_tokens=100) == ask(llm, max_tokens=100, seed=1) == "red"
    assert llm.usage.calls == 3


def thinking(tokens, field, context=10**6):
    """A model on Ollama or vLLM, whose thinking counts against the limit of the reply."""

    def respond(request):
        limit = request.body.get("max_tokens", context - 100)
        if limit > context:
            cause = f"'max_tokens' or 'max_completion_tokens' is too large: {limit}."
            return failure(400, f"{cause} This model's maximum context length is {context} tokens")
        done = limit >= tokens
        reply = completion(json.dumps(RED) if done else "", "stop" if done else "length")
        message = reply.body["choices"][0]["message"]
        if field == "content":
            message["content"] = f"<think>Perhaps {{a colour}}{'</think>' * done}{message[field]}"
        elif field:
            message[field] = "Hmm."
        return reply

    return respond


@pytest.mark.parametrize("context", [10**6, 8192])
@pytest.mark.parametrize("field", ["reasoning", "reasoning_content", "content", None])
def test_a_local_thinking_model_answers_at_the_first_attempt(tmp_path, field, context):
    with FakeServer(thinking(5000, field, context)) as server:
        llm = Llm(server.settings(tmp_path, attempts=1))
        assert ask(llm, max_tokens=400) == ask(llm, max_tokens=400, seed=1) == "red"
    assert llm.usage.calls == 3


def test_room_to_think_fits_a_small_budget(tmp_path):
    with FakeServer(thinking(1000, "reasoning")) as server:
        assert ask(Llm(server.settings(tmp_path, max_tokens=10_000)), max_tokens=100) == "red"


def test_a_rerun_goes_on_from_the_room_that_was_too_little(tmp_path):
    cut = completion("{", "length")
    with FakeServer(in_turn(cut, cut, cut, RED)) as server:
        with pytest.raises(BadReplyError, match="cut off"):
            ask(Llm(server.settings(tmp_path)), max_tokens=400)
        ask(Llm(server.settings(tmp_path)), max_tokens=400)
    assert [request.body["max_tokens"] for request in server.requests] == [400, 800, 1600, 3200]


def test_no_model_that_we_name_has_an_announced_shutdown():
    known, _, deprecated = inspect.getsource(chat_model).partition("Deprecated values")
    root = Path(__file__).parents[3]
    text = "".join(
        p.read_text() for p in [*root.glob("docs/**/*.md"), *root.glob("configs/*.yaml")]
    )
    for model in {LlmSettings().model, *re.findall(r"model:? (gpt-[\w.-]*\w)", text)}:
        assert f'"{model}"' in known
        assert f'"{model}"' not in deprecated


@given(st.text(), st.text(st.characters(exclude_characters='"')), st.text())
def test_prose_around_an_answer_is_ignored(colour, before, after):
    text = f"{before}\n```json\n{json.dumps({'colour': colour})}\n```\n{after}"
    assert _read(text, Colour, lambda answer: None).colour == colour


def test_embeddings_are_cached_one_by_one(tmp_path):
    def respond(request):
        texts = enumerate(request.body["input"])
        return Response({"data": [{"index": i, "embedding": [len(t)]} for i, t in texts][::-1]})

    with FakeServer(respond) as server:
        llm = Llm(server.settings(tmp_path))
        assert llm.embed(["a", "bb"], "small") == [[1], [2]]
        assert llm.embed(["bb", "ccc"], "small") == [[2], [3]]
    assert server.requests[1].body["input"] == ["ccc"]


def test_a_user_replaces_a_prompt_and_values_stay_text(tmp_path):
    (tmp_path / "again.txt").write_text("Mine: {problem}")
    with FakeServer(in_turn(RED)) as server:
        ask(Llm(server.settings(tmp_path, prompts=tmp_path)), "{schema}")
    assert server.requests[0].question == "Mine: {schema}"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("agian.txt", "x", "did you mean 'again'"),
        ("again.txt", "{problme}", "did you mean 'problem'"),
        ("again.txt", "a { b", "brace twice"),
        ("again.txt", " ", "is empty"),
        ("again.md", "x", "holds no prompts"),
    ],
)
def test_a_wrong_prompt_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        Llm(LlmSettings(prompts=tmp_path))
