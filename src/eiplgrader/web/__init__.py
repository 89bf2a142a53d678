"""The server: pages for students and staff, and a JSON API. It holds no grading logic."""
