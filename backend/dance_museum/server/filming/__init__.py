"""Films as sources: watching them, showing them beside their figures, and searching with one."""
