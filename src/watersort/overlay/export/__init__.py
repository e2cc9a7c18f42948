"""The finished products (sheets, cards, films, pages and findings), and their files."""
