"""Set packing with side constraints. Nothing here knows the game."""
