"""Writers for Unity 6 text assets. Import in the Editor is PENDING VERIFICATION."""
