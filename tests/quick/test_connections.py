"""What the server does without its models: clients that stall, and the names that it answers to."""

import asyncio
import http.client
import json
import socket
from contextlib import ExitStack, closing

import pytest
import requests
from starlette.responses import Response

from lexsubcon import Substituter
from lexsubcon.cli.main import main
from lexsubcon.server import connections, running
from lexsubcon.server.answering import MAX_REQUESTS
from support.running_app import RunningApp, wait_until

HEAD = b"POST /suggest HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
HALF_A_BODY = HEAD + b'Content-Length: 99\r\n\r\n{"text"'
LARGE = b"GET /large HTTP/1.1\r\nHost: localhost\r\n\r\n"
STALLS = {
    "silent": b"",
    "half the headers": HEAD,
    "half a body": HALF_A_BODY,
    "no last chunk": HEAD + b"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n",
    "refused already": HEAD + b"Content-Length: 9999999\r\n\r\n",
    "reply never read": LARGE,
    "two replies never read": LARGE * 2,
}


@pytest.fixture
def app():
    app = RunningApp(Substituter())

    @app._app.get("/large")
    async def large(seconds: float = 0):
        await asyncio.sleep(seconds)
        return Response(bytes(30_000_000))

    with app:
        yield app


@pytest.fixture
def send(app):
    with ExitStack() as clients:

        def send(data):
            client = clients.enter_context(socket.create_connection(("127.0.0.1", app.port), 60))
            client.sendall(data)
            return client

        yield send


def test_stalled_requests_take_nobodys_place(app, send):
    for _ in range(MAX_REQUESTS):
        send(HALF_A_BODY)
    wait_until(lambda: len(app._server.server_state.tasks) == MAX_REQUESTS)
    assert "no target" in app.post("suggest", text="no stars").json()["error"]


def test_an_unfinished_request_is_told_that_it_timed_out(send, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 0.5)
    with closing(http.client.HTTPResponse(send(HALF_A_BODY))) as reply:
        reply.begin()
        assert (reply.status, list(json.load(reply))) == (408, ["error"])


@pytest.mark.parametrize("stall", STALLS)
@pytest.mark.parametrize("stops", [False, True])
def test_a_stalled_client_is_dropped_and_holds_up_no_stop(app, send, monkeypatch, stall, stops):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 3600 if stops else 0.5)
    monkeypatch.setattr(connections, "PATIENCE_AT_STOP_SECONDS", 0.1)
    send(STALLS[stall])
    state = app._server.server_state
    wait_until(lambda: state.connections)
    app._server.should_exit = stops
    wait_until(lambda: not app._thread.is_alive() if stops else not state.connections)


def test_work_may_take_longer_than_a_client_may(app, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 1)
    assert len(requests.get(app.url + "large?seconds=2.5").content) == 30_000_000


@pytest.mark.parametrize(
    ("given", "host"),
    [
        ("Words.test", "words.test"),
        ("https://words.test:8443/", "words.test:8443"),
        ("wörter.test", "xn--wrter-jua.test"),
        ("192.0.2.1", "192.0.2.1"),
    ],
)
def test_a_proxys_name_can_be_allowed(monkeypatch, given, host):
    served = RunningApp(Substituter())

    def keep(app):
        served._app = app
        raise KeyboardInterrupt

    monkeypatch.setattr(Substituter, "load", lambda self: self)
    monkeypatch.setattr(running, "make_server", keep)
    main(["serve", "--port=0", "--allow-host", given])
    with served:
        headers = {"Host": host, "Origin": f"https://{host}"}
        assert requests.get(served.url + "health", headers=headers).ok
        other = requests.get(served.url + "health", headers={"Host": "other.test"})
        assert (other.status_code, "--allow-host" in other.text) == (400, True)


@pytest.mark.parametrize("given", ["*", "", "a.test,b.test", "[", "a..test"])
def test_what_names_no_host_is_refused(given, capsys):
    with pytest.raises(SystemExit):
        main(["serve", "--allow-host", given])
    assert "is not one host's name" in capsys.readouterr().err
