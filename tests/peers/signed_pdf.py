"""pyHanko's verdict on the one signature of a PDF. Takes the PDF and the authority's certificate."""
import sys

from pyhanko.keys import load_cert_from_pemder
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.validation import KeyUsageConstraints, SignatureCoverageLevel, validate_pdf_signature
from pyhanko_certvalidator import ValidationContext

with open(sys.argv[1], "rb") as file:
    [signature] = PdfFileReader(file, strict=True).embedded_signatures
    context = ValidationContext(trust_roots=[load_cert_from_pemder(sys.argv[2])])
    usage = KeyUsageConstraints(key_usage={"digital_signature"})
    status = validate_pdf_signature(signature, context, key_usage_settings=usage)
print(status.summary(), signature.sig_object["/SubFilter"])
sys.exit(0 if status.bottom_line and status.coverage == SignatureCoverageLevel.ENTIRE_FILE else 1)
