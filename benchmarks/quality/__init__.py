"""How often Covey finds the true k, and how often its verdict is right."""
