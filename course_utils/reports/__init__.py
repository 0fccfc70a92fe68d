"""Feedback, the class report and tables of grades. They only read."""
