"""The body, organs, skin and skeleton that every built-in creature is made of."""
