"""Model generations, signatures and search, as stored and served."""
