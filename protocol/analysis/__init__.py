"""Questions about whole boards and whole sets. It asks the rules, and never restates them."""
