"""The HTTP API: its plumbing, and the calls on games. Other apps add their calls in their own `api.py`."""
