"""Bulk import: a catalogue with its files, a folder, a ZIP or one capture."""
