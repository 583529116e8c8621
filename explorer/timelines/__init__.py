"""Library results turned into the marks that the player draws."""
