"""The parts of `CombatTable`: what follows from a scenario, the changes to one, and a class for each stage."""
