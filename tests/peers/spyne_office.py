"""An IVC-e back office on Spyne, designed from the manual's prose alone (sections 3.2 to 3.5.3).

Usage: /usr/bin/python3 spyne_office.py

Listens on a free port of 127.0.0.1, prints the URL of its WSDL and serves until killed. Each change is appended to
effects.log in the working directory. Needs python3-spyne and python3-xmlsec.
"""

import base64
import socketserver
import threading
import uuid
from dataclasses import dataclass
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import xmlsec
from spyne import Application, ComplexModel, Integer, Long, ServiceBase, Unicode, rpc
from spyne.protocol.soap import Soap11
from spyne.server.wsgi import WsgiApplication

NS = "http://www.brasil-id.gov.br/ivce/servicos"
TYPES = "http://www.brasil-id.gov.br/ivce/tipos"
WSS = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-"
PREFIXES = {
    "soap": "http://schemas.xmlsoap.org/soap/envelope/",
    "wsse": WSS + "secext-1.0.xsd",
    "wsu": WSS + "utility-1.0.xsd",
    "ds": "http://www.w3.org/2000/09/xmldsig#",
}
KNOWN_CLIENT = 1001
MESSAGES = {
    100: "Operação realizada com sucesso",
    103: "Solicitação recebida",
    105: "Solicitação em processamento",
    106: "Protocolo não localizado",
    203: "Rejeição: aplicativo cliente não habilitado",
    204: "Rejeição: tag já inicializada",
    217: "Rejeição: tag não inicializada",
    218: "Rejeição: IVC-e cancelado",
    220: "Rejeição: IVC-e já vinculado a um veículo",
    237: "Rejeição: informe o CPF ou o CNPJ do proprietário",
    297: "Rejeição: assinatura ausente ou inválida",
    301: "Rejeição: veículo em situação irregular",
}

REQUIRED = {"min_occurs": 1, "nillable": False}
Tid = Unicode(pattern="[0-9A-Fa-f]{1,32}", type_name="TTid", **REQUIRED)
Name = Unicode(min_len=1, max_len=60, type_name="TNome", **REQUIRED)


class Identificacao(ComplexModel):
    __namespace__ = NS  # In any other namespace, Spyne writes a WSDL that names a missing message.
    codigo_aplicativo = Long(**REQUIRED)


class Transponder(ComplexModel):
    __namespace__ = TYPES
    tid = Tid


class Proprietario(ComplexModel):
    __namespace__ = TYPES
    cpf = Unicode(pattern="[0-9]{11}", type_name="TCpf")
    cnpj = Unicode(pattern="[0-9A-Z]{12}[0-9]{2}", type_name="TCnpj")
    nome = Unicode


class Veiculo(ComplexModel):
    __namespace__ = TYPES
    numero_placa = Unicode(pattern="[A-Z]{3}[0-9][A-Z0-9][0-9]{2}", type_name="TPlaca", **REQUIRED)
    sigla_uf = Unicode
    codigo_renavam = Unicode
    descricao_marca = Name
    descricao_modelo = Name
    proprietario = Proprietario.customize(**REQUIRED)


class Situacao(ComplexModel):
    __namespace__ = TYPES
    codigo = Integer(**REQUIRED)
    descricao = Unicode(**REQUIRED)


class Retorno(ComplexModel):
    __namespace__ = TYPES
    situacao = Situacao.customize(**REQUIRED)
    protocolo = Unicode
    codigo_ivce = Long


@dataclass
class Tag:
    tid: str
    number: int
    polls: int = 0
    bound: bool = False
    cancelled: bool = False


by_tid = {}
by_token = {}
lock = threading.Lock()


def reply(code, **fields):
    return Retorno(situacao=Situacao(codigo=code, descricao=MESSAGES[code]), **fields)


def effect(line):
    with open("effects.log", "a", encoding="utf-8") as log:
        print(" ".join(line.splitlines()), file=log)


