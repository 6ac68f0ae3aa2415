"""Calls the sandbox through a client that zeep builds from its WSDL, and prints each result.

Usage: zeep_client.py URL initialise|bind, in a folder with key.pem and certificate.pem.
"""

import sys

import zeep
from zeep.wsse.signature import BinarySignature


class SignsOnly(BinarySignature):
    def verify(self, envelope):
        return envelope


wsdl = f"{sys.argv[1]}ivce?wsdl"
unsigned = zeep.Client(wsdl).service
signed = zeep.Client(wsdl, wsse=SignsOnly("key.pem", "certificate.pem")).service
tag = {"tid": "E2000001", "Signature": "1001"}


def bind(placa="ABC1D23"):
    owner = {"nome": "JOSÉ & FILHOS <LTDA>", "documento": "11222333000181"}
    vehicle = {"placa": placa, "renavam": "12345678900", "chassi": "9BWZZZ377VT004251", "uf": "RS"}
    vehicle["proprietario"] = owner
    return signed.vinculaIVCe(veiculo=vehicle, dataInstalacao="2027-01-04T10:00:00Z", **tag).resultado


def poll(token):
    return signed.recuperaStatusInicializacao(token={"valor": token}, Signature="1001").resultado


if sys.argv[2] == "initialise":
    print(unsigned.inicializaIvceTag(**tag).resultado, bind(), poll("0"))
    accepted = signed.inicializaIvceTag(**tag)
    print(accepted.resultado, poll(accepted.token.valor))
else:
    print(signed.inicializaIvceTag(**tag).resultado, bind(), bind())
    try:
        print(bind(placa="not a plate"))
    except zeep.exceptions.Fault:
        print("Fault")
