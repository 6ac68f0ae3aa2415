"""Puts libcacard's emulated CAC card into a vpcd reader. Usage: cacard.py NSS_FOLDER PORT"""

import ctypes
import socket
import struct
import sys

library = ctypes.CDLL("libcacard.so.0")
library.vcard_emul_options.restype = library.vreader_get_reader_by_name.restype = ctypes.c_void_p
options = f'db="sql:{sys.argv[1]}" use_hw=no soft=(,Lab,CAC,,a3,a3,a3)'.encode()
assert library.vcard_emul_init(ctypes.c_void_p(library.vcard_emul_options(options))) == 0
reader = ctypes.c_void_p(library.vreader_get_reader_by_name(b"Lab"))


def output_of(function, *inputs):
    buffer, length = ctypes.create_string_buffer(4096), ctypes.c_int(4096)
    function(reader, *inputs, buffer, ctypes.byref(length))
    return buffer.raw[: length.value]


atr = output_of(library.vreader_power_on)
link = socket.create_connection(("127.0.0.1", int(sys.argv[2])))
while header := link.recv(2, socket.MSG_WAITALL):
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
    message = link.recv(struct.unpack(">H", header)[0], socket.MSG_WAITALL)
    if message == b"\0":
        library.vreader_power_off(reader)
    elif message in (b"\1", b"\2"):
        output_of(library.vreader_power_on)
    else:
        reply = atr if message == b"\4" else output_of(library.vreader_xfr_bytes, message, len(message))
        link.sendall(struct.pack(">H", len(reply)) + reply)
