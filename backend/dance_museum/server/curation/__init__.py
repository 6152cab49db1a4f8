"""What curators do: upload, import, edit, merge, restore and erase."""
