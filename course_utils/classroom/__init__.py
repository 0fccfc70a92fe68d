"""The commands that `optcourse` shares with nbgrader, and the hooks that put them there."""
