"""Asking a program: the protocol, the process, saved answers and starter adapters."""
