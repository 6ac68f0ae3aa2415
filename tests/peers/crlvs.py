"""The benchmark's CRLV files, and the Python scripts that the console is set against. Each works in the current folder.

A script reads and verifies every file in a folder, on every core. It prints the seconds that this took, and the plates
that it verified in each file, as JSON.
"""
import io
import json
import multiprocessing
import pathlib
import random
import subprocess
import sys
import time

import pypdfium2
import zxingcpp
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from PIL import Image, ImageChops
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

# As far as a plate needs it, and the separator.
SYMBOLS = dict(enumerate(" ABCÇDEFGHIJKLMNOPQRSTUVWXYZ")) | dict(enumerate("0123456789", 55)) | {120: "^"}


def artwork():
    """What makes a real CRLV-e heavy: a drawing of 3,000 curves, a picture and small print."""
    page, dice = Canvas("artwork.pdf"), random.Random(0)
    for _ in range(3000):
        page.bezier(*(round(start + dice.uniform(0, 20), 1) for start in (30, 800) * 4))
    picture = Image.effect_mandelbrot((800, 300), (-2, -1, 1, 1), 60).convert("RGB")
    page.drawImage(ImageReader(picture), 30, 30, 280, 105)
    page.setFontSize(5)
    for line in range(25):
        page.drawString(316, 400 - 8 * line, "Informações sobre o seguro, o aplicativo e os serviços disponíveis. " * 2)
    page.save()


def original(path):
    """With its fonts embedded."""
    subprocess.run(["pdftocairo", "-pdf", path, f"{path}.fonts"], check=True)
    subprocess.run(["qpdf", f"{path}.fonts", "--underlay", "artwork.pdf", "--", f"originals/{path.name}"], check=True)


def scan(path):
    """At 300 dpi, in colour as a rule, and one in six as a fax."""
    page = pypdfium2.PdfDocument(f"originals/{path.name}")[0].render(300 / 72).to_pil().convert("L")
    page = page.rotate(0.7, Image.BILINEAR, fillcolor=255)
    if int(path.stem) % 6 == 5:
        page = page.point(lambda value: value > 128 and 255).convert("1")
    else:
        page = ImageChops.add(page, Image.effect_noise(page.size, 3), offset=-140).convert("RGB")
    page.save(f"scans/{path.name}", resolution=300)


def make_files():
    artwork()
    paths = sorted(pathlib.Path("signed").iterdir())
    with multiprocessing.get_context("fork").Pool() as pool:
        for make, folder, chosen in [(original, "originals", paths), (scan, "scans", paths[:20])]:
            pathlib.Path(folder).mkdir()
            pool.map(make, chosen)


def plate(code):
    end = 9 + int.from_bytes(code[7:9], "big")
    try:
        KEY.verify(code[9:end], code[:7] + code[end:], ec.ECDSA(hashes.SHA256()))
    except InvalidSignature:
        return None
    bits = "".join(f"{byte:08b}" for byte in code[end + 4:])
    return "".join(SYMBOLS.get(int(bits[at:at + 7], 2), "?") for at in range(0, len(bits), 7)).split("^")[8]


def plain(path):
    """As the libraries' own examples go: a page is drawn at 200 dpi, and zxing-cpp has its defaults."""
    if path.suffix != ".pdf":
        return zxingcpp.read_barcodes(Image.open(path))
    page = pypdfium2.PdfDocument(path)[0]
    page.get_textpage().get_text_range()
    return zxingcpp.read_barcodes(page.render(200 / 72).to_pil())


def tuned(path):
    """Nothing is drawn, a JPEG's colours are not decoded, and only QR codes are looked for."""
    def grey(file):
        picture = Image.open(file)
        picture.draft("L", picture.size)
        return picture.convert("L")

    def of_image(image):
        is_jpeg = image.get_filters() == ["DCTDecode"]
        return grey(io.BytesIO(image.get_data())) if is_jpeg else image.get_bitmap().to_pil()

    if path.suffix == ".pdf":
        page = pypdfium2.PdfDocument(path)[0]
        page.get_textpage().get_text_range()
        pictures = [of_image(image) for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
    else:
        pictures = [grey(path)]
    return [code for picture in pictures for code in zxingcpp.read_barcodes(picture, zxingcpp.BarcodeFormat.QRCode)]


def plates(path):
    codes = [code.bytes for code in globals()[sys.argv[1]](path) if code.bytes[4:7] == b"\4\0\x46"]
    return path.name, sorted(set(filter(None, map(plate, codes))))


if sys.argv[1] == "make_files":
    make_files()
else:
    KEY = serialization.load_pem_public_key(pathlib.Path("key.pem").read_bytes())
    started = time.perf_counter()
    with multiprocessing.get_context("fork").Pool() as workers:
        read = dict(workers.map(plates, list(pathlib.Path(sys.argv[2]).iterdir()), 1))
    print(json.dumps([time.perf_counter() - started, read]))
