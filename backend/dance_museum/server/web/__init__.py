"""What every route shares: sessions, errors, paging, limits and replies."""
