"""Takes every message from a queue on this machine's broker, and prints them as protoc decodes them."""

import pathlib
import subprocess
import sys

import pika

queue, proto_folder = sys.argv[1:]
channel = pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1")).channel()
count = channel.queue_declare(queue, passive=True).method.message_count
messages = channel.consume(queue, auto_ack=True)
bodies = [next(messages)[2] for _ in range(count)]

# Framed as a repeated field, all of them take one run of protoc.
assert all(len(body) < 128 for body in bodies)
pathlib.Path("all.proto").write_text(
    'syntax = "proto3"; import "leitura.proto"; message All { repeated brasilid.Leitura read = 1; }'
)
framed = b"".join(bytes([0x0A, len(body)]) + body for body in bodies)
subprocess.run(["protoc", "-I.", f"-I{proto_folder}", "--decode=All", "all.proto"], input=framed, check=True)