def signed(envelope):
    """Manual 3.4.1. Any certificate is accepted: only the signature is checked."""
    def find(node, path):
        return node.xpath(path, namespaces=PREFIXES)

    try:
        signature, = find(envelope, "soap:Header/wsse:Security/ds:Signature")
        body, = find(envelope, "soap:Body")
        body_id, = find(body, "@wsu:Id")
        certificate, = find(signature, "ds:KeyInfo/ds:X509Data/ds:X509Certificate/text()")
        if find(signature, "ds:SignedInfo/ds:Reference/@URI") != ["#" + body_id]:
            return False
        if find(signature, "ds:SignedInfo/ds:SignatureMethod/@Algorithm") != [PREFIXES["ds"] + "rsa-sha1"]:
            return False
        context = xmlsec.SignatureContext()
        context.key = xmlsec.Key.from_memory(base64.b64decode(certificate), xmlsec.KeyFormat.CERT_DER)
        context.register_id(body, "Id", PREFIXES["wsu"])
        context.verify(signature)
        return True
    except (ValueError, xmlsec.Error):
        return False


def caller_refusal(ctx):
    if not signed(ctx.in_document):
        return 297
    if getattr(ctx.in_header, "codigo_aplicativo", None) != KNOWN_CLIENT:
        return 203
    return None


def tag_refusal(tag):
    if tag is None or tag.polls < 2:
        return 217
    return 218 if tag.cancelled else None


class ServicoIVCe(ServiceBase):
    __in_header__ = Identificacao

    @rpc(Transponder.customize(**REQUIRED), _returns=Retorno)
    def inicializaIvceTag(ctx, transponder):
        if code := caller_refusal(ctx):
            return reply(code)
        if transponder.tid.upper() in by_tid:
            return reply(204)
        token = str(uuid.uuid4())
        by_token[token] = by_tid[transponder.tid.upper()] = Tag(transponder.tid, 35_000_000_001 + len(by_tid))
        effect(f"inicializaIvceTag tid={transponder.tid}")
        return reply(103, protocolo=token)

    @rpc(Unicode(**REQUIRED), _returns=Retorno)
    def recuperaStatusInicializacao(ctx, protocolo):
        if code := caller_refusal(ctx):
            return reply(code)
        tag = by_token.get(protocolo)
        if tag is None:
            return reply(106)
        tag.polls += 1
        return reply(105) if tag.polls == 1 else reply(100, codigo_ivce=tag.number)

    @rpc(Transponder.customize(**REQUIRED), Veiculo.customize(**REQUIRED), _returns=Retorno)
    def vinculaIVCe(ctx, transponder, dados_veiculo):
        tag = by_tid.get(transponder.tid.upper())
        if code := caller_refusal(ctx) or tag_refusal(tag):
            return reply(code)
        vehicle, owner = dados_veiculo, dados_veiculo.proprietario
        if bool(owner.cpf) == bool(owner.cnpj):
            return reply(237)
        if tag.bound:
            return reply(220)
        if vehicle.numero_placa.startswith("ZZZ"):
            return reply(301)
        tag.bound = True
        document = f"cpf={owner.cpf}" if owner.cpf else f"cnpj={owner.cnpj}"
        effect(f"vinculaIVCe tid={tag.tid} placa={vehicle.numero_placa} marca={vehicle.descricao_marca} "
               f"modelo={vehicle.descricao_modelo} {document}")
        return reply(100, codigo_ivce=tag.number)

    @rpc(Transponder.customize(**REQUIRED), Unicode, _returns=Retorno)
    def cancelaIVCe(ctx, transponder, justificativa):
        tag = by_tid.get(transponder.tid.upper())
        if code := caller_refusal(ctx) or tag_refusal(tag):
            return reply(code)
        tag.cancelled = True
        effect(f"cancelaIVCe tid={tag.tid}")
        return reply(100, codigo_ivce=tag.number)


class Server(socketserver.ThreadingMixIn, WSGIServer):
    daemon_threads = True


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *args):
        pass


def main():
    service = WsgiApplication(Application(
        [ServicoIVCe], NS, name="BackOfficeIVCe", in_protocol=Soap11(validator="lxml"), out_protocol=Soap11()))

    def one_at_a_time(environ, start_response):
        with lock:
            return list(service(environ, start_response))

    server = make_server("127.0.0.1", 0, one_at_a_time, Server, QuietHandler)
    print(f"http://127.0.0.1:{server.server_port}/ivce/?wsdl", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
