"""The dive in a window, or off screen. It reads finished packages and front buffers, and changes no truth."""
