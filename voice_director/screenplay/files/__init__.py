"""Fountain and Final Draft files, read into one plain form."""
