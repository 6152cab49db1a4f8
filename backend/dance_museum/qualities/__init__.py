"""Movement qualities measured on the standard body."""
