"""Presses keys in the system's next dialog. An argument is a chord such as `Control_L+l`, or a path to type."""
import sys
import time

from Xlib import X, XK, display, error
from Xlib.ext import xtest

server = display.Display()


def is_an_open_dialog(window):
    try:
        kinds = window.get_full_property(server.intern_atom("_NET_WM_WINDOW_TYPE"), X.AnyPropertyType)
        is_shown = window.get_attributes().map_state == X.IsViewable
    except error.BadWindow:
        return False
    return is_shown and kinds and server.intern_atom("_NET_WM_WINDOW_TYPE_DIALOG") in kinds.value


def until(attempt):
    deadline = time.monotonic() + 60
    while not (found := attempt()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


def press(*symbols):
    keys = [server.keysym_to_keycode(symbol) for symbol in symbols]
    for event, order in [(X.KeyPress, keys), (X.KeyRelease, reversed(keys))]:
        for key in order:
            xtest.fake_input(server, event, key)
    server.sync()


dialog = until(lambda: next(filter(is_an_open_dialog, server.screen().root.query_tree().children), None))
dialog.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
for argument in sys.argv[1:]:
    server.sync()
    time.sleep(0.7)
    if argument.startswith("/"):
        for symbol in map(ord, argument):
            is_shifted = server.keycode_to_keysym(server.keysym_to_keycode(symbol), 0) != symbol
            press(*[XK.XK_Shift_L] * is_shifted, symbol)
    else:
        press(*map(XK.string_to_keysym, argument.split("+")))
until(lambda: not is_an_open_dialog(dialog))
