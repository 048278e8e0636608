"""Looking ahead: through the blocks that requirements allow, and through a combat's decisions."""
