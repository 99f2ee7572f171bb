"""The data law, checked on C# source."""
