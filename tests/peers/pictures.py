"""Makes pictures of CRLVs as phones and scanners would, with codes that qrencode draws.

Usage: pictures.py COUNT SEED. It reads sheets/N.pdf (a page with no code) and sheets/N.code (its code's bytes), and
writes pictures/NUMBER-N.EXTENSION, with more Ns where it shows more sheets.
The same seed gives the same pictures.
"""
import io
import math
import multiprocessing
import pathlib
import random
import subprocess
import sys

import numpy
from PIL import Image, ImageChops, ImageFilter

DPI = 300
# Left, top and width on the page, in millimetres.
CODE = (58, 27, 39)
ADVERTISEMENTS = {(120, 255, 22): "a" * 35, (160, 255, 22): "b" * 38}


def pixels(millimetres):
    return round(millimetres * DPI / 25.4)


def output(*command, given=None):
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def sheet(name):
    page = Image.open(io.BytesIO(output("pdftoppm", "-r", str(DPI), "-gray", f"sheets/{name}.pdf")))
    codes = {place: f"https://loja.example/app/{end}".encode() for place, end in ADVERTISEMENTS.items()}
    codes[CODE] = pathlib.Path(f"sheets/{name}.code").read_bytes()
    for (left, top, width), content in codes.items():
        drawn = output("qrencode", "-8", "-l", "L", "-s", "8", "-m", "3", "-o", "-", given=content)
        code = Image.open(io.BytesIO(drawn))
        page.paste(code.convert("L").resize((pixels(width),) * 2, Image.BILINEAR), (pixels(left), pixels(top)))
    return page


def folded(page, dice):
    """A crease down or across the code. The paper beyond it is bent away, and so is shorter and darker."""
    across = dice.random() < 0.5
    crease = pixels(CODE[across] + CODE[2] * dice.uniform(0.2, 0.8))
    page = page.transpose(Image.TRANSPOSE) if across else page.copy()
    beyond = page.crop((crease, 0, page.width, page.height))
    shade = dice.uniform(0.75, 0.95)
    beyond = beyond.resize((round(beyond.width * dice.uniform(0.9, 0.99)), page.height), Image.BILINEAR)
    page.paste(beyond.point(lambda value: value * shade), (crease, 0))
    page.paste(190, (crease - 1, 0, crease + 1, page.height))
    return page.transpose(Image.TRANSPOSE) if across else page


