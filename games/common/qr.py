import segno
from django.utils.html import format_html
from django.utils.safestring import SafeString


def qr_image(text: str, alt: str) -> SafeString:
    """Black on white in either theme, which is what cameras read best."""
    code = segno.make_qr(text, error="m").svg_data_uri(scale=5, light="#fff")
    return format_html('<img class="qr" src="{}" alt="{}">', code, alt)
