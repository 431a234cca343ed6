"""Where cases come from: recipes, seeded draws, and the golden files that they make."""
