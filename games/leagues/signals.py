from django.dispatch import Signal

# Sent inside the transaction that removes or demotes a member, with `league` and `issuers`: the ids of their account
# and of their tokens. Each app ends the links that those handed out.
stepping_down = Signal()
