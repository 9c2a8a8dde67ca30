"""Still pictures, upright and in RGB."""

import warnings
from pathlib import Path

import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps, UnidentifiedImageError

from demeanor.core.errors import InputError
from demeanor.core.limits import MAX_PICTURE_PIXELS
from demeanor.core.packets import Frame

register_heif_opener()
Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS or 0, MAX_PICTURE_PIXELS)

_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "HEIF", "AVIF", "PPM")
LONGEST_SIDE = 4096  # larger pictures are shrunk to this as they are read
_TOO_LARGE = f"larger than {MAX_PICTURE_PIXELS // 10**6} megapixels, the limit"


def read_picture(path: Path, longest_side: int = LONGEST_SIDE) -> Frame | None:
    """The picture, or None if the file holds something else, such as an animation."""
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=_FORMATS) as image,
        ):
            if image.format in ("GIF", "PNG") and getattr(image, "is_animated", False):
                return None
            if image.width * image.height > MAX_PICTURE_PIXELS:
                raise InputError(path, _TOO_LARGE)
            displayed = max(image.size)
            image.thumbnail((longest_side, longest_side))
            turned = ImageOps.exif_transpose(image)
            if turned.mode.startswith(("I", "F")):  # over 8 bits, which Pillow would clip
                deep = np.asarray(turned)
                turned = Image.fromarray((deep * (255 / max(deep.max(), 1))).astype(np.uint8))
            return Frame(0.0, np.asarray(turned.convert("RGB")), displayed / max(turned.size))
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError as error:
        raise InputError(path, _TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(path, f"a damaged picture ({error})") from error
