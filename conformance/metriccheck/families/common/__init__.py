"""What several families use: laws, claims, conventions, mistakes and scenarios."""
