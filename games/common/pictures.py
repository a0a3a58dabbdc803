"""Uploaded photos. Only the pixels are kept: each is decoded, turned upright and encoded afresh with no metadata."""

from io import BytesIO
from pathlib import Path
from secrets import token_hex
from typing import IO, Any

from django import forms
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import Http404, HttpResponse
from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from games.engine.rejections import Rejected

MAX_BYTES = 32 * 2**20
MAX_PIXELS = 70_000_000  # a “64 MP” camera gives 9248×6936, which is a little over 64 million
LONGEST_SIDE = 2048
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF")
NAME_LENGTH = 36

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


class BadPicture(Rejected):
    def __init__(self, message: str) -> None:
        super().__init__("bad_picture", message)


def cleaned(upload: IO[bytes], side: int = LONGEST_SIDE) -> bytes:
    """A JPEG of the upload's pixels, at most `side` on its longer side. Raises `BadPicture`."""
    data = upload.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BadPicture(f"A photo may be {MAX_BYTES // 2**20} MB at most.")
    too_many_pixels = BadPicture(f"A photo may have {MAX_PIXELS // 10**6} million pixels at most.")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_many_pixels
            return _encoded(image, side)
    except BadPicture:
        raise
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except Exception:  # Pillow's decoders raise many kinds of error at a damaged file
        raise BadPicture("That file is not a JPEG, HEIC, PNG, WebP or GIF image, or it is damaged.") from None


def _encoded(image: Image.Image, side: int) -> bytes:
    if image.mode == "I;16":  # Pillow would refuse to scale 16-bit grey, and convert it to all white
        image = image.point(lambda grey: grey / 256).convert("L")
    image.thumbnail((side, side))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    # A new image has no `info`, from which Pillow would copy comments and profiles into the file.
    bare = Image.new("RGB", upright.size, "white")
    bare.paste(upright, mask=upright)
    out = BytesIO()
    bare.save(out, "JPEG", quality=85)
    return out.getvalue()


def store(picture: bytes) -> str:
    """Keeps what `cleaned` or a `PictureField` gave, and returns its name for the database."""
    return default_storage.save(f"{token_hex(16)}.jpg", ContentFile(picture))


def remove(name: str) -> None:
    """Waits for the commit, so that a rolled-back change loses no file."""
    if name:
        transaction.on_commit(lambda: default_storage.delete(name))


def read(name: str) -> bytes | None:
    """None where there is no photo, or its file is missing, as when a database was moved without its files."""
    try:
        return Path(default_storage.path(name)).read_bytes() if name else None
    except FileNotFoundError:
        return None


def read_or_404(name: str) -> bytes:
    if (picture := read(name)) is None:
        raise Http404
    return picture


def serve(name: str) -> HttpResponse:
    """For a view that has checked who is asking. No other address reaches an upload."""
    return HttpResponse(read_or_404(name), content_type="image/jpeg", headers={"Cache-Control": "private, max-age=300"})


class PictureField(forms.FileField):
    """Cleans to the bytes for `store`, or to None."""

    def __init__(self, *, side: int = LONGEST_SIDE, **kwargs: Any) -> None:
        kwargs.setdefault(
            "widget",
            forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif,image/heic,image/heif,.heic"}),
        )
        kwargs.setdefault("help_text", f"Up to {MAX_BYTES // 2**20} MB. Location and camera data are removed.")
        super().__init__(**kwargs)
        self.side = side

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        upload = super().clean(data)
        try:
            return cleaned(upload, self.side) if upload else None
        except BadPicture as error:
            raise forms.ValidationError(str(error), code="bad_picture") from None
