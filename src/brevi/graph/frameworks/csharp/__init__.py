"""The frameworks of .NET."""
