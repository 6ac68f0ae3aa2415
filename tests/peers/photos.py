"""Saves photos as a phone does, in the current folder: large, on their side, and with the place where they were taken.

Takes how many, and their longest side. Once upright, each is dark at the top.
"""
import random
import sys

from PIL import ExifTags, Image, ImageChops, ImageDraw

count, side = map(int, sys.argv[1:])
size = (side, side * 3 // 4)
for number in range(count):
    dice = random.Random(number)
    photo = Image.new("RGB", size, (220, 225, 230))
    pen = ImageDraw.Draw(photo)
    for _ in range(60):
        x, y = dice.randrange(size[0]), dice.randrange(size[1])
        pen.ellipse((x, y, x + side // 8, y + side // 12), tuple(dice.randrange(130, 255) for _ in "RGB"))
    pen.rectangle((0, 0, side // 6, size[1]), (20, 30, 40))
    photo = ImageChops.add(photo, Image.effect_noise(size, 6).convert("RGB"), offset=-128)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "Celular"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "S", ExifTags.GPS.GPSLatitude: (30.0, 1.0, 59.0)}
    photo.save(f"photo{number}.jpg", quality=90, exif=exif, comment="30S 51W")
