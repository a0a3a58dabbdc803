from django.dispatch import Signal

# Sent inside the transaction that erases a person, with `league`, their `players`, the `names` that they went by and
# their `account` or None. Each app removes what it holds of them.
erasing = Signal()
