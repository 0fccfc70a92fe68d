"""The confined process in which a student's code runs, and the wire to it."""
