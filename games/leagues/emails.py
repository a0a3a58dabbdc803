from django.core.exceptions import ValidationError
from django.core.validators import validate_email

MAX_EMAIL = 254


def is_email(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= MAX_EMAIL and text.isprintable()
