"""A web museum of dance, built from motion captures."""
