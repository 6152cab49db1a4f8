"""Administrators and curators: passwords, sign-in and API tokens."""
