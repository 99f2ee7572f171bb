"""The asset package model, its readers and its writers."""
