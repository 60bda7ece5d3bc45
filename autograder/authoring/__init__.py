"""Builds, scaffolds and audits assignments."""
