"""The heritage record, and what each viewer may see of it."""
