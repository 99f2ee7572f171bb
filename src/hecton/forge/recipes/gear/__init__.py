"""What the diver's tools and craft share, and the larger parts of the drop pod and the submarine."""
