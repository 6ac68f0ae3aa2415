"""Holds Enter down over the console's window, so that the X server repeats it as it does for a finger."""
import time

from Xlib import X, XK, display
from Xlib.ext import xtest

server = display.Display()
root = server.screen().root
window = next(child for child in reversed(root.query_tree().children)
              if child.get_attributes().map_state == X.IsViewable)
window.set_input_focus(X.RevertToParent, X.CurrentTime)
server.sync()
time.sleep(0.3)
key = server.keysym_to_keycode(XK.XK_Return)
xtest.fake_input(server, X.KeyPress, key)
server.sync()
time.sleep(2.5)
xtest.fake_input(server, X.KeyRelease, key)
server.sync()
