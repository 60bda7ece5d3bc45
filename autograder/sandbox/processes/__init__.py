"""Starts the sandbox's processes with their libraries loaded, and watches them."""
