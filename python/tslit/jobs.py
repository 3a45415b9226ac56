"""Runs the tests of formats that are written in Python.

Each of tslit's workers that connects gets a fork of the process that found the tests. So a format has all
that its configuration set up, and nothing has to be pickled or evaluated again.
"""

from __future__ import annotations

import contextlib
import os
import select
import signal
import socket
import sys
import tempfile
from typing import Any, NoReturn

from lit.LitConfig import LitConfig
from lit.Test import Test
from tslit import host
from tslit.channel import Channel
from tslit.execution import execute, unresolved
from tslit.export import export_result

# The path of a socket is limited to about a hundred bytes.
_LONGEST_SOCKET_FOLDER = 70
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class JobServer:
    def __init__(
        self, tests: list[Test], lit_config: LitConfig, timeout: int, environment: dict[str, str]
    ) -> None:
        self._tests, self._lit_config, self._environment = tests, lit_config, environment
        self._helpers: list[int] = []
        lit_config.maxIndividualTestTime = int(timeout)

    def serve(self, channel: Channel) -> None:
        """Replies with the socket's path. Returns when tslit closes the channel, and leaves no helper."""
        parent = None if len(tempfile.gettempdir()) <= _LONGEST_SOCKET_FOLDER else "/tmp"
        with tempfile.TemporaryDirectory(prefix="tslit-", dir=parent) as folder:
            listener = socket.socket(socket.AF_UNIX)
            listener.bind(os.path.join(folder, "jobs"))
            listener.listen(socket.SOMAXCONN)
            # tslit gets these too and closes the channel, after which the helpers can still be ended.
            handlers = {number: signal.signal(number, signal.SIG_IGN) for number in _ENDING_SIGNALS}
            channel.send("reply", value=listener.getsockname())
            try:
                while channel.fileno() not in select.select([channel.fileno(), listener.fileno()], [], [])[0]:
                    self._start_helper(listener.accept()[0], handlers)
            finally:
                listener.close()
                self._kill_helpers()

    def _start_helper(self, connection: socket.socket, handlers: dict[signal.Signals, Any]) -> None:
        with connection:
            pid = os.fork()
            if pid == 0:
                for number, handler in handlers.items():
                    signal.signal(number, handler)
                self._be_helper(Channel(connection.detach()))
            self._helpers.append(pid)

    def _kill_helpers(self) -> None:
        # None has been waited for, so their numbers cannot have gone to other processes.
        for pid in self._helpers:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGKILL)

    def _be_helper(self, channel: Channel) -> NoReturn:
        try:
            os.setsid()
            os.environ.update(self._environment)
            tempfile.tempdir = None
            sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
            host.connect(channel)
            channel.receive()
            channel.send("reply", value=os.getpid())
            for job in iter(channel.receive, None):
                verdict = self._run(job)
                for stream in sys.stdout, sys.stderr:
                    if stream:
                        stream.flush()
                channel.send("reply", value=verdict)
        finally:
            # The configurations' exit handlers are the parent's to run.
            os._exit(0)

    def _run(self, job: dict[str, Any]) -> dict[str, Any]:
        try:
            return export_result(execute(self._prepare(job), self._lit_config))
        except BaseException as error:
            return export_result(unresolved(error))

    def _prepare(self, job: dict[str, Any]) -> Test:
        test: Test = self._tests[job["id"]]
        test.config = test.config.clone()
        test.config.environment.update(self._environment)
        test.suite.temp_root = job.get("tempRoot")
        test.exclude_xfail = job["excludeExpectedFailures"]
        if job.get("expectedToFail"):
            test.xfails = [*test.xfails, "*"]
        test.xfail_not = test.xfail_not or job.get("expectedToFail") is False
        return test
