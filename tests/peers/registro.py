"""The back office of tests/contracts/registro. It validates with libxml2 and verifies with xmlsec.

Usage: registro.py CONTRACT_FOLDER [OPERATION:FAULT ...]
A fault hits an operation's first request: `before` and `after` drop the connection before or after acting on it,
and `another` answers as if a different request had already done the job. Each change made goes to effects.log.
"""

import base64
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import xmlsec
from lxml import etree

SOAP = "http://www.w3.org/2003/05/soap-envelope"
schema = etree.XMLSchema(file=f"{sys.argv[1]}/registro.xsd")
faults = dict(argument.split(":") for argument in sys.argv[2:])
activated, associated = {}, {}


def verify(envelope):
    certificate = base64.b64decode(envelope.findtext(".//{*}X509Certificate"))
    xmlsec.tree.add_ids(envelope, ["Id"])
    context = xmlsec.SignatureContext()
    context.key = xmlsec.Key.from_memory(certificate, xmlsec.KeyFormat.CERT_DER)
    context.verify(envelope.find(f"{{{SOAP}}}Body")[-1])


def effect(text):
    with open("effects.log", "a") as log:
        print(text, file=log)


def answer(operation, request):
    def text(name):
        return request.findtext(f".//{{*}}{name}")

    if operation == "Ativar":
        if text("Chip") in activated:
            return 204, {"Pedido": activated[text("Chip")], "Recibo": "R-1"}
        activated[text("Chip")] = text("Pedido")
        effect(f"Ativar {text('Posto')}")
        return 105, {"Pedido": text("Pedido"), "Recibo": "R-1"}
    if operation == "Acompanhar":
        return 100, {"Numero": "BR-000017", "Memoria": "UkVHSVNUUk8=", "Senha": "cafebabe", "Protocolo": "PR-1"}
    if operation == "Associar":
        if text("Chip") in associated:
            return 409, {}
        associated[text("Chip")] = text("Pedido")
        kind = request.find("{*}Veiculo").get("tipo")
        weight = text("PesoEmToneladas")
        effect(f"Associar tipo={kind} pbt={weight} rntrc={text('Rntrc')} protocolo={text('Protocolo')}")
        return 100, {}
    return (100, {"Pedido": text("Pedido")}) if text("Pedido") in associated.values() else (404, {})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        envelope = etree.fromstring(self.rfile.read(int(self.headers["Content-Length"])))
        request = envelope.find(f"{{{SOAP}}}Body")[0]
        operation = etree.QName(request).localname
        assert self.path == "/v2" and f'action="urn:{operation}"' in self.headers["Content-Type"]
        schema.assertValid(request)
        verify(envelope)

        fault = faults.pop(operation, None)
        if fault == "before":
            return
        anothers = 204, {"Pedido": "outro", "Recibo": "R-9"}
        status, fields = anothers if fault == "another" else answer(operation, request)
        if fault == "after":
            return
        content = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())
        reply = f'<Retorno xmlns="urn:exemplo:registro" status="{status}">{content}</Retorno>'
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f'<Envelope xmlns="{SOAP}"><Body>{reply}</Body></Envelope>'.encode())

    def log_message(self, *_):
        pass


server = HTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
