"""Marking written answers: rubrics, the marking page and copies."""
