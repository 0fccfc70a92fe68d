"""From submitted files to results, and those into nbgrader's gradebook."""
