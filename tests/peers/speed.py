"""The benchmark's peers. Each works in the current folder, and prints the seconds that its work took."""

import http.client
import itertools
import json
import os
import pathlib
import sqlite3
import sys
import threading
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import xmlsec
from lxml import etree

SOAP = "{http://schemas.xmlsoap.org/soap/envelope/}"
WSS = "{http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-%s-1.0.xsd}"
VEHICLE = """placa renavam chassi uf exercicio ano_fabricacao ano_modelo marca_modelo especie tipo categoria carroceria
    cor combustivel motor eixos pbt_kg cmt_kg capacidade_kg""".split()
NAMES = {name: name.split("_")[0] + "".join(word.title() for word in name.split("_")[1:]) for name in VEHICLE}
SCHEMA = pathlib.Path(__file__).parents[2] / "xsd/BackofficeBrasilIdIVCe.xsd"
ON_WIRE = 8


def add(parent, name, text=None):
    child = etree.SubElement(parent, name)
    child.text = text
    return child


def envelope(job, own):
    root = etree.Element(SOAP + "Envelope")
    security, body = add(add(root, SOAP + "Header"), WSS % "secext" + "Security"), add(root, SOAP + "Body")
    body.set(WSS % "utility" + "Id", "body")
    request = add(body, "{http://webservices.brasil-id.org.br/ivce/}vinculaIVCe")
    add(request, "tid", job["tid"])
    vehicle = add(request, "veiculo")
    for name in filter(job.get, VEHICLE):
        add(vehicle, NAMES[name], job[name])
    owner = add(vehicle, "proprietario")
    add(owner, "nome", job["proprietario_nome"])
    add(owner, "documento", job["proprietario_documento"])
    add(request, "dataInstalacao", job["time"])
    add(request, "Signature", "1001")
    own.schema.assertValid(request)

    signature = xmlsec.template.create(root, xmlsec.Transform.EXCL_C14N, xmlsec.Transform.RSA_SHA1)
    security.append(signature)
    reference = xmlsec.template.add_reference(signature, xmlsec.Transform.SHA1, uri="#body")
    xmlsec.template.add_transform(reference, xmlsec.Transform.ENVELOPED)
    xmlsec.template.add_transform(reference, xmlsec.Transform.EXCL_C14N)
    xmlsec.template.add_x509_data(xmlsec.template.ensure_key_info(signature))
    xmlsec.tree.add_ids(root, ["Id"])
    for act in ("sign", "verify"):
        context = xmlsec.SignatureContext()
        context.key = own.key
        getattr(context, act)(signature)
    return etree.tostring(root)


def drain(address):
    """Signs ahead on every core. One commit holds a batch's envelopes, before they go, and the last batch's replies."""
    own = threading.local()

    def begin():
        own.key = xmlsec.Key.from_file("key.pem", xmlsec.KeyFormat.PEM)
        own.key.load_cert_from_file("key.pem", xmlsec.KeyFormat.PEM)
        own.schema, own.link = etree.XMLSchema(file=str(SCHEMA)), http.client.HTTPConnection(address)

    def send(message):
        own.link.request("POST", "/ivce", message, {"Content-Type": "text/xml"})
        reply = own.link.getresponse().read()
        assert etree.fromstring(reply).findtext(".//resultado") == "SUCESSO"
        return reply

    jobs = json.loads(pathlib.Path("jobs.json").read_text())
    folder = tempfile.TemporaryDirectory(dir=".")
    database = sqlite3.connect(f"{folder.name}/peer.db")
    database.executescript("""PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
        CREATE TABLE jobs (id INTEGER PRIMARY KEY, state, envelope, reply)""")
    yield
    with ThreadPoolExecutor(os.cpu_count(), initializer=begin) as signers:
        with ThreadPoolExecutor(ON_WIRE, initializer=begin) as senders:
            signed, replies = signers.map(lambda job: envelope(job, own), jobs), []
            for first in range(0, len(jobs) + ON_WIRE, ON_WIRE):
                messages = list(itertools.islice(signed, ON_WIRE))
                with database:
                    database.executemany("UPDATE jobs SET state = 'done', reply = ?2 WHERE id = ?1", replies)
                    database.executemany("INSERT INTO jobs VALUES (?, 'sending', ?, NULL)", enumerate(messages, first))
                replies = list(enumerate(senders.map(send, messages), first))
    yield


def write_fleet():
    trucks = json.loads(pathlib.Path("fleet.json").read_text())
    columns = ["placa", "renavam", "chassi", "uf", "marca_modelo", "proprietario_nome", "proprietario_documento"]
    yield
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(columns)
    for truck in trucks:
        sheet.append([truck[column] for column in columns])
    book.save("fleet.xlsx")


def read_fleet():
    yield
    assert len(list(openpyxl.load_workbook("fleet.xlsx", read_only=True).active.values)) > 100_000


# What comes before a peer's `yield` is set-up, and is not timed.
work = globals()[sys.argv[1]](*sys.argv[2:])
next(work)
started = time.perf_counter()
next(work, None)
print(time.perf_counter() - started)
