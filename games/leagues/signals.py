from django.dispatch import Signal

# Sent inside the transaction that erases a person, with `league`, their `players`, the `names` that they went by and
# their `account` or None. Each app removes what it holds of them.
erasing = Signal()

# Sent inside the transaction that removes or demotes a member, with `league` and `issuers`: the ids of their account
# and of their tokens. Each app ends the links that those handed out.
stepping_down = Signal()
