"""`lexsubcon serve`, on loopback and with the default preset's real models."""

import http.client
import json
import logging
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import jsonschema
import pytest
import requests

from lexsubcon import Example, rate_similarity
from lexsubcon.api.model_lock import using_models
from lexsubcon.api.shared_engine import SERVED_TURN
from lexsubcon.cli.main import main
from lexsubcon.server import answering, guard
from lexsubcon.substitution.engine import Engine
from support import MINILM
from support.running_app import RunningApp, wait_until

AWFUL = "It was an *awful* film."
WORDS = ["big", "old", "new", "odd", "sad"]
LONG = "The big dog ate the old bread. " * 100
FRIEND = "http://localhost:3000"
SMALL = {"english": MINILM, "other": MINILM}
CONFIG = {"similarity": {"encoders": dict.fromkeys(["bert", "paraphrase", "labse"], SMALL)}}


@pytest.fixture(scope="module")
def app(substituter):
    with RunningApp(substituter, CONFIG, [f"{FRIEND}/"]) as running:
        yield running


@pytest.fixture
def batches(monkeypatch):
    """The targets of each batch that the models run. The word `boom` makes one fail."""
    seen, real = [], Engine.suggest

    def suggest(self, asks):
        seen.append([ask.target.text[ask.target.start : ask.target.end] for ask in asks])
        if "boom" in seen[-1]:
            raise RuntimeError("boom")
        return real(self, asks)

    monkeypatch.setattr(Engine, "suggest", suggest)
    return seen


def together(app, substituter, words):
    with ThreadPoolExecutor(len(words)) as clients, using_models():
        replies = [clients.submit(app.post, "suggest", text=f"A *{word}* car.") for word in words]
        wait_until(lambda: len(substituter._engine._waiting) == len(words))
        # Leaving the `with` frees the models first, and then waits for the clients.
    return [each.result() for each in replies]


def test_each_address_gives_the_librarys_answer(app, substituter):
    asked = {"text": AWFUL, "top": 2, "prefer": "simpler"}
    assert app.post("suggest", **asked).json() == substituter.suggest(**asked).to_dict()
    text = "An awful film in Paris."
    found = [each.to_dict() for each in substituter.suggest_all(text, min_score=0.3)]
    assert app.post("suggest-all", text=text, min_score=0.3).json()["suggestions"] == found != []
    example = {"text": text, "spans": [[17, 22]]}
    variants = [asdict(each) for each in substituter.augment(Example(**example), seed=1)]
    reply = app.post("augment", example=example, seed=1).json()
    assert reply == json.loads(json.dumps({"variants": variants}))
    assert app.post("augment", example=text).json()["variants"]
    pair = "The *coast* has a rocky *shore*."
    expected = rate_similarity(pair, config=CONFIG).to_dict()
    assert app.post("similarity", text=pair).json() == expected
    paths = requests.get(app.url + "openapi.json").json()["paths"]
    assert set(paths) == {"/health", "/suggest", "/suggest-all", "/augment", "/similarity"}


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("suggest", {"text": AWFUL}, "200"),
        ("suggest", {"text": "no stars"}, "4XX"),
        ("suggest-all", {"text": "An awful film."}, "200"),
        ("suggest-all", {"text": "An awful film." + " " * 2000}, "200"),
        ("augment", {"example": {"text": ["An", "awful", "film"]}}, "200"),
        ("similarity", {"text": "The *coast* has a rocky *shore*."}, "200"),
    ],
    ids=lambda each: str(each)[:24],
)
def test_openapi_describes_every_field_of_a_reply(app, path, body, status):
    described = requests.get(app.url + "openapi.json").json()
    for each in described["components"]["schemas"].values():
        each["additionalProperties"] = False
    content = described["paths"][f"/{path}"]["post"]["responses"][status]["content"]
    schema = content["application/json"]["schema"] | {"components": described["components"]}
    validator = jsonschema.Draft202012Validator(schema)
    validator.validate(app.post(path, **body).json())
    assert not validator.is_valid({})


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("suggest", '{"text": "no stars"}', 400, "no target"),
        ("suggest", '{"text": "a *big* \\ud800"}', 400, "not valid Unicode"),
        ("suggest", '{"text": "a *big* one", "top": true}', 422, "top: input should be"),
        ("suggest", '{"txt": "a"}', 422, "text: field required"),
        ("suggest", '{"text": ', 400, "not JSON"),
        ("suggest", "[]", 400, "JSON object"),
        ("suggest", "[" * 10**5, 400, "pars"),
        ("suggest-all", '{"text": "big", "min_score": NaN}', 400, "min_score"),
        ("suggest-all", json.dumps({"text": "a" * 100_001}), 400, "past the limit"),
        ("augment", '{"example": {"text": "big", "spans": [[0, 9]]}}', 400, "no span"),
        ("augment", '{"example": {"text": "big", "spans": 3}}', 422, "example.spans"),
        ("similarity", '{"text": "a", "config": {}}', 422, "config: there is no such argument"),
        ("nothing", "{}", 404, "not found"),
    ],
    ids=lambda each: str(each)[:24],
)
def test_a_mistake_is_a_json_error(app, path, body, status, cause):
    reply = requests.post(app.url + path, body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, list(reply.json())) == (status, ["error"])
    assert cause in reply.json()["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "other.test"}, 400),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": FRIEND}, 200),
        ({"Content-Type": "text/plain"}, 415),
    ],
    ids=str,
)
def test_who_may_call(app, headers, status):
    reply = requests.post(app.url + "editor/targets", json={"text": "big"}, headers=headers)
    assert reply.status_code == status
    allowed = FRIEND if headers.get("Origin") == FRIEND else None
    assert reply.headers.get("Access-Control-Allow-Origin") == allowed


