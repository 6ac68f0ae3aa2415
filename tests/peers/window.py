"""Usage: window.py SECONDS PROGRAM [ARGUMENT...]. Starts a window, and prints three figures for all of its processes:
seconds until text is drawn in its middle, mebibytes (PSS) once it has settled, and its share of a core over SECONDS."""

import atexit
import json
import os
import pathlib
import signal
import subprocess
import sys
import time

from Xlib import X, display

screen = display.Display().screen().root


def has_text():
    """Smoothed letters have many shades. The console's form is the last part of its first screen to come."""
    pixels = screen.get_image(690, 330, 300, 140, X.ZPixmap, 0xFFFFFF).data
    return len(set(pixels[1::4])) > 20


def processes(group):
    """Each one's folder in /proc."""
    for folder in pathlib.Path("/proc").glob("[0-9]*"):
        try:
            if os.getsid(int(folder.name)) == group:
                yield folder
        except ProcessLookupError:
            pass


def busy_seconds(group):
    threads = (thread for folder in processes(group) for thread in folder.glob("task/*/schedstat"))
    return {thread: int(thread.read_text().split()[0]) / 1e9 for thread in threads}


while has_text():
    time.sleep(0.01)
seconds, started = int(sys.argv[1]), time.perf_counter()
program = subprocess.Popen(sys.argv[2:], start_new_session=True, env={**os.environ, "NO_AT_BRIDGE": "1"})
atexit.register(os.killpg, program.pid, signal.SIGKILL)
while not has_text():
    assert program.poll() is None and time.perf_counter() - started < 60
    time.sleep(0.01)
drawn = time.perf_counter() - started
time.sleep(10 if seconds else 3)
rollups = (folder.joinpath("smaps_rollup").read_text() for folder in processes(program.pid))
memory = sum(int(rollup.split("\nPss:")[1].split()[0]) for rollup in rollups) / 1024
before = busy_seconds(program.pid)
time.sleep(seconds)
busy = sum(total - before.get(thread, 0) for thread, total in busy_seconds(program.pid).items())
print(json.dumps([drawn, memory, busy / (seconds or 1)]))
