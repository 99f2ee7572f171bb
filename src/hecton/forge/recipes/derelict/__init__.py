"""The hull of the wreck, and its paint."""