def test_a_public_server_answers_to_its_names_and_to_any_address():
    access = guard.Access(["Desk"], is_public=True)
    known = [
        host for host in ("desk:80", "192.0.2.1", "other.test", "[") if access.knows_host(host)
    ]
    assert known == ["desk:80", "192.0.2.1"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(app, monkeypatch, chunked):
    connection = http.client.HTTPConnection("127.0.0.1", app.port)
    size, headers = guard.MAX_BODY_BYTES + 1, {"Content-Type": "application/json"}
    if chunked:
        connection.request("POST", "/suggest", iter([b" " * size]), headers)
    else:  # without waiting for it
        connection.request("POST", "/suggest", None, {**headers, "Content-Length": str(size)})
    reply = connection.getresponse()
    assert (reply.status, json.load(reply)) == (413, {"error": guard.TOO_LARGE})


def test_a_full_queue_refuses_at_once_and_health_still_answers(app, substituter, monkeypatch):
    monkeypatch.setattr(answering, "MAX_REQUESTS", 1)
    with ThreadPoolExecutor() as client, using_models():
        first = client.submit(app.post, "suggest", text=AWFUL)
        wait_until(lambda: substituter._engine._waiting)
        refused = app.post("suggest", text=AWFUL)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert requests.get(app.url + "health").ok
    assert first.result().ok


def test_requests_that_wait_together_share_a_batch_and_get_their_own_answers(
    app, substituter, batches
):
    replies = together(app, substituter, WORDS)
    assert list(map(sorted, batches)) == [sorted(WORDS)]
    alone = [substituter.suggest(f"A *{word}* car.").to_dict() for word in WORDS]
    assert [each.json() for each in replies] == alone


def test_a_failure_spoils_no_other_request_and_no_text_is_logged(app, substituter, batches, caplog):
    caplog.set_level(logging.INFO)
    replies = together(app, substituter, ["big", "boom", "old"])
    assert [each.status_code for each in replies] == [200, 500, 200]
    substituter._engine._warned = False
    assert app.post("suggest", text="los perros *grandes* comen mucho en la casa").ok
    assert "RuntimeError" in caplog.text
    assert not re.search("boom|perros", caplog.text)


@pytest.mark.parametrize("path", ["suggest-all", "augment"])
def test_a_long_text_holds_up_no_word_and_stops_when_its_client_leaves(
    app, substituter, batches, path
):
    connection = http.client.HTTPConnection("127.0.0.1", app.port)
    body = json.dumps({"text": LONG})
    connection.request("POST", f"/{path}", body, {"Content-Type": "application/json"})
    wait_until(lambda: batches)
    assert app.post("suggest", text=AWFUL).ok
    connection.close()
    wait_until(lambda: not substituter._engine._waiting)
    assert max(map(len, batches)) <= SERVED_TURN["cpu"] + 1
    assert sum(map(len, batches)) < 400  # of its 500 targets


def test_a_taken_port_is_named_before_any_model_loads(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", f"--port={taken.getsockname()[1]}"]) == 1
    assert "Address already in use" in capsys.readouterr().err


def test_the_command_finishes_a_running_request_when_it_is_stopped(substituter):
    program = "from lexsubcon.cli.main import main; main(['serve', '--port=0'])"
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as server:
        try:
            line = next(line for line in server.stderr if b"the editor is at" in line).decode()
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", line)[1])
            connection = http.client.HTTPConnection("127.0.0.1", port)
            body = json.dumps({"text": LONG[:62]})
            connection.request("POST", "/suggest-all", body, {"Content-Type": "application/json"})
            assert requests.get(f"http://127.0.0.1:{port}/health").ok
            server.send_signal(signal.SIGTERM)
            assert len(json.load(connection.getresponse())["suggestions"]) == 10
            server.wait(60)
            assert server.stderr.read() == b""
        finally:
            server.kill()
