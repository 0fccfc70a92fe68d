"""`optcourse site`: the course as static pages, with explorers that need no Python."""
