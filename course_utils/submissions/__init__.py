"""What students hand in: attempts, the notebooks among their files, and their work in those."""
