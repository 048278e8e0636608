"""Searching for the best block.

`every_block` tries each legal one, which suits any mechanic. Where fights are independent there is a far quicker way:
`gangs` and `lineup` list each attacker's useful gangs, `cases` and `columns` turn the choice among them into packing
problems, and `packed` solves those. `question` picks between the two, and `replies` spares the best attack most of
its questions.
"""
