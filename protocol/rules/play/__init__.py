"""Playing a combat forward: the position, what is true of it, and what changes it.

Each module builds on those before it: `position`, `scope`, `layers`, `evasion`, `game`, `damage`, `targets`,
`wording`, `permanents`, `effects`, `stack`, `tricks`, `strikes`, `steps` and `state`.
"""
