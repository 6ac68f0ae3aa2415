"""Saves a.pdf as scanners and other programs would, in scans/. A page of 300 dpi is drawn by Poppler."""
import io
import pathlib
import struct
import subprocess
import zlib

from PIL import Image, ImageOps, TiffImagePlugin

# A fax in a PDF is one strip.
TiffImagePlugin.STRIP_SIZE = 1 << 30
A4 = "595 0 0 842 0 0 cm"
PAGE = Image.open(io.BytesIO(subprocess.run(["pdftoppm", "-r", "300", "a.pdf"], capture_output=True).stdout))
PAGE = PAGE.rotate(0.8, Image.BILINEAR, fillcolor="white")
INK = PAGE.convert("L").point(lambda value: value < 128 and 255).convert("1")


def encoded(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file


def fax(picture):
    """CCITT group 4, as libtiff writes it. What is white in the picture is coded as black."""
    file = encoded(picture, "TIFF", compression="group4")
    tags = Image.open(file).tag_v2
    return file.getvalue()[tags[273][0]:][:tags[279][0]]


def jbig2(picture):
    """A page's segment, and a generic region in fax coding."""
    size = struct.pack(">II", *picture.size)
    parts = [(48, size + bytes(11)), (38, size + bytes(9) + b"\1" + fax(picture))]
    return b"".join(struct.pack(">IBBBI", n, kind, 0, 1, len(data)) + data for n, (kind, data) in enumerate(parts))


def image(picture, entries, data):
    return f"/Subtype/Image/Width {picture.width}/Height {picture.height}{entries}", data


def save(name, content, *images):
    names = "".join(f"/I{number} {5 + number} 0 R" for number in range(len(images)))
    page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</XObject<<{names}>>>>"
    objects = [("/Type/Catalog/Pages 2 0 R", None), ("/Type/Pages/Kids[3 0 R]/Count 1", None), (page, None)]
    file, places = b"%PDF-1.5\n", []
    for number, (entries, data) in enumerate([*objects, ("", content.encode()), *images], 1):
        places.append(len(file))
        body = f"<<{entries}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream" if data else None
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body or f"<<{entries}>>".encode())
    table = "".join(f"{place:010} 00000 n \n" for place in places)
    count = len(places) + 1
    end = f"xref\n0 {count}\n0000000000 65535 f \n{table}"
    end += f"trailer<</Size {count}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
    pathlib.Path(f"scans/{name}.pdf").write_bytes(file + end.encode())


def jpeg(picture, space="RGB"):
    data = encoded(picture, "JPEG", quality=60).getvalue()
    return image(picture, f"/ColorSpace/Device{space}/BitsPerComponent 8/Filter/DCTDecode", data)


pathlib.Path("scans").mkdir()
BILEVEL = "/ColorSpace/DeviceGray/BitsPerComponent 1"
FAX = f"/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns {INK.width}>>"
FLATE = "/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode"
save("jpeg", f"{A4} /I0 Do", jpeg(PAGE))
save("ccitt", f"{A4} /I0 Do", image(INK, BILEVEL + FAX, fax(INK)))
save("jbig2", f"{A4} /I0 Do", image(INK, BILEVEL + "/Filter/JBIG2Decode", jbig2(INK)))
save("flate", f"{A4} /I0 Do", image(PAGE, FLATE, zlib.compress(PAGE.convert("L").tobytes(), 1)))
# A compact scan: coarse paper, and the ink as a stencil over it.
paper = jpeg(Image.new("RGB", (620, 877), "ivory"))
save("layers", f"{A4} /I0 Do /I1 Do", paper, image(INK, "/ImageMask true" + FAX, fax(INK)))
# A printer's driver cuts the page into bands, here through the code.
height = PAGE.height // 6
bands = [jpeg(PAGE.crop((0, height * band, PAGE.width, height * (band + 1)))) for band in range(6)]
save("bands", " ".join(f"q 595 0 0 140 0 {700 - 140 * band} cm /I{band} Do Q" for band in range(6)), *bands)
# A program that traces pictures leaves only shapes.
dots = INK.crop((600, 250, 1250, 900)).resize((325, 325))
squares = (f"{x} {325 - y} 1 1 re" for y in range(325) for x in range(325) if dots.getpixel((x, y)))
save("shapes", "0.48 0 0 0.48 144 600 cm " + " ".join(squares) + " f")
# A screenshot of a phone in dark mode, and a picture with no background.
small = PAGE.reduce(2).convert("L")
ImageOps.invert(small).save("scans/dark.png")
Image.merge("LA", [Image.new("L", small.size), ImageOps.invert(small)]).save("scans/transparent.png")
small.convert("CMYK").save("scans/cmyk.jpg")
small.convert("RGB").save("scans/progressive.jpg", progressive=True)
small.save("scans/named-wrongly.pdf", "WEBP")
