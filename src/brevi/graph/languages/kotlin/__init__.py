"""Kotlin, and the Java files beside it."""
