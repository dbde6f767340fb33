"""Derivations in SymPy. Nothing here is trusted, and nothing here reaches a verdict."""
