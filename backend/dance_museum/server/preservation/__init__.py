"""Keeping the collection for decades: fixity, archives, and rebuilding what was derived."""
