from io import BytesIO
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, PngImagePlugin

from games.catalogue import kaps, section
from games.common import pictures
from replays.disputes import export as disputes_export
from tests.support.kaps import add_kap, picture

HEIC = (Path(__file__).parent / "sideways.heic").read_bytes()


def cleaned(data, **options):
    return pictures.cleaned(BytesIO(data), **options)


def from_a_phone():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "SECRET"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "SECRET"
    return exif


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_photo_comes_out_upright_with_no_metadata(format):
    text = PngImagePlugin.PngInfo()
    text.add_text("comment", "SECRET")
    extras = {"xmp": b"SECRET", "comment": b"SECRET", "pnginfo": text, "icc_profile": b"SECRET"}
    original = picture((40, 20), format, exif=from_a_phone(), **extras) + b"SECRET"
    assert Image.open(BytesIO(original)).getexif().get_ifd(ExifTags.IFD.GPSInfo)
    result = cleaned(original)
    image = Image.open(BytesIO(result))
    assert (image.format, image.size, dict(image.getexif())) == ("JPEG", (20, 40), {})
    assert b"SECRET" not in result


@pytest.mark.parametrize(
    ("format", "mode"), [("PNG", "1"), ("PNG", "LA"), ("PNG", "I;16"), ("GIF", "P"), ("JPEG", "CMYK"), ("JPEG", "L")]
)
def test_every_kind_of_pixel_is_taken_and_scaled_down(format, mode):
    assert Image.open(BytesIO(cleaned(picture((400, 200), format, mode, 0), side=50))).size == (50, 25)


def test_sixteen_bit_grey_keeps_its_shade():
    assert Image.open(BytesIO(cleaned(picture(format="PNG", mode="I;16", colour=32768)))).getpixel((5, 5))[0] == 128


def test_what_is_transparent_turns_white():
    clear = picture(format="PNG", mode="RGBA", colour=(0, 0, 0, 0))
    assert Image.open(BytesIO(cleaned(clear))).getpixel((5, 5)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "not a JPEG"),
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a JPEG"),
        (lambda: picture(format="TIFF"), "not a JPEG"),
        (lambda: picture((400, 400))[:900], "damaged"),
        (lambda: picture() + bytes(pictures.MAX_BYTES), "32 MB"),
        (lambda: picture((8751, 8000), "PNG", "1", 0), "70 million pixels"),
    ],
)
def test_anything_else_is_refused_with_its_cause(make, cause):
    with pytest.raises(pictures.BadPicture, match=cause):
        cleaned(make())


@given(st.sampled_from(pictures.FORMATS), st.integers(0, 60), st.binary(min_size=1, max_size=4))
def test_a_damaged_file_is_refused_or_cleaned(format, at, damage):
    data = bytearray(HEIC if format == "HEIF" else picture(format=format))
    data[at : at + len(damage)] = damage
    try:
        assert Image.open(BytesIO(cleaned(bytes(data)))).format == "JPEG"
    except pictures.BadPicture as error:
        assert "damaged" in str(error) or "pixels" in str(error)


def test_a_missing_file_is_not_found_and_is_left_out_of_an_export(club):
    game, lost = club.start(), f"{'0' * 32}.jpg"
    add_kap(club.league, "Brick", 3, 2)
    club.league.kaps.update(photo=lost)
    said = {"name": "Ada", "text": "See the photo", "at": timezone.now(), "version": 1, "head": game.head}
    game.disputes.create(league=club.league, **said).comments.create(photo=lost, **said)

    assert club.client("player").get(club.league.kaps.get().photo_url).status_code == 404
    assert [kap.photo for kap in section.dump(club.league, None).kaps] == [""]
    assert [(each.text, each.photo) for each in disputes_export.dump(club.league, None)[0].comments] == [
        ("See the photo", None)
    ]


def test_a_kaps_photo_is_stored_replaced_and_removed(club, django_capture_on_commit_callbacks):
    client, form = club.client("scorekeeper"), {"name": "Brick", "attack": 3, "defense": 2, "kind": "character"}

    def send(url, data=None, **more):
        photo = {"photo": SimpleUploadedFile("../my house.html", data, "text/html")} if data else {}
        with django_capture_on_commit_callbacks(execute=True):
            return client.post(url, form | photo | more)

    assert "not a JPEG" in send(reverse("new-kap", args=["club"]), b"<script>").text
    assert not club.league.kaps.exists()
    send(reverse("new-kap", args=["club"]), picture(exif=from_a_phone()))
    first = kaps.find(club.league, "Brick")
    served = club.client("player").get(first.photo_url)
    assert (served["Content-Type"], served["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
    assert "private" in served["Cache-Control"] and b"SECRET" not in served.content and "house" not in first.photo

    edit = reverse("edit-kap", args=["club", first.pk])
    send(edit, attack=9)
    assert kaps.find(club.league, "Brick").photo == first.photo
    send(edit, picture(colour="blue"))
    second = kaps.find(club.league, "Brick")
    assert not default_storage.exists(first.photo) and default_storage.exists(second.photo)
    send(edit, remove_photo="on")
    assert not default_storage.exists(second.photo) and client.get(second.photo_url).status_code == 404


def test_a_heic_photo_comes_out_upright_with_no_metadata():
    """The file is red on the left and blue on the right, and says that the phone was turned."""
    original = HEIC
    image = Image.open(BytesIO(result := cleaned(original)))
    assert image.size == (64, 128) and image.getpixel((32, 10))[0] > 200 and image.getpixel((32, 118))[2] > 200
    assert b"SECRET" in original and b"SECRET" not in result
    with pytest.raises(pictures.BadPicture, match="damaged"):
        cleaned(original[:-40])


def test_a_64_megapixel_photo_is_taken():
    assert Image.open(BytesIO(cleaned(picture((9248, 6936), "JPEG", "L", 0)))).size == (2048, 1536)
