"""Evolution films: choosing their recordings, cutting and storing them, and showing them with captions."""
