"""Running cells: one process per party, watched to its end, then verified and recorded."""
