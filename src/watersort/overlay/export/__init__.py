"""The finished products (sheets, animations, scenes and findings), and their files."""
