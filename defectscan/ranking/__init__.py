"""Scored functions and history, turned into ranked files with reasons."""
