"""The preloader: loads a lesson's libraries, and forks a copy of itself for each request.

It never sees a reference, a seed or a submission. A copy that becomes a judge reads them later.
"""

import contextlib
import gc
import json
import os
import pkgutil
import signal
import socket
import traceback
from pathlib import Path
from typing import NoReturn

from autograder.sandbox.confinement import scratch
from autograder.sandbox.processes import interpreters

_LONGEST_REQUEST = 1 << 16


def serve() -> NoReturn:
    """Ends when the command and all its judges have."""
    gc.disable()  # imports make little garbage, and collecting takes a tenth of their time
    from autograder.sandbox.processes import fork_server, warm_up

    line, home = socket.socket(fileno=os.dup(0)), Path.cwd()
    packages, font_cache = json.loads(line.recv(_LONGEST_REQUEST))
    with contextlib.suppress(Exception):  # each copy meets the same fault, and can report it
        fork_server.load_libraries(packages, font_cache)
    with contextlib.suppress(OSError):  # a judge then lets its child go on, and reads more at once
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that no copy lingers as a zombie
    while True:
        request, descriptors, _, _ = socket.recv_fds(line, _LONGEST_REQUEST, 5)
        match os.fsdecode(request).partition(" "):
            case "load", _, libraries:
                warm_up.warm(libraries.split(), font_cache)
            case "copy", _, rest:
                gc.freeze()  # a collection in the copy would otherwise copy every page
                if os.fork() == 0:
                    line.close()
                    entry, folder = rest.split(" ", 1)
                    _become(entry, folder, descriptors)
            case _:
                scratch.remove(home)
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


def _become(entry: str, home: str, descriptors: list[int]) -> NoReturn:
    try:
        streams, (life, *lines) = descriptors[:3], descriptors[3:]
        for standard, descriptor in enumerate(streams):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        for descriptor in (life, *lines):
            os.set_inheritable(descriptor, False)
        for descriptor in lines:
            interpreters.Preloader.inherited = interpreters.Preloader(
                socket.socket(fileno=descriptor)
            )
        os.write(life, str(os.getpid()).encode())
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        interpreters.move_home(home)
        pkgutil.resolve_name(entry)()
    except (BrokenPipeError, FileNotFoundError):
        pass  # whoever asked for this copy has since given up
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
