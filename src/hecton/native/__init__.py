"""The AI as a native library."""
