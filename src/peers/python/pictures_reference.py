"""Makes the tests' pictures, what Pillow decodes them to, and a model for them. Run it from the project's folder."""

from pathlib import Path

import numpy as np
import onnx
from PIL import Image, ImageOps, PngImagePlugin

FOLDER = Path("src/test/resources/pictures")
ORIENTATION = 0x0112


def turned(orientation: int) -> Image.Exif:
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    return exif


def png_text(keyword: str, text: str) -> PngImagePlugin.PngInfo:
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt(keyword, text)
    return chunks


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    down, across = np.mgrid[0:24, 0:32]
    levels = np.stack([8 * across, 10 * down, 128 + 100 * np.sin(across * down / 40), 255 - 7 * across], -1)
    rgba = Image.fromarray(levels.astype(np.uint8))
    rgb = rgba.convert("RGB")
    for mode in ("RGB", "L"):
        rgb.convert(mode).save(FOLDER / f"{mode.lower()}.jpg")
    Image.frombytes("CMYK", rgba.size, rgba.tobytes()).save(FOLDER / "cmyk.jpg")
    rgb.save(FOLDER / "progressive.jpg", progressive=True)
    for mode in ("RGB", "RGBA", "L", "LA", "P", "1"):
        rgba.convert(mode).save(FOLDER / f"{mode.lower()}.png")
    for orientation in range(2, 9):
        rgb.save(FOLDER / f"turned-{orientation}.jpg", exif=turned(orientation))
    rgb.save(FOLDER / "turned-6.png", exif=turned(6))
    attribute = b'<rdf:Description tiff:Orientation="6"/>'
    rgb.save(FOLDER / "xmp-6.jpg", xmp=attribute)
    rgb.save(FOLDER / "xmp-6-exif-1.jpg", xmp=attribute, exif=turned(1))
    rgb.save(FOLDER / "xmp-8.png", pnginfo=png_text("XML:com.adobe.xmp", "<tiff:Orientation>8</tiff:Orientation>"))
    raw = turned(3).tobytes()
    rgb.save(FOLDER / "hex-3.png", pnginfo=png_text("Raw profile type exif", f"\nexif\n{len(raw)}\n{raw.hex()}\n"))
    rgb.resize((5, 4)).save(FOLDER / "small.png")

    files = sorted(file for file in FOLDER.iterdir() if file.suffix in (".jpg", ".png"))
    upright = (ImageOps.exif_transpose(Image.open(file)).convert("RGB") for file in files)
    np.save(FOLDER / "pillow.npy", [np.asarray(one.resize((10, 14), Image.Resampling.BILINEAR)) for one in upright])

    means = """<ir_version: 8, opset_import: ["" : 17]>
        means (float[N, 3, 24, 32] picture) => (float[N, 3, 1, 1] means) { means = GlobalAveragePool(picture) }"""
    onnx.save(onnx.parser.parse_model(means), FOLDER / "means.onnx")


if __name__ == "__main__":
    main()
