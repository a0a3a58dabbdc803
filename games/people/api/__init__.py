"""The API's calls on leagues and their people."""
