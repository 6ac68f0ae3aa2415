"""Does for a drafted contract what an integrator would, and compares it with its WSDL as libxml2 reads that.

Usage: fill_draft.py WSDL DRAFT_FOLDER
It fails if an operation or a request's header is not in the draft. Then it replaces every blank, by the draft's own
comment on what the field takes.
"""

import re
import sys
import tomllib
from pathlib import Path

from lxml import etree

BY_TYPE = {"date": "2027-01-04", "dateTime": "2027-01-04T10:00:00", "boolean": "true", "base64Binary": "AAAA"}


def sample(comment):
    if choices := re.search(r"one of ([^\s,]+)", comment):
        return choices[1]
    length = re.search(r"(?:\blength|minLength) (\d+)", comment) or re.search(r"pattern .*?\{(\d+)", comment)
    return BY_TYPE.get(re.search(r"xs:(\w*)|$", comment)[1], "1" * max(int(length[1]) if length else 1, 1))


def filled(line):
    if line.lstrip().startswith("#"):
        return line
    payload = "dados" if "of this namespace" in line else "carga:dados"
    line = re.sub(r'(path = "[^"]*)\?"', rf'\1{payload}"', line).replace('"?" =', "100 =")
    line = line.replace('class = "?"', 'class = "refused"').replace('"? ', '"')
    return line.replace('value = "?"', f'constant = "{sample(line.partition("#")[2])}"')


wsdl, file = etree.parse(sys.argv[1]), Path(sys.argv[2], "contract.toml")
draft = tomllib.loads(file.read_text())
drafted = list(draft["operations"].values())
operations = wsdl.findall("{*}portType/{*}operation")
assert len(drafted) == len(operations), f"{len(drafted)} of {len(operations)} operations"
for operation, entry in zip(operations, drafted):
    paths = [field["path"] for field in entry.get("header", draft.get("header", []))]
    for header in wsdl.findall(f"{{*}}binding/{{*}}operation[@name='{operation.get('name')}']/{{*}}input/{{*}}header"):
        message = header.get("message").split(":")[-1]
        element = wsdl.find(f"{{*}}message[@name='{message}']/{{*}}part[@name='{header.get('part')}']").get("element")
        assert any(re.match(rf"(\w+:)?{element.split(':')[-1]}\b", path) for path in paths), f"no header {element}"

text = "\n".join(filled(line) for line in file.read_text().splitlines())
file.write_text(text.replace("[namespaces]", '[namespaces]\ncarga = "urn:exemplo:carga"'))
print(len(operations))
