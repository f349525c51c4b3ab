"""Makes a picture fit to send to the page. Only its pixels go, so no other kind of file can pass for one."""

import io
from base64 import b64encode
from typing import TYPE_CHECKING, Any

from verifier.files.codes import too_large, unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 100_000_000
LONGEST_SIDE = 6000  # of what is sent


def for_the_page(data: bytes) -> dict[str, Any]:
    """`size` is that of the original, the right way up. Raises FaultError."""
    from PIL import Image, ImageOps

    picture = _opened(data)
    if picture.width * picture.height > MOST_PIXELS:
        raise too_large("the picture", MOST_PIXELS, "pixels")
    try:
        ImageOps.exif_transpose(picture, in_place=True)  # as a browser does with a photograph
        size = picture.size
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise unreadable("the picture is truncated or damaged") from error
    sheet, packed = Image.new("RGB", picture.size, "white"), io.BytesIO()
    sheet.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    sheet.save(packed, "JPEG", quality=88)
    return {"size": size, "data": f"data:image/jpeg;base64,{b64encode(packed.getvalue()).decode()}"}


def _opened(data: bytes) -> "Image":
    """By each format's own reader, since `Image.open` has a limit of its own, and prints a warning."""
    from PIL import BmpImagePlugin, GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

    for reader in (
        PngImagePlugin.PngImageFile,
        JpegImagePlugin.JpegImageFile,
        GifImagePlugin.GifImageFile,
        BmpImagePlugin.BmpImageFile,
        WebPImagePlugin.WebPImageFile,
    ):
        try:
            return reader(io.BytesIO(data))
        except (SyntaxError, OSError, ValueError, Image.DecompressionBombError):
            continue
    raise unreadable("the picture is not a PNG, JPEG, GIF, BMP or WebP; save it as one of those")
