"""Drops a client that stalls. uvicorn itself would wait for it for ever, even to stop."""

import asyncio
import json

from uvicorn.protocols.http.h11_impl import H11Protocol

PATIENCE_SECONDS = 20.0
PATIENCE_AT_STOP_SECONDS = 1.0
TIMED_OUT = (
    b"HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: application/json\r\n\r\n"
    + json.dumps({"error": "the request did not arrive whole in time"}).encode()
)


class Connection(H11Protocol):
    """The clock runs while a request comes in and while a reply goes out, but not for the work."""

    _timer: asyncio.TimerHandle | None = None
    _is_stopping = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()

    def on_response_complete(self) -> None:
        self._start_clock()
        super().on_response_complete()

    def shutdown(self) -> None:
        self._is_stopping = True
        self._start_clock()
        super().shutdown()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        super().connection_lost(exc)

    def _start_clock(self) -> None:
        self._stop_clock()
        seconds = PATIENCE_AT_STOP_SECONDS if self._is_stopping else PATIENCE_SECONDS
        unsent = self.transport.get_write_buffer_size()
        self._timer = self.loop.call_later(seconds, self._drop_if_stalled, unsent)

    def _stop_clock(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _drop_if_stalled(self, unsent_before: int) -> None:
        unsent = self.transport.get_write_buffer_size()
        is_unanswered = self.cycle is not None and not self.cycle.response_started
        is_at_work = is_unanswered and not self.cycle.more_body and not unsent
        if is_at_work or unsent != unsent_before:
            return self._start_clock()
        if is_unanswered:
            self.transport.write(TIMED_OUT)
        self.transport.abort()  # `close` would wait until the client has read everything
