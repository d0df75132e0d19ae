"""The CRF, the trees, the lessons of users, and their files."""
