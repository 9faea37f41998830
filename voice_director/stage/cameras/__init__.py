"""Shots as cameras and timeline markers."""
