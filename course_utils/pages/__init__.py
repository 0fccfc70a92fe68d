"""What all of our web pages share: safe Markdown, mathematics and the look."""
