"""What builds the site, beyond MkDocs itself. `docs/hooks.py` calls it, and `docs/publishing.md` describes it."""