def on_a_screen(page, dice):
    """A phone that shows the top left of the page, with dark gaps between its pixels."""
    width = dice.randrange(640, 900)
    shown = page.crop((0, 0, pixels(110), pixels(180))).resize((width, width * 18 // 11), Image.LANCZOS)
    cell = numpy.array([[1, 1, 0.55], [1, 1, 0.55], [0.6, 0.6, 0.4]], numpy.float32)
    return Image.fromarray(numpy.kron(numpy.asarray(shown), cell).astype(numpy.uint8))


def perspective(sources, targets):
    rows = []
    for (u, v), (x, y) in zip(sources, targets):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return numpy.linalg.solve(numpy.array(rows, float), numpy.array(sources, float).ravel())


def framed(page, size, dice, is_screen):
    """Turned by any angle and seen from one side, with all of the page in the picture."""
    angle = dice.choice([dice.uniform(0, 360), dice.choice([0, 90, 180, 270]) + dice.uniform(-6, 6)])
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(0, 0), (page.width, 0), page.size, (0, page.height)]
    moved = [[along + dice.uniform(-0.06, 0.06) * page.width for along in corner] for corner in corners]
    turned = numpy.array([(x * cos - y * sin, x * sin + y * cos) for x, y in moved])
    turned -= turned.min(axis=0)
    size = size if turned[:, 0].max() > turned[:, 1].max() else size[::-1]
    scale = float(min(size / turned.max(axis=0))) * dice.uniform(0.88, 1)
    # A lens blurs what is finer than its sensor. It blurs a screen's grid less than that needs, hence the moire.
    page = page.filter(ImageFilter.GaussianBlur((0.2 if is_screen else 0.35) / scale))
    targets = turned * scale + (size - turned.max(axis=0) * scale) / 2
    ground = dice.randrange(30, 170)
    return page.transform(size, Image.PERSPECTIVE, perspective(corners, targets), Image.BILINEAR, fillcolor=ground)


def lit(picture, dice):
    """Uneven light, and at times the edge of a shadow."""
    y, x = numpy.mgrid[-1:1:200j, -1:1:200j]
    light = dice.uniform(0.7, 0.9) + dice.uniform(-0.1, 0.1) * x + dice.uniform(-0.1, 0.1) * y
    if dice.random() < 0.5:
        edge = dice.uniform(-1, 1) * x + dice.uniform(-1, 1) * y + dice.uniform(-0.5, 0.5)
        light *= 1 - dice.uniform(0.2, 0.55) * (1 + numpy.tanh(edge * 40)) / 2
    light = Image.fromarray((light.clip(0, 1) * 255).astype(numpy.uint8)).resize(picture.size, Image.BILINEAR)
    ink = dice.randrange(10, 60)
    return ImageChops.multiply(picture.point(lambda value: ink + value * (255 - ink) / 255), light)


def on_a_table(pages, dice):
    """The top halves of two to four sheets, each a little askew."""
    width, height = pages[0].width + 200, pages[0].height // 2 + 200
    table = Image.new("L", (width * ((len(pages) + 1) // 2), height * 2), 120)
    for place, page in enumerate(pages):
        half = page.crop((0, 0, page.width, page.height // 2))
        half = half.rotate(dice.uniform(-4, 4), Image.BILINEAR, fillcolor=120)
        table.paste(half, (width * (place // 2) + 100, height * (place % 2) + 100))
    return table


def photo(pages, dice):
    page = pages[0]
    longest = dice.choice([1280, 1600, 1600, 2048, 3000, 4000] if len(pages) == 1 else [2048, 3000, 4000])
    is_screen = len(pages) == 1 and dice.random() < 0.2
    if len(pages) > 1:
        page = on_a_table(pages, dice)
    elif is_screen:
        page = on_a_screen(page, dice)
    else:
        page = folded(page, dice) if dice.random() < 0.25 else page
        # Many frame only the top half, where the fields are.
        page = page.crop((0, 0, page.width, page.height // 2)) if dice.random() < 0.5 else page
    picture = lit(framed(page, (longest, longest * 3 // 4), dice, is_screen), dice)
    picture = picture.filter(ImageFilter.GaussianBlur(dice.uniform(0, 0.55) * longest / 1280))
    noise = numpy.random.default_rng(dice.randrange(2**32)).standard_normal(picture.size[::-1], numpy.float32)
    grey = Image.fromarray((numpy.asarray(picture) + noise * dice.uniform(1, 5)).clip(0, 255).astype(numpy.uint8))
    return Image.merge("RGB", [grey.point(lambda value: value * tint) for tint in (1, 0.97, dice.uniform(0.85, 1))])


def make(number):
    dice = random.Random(f"{sys.argv[2]} {number}")
    names = dice.sample(sorted(SHEETS), dice.randint(2, min(4, len(SHEETS))) if number % 10 == 9 else 1)
    extension = dice.choices(["jpg", "webp", "png"], [18, 1, 1])[0]
    options = {"quality": dice.randrange(55, 92), "compress_level": 1, "method": 0}
    picture = photo([SHEETS[name] for name in names], dice)
    picture.save(f"pictures/{number}-{'-'.join(names)}.{extension}", **options)


if __name__ == "__main__":
    SHEETS = {path.stem: sheet(path.stem) for path in pathlib.Path("sheets").glob("*.code")}
    pathlib.Path("pictures").mkdir(exist_ok=True)
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.map(make, range(int(sys.argv[1])), 1)
