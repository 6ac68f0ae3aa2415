"""A 2D scanner on a pseudo-terminal. It prints its port, and then sends the code in each picture named on
its input, as ZBar reads it, at 9,600 bits a second."""
import os
import pty
import subprocess
import sys
import time
import tty

line, port = pty.openpty()
tty.setraw(port)
print(os.ttyname(port), flush=True)
for name in sys.stdin:
    code = subprocess.run(["zbarimg", "-q", "--raw", "--oneshot", "-Sbinary", name.strip()], capture_output=True).stdout
    sent = code + b"\r\n"
    for start in range(0, len(sent), 32):
        os.write(line, sent[start:start + 32])
        time.sleep(32 / 960)
