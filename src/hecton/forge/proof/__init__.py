"""Pictures of an asset, ray traced on the processor."""
