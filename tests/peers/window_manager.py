"""Does to the console's window what a window manager would: `close`, `resize WIDTH HEIGHT`, or `count` it."""

import sys

from Xlib import X, display, protocol

server = display.Display()
shown = [
    window
    for window in server.screen().root.query_tree().children
    if window.get_attributes().map_state == X.IsViewable and window.get_wm_name() == "IVC-e Console"
]
action, *size = sys.argv[1:]
if action == "count":
    print(len(shown))
elif action == "resize":
    shown[0].configure(width=int(size[0]), height=int(size[1]))
else:
    data = (32, [server.intern_atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0])
    kind = server.intern_atom("WM_PROTOCOLS")
    shown[0].send_event(protocol.event.ClientMessage(window=shown[0], client_type=kind, data=data))
server.sync()
