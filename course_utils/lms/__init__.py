"""Learning management systems: names come in, and grades and feedback go out."""
