"""Brute-force oracles, written from the rule sheets without sight of the product's rules or geometry.

They import nothing from `verifier`. oracles.py compares the two.
"""
