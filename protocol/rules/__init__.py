"""The rules of combat, over plain values. Nothing here knows the wire."""
