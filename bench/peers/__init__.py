"""Programs that run the peers."""
