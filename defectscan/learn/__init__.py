"""Estimators and fitting."""
